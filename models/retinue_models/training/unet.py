"""A small U-Net, for drawing signs and landmarks."""

import torch
from torch import Tensor, nn

from retinue_models.training.backbone import SMALL, Backbone


class UNet(nn.Module):
    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.backbone = Backbone(SMALL, range(4))
        self.rising = nn.ModuleList(
            nn.Sequential(nn.Conv2d(below + beside, out, 3, padding=1, bias=False), nn.BatchNorm2d(out), nn.ReLU())
            for below, beside, out in ((256, 128, 64), (64, 64, 32), (32, 64, 32))
        )
        # Four channels an output, shuffled into twice the resolution.
        self.last = nn.Conv2d(32, 4 * outputs, 3, padding=1)
        nn.init.constant_(self.last.bias, -4)

    def forward(self, photographs: Tensor) -> Tensor:
        *finer, maps = self.backbone(photographs)
        for block, beside in zip(self.rising, finer[::-1], strict=True):
            maps = block(torch.cat([nn.functional.interpolate(maps, scale_factor=2), beside], 1))
        return nn.functional.pixel_shuffle(self.last(maps), 2).float()
