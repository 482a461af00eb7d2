"""The paper's camera adaptation: a CycleGAN between two cameras' photographs, which need not be of the same eyes."""

import sys
from collections.abc import Sequence

import click
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from retinue_imaging.pixels import Pixels
from retinue_imaging.rop.landmarks import VIEW_SIDE
from retinue_models.arrays import Array
from retinue_models.training.device import DEVICE, on_device

PATCH, BATCH, WIDTH = 96, 4, 24
CYCLE, IDENTITY = 10, 1


class Translator(nn.Module):
    """It adds a correction to the photograph, and has no normalisation, so it treats a patch as it does the whole."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.Sequential(nn.Conv2d(3, WIDTH, 4, 2, 1), nn.LeakyReLU(0.2))
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(WIDTH, WIDTH, 3, padding=reach, dilation=reach), nn.LeakyReLU(0.2), nn.Conv2d(WIDTH, WIDTH, 1)
            )
            for reach in (1, 2, 4)
        )
        self.up = nn.Sequential(nn.Conv2d(WIDTH, 12, 3, padding=1), nn.PixelShuffle(2))
        nn.init.zeros_(self.up[0].weight)

    def forward(self, pictures: Tensor) -> Tensor:
        features = self.down(pictures)
        for block in self.blocks:
            features = features + block(features)
        return pictures + self.up(features)


class Served(nn.Module):
    """Photographs in and out, black where they were."""

    def __init__(self, translator: Translator) -> None:
        super().__init__()
        self.translator = translator

    def forward(self, photographs: Tensor) -> Tensor:
        translated = (127.5 * (self.translator(_centred(photographs)) + 1)).clamp(0, 255).permute(0, 2, 3, 1)
        return (translated * (photographs.float().amax(3, keepdim=True) > 6)).round().to(torch.uint8)


def _critic() -> nn.Module:
    """A PatchGAN."""
    layers = [
        (nn.Conv2d(before, after, 4, 2, 1), nn.LeakyReLU(0.2))
        for before, after in ((3, WIDTH), (WIDTH, 2 * WIDTH), (2 * WIDTH, 4 * WIDTH))
    ]
    return nn.Sequential(*(layer for pair in layers for layer in pair), nn.Conv2d(4 * WIDTH, 1, 3))


def train_cycle_gan(source: Sequence[Pixels], target: Sequence[Pixels], steps: int) -> Served:
    torch.manual_seed(0)
    random, l1 = np.random.default_rng(0), nn.functional.l1_loss
    translators, critics = (nn.ModuleList([make(), make()]).to(DEVICE) for make in (Translator, _critic))
    translating, judging = (torch.optim.Adam(part.parameters(), 5e-4, (0.5, 0.999)) for part in (translators, critics))
    fading = [
        torch.optim.lr_scheduler.LambdaLR(one, lambda step: min(1, 2 - 2 * step / steps))
        for one in (translating, judging)
    ]
    with click.progressbar(range(steps), label="Training", file=sys.stderr) as progress:
        for _ in progress:
            # Each translator leaves its own camera, and each critic knows its own.
            real = [_centred(on_device(_patches(photographs, random))) for photographs in (source, target)]
            fake = [translators[1](real[1]), translators[0](real[0])]
            translating.zero_grad()
            for own in (0, 1):
                fooling = ((critics[own](fake[own]) - 1) ** 2).mean()
                cycle = l1(translators[own](fake[own]), real[1 - own])
                (fooling + CYCLE * cycle + IDENTITY * l1(translators[1 - own](real[own]), real[own])).backward()
            translating.step()
            judging.zero_grad()
            for own in (0, 1):
                (
                    ((critics[own](real[own]) - 1) ** 2).mean() + (critics[own](fake[own].detach()) ** 2).mean()
                ).backward()
            judging.step()
            for schedule in fading:
                schedule.step()
    served = Served(translators[0])
    served.eval()
    return served


def distance(photographs: Sequence[Pixels], others: Sequence[Pixels]) -> float:
    """Between two sets' colours: the mean gap between their quantiles, in grey levels."""
    ours, theirs = (
        np.concatenate([one[::8, ::8][one[::8, ::8].any(axis=2)] for one in some]) for some in (photographs, others)
    )
    shares = np.linspace(0.02, 0.98, 49)
    return float(np.abs(np.quantile(ours, shares, axis=0) - np.quantile(theirs, shares, axis=0)).mean())


def _patches(photographs: Sequence[Pixels], random: Generator) -> list[Array]:
    """From within the field of either camera, or a critic would know them by the shape of their rims."""
    corners = random.integers(VIEW_SIDE // 6, VIEW_SIDE * 5 // 6 - PATCH, (BATCH, 2))
    return [
        photographs[int(random.integers(len(photographs)))][top : top + PATCH, left : left + PATCH]
        for top, left in corners
    ]


def _centred(photographs: Tensor) -> Tensor:
    return photographs.permute(0, 3, 1, 2).float() / 127.5 - 1
