"""Pictures that must be turned away, made by spoiling a real fundus."""

import cv2
import numpy as np
from numpy.random import Generator

from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import resized
from retinue_models.arrays import Array

SIDE = 320
_ROWS, _COLUMNS = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j].astype(np.float32)


def angiogram(fundus: Pixels, random: Generator) -> Pixels:
    """Tinted, as a grey one is caught by its lack of colour."""
    green = resized(fundus, SIDE, SIDE)[..., 1].astype(np.float32)
    ground = _blurred(green, 8)
    dye = (ground - green) / (ground + 10) * random.uniform(400, 900) + ground * 0.5 + random.uniform(10, 50)
    return _as_pixels(dye[..., None] * random.uniform(0.8, 1.1, 3) + _grain(random))


def glare(fundus: Pixels, random: Generator) -> Pixels:
    picture = resized(fundus, SIDE, SIDE).astype(np.float32)
    if random.random() < 0.5:
        return _as_pixels(picture * random.uniform(300, 600) / max(float(picture[80:240, 80:240, 1].mean()), 20))
    veil = np.clip(random.uniform(0.9, 1.1) - 0.15 * _cloud(random, 3) ** 2, 0, 1)[..., None]
    return _as_pixels(picture * (1 - veil) + veil * random.uniform(225, 255, 3) + _grain(random))


def shadow(fundus: Pixels, random: Generator) -> Pixels:
    """A lid or the edge of a small pupil, over three quarters of the field or more."""
    angle = random.uniform(0, 2 * np.pi)
    across = np.cos(angle) * _ROWS + np.sin(angle) * _COLUMNS + random.uniform(-0.3, 0.3) * _COLUMNS**2
    lit = np.clip((across - random.uniform(0.4, 0.7)) / (0.01 + 0.4 * random.random() ** 2), random.uniform(0, 0.14), 1)
    return _as_pixels(resized(fundus, SIDE, SIDE) * lit[..., None] + random.uniform(0, 8) + _grain(random))


def blur(fundus: Pixels, random: Generator) -> Pixels:
    picture = resized(fundus, SIDE, SIDE).astype(np.float32)
    if random.random() < 0.7:
        return _as_pixels(_blurred(picture, random.uniform(5, 16)))
    streak = np.zeros((61, 61), np.float32)
    angle, length = random.uniform(0, np.pi), random.uniform(18, 30)
    reach = np.array([np.cos(angle), np.sin(angle)]) * length
    cv2.line(streak, (30 - reach).astype(int).tolist(), (30 + reach).astype(int).tolist(), 1, 2)
    return _as_pixels(cv2.filter2D(picture, -1, streak / streak.sum()))


def _cloud(random: Generator, cells: int) -> Array:
    return cv2.resize(random.standard_normal((cells, cells), np.float32), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def _grain(random: Generator) -> Array:
    return random.standard_normal((SIDE, SIDE, 1), np.float32) * random.uniform(0, 4)


def _blurred(picture: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(np.ascontiguousarray(picture, np.float32), (0, 0), sigma)


def _as_pixels(picture: Array) -> Pixels:
    return np.asarray(picture.clip(0, 255), np.uint8)
