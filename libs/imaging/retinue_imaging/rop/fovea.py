"""Where the fovea should be. It is hardly formed in a preterm eye, so this is an estimate for the doctor to move."""

import cv2
import numpy as np

from retinue_core.rop.findings import Point
from retinue_core.vocabulary import Eye
from retinue_imaging.rop.landmarks import Chances

# In disc diameters, and in radians below the horizontal: what is usual, and how much it varies.
DISTANCE, DISTANCE_SPREAD = 3.8, 0.45
TILT, TILT_SPREAD = 0.08, 0.25


def estimate_fovea(vessels: Chances, green: Chances, disc: Point, diameter: float, eye: Eye) -> Point:
    """The darkest place with fewest vessels, at about the usual distance on the temporal side."""
    side = {Eye.RIGHT: -1, Eye.LEFT: 1}.get(eye) or _temporal_side(vessels, disc, diameter)
    distances, tilts = np.meshgrid(np.linspace(-2, 2, 21), np.linspace(-2, 2, 31))
    reach, angle = diameter * (DISTANCE + DISTANCE_SPREAD * distances), TILT + TILT_SPREAD * tilts
    xs, ys = disc[0] + side * reach * np.cos(angle), disc[1] + reach * np.sin(angle)

    def around(layer: Chances, sigma: float) -> np.ndarray:
        blurred = cv2.GaussianBlur(layer, (0, 0), sigma * diameter)
        values = cv2.remap(blurred, xs.astype(np.float32), ys.astype(np.float32), 1, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray((values - values.mean()) / (values.std() + 1e-6))

    best = np.argmin(around(vessels, 1) + 0.7 * around(green, 0.4) + (distances**2 + tilts**2) / 2)
    return round(float(xs.flat[best]), 1), round(float(ys.flat[best]), 1)


def _temporal_side(vessels: Chances, disc: Point, diameter: float) -> int:
    """The arcades are the largest vessels, and they bend towards the fovea."""
    ys, xs = np.nonzero(vessels > 0.5)
    across, down = (xs - disc[0]) / diameter, (ys - disc[1]) / diameter
    return 1 if np.sign(across[np.hypot(across, down) < 1.5 * DISTANCE]).sum() >= 0 else -1
