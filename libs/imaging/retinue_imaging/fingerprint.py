"""Recognises a photograph that was resized or saved again, from 256 bits that cannot be turned back into it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import resized

# Copies of one photograph differ in fewer bits than this, and different eyes in more.
SAME_WITHIN = 40


def fingerprint(fundus: Pixels) -> bytes:
    """Which patches of the middle are brighter than their surroundings: in effect, where the vessels run."""
    green = resized(fundus, 96, 96)[16:80, 16:80, 1].astype(np.float32)
    fine, coarse = (cv2.GaussianBlur(green, (0, 0), sigma) for sigma in (1.5, 2.5))
    detail = (fine - coarse)[2::4, 2::4]
    return np.packbits(detail > np.median(detail)).tobytes()


def find_twin(fingerprints: NDArray[np.uint8], one: bytes) -> int | None:
    """The row that is this very photograph, if any."""
    if not len(fingerprints):
        return None
    differences = np.bitwise_count(fingerprints.view(np.uint64) ^ np.frombuffer(one, np.uint64)).sum(axis=1)
    return int(differences.argmin()) if differences.min() < SAME_WITHIN else None
