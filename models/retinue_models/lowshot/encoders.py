"""The frozen encoders of the study. Neither has seen a label of diabetic retinopathy."""

import hashlib
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import click
import numpy as np
import torch
from torch import nn

from retinue_imaging.fundus import DECODED_SIDE, WORKING_SIDE, Ungradable, crop_fundus
from retinue_imaging.pixels import Pixels, Unreadable
from retinue_imaging.raster import resized
from retinue_imaging.reading import decode, read_file
from retinue_models.arrays import Array
from retinue_models.training.backbone import MEAN, RESNET, STD, Backbone
from retinue_models.training.device import DEVICE, in_batches, mixed_precision, on_device

DINO = "facebook/dinov2-small"
# The paper's input, and DINOv2's patch.
SIDE, PATCH = 224, 14


def fundus_of(file: Path) -> Pixels:
    """As in the paper, a poor photograph is kept."""
    try:
        pixels = decode(read_file(file), DECODED_SIDE)
        return crop_fundus(pixels, WORKING_SIDE)
    except Ungradable:
        return resized(pixels, WORKING_SIDE, WORKING_SIDE)
    except Unreadable as error:
        raise Unreadable(f"{file}: {error}") from None


def plain(fundus: Pixels) -> Pixels:
    return resized(fundus, SIDE, SIDE)


@cache
def _resnet() -> nn.Module:
    return Backbone(RESNET, range(4, 5)).eval().to(DEVICE, memory_format=torch.channels_last)


@cache
def _dino() -> nn.Module:
    from transformers import Dinov2Model, logging

    logging.disable_progress_bar()
    return Dinov2Model.from_pretrained(DINO).eval().to(DEVICE)


def resnet_pooled(fundus: Pixels) -> Array:
    return np.asarray(in_batches(lambda views: [_resnet()(views)[0].mean((2, 3))], [plain(fundus)])[0][0])


def dino_tokens(view: Pixels) -> Array:
    """The whole picture's, and then each patch's, row by row."""
    mean, spread = (255 * torch.tensor(values, device=DEVICE) for values in (MEAN, STD))
    with torch.no_grad(), mixed_precision():
        tokens = _dino()(((on_device([view]) - mean) / spread).permute(0, 3, 1, 2)).last_hidden_state
    return np.asarray(tokens[0].float().cpu().numpy())


def dino_global_and_local(fundus: Pixels) -> Array:
    """The first row is global. The rest are the local map, averaged down to 8 x 8: AMDIM's is 7 x 7."""
    tokens = dino_tokens(plain(fundus))
    local = tokens[1:].reshape(8, 2, 8, 2, -1).mean(axis=(1, 3))
    return np.vstack([tokens[:1], local.reshape(64, -1)])


class Encoded:
    """Each photograph is encoded when it is first drawn, and kept in `folder` if there is one."""

    def __init__(self, name: str, encode: Callable[[Pixels], Array], folder: Path | None) -> None:
        self._name, self._encode, self._folder = name, encode, folder and folder / name
        self._kept: dict[Path, Array] = {}

    def __call__(self, files: Sequence[Path]) -> Array:
        new = [file for file in dict.fromkeys(files) if file not in self._kept]
        hidden, stream = len(new) < 50, sys.stderr
        with click.progressbar(
            new, label=f"Encoding {len(new)} photographs: {self._name}", hidden=hidden, file=stream
        ) as bar:
            self._kept.update((file, self._one(file)) for file in bar)
        return np.array([self._kept[file] for file in files], np.float32)

    def _one(self, file: Path) -> Array:
        saved = self._folder and self._folder / f"{hashlib.sha256(read_file(file)).hexdigest()[:24]}.npy"
        if saved and saved.exists():
            return np.asarray(np.load(saved))
        features = self._encode(fundus_of(file)).astype(np.float16)
        if saved:
            saved.parent.mkdir(parents=True, exist_ok=True)
            np.save(unfinished := saved.with_suffix(".part.npy"), features)
            unfinished.replace(saved)
        return features
