"""Trains the U-Net that outlines signs: `python -m retinue_models.training.signs`."""

from pathlib import Path

import click
import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from retinue_core.curriculum import NORMAL
from retinue_imaging.fundus import WORKING_SIDE, equalised
from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import decode_raster, resized
from retinue_imaging.signs import SIGNS_NETWORK, SIGNS_SIDE, Sign
from retinue_models.arrays import Array
from retinue_models.datasets.resident_set import read_examples
from retinue_models.datasets.sign_masks import read_sign_masks
from retinue_models.training.augmentation import recoloured
from retinue_models.training.device import on_device
from retinue_models.training.graph import export
from retinue_models.training.photographs import crop_all
from retinue_models.training.steps import descend
from retinue_models.training.unet import UNet

PATCH, BATCH = 128, 16
# Every drawn photograph has retinopathy. Without healthy ones, each disc and reflex of another camera would be a sign.
HEALTHY_EYES, HEALTHY_SHARE = 150, 0.2
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


class Patches:
    def __init__(self, drawn: list[tuple[Pixels, Array]], healthy: list[Pixels], random: Generator) -> None:
        self._random = random
        self._views = [[self._view(fundus, copy) for copy in range(4)] for fundus, _ in drawn]
        self._masks = [masks.astype(np.uint8) * 255 for _, masks in drawn]
        self._places = [[np.argwhere(mask)[:, ::-1] for mask in masks.transpose(2, 0, 1)] for _, masks in drawn]
        self._healthy = [equalised(fundus, SIGNS_SIDE) for fundus in healthy]

    def _view(self, fundus: Pixels, copy: int) -> Pixels:
        side = WORKING_SIDE if copy == 3 else SIGNS_SIDE
        return equalised(resized(recoloured(fundus, self._random) if copy else fundus, side, side), SIGNS_SIDE)

    def draw(self) -> tuple[Pixels, Array]:
        random = self._random
        centre = random.uniform(0.1, 0.9, 2) * SIGNS_SIDE
        if random.random() < HEALTHY_SHARE:
            view, masks = self._healthy[random.integers(len(self._healthy))], np.zeros_like(self._masks[0])
        else:
            row = random.integers(len(self._views))
            view, masks = self._views[row][random.integers(4)], self._masks[row]
            places = self._places[row][random.integers(len(Sign))]
            if len(places) and random.random() < 0.6:
                centre = random.choice(places) + random.uniform(-0.4, 0.4, 2) * PATCH
        turn = cv2.getRotationMatrix2D((0, 0), random.uniform(0, 360), random.uniform(0.85, 1.15))[:, :2]
        turn = turn * (random.choice([-1, 1]), 1)
        move = np.column_stack([turn, PATCH / 2 - turn @ centre])
        patch = cv2.warpAffine(view, move, (PATCH, PATCH), flags=cv2.INTER_CUBIC)
        return np.asarray(patch), cv2.warpAffine(masks, move, (PATCH, PATCH)).transpose(2, 0, 1) / np.float32(255)


@click.command()
@click.argument("signs", type=FOLDER)
@click.option("--healthy", required=True, type=FOLDER, help="A training set, whose normal eyes show what is no sign.")
@click.option("--steps", default=1800, show_default=True)
@click.option("--out", type=Path, default=SIGNS_NETWORK, help="[default: the shipped network]")
def train_signs(signs: Path, healthy: Path, steps: int, out: Path) -> None:
    """Train on the `train` photographs of SIGNS."""
    random = np.random.default_rng(0)
    torch.manual_seed(0)
    normal = [one.file for one in read_examples(healthy, "train") if NORMAL in one.conditions]
    crops = crop_all([normal[row] for row in random.permutation(len(normal))[:HEALTHY_EYES]])
    eyes = [decode_raster(crop, WORKING_SIDE) for crop in crops if crop]
    patches = Patches(list(read_sign_masks(signs, "train")), eyes, random)

    network = UNet(len(Sign))

    def loss() -> Tensor:
        views, masks = map(on_device, zip(*(patches.draw() for _ in range(BATCH)), strict=True))
        return _loss(network(views), masks)

    descend(network, loss, steps, 3e-3)
    out.write_bytes(export(nn.Sequential(network, nn.Sigmoid()), SIGNS_SIDE, ["signs"]))


def _loss(logits: Tensor, masks: Tensor) -> Tensor:
    """Dice, without which a sign that covers a thousandth of the pixels would never be called."""
    chances, over = logits.sigmoid(), (0, 2, 3)
    dice = (2 * (chances * masks).sum(over) + 20) / ((chances + masks).sum(over) + 20)
    return 5 * nn.functional.binary_cross_entropy_with_logits(logits, masks) + 1 - dice.mean()


if __name__ == "__main__":
    train_signs()
