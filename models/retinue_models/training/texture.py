"""A second opinion from the middle stages. The last stage learns a rare condition's few photographs by heart."""

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn

from retinue_core.curriculum import GRADED, NORMAL
from retinue_models.arrays import Array
from retinue_models.training.photographs import Photographs

POOLINGS = 3
# Chosen on the held-out patients.
COMPONENTS, DAMPING, PENALTY, BALANCE, WEIGHT = 400, 3, 90, 0.6, 2.25


def textures_of(second: Tensor, third: Tensor, maps: Tensor) -> Tensor:
    """Stages 2 and 3, pooled three ways: over the whole fundus, at their peaks, and where it looks least normal."""
    places = torch.cat([nn.functional.max_pool2d(second, 2), third], 1).float().flatten(2)
    # The root tames a few loud places. It starts above zero, where it would magnify int8's rounding.
    places = (places + 0.25).sqrt()
    abnormal = (-maps[:, GRADED.index(NORMAL)]).flatten(1).softmax(1)
    return torch.cat([places.mean(2), places.amax(2), (places * abnormal[:, None]).sum(2)], 1)


def fit_texture_head(textures: Array, photographs: Photographs) -> tuple[Array, Array]:
    """Weights and biases, whose result is added to the network's logits."""
    whole = photographs.known.all(axis=1)
    centre = textures[whole].mean(axis=0)
    poolings = np.split(textures - centre, POOLINGS, axis=1)
    axes = [_whitening(pooling[whole]) for pooling in poolings]
    rows = np.hstack([pooling @ own for pooling, own in zip(poolings, axes, strict=True)])
    fits = [
        _regression(rows[known], targets[known], photographs.weights[known])
        for targets, known in zip(photographs.targets.T, photographs.known.T, strict=True)
    ]
    coefficients = np.split(np.vstack([fit.coef_ for fit in fits]).T, POOLINGS)
    weights = np.vstack([own @ part for own, part in zip(axes, coefficients, strict=True)])
    return WEIGHT * weights, WEIGHT * (np.concatenate([fit.intercept_ for fit in fits]) - centre @ weights)


def _whitening(centred: Array) -> Array:
    spread = centred.std(axis=0) + 0.1 * centred.std(axis=0).mean()
    rows = centred / spread
    variances, directions = np.linalg.eigh(rows.T @ rows / len(rows))
    return np.asarray(directions[:, -COMPONENTS:] / np.sqrt(variances[-COMPONENTS:] + DAMPING) / spread[:, None])


def _regression(rows: Array, targets: Array, counts: Array) -> LogisticRegression:
    """A target between 0 and 1 stands on both sides, by its shares."""
    prevalence, has, lacks = targets.mean(), targets > 0, targets < 1
    weights = [
        (counts * targets)[has] * (2 * prevalence) ** -BALANCE,
        (counts * (1 - targets))[lacks] * (2 - 2 * prevalence) ** -BALANCE,
    ]
    sides = np.repeat([True, False], [has.sum(), lacks.sum()])
    regression = LogisticRegression(C=1 / PENALTY, max_iter=200)
    return regression.fit(np.vstack([rows[has], rows[lacks]]), sides, np.concatenate(weights))
