"""How tortuous a vessel looks: arc over chord along short stretches, so that an arcade's sweep does not count."""

from collections.abc import Sequence

import numpy as np
from scipy.interpolate import CubicSpline

from retinue_imaging.rop.centrelines import Line

# In disc diameters. `retinue rop evaluate --tortuosity` chooses among such lengths.
STRETCHES = (0.5, 2.0)
STEP = 0.01


def tortuosity(line: Line, stretches: Sequence[float] = STRETCHES) -> float:
    """Of a centreline in disc diameters; 0 is straight. It is near the mean curvature, in radians a disc diameter."""
    points, bends = _evenly_spaced(line), []
    for stretch in stretches:
        steps = min(round(stretch / STEP), len(points) - 1)
        excess = steps * STEP / np.hypot(*(points[steps:] - points[:-steps]).T) - 1
        # An arc of curvature k and length s is longer than its chord by about (ks)² / 24.
        bends.append(np.sqrt(24 * excess.clip(0)).mean() / (steps * STEP))
    return float(np.mean(bends))


def _evenly_spaced(line: Line) -> Line:
    along, distinct = np.unique(_distances(line), return_index=True)
    curve = CubicSpline(along, line[distinct], bc_type="natural")(np.linspace(0, along[-1], 2000))
    arc = _distances(curve)
    return np.column_stack([np.interp(np.arange(0, arc[-1], STEP), arc, values) for values in curve.T])


def _distances(line: Line) -> Line:
    return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(line, axis=0).T))])
