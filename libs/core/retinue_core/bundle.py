"""A model bundle: the network, its thresholds, and the references that difficulty is measured against."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from retinue_core.errors import Refusal

MANIFEST, NETWORK, CORRECTION = "manifest.json", "model.onnx", "correction.npy"
DIFFERENTIAL = 3

Vector = NDArray[np.float32]


class Training(BaseModel):
    recipe: str
    started_from: str
    device: str
    minutes: float
    # With repeats.
    photographs_seen: int
    # Photographs from each source, and how many of them all were held out.
    sources: dict[str, int]
    held_out: int


class Manifest(BaseModel):
    version: str
    # Bundles with one encoder have the same network file, so their embeddings can be compared.
    encoder: str
    input_side: int
    # In the order of the network's outputs. A condition is predicted when its probability reaches its threshold.
    thresholds: dict[str, float]
    # What each component of difficulty is scaled by: the values that become 0 and 1.
    probability_range: tuple[float, float]
    neighbour_range: tuple[float, float]
    # For each condition, how many held-out photographs are easy, medium and difficult.
    levels: dict[str, list[int]] = {}
    training: Training
    # The clinic's photographs that the head was refitted on.
    refitted_on: int = 0

    @property
    def conditions(self) -> list[str]:
        return list(self.thresholds)

    def predicted(self, probabilities: Vector) -> list[str]:
        return predicted(self.thresholds, dict(zip(self.thresholds, probabilities.tolist(), strict=True)))

    def save(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(self.model_dump_json(indent=2) + "\n")


def ranked(probabilities: dict[str, float]) -> list[str]:
    return sorted(probabilities, key=lambda code: -probabilities[code])


def predicted(thresholds: dict[str, float], probabilities: dict[str, float]) -> list[str]:
    """Most probable first. With none past its threshold, the most probable."""
    order = ranked(probabilities)
    return [code for code in order if probabilities[code] >= thresholds[code]] or order[:1]


def differential(probabilities: dict[str, float], proposed: list[str]) -> list[str]:
    """The proposed conditions, then the most probable others."""
    return list(dict.fromkeys([*proposed, *ranked(probabilities)]))[: max(DIFFERENTIAL, len(proposed))]


@dataclass(frozen=True)
class _Arrays:
    """A row for each photograph. Numbers are stored in fp16."""

    file: ClassVar[str]

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / cls.file) as arrays:
            return cls(**{name: _recast(rows, np.float32) for name, rows in arrays.items()})

    def save(self, folder: Path) -> None:
        arrays: dict[str, Any] = {field.name: _recast(getattr(self, field.name), np.float16) for field in fields(self)}
        np.savez_compressed(folder / self.file, **arrays)


def _recast(rows: NDArray[Any], precision: type) -> NDArray[Any]:
    return rows.astype(precision) if rows.dtype.kind == "f" else rows


@dataclass(frozen=True)
class References(_Arrays):
    """The labelled photographs among which a case finds its neighbours."""

    file = "references.npz"
    embeddings: Vector
    labels: NDArray[np.bool_]


@dataclass(frozen=True)
class TrainedOn(_Arrays):
    """The network would find these easy, so their difficulties come from a model that had not seen them."""

    file = "trained_on.npz"
    fingerprints: NDArray[np.uint8]
    difficulties: Vector


@dataclass(frozen=True)
class HeldOut(_Arrays):
    """The network's outputs on photographs that it did not train on. A refit rehearses them, and so forgets nothing."""

    file = "held_out.npz"
    fingerprints: NDArray[np.uint8]
    logits: Vector
    embeddings: Vector
    labels: NDArray[np.bool_]


@dataclass(frozen=True)
class RareExamples(_Arrays):
    """Training photographs of conditions outside the 19. A photograph has a row for each that it shows."""

    file = "rare.npz"
    embeddings: Vector
    codes: NDArray[np.str_]
    patients: NDArray[np.int64]


def head_inputs(logits: Vector, embeddings: Vector) -> Vector:
    return np.concatenate([logits, embeddings, np.ones_like(logits[..., :1])], axis=-1)


def probabilities_of(logits: Vector) -> Vector:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))


class Bundle:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        except (FileNotFoundError, ValidationError):
            raise Refusal(f"{folder} is not a model bundle that `retinue train` has finished.") from None
        self._correction = np.load(folder / CORRECTION) if self.manifest.refitted_on else None

    def probabilities(self, logits: Vector, embeddings: Vector) -> Vector:
        """From the network's outputs, for one photograph or a row each."""
        if self._correction is not None:
            logits = logits + head_inputs(logits, embeddings) @ self._correction
        return probabilities_of(logits)

    @cached_property
    def references(self) -> References:
        return References.load(self.folder)

    @cached_property
    def trained_on(self) -> TrainedOn:
        return TrainedOn.load(self.folder)

    @cached_property
    def held_out(self) -> HeldOut:
        return HeldOut.load(self.folder)

    @cached_property
    def rare(self) -> RareExamples | None:
        return RareExamples.load(self.folder) if (self.folder / RareExamples.file).exists() else None
