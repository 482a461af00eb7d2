"""The views of one eye, laid together."""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np
from scipy.sparse.csgraph import breadth_first_order, connected_components, minimum_spanning_tree

from retinue_core.rop.findings import Point
from retinue_imaging.pixels import Pixels
from retinue_imaging.rop.landmarks import VIEW_SIDE, Chances, Sighted, lit_part, smoothed
from retinue_imaging.rop.registration import Features, Warp, join, warped

MARGIN = 8


class Panorama:
    """In the frame of the view that shows the disc best. Views that do not connect with that one are left apart."""

    def __init__(self, views: Sequence[Sighted], features: Sequence[Features]) -> None:
        self._views, warps = views, _warps(views, features)
        fields = {row: warped(warp, _outline(views[row])) for row, warp in warps.items()}
        corners = np.concatenate(list(fields.values()))
        origin = np.floor(corners.min(axis=0)) - MARGIN
        width, height = np.ceil(corners.max(axis=0) - origin + MARGIN).astype(int).tolist()
        self.size = width, height
        shift = np.array([[1, 0, -origin[0]], [0, 1, -origin[1]], [0, 0, 1]])
        # By the view's row, the reference first.
        self.warps = {row: shift @ warp for row, warp in warps.items()}
        self.outlines: dict[int, list[Point]] = {row: as_points(field - origin) for row, field in fields.items()}

    def laid(self, row: int, layer: np.ndarray) -> Chances:
        return np.asarray(cv2.warpAffine(layer.astype(np.float32), self.warps[row][:2], self.size), np.float32)

    def blended(self) -> Pixels:
        """Light is blended widely, which hides the seams; detail comes from the nearest view, which keeps it single."""
        shape = (*self.size[::-1], 3)
        sums, weights = np.zeros((2, *shape), np.float32), np.full((2, *shape[:2], 1), 1e-30, np.float32)
        for row in self.warps:
            pixels, lit = self._views[row].pixels.astype(np.float32), lit_part(self._views[row].pixels)
            light = smoothed(pixels, lit.astype(np.float32), 12)
            depth = self.laid(row, cv2.distanceTransform(lit, cv2.DIST_L2, 3))[..., None] / (VIEW_SIDE / 2)
            for band, (layer, weight) in enumerate(((light, depth**2), (pixels - light, depth**10))):
                sums[band] += weight * self.laid(row, layer)
                weights[band] += weight
        return np.asarray((sums / weights).sum(axis=0).clip(0, 255), np.uint8)


def as_points(line: np.ndarray) -> list[Point]:
    return [(x, y) for x, y in np.round(line.astype(float), 1).tolist()]


def _warps(views: Sequence[Sighted], features: Sequence[Features]) -> dict[int, Warp]:
    costs, between = np.zeros((len(views),) * 2), dict[tuple[int, int], Warp]()
    for one, other in combinations(range(len(views)), 2):
        if joined := join(features[one], features[other]):
            between[one, other], between[other, one] = joined.warp, np.asarray(np.linalg.inv(joined.warp), float)
            costs[one, other] = 1 / (joined.matches * joined.agreement)
    _, groups = connected_components(costs, directed=False)
    sizes = np.bincount(groups)[groups]
    reference = max(range(len(views)), key=lambda row: _fitness(views[row], sizes[row]))
    order, parents = breadth_first_order(minimum_spanning_tree(costs), reference, directed=False)
    warps = {reference: np.eye(3)}
    for row in order[1:].tolist():
        warps[row] = warps[parents[row]] @ between[row, parents[row]]
    return warps


def _fitness(view: Sighted, joined: int) -> tuple[bool, bool, int, float]:
    """As the reference: it has the disc, with its rim; it joins the most views; and the disc is nearest its middle."""
    off_centre = float(np.hypot(*np.subtract(view.disc_place[0], VIEW_SIDE / 2))) if view.disc_place else 0
    return bool(view.disc_place), bool(view.disc_mask.any()), joined, -off_centre


def _outline(view: Sighted) -> np.ndarray:
    hull = cv2.convexHull(cv2.findNonZero(lit_part(view.pixels)))
    return np.asarray(cv2.approxPolyDP(hull, 2, closed=True)[:, 0], np.float64)
