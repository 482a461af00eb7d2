"""Plants spots in a photograph, so that a network can learn what is out of place on a retina without any label."""

import cv2
import numpy as np
from numpy.random import Generator

from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import resized
from retinue_models.arrays import Array

SIDE = 512
# What a spot does to red, green and blue: blood absorbs, and deposits reflect.
DARK, BRIGHT = np.array([-0.4, -1.0, -0.8]), np.array([0.5, 1.0, 0.5])
REACH = 32
# How far from the middle a spot may lie, as a share of the fundus's width.
FARTHEST = 0.42


def planted(
    fundus: Pixels,
    random: Generator,
    spots: int,
    middle: complex = 0.5 + 0.5j,
    within: float = FARTHEST,
    bright: float = 0.4,
    largest: float = 7,
) -> tuple[Pixels, Array]:
    """The photograph with spots, of which a share are `bright`; and a mask of the dark ones and of those."""
    view, strengths = resized(fundus, SIDE, SIDE), np.zeros((SIDE, SIDE, 2), np.float32)
    grain = cv2.GaussianBlur(random.standard_normal((SIDE, SIDE), np.float32), (0, 0), 1.5)
    for _ in range(spots):
        centre = SIDE * (middle + within * np.sqrt(random.random()) * np.exp(2j * np.pi * random.random()))
        kind, radius = int(random.random() < bright), np.exp(random.uniform(np.log(1.2), np.log(largest)))
        left, top = int(centre.real) - REACH, int(centre.imag) - REACH
        around = np.s_[top : top + 2 * REACH, left : left + 2 * REACH]
        strengths[around][..., kind] = np.maximum(strengths[around][..., kind], _spot(grain[around], radius, random))
    strengths *= view[..., :1] > 20
    change = 1 + strengths[..., :1] * DARK + strengths[..., 1:] * BRIGHT
    return (view * change).clip(0, 255).astype(np.uint8), strengths > 0.05


def _spot(grain: Array, radius: float, random: Generator) -> Array:
    """A ragged blot, or a cluster of specks where the grain breaks it up."""
    ys, xs = np.ogrid[-REACH:REACH, -REACH:REACH]
    offsets = (xs + 1j * ys) * np.exp(2j * np.pi * random.random())
    distance = np.hypot(offsets.real / random.uniform(1, 1.8), offsets.imag) / radius
    ragged = (distance + grain * random.uniform(0.5, 1 + radius / 2) < 1) & (distance < 2.5)
    return np.asarray(
        cv2.GaussianBlur(ragged.astype(np.float32), (0, 0), random.uniform(0.6, 1.2)) * random.uniform(0.12, 0.4)
    )
