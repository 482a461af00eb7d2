"""Runs an ONNX network on the CPU. Triton's Python backend is given a copy, so this imports nothing of Retinue."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from numpy.typing import NDArray

# Above this side a network's buffers take 100 MB, which the work that follows it needs.
LARGE_VIEW = 512


def read_graph(file: Path) -> Any:
    return _core().read_model(file)


def open_on_cpu(file: Path, *, core_each: bool) -> Callable[[NDArray[Any]], list[NDArray[Any]]]:
    """Takes one view, from any thread. Calls run side by side with a `core_each`, or else in turn on all the cores."""
    core, graph = _core(), read_graph(file)
    graph.reshape([1, *(size.get_length() for size in list(graph.input().partial_shape)[1:])])
    at_once = min(os.cpu_count() or 1, 16) if core_each else 1
    # Twice as fast where the processor has it, and what the networks were trained in. Never fp16, which overflows.
    has_bf16 = "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    # What a quantised network keeps in floating point needs all of it.
    is_quantised = any(node.get_type_name() == "FakeQuantize" for node in graph.get_ops())
    options = {"NUM_STREAMS": at_once, "INFERENCE_PRECISION_HINT": "bf16" if has_bf16 and not is_quantised else "f32"}
    compiled, idle = core.compile_model(graph, "CPU", options | {"ENABLE_CPU_PINNING": False}), SimpleQueue[Any]()
    for _ in range(at_once):
        idle.put(compiled.create_infer_request())

    def forward(view: NDArray[Any]) -> list[NDArray[Any]]:
        request = idle.get()
        try:
            return [output[0] for output in request.infer(view[None]).values()]
        finally:
            if at_once == 1 and len(view) > LARGE_VIEW:
                compiled.release_memory()
            idle.put(request)

    return forward


def _core() -> Any:
    # OpenVINO imports its model converter if it can, and that reports its use to an outside host.
    sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]
    import openvino

    return openvino.Core()
