"""The paper's two methods that train a network on the draw."""

from copy import deepcopy

import numpy as np
import timm
import torch
from torch import Tensor, nn

from retinue_models.arrays import Array
from retinue_models.training.backbone import RESNET, Backbone
from retinue_models.training.device import DEVICE, in_batches, mixed_precision, on_device

BATCH = 16
# The paper stops after five epochs without improvement, and sets no limit.
PATIENCE, MOST_EPOCHS = 5, 10
LOCAL_EPOCHS = 20


class FineTuned(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(RESNET, range(4, 5))
        # These weights give faint features, on which the paper's learning rate would move nothing.
        self.head = nn.Sequential(nn.BatchNorm1d(2048, momentum=None), nn.Linear(2048, 1))
        nn.init.zeros_(self.head[1].weight)

    def forward(self, photographs: Tensor) -> Tensor:
        return self.head(self.backbone(photographs)[0].mean((2, 3)))


def fine_tuned_resnet(views: Array, referable: Array, tested: Array) -> Array:
    """RES_FT: every layer, by SGD with Nesterov momentum. A fifth of the draw decides when to stop."""
    torch.manual_seed(0)
    network = FineTuned().to(DEVICE, memory_format=torch.channels_last)
    optimiser = torch.optim.SGD(network.parameters(), 1e-3, momentum=0.9, nesterov=True)
    decay = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, factor=0.1, patience=2)
    checking = np.arange(len(views)) % 5 == 0
    best, best_epoch, kept = np.inf, 0, deepcopy(network.state_dict())
    for epoch in range(MOST_EPOCHS):
        _epoch(network, optimiser, views[~checking], referable[~checking])
        chances = _chances(network, views[checking])
        loss = -np.log(np.where(referable[checking], chances, 1 - chances) + 1e-7).mean()
        decay.step(loss)
        if loss < best:
            best, best_epoch, kept = loss, epoch, deepcopy(network.state_dict())
        elif epoch - best_epoch >= PATIENCE:
            break
    network.load_state_dict(kept)
    return _chances(network, tested)


def resnet_on_local_features(maps: Array, referable: Array, tested: Array) -> Array:
    """DIM: a ResNet-34 from random weights, by Adam. Its stem keeps the size of the 8 x 8 map."""
    torch.manual_seed(0)
    maps, tested = (rows.reshape(len(rows), 8, 8, -1).transpose(0, 3, 1, 2) for rows in (maps, tested))
    network = timm.create_model("resnet34", num_classes=1)
    network.conv1, network.maxpool = nn.Conv2d(maps.shape[1], 64, 3, padding=1, bias=False), nn.Identity()
    network.to(DEVICE, memory_format=torch.channels_last)
    optimiser = torch.optim.Adam(network.parameters(), 1e-3, (0.9, 0.99), fused=True)
    for _ in range(LOCAL_EPOCHS):
        _epoch(network, optimiser, maps, referable, 4 * BATCH)
    return _chances(network, tested)


def _epoch(
    network: nn.Module, optimiser: torch.optim.Optimizer, inputs: Array, referable: Array, batch: int = BATCH
) -> None:
    network.train()
    for rows in np.array_split(torch.randperm(len(inputs)).numpy(), -(-len(inputs) // batch)):
        with mixed_precision():
            logits = network(on_device(inputs[rows]))[:, 0].float()
        nn.functional.binary_cross_entropy_with_logits(logits, on_device(referable[rows]).float()).backward()
        optimiser.step()
        optimiser.zero_grad()


def _chances(network: nn.Module, inputs: Array) -> Array:
    network.eval()
    return in_batches(lambda batch: [network(batch)[:, 0].float().sigmoid()], inputs)[0]
