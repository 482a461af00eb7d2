"""Whether the paper's two pre-trainings help from Neo to RetCam: python -m benchmarks.rop_training DATA/infant

Everything learns from Neo's labels alone, and is judged on RetCam photographs of the training split.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from retinue_imaging.rop.landmarks import Landmark
from retinue_imaging.rop.stages import overlap, staged_boxes
from retinue_imaging.runtime import open_network
from retinue_models.datasets.coco import read_coco
from retinue_models.datasets.infant_set import read_infant_views
from retinue_models.evaluation.metrics import auc
from retinue_models.training.rop import commands
from tests.support.infants import ridges_as_coco

CAMERA_STEPS, REGISTRATION_STEPS, STAGE_STEPS = 600, 300, 300


def main(data: Path, work: Path) -> None:
    views, boxes = read_infant_views(data, "train"), {}
    for camera in ("neo", "retcam"):
        own = [view for view in views if view.camera == camera]
        (work / camera).mkdir()
        for view in own:
            (work / camera / view.file.name).symlink_to(view.file.resolve())
        (work / f"{camera}-boxes").mkdir()
        boxes[camera] = ridges_as_coco(own, work / f"{camera}-boxes")
    print(f"{sum(Landmark.RIDGE in view.masks for view in views)} photographs with a ridge", flush=True)
    commands.camera(work / "neo", work / "retcam", work / "camera.onnx", CAMERA_STEPS)
    commands.registration(work / "neo", work / "backbone.pt", REGISTRATION_STEPS)
    unseen = read_coco(boxes["retcam"])
    for name, backbone, camera in (
        ("ImageNet", None, None),
        ("Registration", work / "backbone.pt", None),
        ("ImageNet and CycleGAN", None, work / "camera.onnx"),
    ):
        commands.stages(boxes["neo"], work / "stager.onnx", STAGE_STEPS, backbone, camera)
        stager = open_network(work / "stager.onnx")
        best = [max(staged_boxes(stager, one.fundus, 0.01), key=lambda box: box.score, default=None) for one in unseen]
        has_ridge = np.array([len(one.boxes) > 0 for one in unseen])
        area = auc(np.ones((1, len(unseen))), has_ridge, np.array([box.score if box else 0 for box in best]))[0]
        hits = sum(
            any(overlap(box.box, tuple(true)) >= 0.3 for true in one.boxes)
            for box, one in zip(best, unseen, strict=True)
            if box
        )
        print(
            f"{name}, on RetCam: the best box is on a ridge in {hits} of {has_ridge.sum()}; "
            f"AUC {area:.2f} against {(~has_ridge).sum()} normal",
            flush=True,
        )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
