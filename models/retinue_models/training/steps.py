"""The short training loop that the small networks share."""

import sys
from collections.abc import Callable

import click
import torch
from torch import Tensor, nn

from retinue_models.training.device import DEVICE, NEEDS_SCALING, mixed_precision


def descend(network: nn.Module, loss: Callable[[], Tensor], steps: int, learning_rate: float) -> list[float]:
    """`loss` draws its own batch. Returns the loss of each step, and leaves the network ready to predict."""
    network.to(DEVICE, memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, learning_rate, total_steps=steps + 20, pct_start=0.1)
    scaler, losses = torch.GradScaler(DEVICE.type, enabled=NEEDS_SCALING), []
    with click.progressbar(range(steps), label="Training", file=sys.stderr) as progress:
        for _ in progress:
            with mixed_precision():
                value = loss()
            scaler.scale(value).backward()
            scaler.step(optimiser)
            scaler.update()
            optimiser.zero_grad()
            schedule.step()
            losses.append(float(value.detach()))
    network.eval()
    return losses
