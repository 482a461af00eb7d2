"""The disc, the vessels and the ridge, which one small network draws."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from retinue_core.rop.findings import Point
from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import resized
from retinue_imaging.rop.convergence import convergence
from retinue_imaging.runtime import Forward

LANDMARKS_NETWORK = Path(__file__).with_name("landmarks.onnx")
# A RetCam's own resolution. The disc is then about 40 pixels tall on either camera.
VIEW_SIDE = 640
# In pixels, each weighed by its chance. Chosen on the training split.
SMALLEST_DISC, SMALLEST_RIDGE = 250, 1000
VESSEL_FROM = 0.3
# No training view without a disc scores over 81.
LEAST_CONVERGENCE = 100
# For a disc whose rim is not seen.
USUAL_DISC_DIAMETER = 40

Mask = NDArray[np.uint8]
Chances = NDArray[np.float32]


class Landmark(StrEnum):
    """In the order of the network's outputs."""

    DISC = "disc"
    VESSELS = "vessels"
    RIDGE = "ridge"


def lit_part(view: Pixels, margin: int = 3) -> Mask:
    lit = (view.max(axis=2) > 6).astype(np.uint8)
    return np.asarray(cv2.erode(lit, np.ones((2 * margin + 1,) * 2, np.uint8), borderValue=0), np.uint8)


def smoothed(values: Chances, weights: Chances, sigma: float) -> Chances:
    """A wide blur that the black surround does not darken. `values` has channels last."""
    small = cv2.resize(np.dstack([values * weights[..., None], weights]), None, fx=0.25, fy=0.25, interpolation=3)
    blurred = cv2.GaussianBlur(small, (0, 0), sigma / 4)
    mean = blurred[..., :-1] / np.maximum(blurred[..., -1:], 1e-4)
    return np.asarray(cv2.resize(mean, weights.shape[::-1]), np.float32).reshape(values.shape)


def flattened(fundus: Pixels) -> Pixels:
    """What the network sees: contrast against the surroundings, since a contact camera lights the retina unevenly."""
    view = resized(fundus, VIEW_SIDE, VIEW_SIDE)
    lit, values = lit_part(view), view.astype(np.float32)
    around = smoothed(values, lit.astype(np.float32), 16)
    detail = (values - around) / (around[..., :1] / 2 + around[..., 1:2] / 2 + 20)
    # A hazy view is given more contrast. The curve keeps the disc's edge, ten times as strong as a faint ridge.
    usual = np.median(np.abs(detail[::2, ::2, 1][lit[::2, ::2] > 0])) if lit[::2, ::2].any() else 1
    flat = 128 + 55 * np.arcsinh(np.clip(0.28 / (usual + 1e-4), 10, 36) * detail) + 0.15 * (around - 110)
    return np.asarray(flat.clip(1, 255).astype(np.uint8) * lit[..., None])


@dataclass(frozen=True, eq=False)
class Sighted:
    """One view, and what the network drew on it."""

    pixels: Pixels
    flat: Pixels
    disc: Chances
    vessels: Chances
    ridge: Chances

    @classmethod
    def by(cls, network: Forward, fundus: Pixels) -> "Sighted":
        flat = flattened(fundus)
        (drawn,) = network(flat)
        return cls(resized(fundus, VIEW_SIDE, VIEW_SIDE), flat, *(drawn * lit_part(flat, 1)))

    @cached_property
    def disc_mask(self) -> Mask:
        """An eye has one disc at most."""
        found = _pieces(self.disc)
        mask, mass = max(found, key=lambda piece: piece[1], default=(np.zeros(self.disc.shape, np.uint8), 0))
        return mask * np.uint8(mass >= SMALLEST_DISC)

    @cached_property
    def disc_place(self) -> tuple[Point, float] | None:
        """Its centre and diameter. At the edge of a view it is cut, so its height counts too."""
        ys, xs = np.nonzero(self.disc_mask)
        if not len(xs):
            centre, score = convergence(self.vessels)
            return (centre, USUAL_DISC_DIAMETER) if score >= LEAST_CONVERGENCE else None
        return (float(xs.mean()), float(ys.mean())), max(2 * float(np.sqrt(len(xs) / np.pi)), 0.8 * float(np.ptp(ys)))

    @property
    def vessel_mask(self) -> NDArray[np.bool_]:
        return self.vessels > VESSEL_FROM

    @cached_property
    def ridge_score(self) -> float:
        """Of its weightiest piece. 0.5 is the least that counts as a ridge."""
        mass = max((mass for _, mass in _pieces(self.ridge)), default=0) + float(self.ridge.max())
        return mass / (mass + SMALLEST_RIDGE)

    @cached_property
    def ridge_mask(self) -> Mask:
        """Once one piece is a ridge, smaller ones are likely to be more of it."""
        kept = [mask for mask, mass in _pieces(self.ridge) if self.ridge_score >= 0.5 and mass >= SMALLEST_RIDGE / 4]
        return np.max([np.zeros(self.ridge.shape, np.uint8), *kept], axis=0)  # type: ignore[no-any-return]


def _pieces(chances: Chances) -> list[tuple[Mask, float]]:
    """The weightiest connected pieces, each with the sum of its chances."""
    _, labels = cv2.connectedComponents((chances > 0.5).astype(np.uint8))
    masses = np.bincount(labels.ravel(), chances.ravel())[1:]
    return [((labels == row + 1).astype(np.uint8), float(masses[row])) for row in np.argsort(-masses)[:8]]
