"""Triton's Python backend runs this file beside each network, in an environment that has nothing else of Retinue."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import triton_python_backend_utils as triton


class TritonPythonModel:
    def initialize(self, arguments: dict[str, str]) -> None:
        configuration, options = json.loads(arguments["model_config"]), onnxruntime.SessionOptions()
        self._input = configuration["input"][0]["name"]
        self._outputs = [output["name"] for output in configuration["output"]]
        options.add_session_config_entry("session.force_spinning_stop", "1")
        onnxruntime.disable_telemetry_events()
        network = Path(arguments["model_repository"], arguments["model_version"], "model.onnx")
        self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])

    def execute(self, requests: list[Any]) -> list[Any]:
        batches = [triton.get_input_tensor_by_name(request, self._input).as_numpy() for request in requests]
        outputs = self._session.run(self._outputs, {self._input: np.concatenate(batches)})
        ends = np.cumsum([len(batch) for batch in batches])
        return [
            triton.InferenceResponse(
                [
                    triton.Tensor(name, rows[end - len(batch) : end])
                    for name, rows in zip(self._outputs, outputs, strict=True)
                ]
            )
            for batch, end in zip(batches, ends, strict=True)
        ]
