"""The heat map and the outlines, against signs that ophthalmologists drew."""

from pathlib import Path

import cv2
import numpy as np
from pydantic import BaseModel

from retinue_core.bundle import Bundle
from retinue_imaging.fingerprint import find_twin, fingerprint
from retinue_imaging.layers import heat_map, heat_over
from retinue_imaging.signs import SIGNS_SIDE, Sign, SignFinder
from retinue_inference.network import Network
from retinue_models.datasets.sign_masks import read_sign_masks
from retinue_models.evaluation.metrics import average_precision

# In pixels of the masks: a fiftieth of the fundus's width, which is half a cell of the map.
NEAR = SIGNS_SIDE / 50
STEPS = 1000


class Evidence(BaseModel):
    photographs: int
    # Those whose DR map peaks at a lesion.
    pointed: int
    pointed_by_chance: float
    # Those that the diagnosing network trained on, with their grade and without their masks.
    trained_on: int
    average_precision: dict[Sign, float]
    # The share of pixels, which is the average precision of a guess.
    coverage: dict[Sign, float]


def measure_evidence(bundle: Bundle, folder: Path) -> Evidence:
    network, finder = Network(bundle), SignFinder()
    pointed, chances, trained_on, counts = [], [], 0, np.zeros((len(Sign), 2, STEPS + 1))
    for fundus, masks in read_sign_masks(folder, "test"):
        inside = fundus.any(axis=2)
        near = cv2.distanceTransform(np.asarray(~masks.any(axis=2), np.uint8), cv2.DIST_L2, 5) <= NEAR
        scores = network.outputs(fundus)[2][bundle.manifest.conditions.index("DR")]
        pointed.append(near.flat[heat_over(heat_map(scores), SIGNS_SIDE).argmax()])
        chances.append(near[inside].mean())
        trained_on += find_twin(bundle.trained_on.fingerprints, fingerprint(fundus)) is not None
        for sign, steps in enumerate((finder.probabilities(fundus) * STEPS).astype(int)):
            for side, where in enumerate((masks[..., sign], inside & ~masks[..., sign])):
                counts[sign, side] += np.bincount(steps[where], minlength=STEPS + 1)
    return Evidence(
        photographs=len(pointed),
        pointed=int(np.sum(pointed)),
        pointed_by_chance=float(np.mean(chances)),
        trained_on=trained_on,
        average_precision={sign: average_precision(*both) for sign, both in zip(Sign, counts, strict=True)},
        coverage={sign: both[0].sum() / both.sum() for sign, both in zip(Sign, counts, strict=True)},
    )
