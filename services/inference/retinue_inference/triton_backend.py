"""Triton's Python backend runs this file beside each network, with `cpu.py` and nothing else of Retinue."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import triton_python_backend_utils as triton
from cpu import open_on_cpu


class TritonPythonModel:
    def initialize(self, arguments: dict[str, str]) -> None:
        configuration = json.loads(arguments["model_config"])
        self._input = configuration["input"][0]["name"]
        self._outputs = [output["name"] for output in configuration["output"]]
        network = Path(arguments["model_repository"], arguments["model_version"], "model.onnx")
        self._forward = open_on_cpu(network, core_each=False)

    def execute(self, requests: list[Any]) -> list[Any]:
        return list(map(self._answer, requests))

    def _answer(self, request: Any) -> Any:
        views = triton.get_input_tensor_by_name(request, self._input).as_numpy()
        outputs = zip(self._outputs, zip(*map(self._forward, views), strict=True), strict=True)
        return triton.InferenceResponse([triton.Tensor(name, np.stack(rows)) for name, rows in outputs])
