"""Rates one photograph against a bundle's references."""

from collections.abc import Sequence

import numpy as np

from retinue_core.bundle import Manifest, References, Vector
from retinue_core.events import Difficulty, Rating, Reading
from retinue_difficulty.equations import (
    NEIGHBOURS,
    Truths,
    level_of,
    neighbour_difficulty,
    normalised,
    probability_difficulty,
)


class Rater:
    def __init__(self, manifest: Manifest, references: References) -> None:
        self._manifest, self._references = manifest, references
        self._unlabelled = ~references.labels.any(axis=1)

    def rate(self, reading: Reading) -> Rating:
        """A difficulty for every condition: how hard the case is if that is what it turns out to be."""
        manifest = self._manifest
        probabilities = np.array([reading.probabilities[code] for code in manifest.conditions], np.float32)
        twin, distances, labels = self.neighbourhood(np.array(reading.embedding, np.float32))
        if twin is not None:  # The model trained on this photograph, so its confidence would flatter it.
            probabilities = self._references.probabilities[twin]
        predicted = manifest.predicted(probabilities)

        rating = Rating(reading=reading)
        rating.reading.ClearField("embedding")
        for code in manifest.conditions:
            supposed = self.truths(predicted if code in predicted else [code])
            value = normalised(probability_difficulty(probabilities, supposed), manifest.probability_range)
            value += normalised(neighbour_difficulty(distances, labels, supposed), manifest.neighbour_range)
            rating.difficulties[code].CopyFrom(Difficulty(value=value, level=level_of(value)))
        return rating

    def neighbourhood(self, embedding: Vector) -> tuple[int | None, Vector, Truths]:
        """The reference that is this very photograph, if any; and the nearest others' cosine distances and labels."""
        references = self._references
        # Not `@`: BLAS would wake its threads, which then spin on the cores that the network needs.
        similarity = np.einsum("ij,j->i", references.embeddings, embedding)
        twin = int(similarity.argmax()) if similarity.max() >= self._manifest.same_photograph else None
        if twin is not None:  # A case is never its own neighbour, nor is its other eye.
            similarity[references.patients == references.patients[twin]] = -np.inf
        similarity[self._unlabelled] = -np.inf
        nearest = np.argpartition(-similarity, NEIGHBOURS - 1)[:NEIGHBOURS]
        return twin, 1 - similarity[nearest], references.labels[nearest]

    def truths(self, codes: Sequence[str]) -> Truths:
        return np.array([code in codes for code in self._manifest.thresholds])
