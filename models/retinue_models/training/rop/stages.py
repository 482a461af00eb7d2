"""The paper's stage detector: a RetinaNet on ResNet-50, with focal loss."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torchvision.models.detection import RetinaNet
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.image_list import ImageList
from torchvision.models.detection.retinanet import RetinaNetHead
from torchvision.ops import FeaturePyramidNetwork

from retinue_imaging.pixels import Pixels
from retinue_imaging.rop.stages import STAGER_SIDE, stager_view
from retinue_models.arrays import Array
from retinue_models.datasets.coco import Boxed
from retinue_models.training.augmentation import recoloured
from retinue_models.training.backbone import RESNET, Backbone
from retinue_models.training.device import on_device
from retinue_models.training.steps import descend

STAGES, BATCH, CHANNELS = 5, 4, 96
# A ridge is long and thin, and lies any way round.
SIZES, SHAPES = ((48, 68, 96), (128, 170, 224)), (0.2, 0.45, 1.0, 2.2, 5.0)


class Pyramid(nn.Module):
    out_channels = CHANNELS

    def __init__(self) -> None:
        super().__init__()
        self.backbone, self.pyramid = Backbone(RESNET, range(3, 5)), FeaturePyramidNetwork([1024, 2048], CHANNELS)

    def forward(self, photographs: Tensor) -> list[Tensor]:
        return list(self.pyramid(OrderedDict(zip("34", self.backbone(photographs), strict=True))).values())


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        anchors = AnchorGenerator(SIZES, (SHAPES,) * len(SIZES))
        head = RetinaNetHead(CHANNELS, len(SIZES[0]) * len(SHAPES), STAGES, partial(nn.GroupNorm, 16))
        self.net = RetinaNet(
            Pyramid(), STAGES, anchor_generator=anchors, head=head, fg_iou_thresh=0.45, bg_iou_thresh=0.35
        )
        sides = [torch.zeros(1, 1, STAGER_SIDE // stride, STAGER_SIDE // stride) for stride in (16, 32)]
        whole = ImageList(torch.zeros(1, 3, STAGER_SIDE, STAGER_SIDE), [(STAGER_SIDE, STAGER_SIDE)])
        self.anchors = nn.Buffer(anchors(whole, sides)[0])

    def outputs(self, photographs: Tensor) -> dict[str, Tensor]:
        return {name: values.float() for name, values in self.net.head(self.net.backbone(photographs)).items()}

    def forward(self, photographs: Tensor) -> tuple[Tensor, Tensor]:
        """Each anchor's box, as left, top, width and height in shares of the side, and its score for each stage."""
        outputs, size = self.outputs(photographs), self.anchors[:, 2:] - self.anchors[:, :2]
        moves = outputs["bbox_regression"]
        centre, size = self.anchors[:, :2] + size * (0.5 + moves[..., :2]), size * moves[..., 2:].clamp(max=3).exp()
        return torch.cat([centre - size / 2, size], 2) / STAGER_SIDE, outputs["cls_logits"].sigmoid()


def train_detector(photographs: Sequence[Boxed], steps: int, backbone: Path | None) -> Detector:
    torch.manual_seed(0)
    random, detector = np.random.default_rng(0), Detector()
    if backbone:
        detector.net.backbone.backbone.load_state_dict(torch.load(backbone, "cpu"), strict=False)

    def loss() -> Tensor:
        rows = random.integers(len(photographs), size=BATCH)
        views, boxes = zip(*(_augmented(photographs[row], random) for row in rows), strict=True)
        targets = [
            {"boxes": on_device([own])[0].float(), "labels": on_device([photographs[row].stages - 1])[0]}
            for row, own in zip(rows, boxes, strict=True)
        ]
        return sum(
            detector.net.compute_loss(targets, detector.outputs(on_device(views)), [detector.anchors] * BATCH).values()
        )

    descend(detector, loss, steps, 6e-4)
    return detector


def _augmented(boxed: Boxed, random: Generator) -> tuple[Pixels, Array]:
    """Flips, colour, blur, shear and rotation, as in the paper. Slight, or a box would grow loose around its lesion."""
    view = stager_view(recoloured(boxed.fundus, random))
    if random.random() < 0.3:
        view = np.asarray(cv2.GaussianBlur(view, (3, 3), 0))
    linear = (np.eye(2) * random.uniform(0.9, 1.1) + random.uniform(-0.06, 0.06, (2, 2))) * random.choice([-1, 1], 2)
    shift = (np.eye(2) - linear) @ np.full(2, STAGER_SIDE / 2) + random.uniform(-12, 12, 2)
    corners = (
        boxed.boxes[:, None, :2] + boxed.boxes[:, None, 2:] * [(0, 0), (0, 1), (1, 0), (1, 1)]
    ) * STAGER_SIDE @ linear.T + shift
    moved = cv2.warpAffine(view, np.column_stack([linear, shift]), (STAGER_SIDE, STAGER_SIDE))
    return np.asarray(moved), np.hstack([corners.min(axis=1), corners.max(axis=1)])
