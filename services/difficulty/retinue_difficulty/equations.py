"""Section 2.4 of the paper. `predicted` and each row of `labels` have one truth value for each condition."""

import math

import numpy as np
from numpy.typing import NDArray

from retinue_core.bundle import Vector
from retinue_core.vocabulary import Level

NEIGHBOURS = 9

Truths = NDArray[np.bool_]


def probability_difficulty(probabilities: Vector, predicted: Truths) -> float:
    """Equation 1."""
    several = predicted.sum() > 1
    return float(several + (1 - probabilities[predicted]).sum() + probabilities[~predicted].sum())


def neighbour_difficulty(distances: Vector, labels: Truths, predicted: Truths) -> float:
    """Equations 2-4. Where they are undefined the text decides: all agree is easiest, none agrees is hardest."""
    agree = (labels & predicted).any(axis=1)
    if agree.all():
        return -math.inf
    if not agree.any():
        return math.inf
    a = float(distances[agree].mean())
    rivals = labels[~agree][:, labels[~agree].any(axis=0)]
    sizes = rivals.sum(axis=0)
    means = distances[~agree] @ rivals / sizes
    b, rival_size = float(means.min()), int(sizes[means.argmin()])
    return -(int(agree.sum()) * b - rival_size * a) / (rival_size * max(a, b, 1e-9))


def normalised(value: float, zero_and_one: tuple[float, float]) -> float:
    low, high = zero_and_one
    return min(1.0, max(0.0, (value - low) / (high - low)))


def level_of(difficulty: float) -> Level:
    return Level.EASY if difficulty <= 0.5 else Level.MEDIUM if difficulty < 1.5 else Level.DIFFICULT
