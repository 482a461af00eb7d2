"""A pretrained network's stages, fed with photographs as the imaging library gives them."""

import timm
import torch
from torch import Tensor, nn

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
# For screening and for outlining signs, which must be quick.
SMALL = "timm/resnet18.a1_in1k"
# Of the low-shot and the ROP papers.
RESNET = "timm/resnet50.a1_in1k"


class Backbone(nn.Module):
    """Batches of uint8 photographs in; the outputs of the chosen stages out. Stage 0 is the stem."""

    def __init__(self, name: str, stages: range, *, pretrained: bool = True) -> None:
        super().__init__()
        architecture = name.removeprefix("timm/").partition(".")[0]
        self.stages = timm.create_model(
            f"hf-hub:{name}" if pretrained else architecture, pretrained, features_only=True, out_indices=stages
        )
        self.mean = nn.Buffer(255 * torch.tensor(MEAN).view(1, 3, 1, 1), persistent=False)
        self.std = nn.Buffer(255 * torch.tensor(STD).view(1, 3, 1, 1), persistent=False)

    def forward(self, photographs: Tensor) -> list[Tensor]:
        return list(self.stages((photographs.permute(0, 3, 1, 2).float() - self.mean) / self.std))
