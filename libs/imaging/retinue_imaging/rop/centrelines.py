"""From a drawn vessel or ridge to the lines along its middle."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree
from skimage.morphology import skeletonize

from retinue_core.rop.findings import Point

# Rows of x and y.
Line = NDArray[np.float64]


def branches(mask: NDArray[np.generic], root: Point, shortest: float) -> Iterator[Line]:
    """Outwards from `root`. At a fork the longer branch goes on, and the other is a line of its own."""
    points = np.argwhere(skeletonize(mask > 0))[:, ::-1].astype(float)  # type: ignore[operator,no-untyped-call]
    if not len(points):
        return
    tree = KDTree(points)
    graph = tree.sparse_distance_matrix(tree, 1.5).tocsr()
    count, pieces = connected_components(graph, directed=False)
    from_root = np.hypot(*(points - root).T)
    starts = [np.where(pieces == piece, from_root, np.inf).argmin() for piece in range(count)]
    distances, parents, _ = dijkstra(graph, indices=starts, return_predecessors=True, min_only=True)
    taken = np.zeros(len(points), bool)
    for end in np.argsort(-distances):
        path = []
        while end >= 0 and not taken[end]:
            path.append(end)
            taken[end], end = True, parents[end]
        if len(path) > 2 and distances[path[0]] - distances[path[-1]] >= shortest:
            yield _smooth(points[path[::-1]])


def spine(mask: NDArray[np.generic]) -> Line:
    """The longest line through one piece."""
    points = np.argwhere(mask)[:, ::-1]
    x, y = points[np.hypot(*(points - points.mean(axis=0)).T).argmax()]
    return max(branches(mask, (x, y), 0), key=len, default=points.mean(axis=0, keepdims=True))


def _smooth(pixels: Line) -> Line:
    """Takes out the pixels' staircase, and keeps the ends where they are."""
    reach = min(8, len(pixels) - 1)
    padded = np.pad(pixels, ((reach, reach), (0, 0)), mode="reflect", reflect_type="odd")
    return np.asarray(gaussian_filter1d(padded, 2, axis=0)[reach:-reach])
