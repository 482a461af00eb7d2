"""Refits the head alone: a correction to the network's logits, pulled towards none."""

import hashlib
import shutil
from pathlib import Path

import numpy as np

from retinue_core.bundle import CORRECTION, Bundle, head_inputs, probabilities_of
from retinue_models.arrays import Array
from retinue_models.retraining.trial import Readings

PENALTIES = (0.03, 0.1, 0.3, 1, 3)
FOLDS = 4
# Where there are too few photographs to choose one.
ADAPTING_PENALTY = 0.3


class Rehearsed:
    """The clinic's photographs, with the bundle's held-out ones so that a refit forgets nothing."""

    def __init__(self, incumbent: Bundle, lessons: Readings, patients: Array) -> None:
        rehearsed, self._own = incumbent.held_out, len(lessons.labels)
        self._inputs = head_inputs(
            np.vstack([lessons.logits, rehearsed.logits]), np.vstack([lessons.embeddings, rehearsed.embeddings])
        )
        self._labels, others = np.vstack([lessons.labels, rehearsed.labels]), len(rehearsed.labels)
        # The rehearsal never outweighs the clinic.
        self._weights = np.concatenate([np.ones(self._own), np.full(others, min(1, self._own / others))])
        self._folds = np.concatenate([np.unique(patients, return_inverse=True)[1] % FOLDS, np.full(others, -1)])

    def correction(self, penalty: float, without_fold: int | None = None) -> Array:
        return fit_correction(self._inputs, self._labels, self._weights * (self._folds != without_fold), penalty)

    def logits_out_of_fold(self, penalty: float) -> Array:
        logits = self._inputs[:, : self._labels.shape[1]].copy()
        for fold in range(FOLDS):
            logits[self._folds == fold] += self._inputs[self._folds == fold] @ self.correction(penalty, fold)
        return np.asarray(logits[: self._own])


def refit(incumbent: Bundle, lessons: Readings, patients: Array, out: Path, penalty: float | None = None) -> Bundle:
    """From the network's own outputs and not the last refit's, so that a withdrawn case leaves no trace."""
    rehearsed = Rehearsed(incumbent, lessons, patients)

    def loss_out_of_fold(penalty: float) -> float:
        logits = rehearsed.logits_out_of_fold(penalty)
        return float((np.logaddexp(0, logits) - lessons.labels * logits).sum())

    correction = rehearsed.correction(penalty or min(PENALTIES, key=loss_out_of_fold)).astype(np.float32)
    shutil.copytree(incumbent.folder, out, copy_function=shutil.copyfile, dirs_exist_ok=True)
    np.save(out / CORRECTION, correction)
    version = f"{incumbent.manifest.encoder}-{hashlib.sha256(correction.tobytes()).hexdigest()[:6]}"
    incumbent.manifest.model_copy(update={"version": version, "refitted_on": len(lessons.labels)}).save(out)
    return Bundle(out)


def fit_correction(inputs: Array, labels: Array, weights: Array, penalty: float) -> Array:
    """For each condition, a ridge logistic regression on its own logit and the embedding, by Newton's method."""
    count = labels.shape[1]
    correction = np.zeros((inputs.shape[1], count))
    for column in range(count):
        used = [column, *range(count, inputs.shape[1])]
        design, fitted = inputs[:, used], np.zeros(len(used))
        ridge = np.array([10, *[penalty] * (len(used) - 2), 1])
        for _ in range(50):
            chances = probabilities_of(np.asarray(design[:, 0] + design @ fitted, np.float32))
            slope = design.T @ (weights * (chances - labels[:, column])) + ridge * fitted
            step = np.linalg.solve((design.T * (weights * chances * (1 - chances))) @ design + np.diag(ridge), slope)
            moved = np.abs(design @ step).max()
            # A full step overshoots where the network was sure and wrong.
            fitted -= step / max(1, moved / 3)
            if moved < 0.01:
                break
        correction[used, column] = fitted
    return correction
