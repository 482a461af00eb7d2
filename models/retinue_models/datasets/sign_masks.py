"""IDRiD's photographs with their signs drawn: `images/`, and a folder of masks for each sign."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from retinue_core.errors import Refusal
from retinue_imaging.fundus import cut_out, find_field
from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import resized
from retinue_imaging.reading import decode, pictures_in, read_file
from retinue_imaging.signs import SIGNS_SIDE, Sign
from retinue_models.arrays import Array


def read_sign_masks(folder: Path, split: str) -> Iterator[tuple[Pixels, Array]]:
    """Each cropped fundus, and its masks as rows x columns x signs, both at the size at which signs are found."""
    files = [file for file in pictures_in(folder / "images") if file.name.startswith(split)]
    if not files:
        raise Refusal(f"{folder} has no photographs named images/{split}_*.")
    for file in files:
        pixels = decode(read_file(file), 2 * SIGNS_SIDE)
        field = find_field(pixels)
        drawn = [folder / sign / f"{file.stem}.png" for sign in Sign]
        # A missing mask means that the sign is absent.
        masks = [decode(read_file(one), 0).any(axis=2) if one.exists() else np.zeros(pixels.shape[:2]) for one in drawn]
        layers = [
            pixels,
            *(resized(np.dstack([mask * 255] * 3).astype(np.uint8), *pixels.shape[1::-1]) for mask in masks),
        ]
        fundus, *cut = (resized(cut_out(layer, field, SIGNS_SIDE), SIGNS_SIDE, SIGNS_SIDE) for layer in layers)
        yield fundus, np.dstack([layer[..., 0] > 127 for layer in cut])
