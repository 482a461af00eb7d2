"""Where the vessels meet. A pale disc behind haze, as in plus disease, shows in no other way."""

import cv2
import numpy as np
from numpy.typing import NDArray

from retinue_core.rop.findings import Point

# In pixels of a view: the ring in which vessels are asked where they point, and the spacing of the places tried.
NEAREST, FARTHEST, STEP = 20, 110, 4
SECTORS = 8


def convergence(vessels: NDArray[np.float32]) -> tuple[Point, float]:
    """The best place, and how much vessel points at it from all sides. A fork has it from three at most."""
    small = cv2.resize(vessels, None, fx=1 / STEP, fy=1 / STEP, interpolation=cv2.INTER_AREA)
    slopes = cv2.Sobel(small, cv2.CV_32F, 1, 0) + 1j * cv2.Sobel(small, cv2.CV_32F, 0, 1)
    # Doubled angles, so that a vessel's two edges agree.
    across = cv2.GaussianBlur(np.dstack([(slopes**2).real, (slopes**2).imag]), (0, 0), 1.2) @ np.array([1, 1j])
    rows, columns = np.nonzero(small > 0.5)
    if not len(rows):
        return (0, 0), 0
    places, along = STEP * (columns + 0.5 + 1j * (rows + 0.5)), np.angle(-across[rows, columns]) / 2
    # The thickest knots of vessel are enough to try.
    tried = places[np.argsort(-cv2.GaussianBlur(small, (0, 0), 3)[rows, columns])[:150]]
    offsets = places - tried[:, None]
    bearings, distances = np.angle(offsets), np.abs(offsets)
    votes = np.cos(bearings - along) ** 16 * ((distances > NEAREST) & (distances < FARTHEST))
    sectors = (bearings * SECTORS / (2 * np.pi)).astype(np.float32) % SECTORS // 1
    by_sector = np.sort([(votes * (sectors == sector)).sum(axis=1) for sector in range(SECTORS)], axis=0)
    scores = by_sector[: SECTORS - 3].sum(axis=0)
    best = tried[scores.argmax()]
    return (float(best.real), float(best.imag)), float(scores.max())
