"""Plus disease, as a measurement: how tortuous and how wide the posterior vessels are, and which of them count."""

import numpy as np
from scipy.ndimage import map_coordinates

from retinue_core.rop.findings import Plus, Point, Vessel
from retinue_imaging.rop.centrelines import Line, branches
from retinue_imaging.rop.landmarks import Sighted
from retinue_imaging.rop.panorama import as_points
from retinue_imaging.rop.registration import Warp, warped
from retinue_imaging.rop.tortuosity import tortuosity

# In disc diameters: the ring that is measured, the shortest vessel, and the least of them all.
NEAREST, FARTHEST, SHORTEST, LEAST_IN_ALL = 0.7, 6, 1.5, 8
# A vessel of this width counts once.
USUAL_WIDTH = 0.1


def measure_plus(view: Sighted, disc: Point, diameter: float, to_panorama: Warp) -> Plus | None:
    """In one view, since a seam would kink the vessels. None where too few are seen."""
    ys, xs = np.ogrid[: len(view.vessels), : len(view.vessels)]
    distances = np.hypot(xs - disc[0], ys - disc[1]) / diameter
    posterior = view.vessel_mask & (distances > NEAREST) & (distances < FARTHEST)
    lines = list(branches(posterior, disc, SHORTEST * diameter))
    lengths = np.array([np.hypot(*np.diff(line, axis=0).T).sum() / diameter for line in lines])
    if lengths.sum() < LEAST_IN_ALL:
        return None
    bends = np.array([tortuosity(line[:: max(1, round(diameter / 8))] / diameter) for line in lines])
    widths = np.array([_width(view, line, diameter) / diameter for line in lines])
    parts = lengths / lengths.sum() * bends * widths / USUAL_WIDTH
    return Plus(
        index=round(float(parts.sum()), 3),
        tortuosity=round(float(np.average(bends, weights=lengths)), 3),
        width=round(float(np.average(widths, weights=lengths)), 4),
        vessels=[
            Vessel(
                line=as_points(warped(to_panorama, line[::4])),
                tortuosity=round(float(bend), 3),
                width=round(float(width), 4),
                share=round(float(part / max(parts.sum(), 1e-9)), 4),
            )
            for line, bend, width, part in zip(lines, bends, widths, parts, strict=True)
        ],
    )


def _width(view: Sighted, line: Line, diameter: float) -> float:
    """At half the depth of its shadow in green. Not from the mask, which follows how wide each set drew its own."""
    along = np.gradient(line, axis=0)
    across = along[:, ::-1] * (1, -1) / np.maximum(np.hypot(*along.T), 1e-9)[:, None]
    offsets = np.linspace(-0.25, 0.25, 81) * diameter
    places = line[:, None] + offsets[:, None] * across[:, None]
    profile = map_coordinates(view.pixels[..., 1], places[..., ::-1].T, float, order=1, mode="nearest").mean(axis=1)
    shadow = np.linspace(profile[:8].mean(), profile[-8:].mean(), len(profile)) - profile
    return float((shadow > shadow.max() / 2).sum() * (offsets[1] - offsets[0]))
