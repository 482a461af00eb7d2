"""A second opinion from the middle stages. The last stage learns a rare condition's few photographs by heart."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from retinue_models.arrays import Array

# Stages 2 and 3, which come first among the pooled features.
TEXTURES = 1536
# Chosen on the held-out patients.
COMPONENTS, DAMPING, PENALTY, WEIGHT = 600, 3, 100, 2


def fit_texture_head(features: Array, labels: Array) -> tuple[Array, Array]:
    """Weights and biases, whose result is added to the network's logits."""
    textures = features[:, :TEXTURES]
    centre, spread = textures.mean(axis=0), textures.std(axis=0) + 0.1 * textures.std(axis=0).mean()
    rows = (textures - centre) / spread
    variances, directions = np.linalg.eigh(rows.T @ rows / len(rows))
    axes = directions[:, -COMPONENTS:] / np.sqrt(variances[-COMPONENTS:] + DAMPING)
    weights, biases = np.zeros((features.shape[1], labels.shape[1]), np.float32), np.zeros(labels.shape[1], np.float32)
    for column, truth in enumerate(labels.T):
        fit = LogisticRegression(C=1 / PENALTY, class_weight="balanced", max_iter=200).fit(rows @ axes, truth)
        weights[:TEXTURES, column] = axes @ fit.coef_[0] / spread
        biases[column] = fit.intercept_[0] - centre @ weights[:TEXTURES, column]
    return WEIGHT * weights, WEIGHT * biases
