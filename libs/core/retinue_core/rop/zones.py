"""ICROP3's zones and clock hours, on a panorama whose distances from the disc are the retina's."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from retinue_core.rop.findings import Point
from retinue_core.rop.severity import Zone


@dataclass(frozen=True)
class Zones:
    disc: Point
    fovea: Point
    disc_diameter: float

    @property
    def radii(self) -> tuple[float, float]:
        """Of zone I, twice as far as the fovea, and of posterior zone II, two disc diameters further."""
        one = 2 * float(np.hypot(*np.subtract(self.fovea, self.disc)))
        return one, one + 2 * self.disc_diameter

    def zone_of(self, line: Sequence[Point]) -> Zone:
        """By its most posterior point. Zone III needs the nasal ora serrata, which only a doctor sees."""
        nearest, (one, posterior_two) = np.hypot(*(_filled(line) - self.disc).T).min(), self.radii
        return Zone.ONE if nearest <= one else Zone.POSTERIOR_TWO if nearest <= posterior_two else Zone.TWO

    def hours_unseen(self, fields: Sequence[Sequence[Point]]) -> list[int]:
        """Those at which no view reaches the rim of zone I, so that disease there cannot be ruled out."""
        angles = np.arange(1, 13) * np.pi / 6
        rim = self.disc + self.radii[0] * np.column_stack([np.sin(angles), -np.cos(angles)])
        return [hour for hour, point in enumerate(rim, 1) if not any(_within(point, field) for field in fields)]


def clock_hours(disc: Point, line: Sequence[Point]) -> list[int]:
    """As the examiner sees them, with 12 at the top of the panorama."""
    across, down = (_filled(line) - disc).T
    return sorted({int(hour) or 12 for hour in np.round(np.arctan2(across, -down) * 6 / np.pi) % 12})


def _filled(line: Sequence[Point]) -> NDArray[np.float64]:
    return np.concatenate([line[:1], *(np.linspace(start, end, 24) for start, end in pairwise(line))])


def _within(point: NDArray[np.float64], outline: Sequence[Point]) -> bool:
    around = (np.array(outline) - point) @ (1, 1j)
    return bool(abs(np.angle(np.roll(around, 1) * around.conj()).sum()) > np.pi)
