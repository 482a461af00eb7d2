"""A second opinion from the middle stages. The last stage learns a rare condition's few photographs by heart."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from retinue_core.curriculum import GRADED
from retinue_models.arrays import Array
from retinue_models.training.photographs import Photographs

# Stages 2 and 3, which come first among the pooled features.
TEXTURES = 1536
# Chosen on the held-out patients.
COMPONENTS, DAMPING, PENALTY, WEIGHT = 600, 3, 100, 2
# A photograph from a set that grades DR alone counts this many times, since that is the only word of its camera.
OTHER_CAMERA = 3


def fit_texture_head(features: Array, photographs: Photographs) -> tuple[Array, Array]:
    """Weights and biases, whose result is added to the network's logits."""
    whole, textures = photographs.known.all(axis=1), features[:, :TEXTURES]
    centre, spread = (
        textures[whole].mean(axis=0),
        textures[whole].std(axis=0) + 0.1 * textures[whole].std(axis=0).mean(),
    )
    rows = (textures - centre) / spread
    variances, directions = np.linalg.eigh(rows[whole].T @ rows[whole] / whole.sum())
    axes = directions[:, -COMPONENTS:] / np.sqrt(variances[-COMPONENTS:] + DAMPING)
    rows, weights, biases = (
        rows @ axes,
        np.zeros((features.shape[1], len(GRADED)), np.float32),
        np.zeros(len(GRADED), np.float32),
    )
    for column, (code, truth) in enumerate(zip(GRADED, photographs.labels.T, strict=True)):
        fit = (
            _by_severity(rows, truth, photographs)
            if code == "DR"
            else _regression(PENALTY).fit(rows[whole], truth[whole])
        )
        weights[:TEXTURES, column] = axes @ fit.coef_[0] / spread
        biases[column] = fit.intercept_[0] - centre @ weights[:TEXTURES, column]
    return WEIGHT * weights, WEIGHT * biases


def _by_severity(rows: Array, truth: Array, photographs: Photographs) -> LogisticRegression:
    """Mild retinopathy counts as half a case, so that the score also rises with the grade."""
    share, counts = (
        np.where(photographs.grades == 1, 0.5, truth),
        np.where(photographs.known.all(axis=1), 1, OTHER_CAMERA),
    )
    both_ways = np.repeat([True, False], len(rows))
    return _regression(PENALTY / 2).fit(
        np.vstack([rows, rows]), both_ways, np.concatenate([counts * share, counts * (1 - share)])
    )


def _regression(penalty: float) -> LogisticRegression:
    return LogisticRegression(C=1 / penalty, class_weight="balanced", max_iter=200)
