"""Trains the network that draws the disc, the vessels and the ridge."""

import zlib
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from retinue_core.errors import Refusal
from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import resized
from retinue_imaging.rop.landmarks import VIEW_SIDE, Landmark, flattened
from retinue_models.arrays import Array
from retinue_models.datasets.infant_set import InfantView
from retinue_models.training.augmentation import recoloured
from retinue_models.training.device import on_device
from retinue_models.training.graph import export, weights_in
from retinue_models.training.steps import descend
from retinue_models.training.unet import UNet

PATCH, BATCH, COPIES = 160, 16, 4
# What a patch is drawn for. A normal eye shows what is no ridge.
SHARES: dict[Landmark | None, float] = {Landmark.DISC: 0.12, Landmark.VESSELS: 0.45, Landmark.RIDGE: 0.26, None: 0.17}
# Of each landmark's Dice loss. Vessels are the slowest to learn.
WEIGHTS = (0.15, 0.55, 0.3)
HELD_OUT_ONE_IN = 7


def is_held_out(view: InfantView) -> bool:
    """Whole eyes, on which the thresholds are chosen."""
    return zlib.crc32(view.eye.rpartition("/")[2].encode()) % HELD_OUT_ONE_IN == 0


class Patches:
    def __init__(self, views: list[InfantView], random: Generator) -> None:
        self._random = random
        self._views = [view for view in views if view.masks or view.has_rop is False]
        self._copies = [[self._copy(view.fundus, copy) for copy in range(COPIES)] for view in self._views]
        none = np.zeros((VIEW_SIDE, VIEW_SIDE), bool)
        self._masks = [
            np.dstack([view.masks.get(one, none) for one in Landmark]) * np.uint8(255) for view in self._views
        ]
        self._rows = {
            one: [row for row, view in enumerate(self._views) if (one in view.masks if one else view.has_rop is False)]
            for one in SHARES
        }
        if missing := [one or "a normal eye" for one, rows in self._rows.items() if not rows]:
            raise Refusal(f"The set has no photograph to learn this from: {', '.join(missing)}.")

    def _copy(self, fundus: Pixels, copy: int) -> Pixels:
        if copy == COPIES - 1:  # As soft as the other camera.
            fundus = resized(fundus, 400, 400)
        return flattened(recoloured(fundus, self._random) if copy else fundus)

    def draw(self) -> tuple[Pixels, Array, Array]:
        """A patch, its masks, and which of them are known."""
        random = self._random
        wanted = list(SHARES)[random.choice(len(SHARES), p=list(SHARES.values()))]
        row = random.choice(self._rows[wanted])
        view, centre = self._views[row], random.uniform(0.1, 0.9, 2) * VIEW_SIDE
        if wanted and view.masks[wanted].any() and random.random() < (0.55 if wanted is Landmark.DISC else 0.8):
            place = random.choice(np.flatnonzero(view.masks[wanted]))
            centre = np.array([place % VIEW_SIDE, place // VIEW_SIDE]) + random.uniform(-0.4, 0.4, 2) * PATCH
        turn = cv2.getRotationMatrix2D((0, 0), random.uniform(0, 360), np.exp(random.uniform(-0.2, 0.2)))[:, :2]
        turn = turn * (random.choice([-1, 1]), 1)
        move = np.column_stack([turn, PATCH / 2 - turn @ centre])
        patch = cv2.warpAffine(self._copies[row][random.integers(COPIES)], move, (PATCH, PATCH))
        contrast = (128 + (np.arange(256) - 128) * np.exp(random.uniform(-0.4, 0.3))).clip(1, 255) * (
            np.arange(256) > 0
        )
        masks = cv2.warpAffine(self._masks[row], move, (PATCH, PATCH)).transpose(2, 0, 1) / np.float32(255)
        known = [one in view.masks or (one is Landmark.RIDGE and view.has_rop is False) for one in Landmark]
        return np.asarray(cv2.LUT(patch, contrast.astype(np.uint8))), masks, np.array(known, np.float32)[:, None, None]


def train_landmarks(views: list[InfantView], steps: int, start: Path | None) -> bytes:
    torch.manual_seed(0)
    patches, network = Patches(views, np.random.default_rng(0)), UNet(len(Landmark))
    if start:
        network.load_state_dict({name.removeprefix("0."): one for name, one in weights_in(start).items()}, strict=False)

    def loss() -> Tensor:
        pixels, masks, known = map(on_device, zip(*(patches.draw() for _ in range(BATCH)), strict=True))
        logits, over = network(pixels), (0, 2, 3)
        chances, masks = logits.sigmoid() * known, masks * known
        dice = (2 * (chances * masks).sum(over) + 100) / ((chances + masks).sum(over) + 100)
        return (
            3 * nn.functional.binary_cross_entropy_with_logits(logits, masks, known)
            + 1
            - (dice * dice.new_tensor(WEIGHTS)).sum()
        )

    descend(network, loss, steps, 3e-3)
    return export(nn.Sequential(network, nn.Sigmoid()), VIEW_SIDE, ["landmarks"])
