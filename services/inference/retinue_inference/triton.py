"""Networks on Triton, over gRPC. A network's version is a hash of its file, so a call can never reach another."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retinue_core.errors import Unavailable
from retinue_imaging.pixels import Pixels
from retinue_imaging.runtime import INPUT, Forward

TIMEOUT_SECONDS = 60
# Or gRPC would wait up to two minutes before it tried a restarted Triton again.
_CHANNEL = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.max_reconnect_backoff_ms", 2000),
    ("grpc.enable_http_proxy", 0),
]
# A headless Kubernetes service names every replica.
_BALANCED = ("grpc.lb_policy_name", "round_robin")


@cache
def served_as(file: Path) -> tuple[str, str]:
    """Its name and version on Triton."""
    with file.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    return {"model": "fundus"}.get(file.stem, file.stem), str(int(digest[:8], 16) + 1)


class Triton:
    def __init__(self, url: str) -> None:
        from tritonclient import grpc

        self._grpc, self._client = grpc, grpc.InferenceServerClient(url, channel_args=[*_CHANNEL, _BALANCED])

    def open(self, file: Path) -> Forward:
        name, version = served_as(file)

        @cache
        def outputs() -> list[str]:
            return [one.name for one in self._client.get_model_metadata(name, version, client_timeout=5).outputs]

        def forward(view: Pixels) -> list[NDArray[Any]]:
            batch = self._grpc.InferInput(INPUT, [1, *view.shape], "UINT8").set_data_from_numpy(view[np.newaxis])
            try:
                reply = self._client.infer(name, [batch], version, client_timeout=TIMEOUT_SECONDS)
                return [reply.as_numpy(output)[0] for output in outputs()]
            except self._grpc.InferenceServerException as error:
                if error.status() == "StatusCode.INVALID_ARGUMENT":
                    raise
                raise Unavailable(f"Triton does not serve {name} {version}: {error.status()}") from error

        return forward
