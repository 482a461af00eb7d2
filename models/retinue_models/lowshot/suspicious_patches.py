"""Retinue's own method. Planted spots teach which patches are suspicious, and the draw decides what they mean."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import click
import cv2
import numpy as np
from sklearn.linear_model import LogisticRegression

from retinue_imaging.fundus import equalised
from retinue_imaging.pixels import Pixels
from retinue_models.arrays import Array
from retinue_models.lowshot.encoders import PATCH, Encoded, dino_tokens, fundus_of
from retinue_models.planting import planted

# Twice the paper's, at which a small haemorrhage is a few pixels wide.
SIDE = 448
CELLS = SIDE // PATCH
_ACROSS = np.arange(CELLS) - (CELLS - 1) / 2
INSIDE = (np.hypot(_ACROSS, _ACROSS[:, None]) < 0.46 * CELLS).ravel()
PLANTED_IN, SPOTS, PENALTY = 110, 45, 50
# How many of the most suspicious patches are scored, and how many pooled.
SCORED, POOLED = 4, 12
# The prior variance of each part of `_summary`: the dark and bright scores, the whole picture, the peak of each
# feature, and the darkest and brightest patches. Chosen on ODIR's training split.
VARIANCES, NOISE = (0.3, 0.02, 0.06, 0.06, 0.15, 0.03), 0.5


class SuspiciousPatches:
    def __init__(self, unlabelled: Sequence[Path], cache: Path | None) -> None:
        """`unlabelled` come from the pool, never from the test set. Their labels are not read."""
        self._unlabelled = list(unlabelled[:PLANTED_IN])
        name = f"suspicious-{hashlib.sha256(' '.join(file.name for file in self._unlabelled).encode()).hexdigest()[:8]}"
        self._probe: Array | None = None
        self.encoded = Encoded(name, self._summary, cache)

    def __call__(self, drawn: Sequence[Path], referable: Array, tested: Sequence[Path]) -> Array:
        """Bayesian linear regression. With ten photographs it leans on the scores; with more, on the features too."""
        known, unknown = self.features(drawn), self.features(tested)
        centre = known.mean(axis=0)
        known, unknown = known - centre, unknown - centre
        weights = np.linalg.solve(known @ known.T + NOISE * np.eye(len(known)), 2.0 * referable - 1)
        return np.asarray(1 / (1 + np.exp(-2 * unknown @ (known.T @ weights))))

    def features(self, files: Sequence[Path]) -> Array:
        usual = self.encoded(self._unlabelled)
        size = (usual.shape[1] - 2) // 4
        shares = np.concatenate(
            [np.full(count, variance / count) for count, variance in zip((1, 1, *[size] * 4), VARIANCES, strict=True)]
        )
        return np.asarray((self.encoded(files) - usual.mean(axis=0)) / (usual.std(axis=0) + 1e-6) * np.sqrt(shares))

    def _summary(self, fundus: Pixels) -> Array:
        if self._probe is None:
            self._probe = _fit_probe(self._unlabelled)
        tokens = dino_tokens(equalised(fundus, SIDE))
        patches = tokens[1:][INSIDE]
        scores = patches @ self._probe
        ranked = np.argsort(-scores, axis=0)
        most = np.take_along_axis(scores, ranked[:SCORED], axis=0).mean(axis=0)
        return np.concatenate([most, tokens[0], patches.max(axis=0), *patches[ranked[:POOLED].T].mean(axis=1)])


def _fit_probe(files: Sequence[Path]) -> Array:
    """A direction for dark spots and one for bright."""
    click.echo(f"Planting spots in {len(files)} photographs.", err=True)
    random, tokens, covers = np.random.default_rng(0), [], []
    for file in files:
        view, spots = planted(fundus_of(file), random, SPOTS)
        cover = cv2.resize(spots.astype(np.float32), (CELLS, CELLS), interpolation=cv2.INTER_AREA).reshape(-1, 2)
        tokens.append(dino_tokens(equalised(view, SIDE))[1:][INSIDE])
        covers.append(cover[INSIDE])
    patches, directions = np.concatenate(tokens), []
    for cover in np.concatenate(covers).T:
        rows = (cover > 0.04) | ((cover == 0) & (random.random(len(cover)) < 0.4))
        directions.append(LogisticRegression(C=1 / PENALTY, max_iter=1000).fit(patches[rows], cover[rows] > 0).coef_[0])
    return np.array(directions, np.float32).T
