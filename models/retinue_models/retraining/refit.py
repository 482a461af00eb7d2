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


def refit(incumbent: Bundle, lessons: Readings, patients: Array, out: Path) -> Bundle:
    """From the network's own outputs and not the last refit's, so that a withdrawn case leaves no trace."""
    rehearsed = incumbent.held_out
    inputs = head_inputs(
        np.vstack([lessons.logits, rehearsed.logits]), np.vstack([lessons.embeddings, rehearsed.embeddings])
    )
    labels = np.vstack([lessons.labels, rehearsed.labels])
    own, others = len(lessons.labels), len(rehearsed.labels)
    # The rehearsal never outweighs the clinic.
    weights = np.concatenate([np.ones(own), np.full(others, min(1, own / others))])
    folds = np.concatenate([np.unique(patients, return_inverse=True)[1] % FOLDS, np.full(others, -1)])

    def loss_out_of_fold(penalty: float) -> float:
        total = 0.0
        for fold in range(FOLDS):
            rows = folds == fold
            logits = inputs[rows, : labels.shape[1]] + inputs[rows] @ _fit(inputs, labels, weights * ~rows, penalty)
            total += (np.logaddexp(0, logits) - labels[rows] * logits).sum()
        return total

    correction = _fit(inputs, labels, weights, min(PENALTIES, key=loss_out_of_fold)).astype(np.float32)
    shutil.copytree(incumbent.folder, out, copy_function=shutil.copyfile, dirs_exist_ok=True)
    np.save(out / CORRECTION, correction)
    version = f"{incumbent.manifest.encoder}-{hashlib.sha256(correction.tobytes()).hexdigest()[:6]}"
    incumbent.manifest.model_copy(update={"version": version, "refitted_on": own}).save(out)
    return Bundle(out)


def _fit(inputs: Array, labels: Array, weights: Array, penalty: float) -> Array:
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
