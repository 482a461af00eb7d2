"""The network: a ResNeXt-50 that scores every condition at every place, then pools each map into a logit."""

import torch
from torch import Tensor, nn

from retinue_core.curriculum import GRADED, NORMAL
from retinue_models.training.backbone import Backbone

PRETRAINED = "timm/resnext50_32x4d.a1h_in1k"
# AVX-512 kernels take channels sixteen at a time, and fall back to slow code for smaller groups.
GROUP_WIDTH = 16


class Encoder(Backbone):
    def __init__(self, *, pretrained: bool) -> None:
        super().__init__(PRETRAINED, range(1, 5), pretrained=pretrained)
        for block in list(self.stages.modules()):
            if hasattr(block, "conv2") and block.conv2.weight.shape[1] < GROUP_WIDTH:
                block.conv2 = _regrouped(block.conv2)

    def freeze(self, stages: int) -> None:
        """The stem and the first stages, whose large maps cost the most and have the least to learn."""
        for name, part in self.stages.named_children():
            learns = not stages or (name.startswith("layer") and int(name[-1]) > stages)
            part.train(learns).requires_grad_(learns)


class ResNeXt(nn.Module):
    def __init__(self, *, pretrained: bool) -> None:
        super().__init__()
        self.encoder = Encoder(pretrained=pretrained)
        self.fine, self.coarse = nn.Conv2d(1024, len(GRADED), 1), nn.Conv2d(2048, len(GRADED), 1)
        for parameter in (*self.fine.parameters(), *self.coarse.parameters()):
            nn.init.zeros_(parameter)
        # One lesion makes a condition, so pooling leans to a map's peaks; and unmakes a normal eye, so to its troughs.
        self.focus = nn.Buffer(torch.tensor([-1.0 if code == NORMAL else 1.0 for code in GRADED]).view(1, -1, 1))

    def forward(self, photographs: Tensor) -> tuple[Tensor, Tensor, list[Tensor]]:
        """Logits, the maps behind them, and the outputs of stages 2 to 4."""
        _, second, third, fourth = self.encoder(photographs)
        coarse = nn.functional.interpolate(self.coarse(fourth).float(), scale_factor=2, mode="bilinear")
        maps = self.fine(third).float() + coarse
        places = maps.flatten(2)
        logits = (places * (self.focus * places).softmax(2)).sum(2)
        return logits, maps, [second, third, fourth]


def features_of(stages: list[Tensor]) -> Tensor:
    """For the embedding. The last stage knows the 19 conditions; the earlier ones keep what tells everything else."""
    return torch.cat([stage.mean((2, 3)).float() for stage in stages], 1)


def _regrouped(narrow: nn.Conv2d) -> nn.Conv2d:
    """The same function in wider groups. The added weights are zero, and stay so."""
    channels, width = narrow.weight.shape[:2]
    wide = nn.Conv2d(channels, channels, 3, narrow.stride[0], 1, groups=channels // GROUP_WIDTH, bias=False)
    own = (torch.arange(channels)[:, None] % GROUP_WIDTH // width == torch.arange(GROUP_WIDTH) // width)[
        ..., None, None
    ]
    wide.weight.data = narrow.weight.data.repeat(1, GROUP_WIDTH // width, 1, 1) * own
    wide.weight.register_hook(lambda gradient: gradient * own.to(gradient.device))
    return wide
