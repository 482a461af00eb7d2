"""The paper's homologous pre-training: a ResNet-50 learns the retina by saying how one view lies on another."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from retinue_imaging.pixels import Pixels
from retinue_imaging.rop.landmarks import VIEW_SIDE, flattened
from retinue_models.arrays import Array
from retinue_models.training.augmentation import recoloured
from retinue_models.training.backbone import RESNET, Backbone
from retinue_models.training.device import in_batches, on_device
from retinue_models.training.steps import descend

PATCH, BATCH = 128, 8
# The most that the second view is shifted, in pixels, turned, in radians, and scaled.
REACH = np.array([32, 32, 0.25, 0.12])


class Registrar(nn.Module):
    """The two views' features are compared place with place, and the warp is read from how they match."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(RESNET, range(3, 4))
        cells = (PATCH // 16) ** 2
        self.head = nn.Sequential(nn.Flatten(), nn.BatchNorm1d(cells**2), nn.Linear(cells**2, len(REACH)))
        nn.init.zeros_(self.head[-1].weight)

    def forward(self, pairs: Tensor) -> Tensor:
        features = self.backbone(pairs.flatten(0, 1))[0].float().flatten(2)
        first, second = (
            nn.functional.normalize(features - features.mean(2, keepdim=True)).unflatten(0, (-1, 2)).unbind(1)
        )
        return self.head((first.transpose(1, 2) @ second).relu() ** 2 / 10)


def pair_from(copies: Sequence[Pixels], random: Generator) -> tuple[Array, Array]:
    """Two views of one place, each in its own light, and the warp between them as shares of `REACH`."""
    warp, centre, facing = (
        random.uniform(-1, 1, len(REACH)),
        random.uniform(0.3, 0.7, 2) * VIEW_SIDE,
        random.uniform(0, 2 * np.pi),
    )
    views = []
    for copy, (dx, dy, turn, scale) in zip(copies, (0 * REACH, warp * REACH), strict=True):
        linear = cv2.getRotationMatrix2D((0, 0), np.degrees(facing + turn), 0.6 * np.exp(scale))[:, :2]
        move = np.column_stack([linear, PATCH / 2 + np.array([dx, dy]) - linear @ centre])
        views.append(cv2.warpAffine(copy, move, (PATCH, PATCH)))
    return np.array(views), warp.astype(np.float32)


def pretrain(photographs: Sequence[Pixels], unseen: Sequence[Pixels], steps: int) -> tuple[Registrar, float, float]:
    """With the error of the shift on unseen photographs, in pixels, before and after."""
    random = np.random.default_rng(0)
    torch.manual_seed(0)
    known, tested = (
        [[flattened(recoloured(one, random)) for _ in range(2)] for one in some] for some in (photographs, unseen)
    )
    pairs, warps = zip(*(pair_from(tested[row % len(tested)], random) for row in range(96)), strict=True)
    network = Registrar()

    def loss() -> Tensor:
        drawn = (pair_from(known[row], random) for row in random.integers(len(known), size=BATCH))
        views, wanted = map(on_device, zip(*drawn, strict=True))
        return nn.functional.smooth_l1_loss(network(views).float(), wanted, beta=0.2)

    def error(predicted: Array | float) -> float:
        return float(np.hypot(*((predicted - np.array(warps)) * REACH).T[:2]).mean())

    descend(network, loss, steps, 5e-4)
    return network, error(0), error(in_batches(lambda views: [network(views)], pairs)[0])
