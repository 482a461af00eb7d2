"""The paper's stage detector, where a hospital has trained one. It proposes; the doctor sets the stage."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2

from retinue_core.rop.findings import Box
from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import resized
from retinue_imaging.rop.landmarks import flattened
from retinue_imaging.runtime import Forward

STAGER_SIDE = 320
LEAST_SCORE, LEAST_OVERLAP = 0.3, 0.1


class Staged(NamedTuple):
    box: Box
    stage: int
    score: float


def stager_view(fundus: Pixels) -> Pixels:
    return resized(flattened(fundus), STAGER_SIDE, STAGER_SIDE)


def staged_boxes(stager: Forward, fundus: Pixels, least_score: float = LEAST_SCORE) -> list[Staged]:
    """The network gives every anchor's box, and its score for stages 1 to 5."""
    boxes, scores = stager(stager_view(fundus))
    kept = cv2.dnn.NMSBoxes(boxes.tolist(), scores.max(axis=1).tolist(), least_score, 0.3, top_k=1000)
    return [Staged(tuple(boxes[row].tolist()), int(scores[row].argmax()) + 1, float(scores[row].max())) for row in kept]


def stage_of(staged: Sequence[Staged], box: Box) -> Staged | None:
    return max(
        (one for one in staged if overlap(one.box, box) >= LEAST_OVERLAP), key=lambda one: one.score, default=None
    )


def overlap(one: Box, other: Box) -> float:
    """Intersection over union."""
    across, down = (max(0, min(one[n] + one[n + 2], other[n] + other[n + 2]) - max(one[n], other[n])) for n in (0, 1))
    return across * down / max(one[2] * one[3] + other[2] * other[3] - across * down, 1e-9)
