"""Metrics over many resamples at once. A row of `weights` says how often one resample drew each photograph."""

import numpy as np
from pydantic import BaseModel

from retinue_models.arrays import Array

RESAMPLES = 1000
BINS = 10


class Estimate(BaseModel):
    """With its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Array) -> "Estimate":
        low, high = np.nanpercentile(values, [2.5, 97.5])
        return cls(value=round(float(values[0]), 4), low=round(float(low), 4), high=round(float(high), 4))


def resampled(patients: Array) -> Array:
    """The sample itself, then the bootstrap. Patients are drawn whole, since two eyes are not two witnesses."""
    names, own = np.unique(patients, return_inverse=True)
    drawn = np.random.default_rng(0).multinomial(len(names), np.full(len(names), 1 / len(names)), RESAMPLES)
    return np.vstack([np.ones(len(names), np.float32), drawn.astype(np.float32)])[:, own]


def precision_recall_f1(weights: Array, truth: Array, called: Array) -> tuple[Array, Array, Array]:
    """A column for each condition. NaN in a resample that drew none of it."""
    right, calls, present = (weights @ one.astype(np.float32) for one in (truth & called, called, truth))
    present = np.where(present > 0, present, np.nan)
    return right / np.maximum(calls, 1) + 0 * present, right / present, 2 * right / (calls + present)


def auc(weights: Array, truth: Array, scores: Array) -> Array:
    """Of one condition. A tie counts for half."""
    order = np.argsort(scores)
    ties = np.unique(scores[order], return_index=True)[1]
    positives, negatives = (np.add.reduceat(weights[:, order] * side[order], ties, axis=1) for side in (truth, ~truth))
    pairs = positives.sum(axis=1) * negatives.sum(axis=1)
    beaten = (positives * (negatives.cumsum(axis=1) - negatives / 2)).sum(axis=1)
    return np.asarray(beaten / np.where(pairs > 0, pairs, np.nan))


def calibration_error(truth: Array, probabilities: Array) -> float:
    bins = np.minimum(probabilities * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, probabilities - truth)).sum() / len(truth))


def average_precision(positives: Array, negatives: Array) -> float:
    """From counts at rising scores."""
    right, wrong = positives[::-1].cumsum(), negatives[::-1].cumsum()
    return float((positives[::-1] * right / np.maximum(right + wrong, 1)).sum() / max(right[-1], 1))
