"""Where one view lies on another. Both cameras picture the retina nearly flat, so an affine map serves."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from retinue_imaging.rop.landmarks import VIEW_SIDE, Chances, Sighted, lit_part

# 3 x 3, from one picture's pixels to another's.
Warp = NDArray[np.float64]
Points = NDArray[np.float32]

KEYPOINTS, TOLERANCE = 1500, 6
FEWEST_MATCHES, ENOUGH_FOR_AFFINE = 7, 25
LEAST_OVERLAP, LEAST_AGREEMENT = 0.08, 0.5


@dataclass(frozen=True)
class Features:
    points: Points
    descriptors: Points
    # At a quarter of the size.
    vessels: Chances
    lit: Chances

    @classmethod
    def of(cls, view: Sighted) -> "Features":
        green = np.where(lit_part(view.flat, 1), view.flat[..., 1], np.uint8(128))
        # The blur takes out the sensor's grain, which is the same in every eye.
        sift = cv2.SIFT.create(KEYPOINTS, contrastThreshold=0.004, edgeThreshold=25)
        found, described = sift.detectAndCompute(cv2.GaussianBlur(green, (0, 0), 1.2), lit_part(view.flat, 8))
        described = described if found else np.zeros((0, 128))
        vessels, lit = (
            np.asarray(
                cv2.resize(one.astype(np.float32), None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA), np.float32
            )
            for one in (np.maximum(view.vessels, view.ridge), lit_part(view.flat, 8))
        )
        return cls(
            np.array([point.pt for point in found], np.float32).reshape(-1, 2),
            np.sqrt(described / described.sum(axis=1, keepdims=True)).astype(np.float32),
            np.asarray(cv2.GaussianBlur(vessels, (0, 0), 0.8), np.float32),
            lit,
        )


@dataclass(frozen=True)
class Join:
    warp: Warp
    matches: int
    # The correlation of the two views' vessels where they overlap.
    agreement: float


def join(moving: Features, fixed: Features) -> Join | None:
    """None unless the vessels agree: dust on the lens matches between any two eyes."""
    sources, targets = _matches(moving, fixed)
    moved = np.hypot(*(sources - targets).T) > TOLERANCE
    joins = [_fit(moving, fixed, sources[rows], targets[rows]) for rows in (np.ones_like(moved), moved)]
    return max(
        (one for one in joins if one and one.agreement >= LEAST_AGREEMENT), key=lambda one: one.agreement, default=None
    )


def warped(warp: Warp, points: NDArray[np.floating]) -> NDArray[np.float64]:
    return np.asarray(points @ warp[:2, :2].T + warp[:2, 2])


def _matches(moving: Features, fixed: Features) -> tuple[Points, Points]:
    if min(len(moving.points), len(fixed.points)) < FEWEST_MATCHES:
        return moving.points[:0], fixed.points[:0]
    likeness = moving.descriptors @ fixed.descriptors.T
    rows, best = np.arange(len(likeness)), likeness.argmax(axis=1)
    nearest = likeness[rows, best]
    mutual = nearest == likeness.max(axis=0)[best]
    likeness[rows, best] = 0
    kept = mutual & (1 - nearest < 0.9 * (1 - likeness.max(axis=1)))
    return moving.points[kept], fixed.points[best[kept]]


def _fit(moving: Features, fixed: Features, sources: Points, targets: Points) -> Join | None:
    if len(sources) < FEWEST_MATCHES:
        return None
    rigid, _ = cv2.estimateAffinePartial2D(sources, targets, ransacReprojThreshold=TOLERANCE, maxIters=8000)
    if rigid is None:
        return None
    warp = np.vstack([rigid, (0, 0, 1)])
    for tolerance in (2 * TOLERANCE, TOLERANCE, TOLERANCE):
        near = np.hypot(*(warped(warp, sources) - targets).T) < tolerance
        # Matches along one vessel say nothing of the stretch across it.
        if near.sum() >= ENOUGH_FOR_AFFINE and np.linalg.eigvalsh(np.cov(sources[near].T))[0] > 30**2:
            warp[:2] = np.linalg.lstsq(np.column_stack([sources[near], np.ones(near.sum())]), targets[near])[0].T
    stretches = np.linalg.svd(warp[:2, :2], compute_uv=False)
    if near.sum() < FEWEST_MATCHES or stretches.min() < 0.6 or stretches.max() > 1 / 0.6:
        return None
    return Join(warp, int(near.sum()), _agreement(moving, fixed, warp))


def _agreement(moving: Features, fixed: Features, warp: Warp) -> float:
    small, side = warp[:2] * (1, 1, 0.25), VIEW_SIDE // 4
    vessels, lit = (cv2.warpAffine(one, small, (side, side)) for one in (moving.vessels, moving.lit))
    both = (lit > 0.9) & (fixed.lit > 0.9)
    if both.sum() < LEAST_OVERLAP * side**2:
        return 0
    ours, theirs = vessels[both] - vessels[both].mean(), fixed.vessels[both] - fixed.vessels[both].mean()
    # The constant keeps a few specks in two bare fields from agreeing.
    return float((ours * theirs).sum() / (np.sqrt((ours**2).sum() * (theirs**2).sum()) + 5))
