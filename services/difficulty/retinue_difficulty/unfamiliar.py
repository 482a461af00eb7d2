"""None of the above: a photograph that the model gives no condition, or that lies far from every reference."""

from functools import lru_cache

import numpy as np

from retinue_core.bundle import Bundle, Vector
from retinue_difficulty.equations import NEIGHBOURS

# About this share of ordinary photographs is flagged.
FLAGGED = 0.03
# Distance alone flags an unusual camera, so it has a fifth of that share.
DISTANCE_COUNTS = 0.2


def is_unfamiliar(bundle: Bundle, probabilities: Vector, distances: Vector) -> bool:
    return familiarity(bundle, probabilities, distances) < FLAGGED


def familiarity(bundle: Bundle, probabilities: Vector, distances: Vector) -> float:
    """The share of ordinary held-out photographs that are stranger than this one."""
    totals, reaches = _ordinary(bundle)
    by_probability = np.interp(probabilities.sum(), [0, *totals], np.linspace(0, 1, len(totals) + 1))
    by_distance = np.interp(distances.mean(), [*reaches, 1], np.linspace(1, 0, len(reaches) + 1))
    return float(min(by_probability, by_distance / DISTANCE_COUNTS))


@lru_cache(4)
def _ordinary(bundle: Bundle) -> tuple[Vector, Vector]:
    held_out = bundle.held_out
    rows = held_out.labels.any(axis=1)
    nearest = np.partition(1 - held_out.embeddings[rows] @ bundle.references.embeddings.T, NEIGHBOURS - 1)[
        :, :NEIGHBOURS
    ]
    totals = bundle.probabilities(held_out.logits[rows], held_out.embeddings[rows]).sum(axis=1)
    return np.sort(totals), np.sort(nearest.mean(axis=1))
