"""Runs an ONNX network in this process."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retinue_core.errors import Refusal
from retinue_imaging.cpu import open_on_cpu
from retinue_imaging.pixels import Pixels

INPUT, CUDA = "photographs", "CUDAExecutionProvider"

# One view in, and each of the network's outputs for it out. Several threads may call at once.
Forward = Callable[[Pixels], list[NDArray[Any]]]
# Here, or on Triton.
Runtime = Callable[[Path], Forward]


def open_network(file: Path, device: str = "cpu", *, core_each: bool = False) -> Forward:
    return open_on_cpu(for_the_cpu(file), core_each=core_each) if device == "cpu" else _open_on_cuda(file)


def in_int8(file: Path) -> Path:
    return file.with_suffix(".int8.onnx")


def for_the_cpu(file: Path) -> Path:
    """Only the adult model is large enough to have been quantised."""
    return in_int8(file) if in_int8(file).exists() else file


def _open_on_cuda(file: Path) -> Forward:
    cure = "It needs a GPU that nvidia-smi shows, and the `gpu` extra: onnxruntime-gpu, with no onnxruntime beside it."
    if not find_spec("onnxruntime"):
        raise Refusal(f"RETINUE_DEVICE is cuda, but its runtime is missing. {cure}")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    onnxruntime.preload_dlls()
    session = onnxruntime.InferenceSession(file, providers=[CUDA, "CPUExecutionProvider"])
    # It would fall back to the CPU with only a line in the log.
    if CUDA not in session.get_providers():
        raise Refusal(f"RETINUE_DEVICE is cuda, but CUDA did not start. {cure}")
    session.disable_fallback()
    return lambda view: [output[0] for output in session.run(None, {INPUT: view[np.newaxis]})]
