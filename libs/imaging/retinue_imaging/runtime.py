"""Opens an ONNX network in this process."""

from pathlib import Path

import onnxruntime


def open_network(file: Path, threads: int) -> onnxruntime.InferenceSession:
    """`threads` is for each call; 0 takes every core. Several threads may call the session at once."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Spinning between photographs would take the cores from the pages.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
