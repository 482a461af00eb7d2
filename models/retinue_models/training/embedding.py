"""From pooled features to the small vectors that difficulty and similar cases compare."""

import numpy as np
from sklearn.decomposition import PCA

from retinue_models.arrays import Array

EMBEDDING_SIZE = 128


def fit_projection(features: Array) -> tuple[Array, Array]:
    """A centre and axes. Half whitened: unwhitened, a few components decide every distance, and fully, noise does."""
    centre, spread = features.mean(axis=0), features.std(axis=0) + 0.1 * features.std(axis=0).mean()
    components = PCA(EMBEDDING_SIZE, svd_solver="randomized", random_state=0).fit((features - centre) / spread)
    return centre, components.components_.T / components.explained_variance_**0.25 / spread[:, None]


def embed(features: Array, centre: Array, axes: Array) -> Array:
    vectors = (features - centre) @ axes
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)
