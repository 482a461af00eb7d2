"""Photograph to diagnosis on one core, beside the alternatives: `python benchmarks/diagnosis_speed.py FOLDER`.

Needs the `train` extra.
"""

import os
import sys
import time
from pathlib import Path
from statistics import median

import cv2
import numpy as np
import onnxruntime
import timm
import torch

from retinue_core.bundle import NETWORK, Bundle
from retinue_imaging.fundus import DECODED_SIDE, WORKING_SIDE, crop_fundus, equalised, like_the_training_set
from retinue_imaging.reading import decode, pictures_in
from retinue_models import SHIPPED_BUNDLE
from retinue_models.diagnoser import Diagnoser, adult_fundus

BUNDLE = Bundle(SHIPPED_BUNDLE)
SIDE = BUNDLE.manifest.input_side


def as_the_paper_prepares(file: Path) -> np.ndarray:
    """Full decode, borders off, a Hough circle (on a small copy, to be fair to it), CLAHE."""
    picture = cv2.imread(str(file))
    left, top, width, height = cv2.boundingRect((cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) > 10).astype(np.uint8))
    picture, scale = picture[top : top + height, left : left + width], 256 / max(width, height)
    grey = cv2.medianBlur(cv2.cvtColor(cv2.resize(picture, None, fx=scale, fy=scale), cv2.COLOR_BGR2GRAY), 5)
    circles = cv2.HoughCircles(grey, cv2.HOUGH_GRADIENT, 1, 256, param1=100, param2=20, minRadius=90, maxRadius=150)
    if circles is not None:
        x, y, radius = (circles.reshape(-1, 3)[0] / scale).astype(int)
        picture = picture[max(y - radius, 0) : y + radius, max(x - radius, 0) : x + radius]
    lab = cv2.cvtColor(cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2LAB)
    lab[..., 0] = cv2.createCLAHE(2.0).apply(lab[..., 0])
    return cv2.cvtColor(lab, cv2.COLOR_LAB2RGB)[np.newaxis]


def main(folder: Path) -> None:
    os.sched_setaffinity(0, {0})
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    eager = timm.create_model("resnext50_32x4d", num_classes=19).eval()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    plain = onnxruntime.InferenceSession(SHIPPED_BUNDLE / NETWORK, options)
    diagnose = Diagnoser(BUNDLE, photographs=2)
    pipelines = {
        "The paper's preparation, eager PyTorch": lambda file: eager(
            torch.from_numpy(as_the_paper_prepares(file)).permute(0, 3, 1, 2) / 255
        ),
        "The paper's preparation, ONNX Runtime": lambda file: plain.run(
            None, {"photographs": as_the_paper_prepares(file)}
        ),
        "Retinue, with screening, heat maps and difficulty": lambda file: diagnose(adult_fundus(file)),
        "The paper's preparation alone": as_the_paper_prepares,
        "Retinue's preparation alone": lambda file: equalised(
            like_the_training_set(crop_fundus(decode(file.read_bytes(), DECODED_SIDE), WORKING_SIDE)), SIDE
        ),
    }
    times = {name: [] for name in pipelines}
    for file in pictures_in(folder)[:22] * 2:
        for name, pipeline in pipelines.items():
            start = time.perf_counter()
            pipeline(file)
            times[name].append(time.perf_counter() - start)
    for name, seconds in times.items():
        print(f"| {name} | {1000 * median(seconds):.0f} ms |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
