"""Plants spots in a photograph, so that a probe can learn what is out of place on a retina without any label."""

import cv2
import numpy as np
from numpy.random import Generator

from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import resized
from retinue_models.arrays import Array

SIDE = 512
# What a spot does to red, green and blue: blood absorbs, and deposits reflect.
DARK, BRIGHT = np.array([-0.4, -1.0, -0.8]), np.array([0.5, 1.0, 0.5])
SPOTS, REACH = 45, 32


def planted(fundus: Pixels, random: Generator, cells: int) -> tuple[Pixels, Array]:
    """The photograph with spots, and how much of each cell of a grid they change: dark ones, then bright ones."""
    view, strengths = resized(fundus, SIDE, SIDE), np.zeros((SIDE, SIDE, 2), np.float32)
    grain = cv2.GaussianBlur(random.standard_normal((SIDE, SIDE), np.float32), (0, 0), 1.5)
    for _ in range(SPOTS):
        centre = SIDE / 2 * (1 + 1j) + 0.42 * SIDE * np.sqrt(random.random()) * np.exp(2j * np.pi * random.random())
        kind, radius = int(random.random() < 0.4), np.exp(random.uniform(np.log(1.2), np.log(7)))
        left, top = int(centre.real) - REACH, int(centre.imag) - REACH
        around = np.s_[top : top + 2 * REACH, left : left + 2 * REACH]
        strengths[around][..., kind] = np.maximum(strengths[around][..., kind], _spot(grain[around], radius, random))
    strengths *= view[..., :1] > 20
    change = 1 + strengths[..., :1] * DARK + strengths[..., 1:] * BRIGHT
    cover = cv2.resize((strengths > 0.05).astype(np.float32), (cells, cells), interpolation=cv2.INTER_AREA)
    return (view * change).clip(0, 255).astype(np.uint8), cover.reshape(-1, 2)


def _spot(grain: Array, radius: float, random: Generator) -> Array:
    """A ragged blot, or a cluster of specks where the grain breaks it up."""
    ys, xs = np.ogrid[-REACH:REACH, -REACH:REACH]
    offsets = (xs + 1j * ys) * np.exp(2j * np.pi * random.random())
    distance = np.hypot(offsets.real / random.uniform(1, 1.8), offsets.imag) / radius
    ragged = (distance + grain * random.uniform(0.5, 1 + radius / 2) < 1) & (distance < 2.5)
    return np.asarray(
        cv2.GaussianBlur(ragged.astype(np.float32), (0, 0), random.uniform(0.6, 1.2)) * random.uniform(0.12, 0.4)
    )
