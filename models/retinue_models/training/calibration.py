"""Turns logits into probabilities and thresholds, from a held-out set that has only a few of each rare condition."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve

from retinue_models.arrays import Array

# How far one condition may stray from what all share: the standard deviations of its slope and its shift.
OWN_SLOPE, OWN_SHIFT = 0.12, 0.5
# A condition's own best F1 counts for half once it has this many held-out photographs.
HALF_TRUSTED_AT = 15


def calibrate(logits: Array, labels: Array, prevalence: Array) -> tuple[Array, Array]:
    """A slope and a shift for each condition. The shared shift follows prevalence, which the sampler distorted."""
    count = len(prevalence)
    rarity, own = np.log(prevalence) - np.log(prevalence).mean(), np.eye(count)
    shifts = np.column_stack([10 * rarity, OWN_SHIFT * own])
    slopes = np.column_stack([np.full(count, 10), OWN_SLOPE * own])
    design = np.concatenate([np.broadcast_to(shifts, (len(logits), *shifts.shape)), logits[..., None] * slopes], axis=2)
    fit = LogisticRegression(solver="newton-cholesky").fit(design.reshape(labels.size, -1), labels.ravel())
    for_shifts, for_slopes = np.split(fit.coef_[0], 2)
    return slopes @ for_slopes, shifts @ for_shifts + fit.intercept_[0]


def thresholds(probabilities: Array, labels: Array) -> list[float]:
    """For calibrated probabilities F1 peaks at half its own best value, which is steadier than the peak's position."""
    counts = labels.sum(axis=0)
    best = np.array([_best_f1(*pair) for pair in zip(probabilities.T, labels.T, strict=True)])
    trust = counts / (counts + HALF_TRUSTED_AT)
    shrunk = trust * best + (1 - trust) * best[counts > 0].mean()
    return [round(float(value) / 2, 4) for value in shrunk]


def _best_f1(probabilities: Array, truth: Array) -> float:
    if not truth.any():
        return 0
    precision, recall, _ = precision_recall_curve(truth, probabilities)
    return float((2 * precision * recall / np.maximum(precision + recall, 1e-9)).max())
