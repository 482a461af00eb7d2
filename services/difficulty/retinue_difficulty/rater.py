"""Rates one photograph against a bundle's references."""

from collections.abc import Sequence

import numpy as np

from retinue_core.bundle import Bundle, Manifest, References, Vector
from retinue_core.events import Difficulty, Rating, Reading
from retinue_difficulty.equations import (
    NEIGHBOURS,
    Truths,
    level_of,
    neighbour_difficulty,
    normalised,
    probability_difficulty,
)
from retinue_difficulty.few_shot import Suggester
from retinue_difficulty.unfamiliar import is_unfamiliar
from retinue_imaging.fingerprint import find_twin


def rate(bundle: Bundle, reading: Reading, suggester: Suggester | None = None) -> Rating:
    """A difficulty for every condition: how hard the case is if that is what it turns out to be."""
    manifest = bundle.manifest
    twin = find_twin(bundle.trained_on.fingerprints, reading.fingerprint)
    probabilities = np.array([reading.probabilities[code] for code in manifest.conditions], np.float32)
    embedding = np.array(reading.embedding, np.float32)
    distances, labels = neighbourhood(bundle.references, embedding)
    if twin is None:
        values = difficulties(manifest, probabilities, distances, labels)
    else:
        values = bundle.trained_on.difficulties[twin].tolist()
    rating = Rating(reading=reading, suggestions=suggester(embedding) if suggester else [])
    rating.unfamiliar = is_unfamiliar(bundle, probabilities, distances)
    rating.reading.ClearField("embedding")
    rating.reading.ClearField("fingerprint")
    for code, value in zip(manifest.conditions, values, strict=True):
        rating.difficulties[code].CopyFrom(Difficulty(value=value, level=level_of(value)))
    return rating


def neighbourhood(references: References, embedding: Vector, barred: Truths | None = None) -> tuple[Vector, Truths]:
    """The nearest references' cosine distances and labels."""
    # Not `@`: BLAS would wake its threads, which then spin on the cores that the network needs.
    similarity = np.einsum("ij,j->i", references.embeddings, embedding)
    if barred is not None:
        similarity[barred] = -np.inf
    nearest = np.argpartition(-similarity, NEIGHBOURS - 1)[:NEIGHBOURS]
    return 1 - similarity[nearest], references.labels[nearest]


def difficulties(manifest: Manifest, probabilities: Vector, distances: Vector, labels: Truths) -> list[float]:
    predicted, values = manifest.predicted(probabilities), []
    for code in manifest.conditions:
        supposed = truths(manifest, predicted if code in predicted else [code])
        unsure = normalised(probability_difficulty(probabilities, supposed), manifest.probability_range)
        values.append(unsure + normalised(neighbour_difficulty(distances, labels, supposed), manifest.neighbour_range))
    return values


def truths(manifest: Manifest, codes: Sequence[str]) -> Truths:
    return np.array([code in codes for code in manifest.thresholds])
