"""Writes Triton's model repository from the networks' own files."""

import shutil
from collections.abc import Iterable
from importlib.resources import files
from itertools import groupby
from pathlib import Path

from retinue_imaging.cpu import read_graph
from retinue_imaging.runtime import for_the_cpu
from retinue_inference.triton import served_as

TYPES = {"u8": "TYPE_UINT8", "f32": "TYPE_FP32"}
# A batch saves a GPU time, and a CPU none.
LARGEST_BATCH = {"gpu": 16, "cpu": 4}
QUEUE_MICROSECONDS = 2000


def write_repository(folder: Path, networks: Iterable[Path], profile: str) -> None:
    """Adds what is missing, each version whole or not at all, and removes the rest. Triton may be watching."""
    for name, versions in groupby(sorted((*served_as(file), file) for file in networks), lambda one: one[0]):
        wanted, model = {version: file for _, version, file in versions}, folder / name
        kept = {path.name for path in model.glob("[0-9]*")}
        if kept == set(wanted):
            continue
        model.mkdir(parents=True, exist_ok=True)
        (model / "config.pbtxt").write_text(configuration(name, next(iter(wanted.values())), profile))
        for version in set(wanted) - kept:
            unfinished = model / "unfinished"
            unfinished.mkdir(exist_ok=True)
            file = wanted[version]
            shutil.copyfile(for_the_cpu(file) if profile == "cpu" else file, unfinished / "model.onnx")
            if profile == "cpu":
                (unfinished / "model.py").write_bytes(files(__package__).joinpath("triton_backend.py").read_bytes())
                (unfinished / "cpu.py").write_bytes(files("retinue_imaging").joinpath("cpu.py").read_bytes())
            unfinished.rename(model / version)
        for version in kept - set(wanted):
            shutil.rmtree(model / version)


def configuration(name: str, network: Path, profile: str) -> str:
    graph = read_graph(network)
    lines = [f'name: "{name}"', f'backend: "{"onnxruntime" if profile == "gpu" else "python"}"']
    lines.append(f"max_batch_size: {LARGEST_BATCH[profile]}")
    for side, tensors in (("input", graph.inputs), ("output", graph.outputs)):
        # Any size, since one version's input may be larger than another's.
        described = (
            f'{{ name: "{one.any_name}" data_type: {TYPES[one.element_type.get_type_name()]} '
            f"dims: {[-1] * (len(one.partial_shape) - 1)} }}"
            for one in tensors
        )
        lines.append(f"{side} [{', '.join(described)}]")
    lines.append(f"dynamic_batching {{ max_queue_delay_microseconds: {QUEUE_MICROSECONDS} }}")
    lines.append(f"instance_group [{{ kind: KIND_{profile.upper()} count: 1 }}]")
    lines.append("version_policy { all {} }")
    return "\n".join(lines) + "\n"
