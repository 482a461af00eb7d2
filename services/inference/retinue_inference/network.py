"""The bundle's network, run in this process."""

import numpy as np
import onnxruntime

from retinue_core.bundle import NETWORK, Bundle
from retinue_core.events import Reading
from retinue_imaging.fundus import equalised
from retinue_imaging.pixels import Pixels


class Network:
    def __init__(self, bundle: Bundle, threads: int = 0) -> None:
        """`threads` is for each photograph; 0 takes every core."""
        self._manifest = bundle.manifest
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Spinning between photographs would take the cores from the pages.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(bundle.folder / NETWORK, options, ["CPUExecutionProvider"])

    def read(self, fundus: Pixels) -> Reading:
        """Of a cropped fundus. Several threads may call at once."""
        batch = equalised(fundus, self._manifest.input_side)[np.newaxis]
        (probabilities,), (embedding,) = self._session.run(["probabilities", "embedding"], {"photographs": batch})
        return Reading(
            probabilities=dict(zip(self._manifest.conditions, probabilities.tolist(), strict=True)),
            conditions=self._manifest.predicted(probabilities),
            embedding=embedding.tolist(),
        )
