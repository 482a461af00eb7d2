"""Recognises a condition from a few photographs: kernel ridge regression on the embedding, against ordinary eyes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from retinue_core.bundle import Bundle, Vector
from retinue_core.contracts.difficulty import Estimate

# Chosen on the training split's rare classes.
SHARPNESS, RIDGE = 1.5, 3
MOST_REFERENCES = 1000
# Of ordinary photographs, over all the conditions together. A visit has two eyes, so that is 5 in 100 cases.
FALSE_SUGGESTIONS = 0.025
FEWEST_EXAMPLES, FEWEST_OWN = 5, 40


def _none() -> Vector:
    return np.empty((0, 0), np.float32)


@dataclass(frozen=True)
class Examples:
    embeddings: Vector
    # Of each row. A patient's photographs are left out together.
    patients: NDArray[np.generic]
    # Photographs for which it was suggested, and the attending said otherwise.
    mistaken: Vector = field(default_factory=_none)

    @property
    def enough(self) -> bool:
        return len(self.embeddings) >= FEWEST_EXAMPLES and len(set(self.patients.tolist())) > 1


class Ordinary:
    """What a rare condition must stand out from. The clinic's own eyes count too, or it would learn the camera."""

    def __init__(self, bundle: Bundle, own: Vector | None = None) -> None:
        references, held_out = bundle.references.embeddings, bundle.held_out
        own = references[:0] if own is None else own.reshape(-1, references.shape[1])
        self.background = np.vstack([references[:: -(-len(references) // MOST_REFERENCES)], own[::2]])
        self._inverse = np.linalg.inv(
            kernel(self.background, self.background) + RIDGE * np.eye(len(self.background), dtype=np.float32)
        )
        # Thresholds are set on eyes that nothing was fitted to.
        self.has_own = len(own) >= FEWEST_OWN
        self.unseen = [held_out.embeddings[held_out.labels.any(axis=1)], *([own[1::2]] if self.has_own else [])]
        self._unseen_kernels = [kernel(rows, self.background) for rows in self.unseen]

    def fit(self, examples: Examples) -> "Detector":
        """Only the examples' own block is solved: the background's is the same for every condition."""
        rows = np.vstack([examples.embeddings, examples.mistaken.reshape(-1, examples.embeddings.shape[1])])
        targets = np.arange(len(rows)) < len(examples.embeddings)
        across = kernel(self.background, rows)
        explained = self._inverse @ across
        rest = kernel(rows, rows) - across.T @ explained

        def solved(kept: NDArray[np.bool_]) -> Vector:
            weights = np.zeros(len(rows), np.float32)
            weights[kept] = np.linalg.solve(rest[np.ix_(kept, kept)] + RIDGE * np.eye(kept.sum()), targets[kept])
            return weights

        weights, left_out = solved(np.ones(len(rows), bool)), np.zeros(len(examples.embeddings))
        for patient in np.unique(examples.patients):
            theirs = np.flatnonzero(examples.patients == patient)
            left_out[theirs] = rest[theirs] @ solved(~np.isin(np.arange(len(rows)), theirs))
        against = -explained @ weights
        unseen = [
            kernel(eyes, rows) @ weights + kept @ against
            for eyes, kept in zip(self.unseen, self._unseen_kernels, strict=True)
        ]
        spread = float(np.concatenate(unseen).std()) + 1e-9
        return Detector(rows, weights / spread, against / spread, left_out / spread, [one / spread for one in unseen])


@dataclass(frozen=True)
class Detector:
    """Scores are in standard deviations of ordinary eyes' scores."""

    rows: Vector
    weights: Vector
    against: Vector
    left_out: NDArray[np.float64]
    unseen: list[Vector]


class Suggester:
    def __init__(self, ordinary: Ordinary, detectors: Mapping[str, Detector]) -> None:
        self._ordinary, self._detectors = ordinary, detectors
        self.threshold = _threshold(list(detectors.values()))

    def scores(self, embeddings: Vector) -> dict[str, Vector]:
        background = kernel(embeddings, self._ordinary.background)
        return {
            code: kernel(embeddings, one.rows) @ one.weights + background @ one.against
            for code, one in self._detectors.items()
        }

    def __call__(self, embedding: Vector) -> list[str]:
        """Likeliest first, and two at most."""
        scores = {code: float(score[0]) for code, score in self.scores(embedding[np.newaxis]).items()}
        return sorted((code for code in scores if scores[code] > self.threshold), key=lambda code: -scores[code])[:2]

    def estimate(self, detector: Detector) -> Estimate:
        """As it would be beside those that are on. Each example is scored without its own patient."""
        threshold, ordinary = _threshold([*self._detectors.values(), detector]), detector.unseen[-1]
        return Estimate(
            auc=round(float((detector.left_out[:, None] > ordinary).mean()), 3),
            recognised=int((detector.left_out > threshold).sum()),
            out_of=len(detector.left_out),
            false_in_100=round(100 * float((ordinary > threshold).mean()), 1),
            against_own_eyes=self._ordinary.has_own,
        )


def shipped_examples(bundle: Bundle) -> dict[str, Examples]:
    rare = bundle.rare
    return (
        {
            str(code): Examples(rare.embeddings[rare.codes == code], rare.patients[rare.codes == code])
            for code in np.unique(rare.codes)
        }
        if rare
        else {}
    )


def shipped_suggester(bundle: Bundle) -> Suggester:
    ordinary = Ordinary(bundle)
    return Suggester(
        ordinary, {code: ordinary.fit(one) for code, one in shipped_examples(bundle).items() if one.enough}
    )


def kernel(rows: Vector, others: Vector) -> Vector:
    # For one row not `@`: BLAS would wake its threads, which then spin on the cores that the network needs.
    similarity = np.einsum("ij,kj->ik", rows, others) if len(rows) == 1 else rows @ others.T
    return np.asarray(np.exp(SHARPNESS * (similarity - 1)), np.float32)


def _threshold(detectors: Sequence[Detector]) -> float:
    """One for all the conditions, so that adding one never adds false suggestions."""
    sets = zip(*(one.unseen for one in detectors), strict=True)
    return max((float(np.quantile(np.max(scores, axis=0), 1 - FALSE_SUGGESTIONS)) for scores in sets), default=np.inf)
