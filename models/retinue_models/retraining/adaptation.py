"""Adapts the model to a camera from a few labelled photographs: a refit, judged by cross-validation."""

from pathlib import Path

import numpy as np

from retinue_core.bundle import Bundle, probabilities_of
from retinue_core.curriculum import GRADED
from retinue_core.errors import Refusal
from retinue_imaging.fundus import DECODED_SIDE, WORKING_SIDE, crop_fundus
from retinue_imaging.raster import encode_jpeg
from retinue_imaging.reading import decode
from retinue_models.datasets.collection import Collection
from retinue_models.datasets.importing import read_labels
from retinue_models.datasets.labelled import Skipped
from retinue_models.datasets.resident_set import Example
from retinue_models.retraining.refit import ADAPTING_PENALTY, Rehearsed, refit
from retinue_models.retraining.trial import Verdict, judge, read_by

FEWEST_PHOTOGRAPHS = 10


def cropped_into(folder: Path, photographs: Path) -> tuple[list[Example], list[Skipped]]:
    examples = []
    with Collection(photographs) as collection:
        labelled, skipped = read_labels(collection)
        for number, one in enumerate(labelled):
            try:
                fundus = crop_fundus(decode(collection.read(one.path), DECODED_SIDE), WORKING_SIDE)
            except Refusal as refusal:
                skipped.append(Skipped(str(one.path), str(refusal)))
                continue
            (file := folder / f"{number}.jpg").write_bytes(encode_jpeg(fundus))
            conditions = frozenset(one.conditions) & set(GRADED)
            examples.append(
                Example(file, "train", one.patient or str(one.path), "camera", conditions, frozenset(GRADED))
            )
    return examples, skipped


def adapted(incumbent: Bundle, examples: list[Example], out: Path) -> tuple[Bundle, Verdict]:
    if len({one.patient for one in examples}) < FEWEST_PHOTOGRAPHS or len({one.conditions for one in examples}) < 2:
        raise Refusal(
            f"Adapting needs {FEWEST_PHOTOGRAPHS} patients that are new to the model, with at least two conditions "
            "among them. Take them as they come to the camera, normal eyes too."
        )
    read, patients = read_by(incumbent, examples), np.array([one.patient for one in examples])
    candidate = refit(incumbent, read, patients, out, ADAPTING_PENALTY)
    chances = probabilities_of(Rehearsed(incumbent, read, patients).logits_out_of_fold(ADAPTING_PENALTY))
    return candidate, judge(incumbent, read, candidate, chances, patients)
