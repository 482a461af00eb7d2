"""Fits the rim of a camera's field to within a fraction of a pixel, so that a file saved again crops the same."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.floating]

# How far to either side of the rough rim the true one is looked for, in pixels.
REACH = np.arange(-5, 5.1, 0.5)
_ANGLES = np.linspace(0, 2 * np.pi, 360, endpoint=False)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


class Ellipse(NamedTuple):
    centre: Points
    radii: Points


def fit_rim(brightness: NDArray[np.uint8], outline: NDArray[np.int32]) -> Ellipse | None:
    """`outline` is that of the lit region. None if it is not round."""
    low, high = outline.min(axis=0), outline.max(axis=0) + 1
    middle, scale = (low + high) / 2, (high - low).max() / 2

    def fit(points: Points, tolerance: float) -> Ellipse | None:
        # The straight cuts at the region's edges are not the rim.
        rim = points[((points > low + 2) & (points < high - 2)).all(axis=1)]
        unit = _consensus((rim - middle) / scale, tolerance / scale)
        return unit and Ellipse(middle + unit.centre * scale, unit.radii * scale)

    rough = fit(outline + 0.5, tolerance=1.25)
    return rough and (fit(_steepest_fall(brightness, rough), tolerance=0.75) or rough)


def _steepest_fall(brightness: NDArray[np.uint8], rough: Ellipse) -> Points:
    """Where the light ends along each ray. Unlike a threshold's outline, that moves with neither glow nor noise."""
    rays = rough.centre + _DIRECTIONS[:, None] * (rough.radii + REACH[:, None])
    samples = cv2.remap(brightness.astype(np.float32), (rays - 0.5).astype(np.float32), None, cv2.INTER_LINEAR)
    fall = np.clip(samples[:, :-1] - samples[:, 1:], 0, None) ** 2
    lit = fall.sum(axis=1) > 1
    reach = fall[lit] @ (REACH[:-1] + 0.25) / fall[lit].sum(axis=1)
    return np.asarray(rough.centre + _DIRECTIONS[lit] * (rough.radii + reach[:, None]))


def _consensus(points: Points, tolerance: float) -> Ellipse | None:
    """RANSAC on points about the unit circle, which shadows, notches and labels on the rim do not move."""
    if len(points) < 60:
        return None
    terms = np.column_stack([points**2, points])  # a x² + b y² + c x + d y = 1
    draws = np.random.default_rng(0).integers(len(points), size=(96, 4))
    fours = terms[draws[np.abs(np.linalg.det(terms[draws])) > 1e-12]]
    if not len(fours):  # All on one line.
        return None
    guesses = np.linalg.solve(fours, np.ones(4))
    fit = guesses[(np.abs(guesses @ terms.T - 1) < 2 * tolerance).sum(axis=1).argmax()]
    for _ in range(3):
        agree = np.abs(terms @ fit - 1) < 2 * tolerance
        if agree.mean() < 0.5:
            return None
        fit = np.linalg.lstsq(terms[agree], np.ones(agree.sum()))[0]
    if (fit[:2] <= 0).any():
        return None
    centre = -fit[2:] / (2 * fit[:2])
    radii = np.sqrt((1 + fit[:2] @ centre**2) / fit[:2])
    plausible = radii.max() < 1.6 and radii.max() < 1.7 * radii.min() and np.abs(centre).max() < 0.4
    return Ellipse(centre, radii) if plausible else None
