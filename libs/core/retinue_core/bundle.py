"""A model bundle: the network, its thresholds, and the references that difficulty is measured against."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

MANIFEST, NETWORK, REFERENCES = "manifest.json", "model.onnx", "references.npz"

Vector = NDArray[np.float32]


class Manifest(BaseModel):
    version: str
    encoder: str
    input_side: int
    # In the order of the network's outputs. A condition is predicted when its probability reaches its threshold.
    thresholds: dict[str, float]
    # What each component of difficulty is scaled by: the values that become 0 and 1.
    probability_range: tuple[float, float]
    neighbour_range: tuple[float, float]
    # A photograph this similar to a reference is that reference, resized or saved again.
    same_photograph: float

    @property
    def conditions(self) -> list[str]:
        return list(self.thresholds)

    def predicted(self, probabilities: Vector) -> list[str]:
        """Most probable first. With none past its threshold, the most probable."""
        ranked = sorted(zip(self.thresholds, probabilities, strict=True), key=lambda entry: -entry[1])
        return [code for code, probability in ranked if probability >= self.thresholds[code]] or [ranked[0][0]]


@dataclass(frozen=True)
class References:
    """The training photographs, a row each."""

    embeddings: Vector
    labels: NDArray[np.bool_]
    # Out of fold: from a head that had not seen the photograph's patient.
    probabilities: Vector
    patients: NDArray[np.int32]


class Bundle:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())

    @cached_property
    def references(self) -> References:
        with np.load(self.folder / REFERENCES) as arrays:
            return References(
                arrays["embeddings"].astype(np.float32),
                arrays["labels"],
                arrays["probabilities"].astype(np.float32),
                arrays["patients"],
            )
