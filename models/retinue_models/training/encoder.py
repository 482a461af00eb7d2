"""The pretrained ResNeXt, frozen, as an ONNX graph from photographs to features."""

from pathlib import Path

import timm
import torch

PRETRAINED = "timm/resnext50_32x4d.a1h_in1k"


class Features(torch.nn.Module):  # type: ignore[misc, unused-ignore]
    """Pools stages 2 to 4. The last stage alone knows ImageNet's objects; the earlier ones keep a retina's textures."""

    def __init__(self) -> None:
        super().__init__()
        self.resnext = timm.create_model(
            f"hf-hub:{PRETRAINED}", pretrained=True, features_only=True, out_indices=(2, 3, 4)
        )
        for name in ("mean", "std"):
            self.register_buffer(name, 255 * torch.tensor(self.resnext.pretrained_cfg[name]).view(1, 3, 1, 1))

    def forward(self, photographs: torch.Tensor) -> torch.Tensor:
        stages = self.resnext((photographs.permute(0, 3, 1, 2).float() - self.mean) / self.std)
        # A maximum notices one small lesion that a mean dilutes.
        pooled = [stage.mean((2, 3)) for stage in stages] + [stages[1].amax((2, 3))]
        return torch.sqrt(torch.cat(pooled, dim=1) + 0.01)


def export_encoder(file: Path, side: int) -> None:
    torch.onnx.export(
        Features().eval(),
        (torch.zeros(2, side, side, 3, dtype=torch.uint8),),
        file,
        input_names=["photographs"],
        output_names=["features"],
        dynamic_shapes=({0: torch.export.Dim("batch")},),
        opset_version=18,
        external_data=False,
        verbose=False,
    )
