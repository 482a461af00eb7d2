"""The four signs that are outlined for teaching."""

from enum import StrEnum
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from retinue_imaging.fundus import equalised
from retinue_imaging.pixels import Pixels
from retinue_imaging.runtime import Runtime, open_network

SIGNS_NETWORK = Path(__file__).with_name("signs.onnx")
# A microaneurysm is about five pixels wide at this size.
SIGNS_SIDE = 768
MOST_OUTLINES = 300

# Each outline is a closed line of points, in shares of the picture's width and height.
Outlines = dict[str, list[list[tuple[float, float]]]]


class Sign(StrEnum):
    """In the order of the network's outputs."""

    MICROANEURYSMS = "microaneurysms"
    HAEMORRHAGES = "haemorrhages"
    HARD_EXUDATES = "hard_exudates"
    COTTON_WOOL_SPOTS = "cotton_wool_spots"


class SignFinder:
    def __init__(self, runtime: Runtime = open_network) -> None:
        self._forward = runtime(SIGNS_NETWORK)

    def probabilities(self, fundus: Pixels) -> NDArray[np.float32]:
        """Signs x rows x columns."""
        view = equalised(fundus, SIGNS_SIDE)
        (maps,) = self._forward(view)
        return np.asarray(maps * view.any(axis=2), np.float32)

    def outlines(self, fundus: Pixels) -> Outlines:
        return {sign: _outlines(chances) for sign, chances in zip(Sign, self.probabilities(fundus), strict=True)}


def _outlines(chances: NDArray[np.float32]) -> list[list[tuple[float, float]]]:
    found = cv2.morphologyEx((chances > 0.5).astype(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    # A line on the lesion's own edge would hide a small one.
    around = cv2.dilate(found, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7)))
    contours, _ = cv2.findContours(around, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = sorted(contours, key=cv2.contourArea, reverse=True)[:MOST_OUTLINES]
    return [[(x, y) for x, y in (contour[:, 0] / SIGNS_SIDE).round(4).tolist()] for contour in largest]
