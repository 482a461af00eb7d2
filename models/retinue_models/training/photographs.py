"""A training set's photographs, cropped and held in memory as the server stores them."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import click
import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from retinue_core.bundle import Bundle
from retinue_core.curriculum import GRADED
from retinue_core.errors import Refusal
from retinue_imaging.fingerprint import find_twin, fingerprint
from retinue_imaging.fundus import DECODED_SIDE, WORKING_SIDE, crop_fundus, equalised, like_the_training_set
from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import decode_raster, encode_jpeg
from retinue_imaging.reading import decode, read_file
from retinue_models.arrays import Array
from retinue_models.cores import on_every_core
from retinue_models.datasets.resident_set import Example

# One patient in this many is held out, for calibration, thresholds and the scale of difficulty.
HELD_OUT_ONE_IN = 8
# Of each condition. With every normal eye among them, a rare condition would never have neighbours that agree.
MOST_REFERENCES = 400
# A photograph from a set that grades DR alone counts this many times, since that is the only word of its camera.
OTHER_CAMERA = 2


@dataclass(frozen=True)
class Photographs:
    """A row each."""

    crops: Array
    labels: Array
    known: Array
    patients: Array
    sources: Array
    fingerprints: Array
    # Of DR, or -1.
    grades: Array
    # A set of codes each.
    rare: Array

    def __len__(self) -> int:
        return len(self.crops)

    def __getitem__(self, rows: Array) -> "Photographs":
        return Photographs(*(getattr(self, column.name)[rows] for column in fields(self)))

    @cached_property
    def targets(self) -> Array:
        """The labels, with mild retinopathy as half a case, so that the score also rises with the grade."""
        return np.where((self.grades == 1)[:, None] & (np.array(GRADED) == "DR"), 0.5, self.labels).astype(np.float32)

    @property
    def weights(self) -> Array:
        return np.where(self.known.all(axis=1), 1, OTHER_CAMERA)

    def fundus(self, row: int) -> Pixels:
        return decode_raster(self.crops[row], WORKING_SIDE)

    def as_served(self, side: int) -> Iterator[Pixels]:
        return (equalised(self.fundus(row), side) for row in range(len(self)))

    def held_out(self, earlier: Bundle | None) -> Array:
        """Whole patients, of every condition. Carrying on from an `earlier` model keeps its patients on their sides."""
        trained, held = np.zeros((2, len(self)), bool)
        if earlier:
            trained = self._patients_among(earlier.trained_on.fingerprints)
            held = self._patients_among(earlier.held_out.fingerprints) & ~trained
        whole = self.known.all(axis=1)
        new, rarest = np.flatnonzero(whole & ~trained & ~held), self._rarest()
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):  # Too few are new to spare any.
            folds = StratifiedGroupKFold(HELD_OUT_ONE_IN).split(new, rarest[new], self.patients[new])
            held[new[next(folds)[1]]] = True
        if not self.labels[held & whole].any():
            raise Refusal("The earlier model trained on all of these patients, which leaves none to calibrate on.")
        return np.asarray(held & whole)

    def _patients_among(self, fingerprints: Array) -> Array:
        among = [find_twin(fingerprints, bytes(one)) is not None for one in self.fingerprints]
        return np.isin(self.patients, self.patients[among])

    def as_references(self) -> Array:
        rarest = np.where(self.known.all(axis=1), self._rarest(), -1)
        order = np.random.default_rng(0).permutation(len(self))
        return np.concatenate([order[rarest[order] == column][:MOST_REFERENCES] for column in range(len(GRADED))])

    def _rarest(self) -> Array:
        """The column of each photograph's rarest condition, or -1."""
        rarest = np.where(self.labels, self.labels.sum(axis=0), len(self) + 1).argmin(axis=1)
        return np.where(self.labels.any(axis=1), rarest, -1)


def load_photographs(examples: list[Example]) -> Photographs:
    cropped = zip(examples, crop_all([example.file for example in examples]), strict=True)
    crops = {example: crop for example, crop in cropped if crop}
    prints = on_every_core(lambda crop: fingerprint(decode_raster(crop, WORKING_SIDE)), list(crops.values()))
    return Photographs(
        np.array(list(crops.values()), object),
        np.array([[code in example.conditions for code in GRADED] for example in crops]),
        np.array([[code in example.known for code in GRADED] for example in crops]),
        np.unique([example.patient for example in crops], return_inverse=True)[1],
        np.array([example.source for example in crops]),
        np.array([np.frombuffer(one, np.uint8) for one in prints]),
        np.array([-1 if example.dr_grade is None else example.dr_grade for example in crops]),
        np.array([example.rare for example in crops], object),
    )


def crop_all(files: list[Path]) -> list[bytes | None]:
    def crop(file: Path) -> bytes | None:
        try:
            return encode_jpeg(like_the_training_set(crop_fundus(decode(read_file(file), DECODED_SIDE), WORKING_SIDE)))
        except Refusal as refusal:
            click.echo(f"Left out {file}: {refusal}", err=True)
            return None

    return list(on_every_core(crop, files))
