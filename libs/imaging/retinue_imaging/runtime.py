"""Runs an ONNX network in this process."""

from collections.abc import Callable
from importlib.metadata import packages_distributions
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from retinue_core.errors import Refusal
from retinue_imaging.pixels import Pixels

INPUT, CPU, CUDA = "photographs", "CPUExecutionProvider", "CUDAExecutionProvider"

# One view in, and each of the network's outputs for it out. Several threads may call at once.
Forward = Callable[[Pixels], list[NDArray[Any]]]
# Here, or on Triton.
Runtime = Callable[[Path], Forward]


def open_network(file: Path, threads: int = 0, device: str = "cpu") -> Forward:
    """`threads` is for each call; 0 takes every core."""
    session = open_session(file, threads, device)
    return lambda view: [output[0] for output in session.run(None, {INPUT: view[np.newaxis]})]


def open_session(file: Path, threads: int = 0, device: str = "cpu") -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Spinning between photographs would take the cores from the pages.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    onnxruntime.disable_telemetry_events()
    if device == "cpu":
        return onnxruntime.InferenceSession(file, options, [CPU])
    _require_gpu_build()
    onnxruntime.preload_dlls()
    session = onnxruntime.InferenceSession(file, options, [CUDA, CPU])
    # It would fall back to the CPU with only a line in the log.
    if CUDA not in session.get_providers():
        raise Refusal("RETINUE_DEVICE is cuda, but CUDA did not start. Check the GPU and its driver with nvidia-smi.")
    session.disable_fallback()
    return session


def _require_gpu_build() -> None:
    # The two builds install into one folder, and spoil each other.
    if set(packages_distributions()["onnxruntime"]) != {"onnxruntime-gpu"}:
        raise Refusal(
            "RETINUE_DEVICE is cuda, which needs onnxruntime-gpu and not onnxruntime. Run: "
            'pip uninstall -y onnxruntime onnxruntime-gpu && pip install "onnxruntime-gpu[cuda,cudnn]"'
        )
