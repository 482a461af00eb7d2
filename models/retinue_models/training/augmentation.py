"""Random views of a cropped fundus, as the network is shown them."""

import cv2
import numpy as np
from numpy.random import Generator

from retinue_imaging.fundus import equalised
from retinue_imaging.pixels import Pixels
from retinue_models.arrays import Array


def as_the_paper(fundus: Pixels, side: int, random: Generator) -> Pixels:
    """Scale, flips, rotation and greyscale."""
    view = moved(equalised(fundus, side), random, degrees=180, scale=(0.9, 1.1))
    if random.random() < 0.2:
        return np.asarray(cv2.cvtColor(cv2.cvtColor(view, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB))
    return view


def as_another_camera(fundus: Pixels, side: int, random: Generator) -> Pixels:
    view = through_another_camera(fundus, side, random)
    return moved(view, random, degrees=180 if random.random() < 0.25 else 20, scale=(0.92, 1.14))


def through_another_camera(fundus: Pixels, side: int, random: Generator) -> Pixels:
    """Changes what would tell the network which camera it was: colour, sharpness, grain and the field's shape."""
    view = recoloured(fundus, random)
    if random.random() < 0.15:
        cut = int(len(view) * random.uniform(0.04, 0.12))
        view[:cut] = view[-cut:] = 0
    if random.random() < 0.4:
        sharper = random.uniform(-0.6, 1.0)
        view = np.asarray(cv2.addWeighted(view, 1 + sharper, cv2.GaussianBlur(view, (3, 3), 0), -sharper, 0))
    if random.random() < 0.4:
        grain = random.standard_normal((*view.shape[:2], 1), np.float32) * random.uniform(0, 2.5)
        view = np.clip(view + grain * (view[..., :1] > 8) + 0.5, 0, 255).astype(np.uint8)
    return equalised(view, side)


def recoloured(pixels: Pixels, random: Generator) -> Pixels:
    gains = np.exp(random.normal(0, 0.12) + random.normal(0, 0.06, 3))
    curve = 255 * gains * np.linspace(0, 1, 256)[:, None] ** np.exp(random.normal(0, 0.1))
    return np.asarray(cv2.LUT(pixels, curve.clip(0, 255).round().astype(np.uint8)[:, None]))


def moved(
    pixels: Pixels,
    random: Generator,
    degrees: float,
    scale: tuple[float, float],
    around: Array | None = None,
    side: int | None = None,
) -> Pixels:
    """The whole picture, or a square of a `side` `around` a point."""
    side = side or len(pixels)
    centre = np.full(2, (side - 1) / 2)
    turn = cv2.getRotationMatrix2D((0, 0), random.uniform(-degrees, degrees), random.uniform(*scale))[:, :2]
    turn = turn * random.choice([-1, 1], 2)
    shift = centre - turn @ (centre if around is None else around) + random.uniform(-0.02, 0.02, 2) * side
    # Cubic, since linear would blur every training view and no served one.
    return np.asarray(cv2.warpAffine(pixels, np.column_stack([turn, shift]), (side, side), flags=cv2.INTER_CUBIC))
