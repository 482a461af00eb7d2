"""Pixels as the rest of Retinue sees them, and the limits on what may become pixels."""

import numpy as np
from numpy.typing import NDArray

from retinue_core.errors import Refusal, TooLarge

# Height x width x RGB.
Pixels = NDArray[np.uint8]

# The largest fundus cameras give about 33 megapixels: 200 MB at 16 bits, uncompressed.
MAX_PIXELS = 64_000_000
MAX_FILE_BYTES = 256 * 2**20


class Unreadable(Refusal):
    """The file is damaged, or is not a picture."""


class UnsupportedEncoding(Unreadable):
    """A DICOM transfer syntax that no installed decoder reads."""


class NotAPhotograph(Refusal):
    """A sound DICOM instance of another kind: OCT, a report, a visual field."""


def check_bytes(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(f"The file is over the limit of {MAX_FILE_BYTES // 2**20} MiB.")


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise TooLarge(f"The picture is {width} x {height}, over the limit of {MAX_PIXELS // 10**6} megapixels.")
