"""The training loop. It can be stopped at any moment, and goes on from its last checkpoint."""

import math
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from retinue_core.curriculum import GRADED
from retinue_models.training.close_ups import CloseUps
from retinue_models.training.device import DEVICE, NEEDS_SCALING, in_batches, mixed_precision, on_device
from retinue_models.training.losses import cross_entropy, supervised_contrastive
from retinue_models.training.photographs import Photographs
from retinue_models.training.recipes import Recipe
from retinue_models.training.resnext import ResNeXt

CHECKPOINT_SECONDS = 120
WARM_UP = 0.02
# The weights that are kept are an average over about this share of the steps so far.
AVERAGED = 0.06
FEATURES, PROJECTION = 2048, 128
# The share of the loss that whole photographs have, beside close-ups.
WHOLE = 0.2

# Views, their labels, and which of those are known.
Batch = tuple[Tensor, Tensor, Tensor]


@dataclass(frozen=True)
class Budget:
    """The run ends when either is spent, and the learning rate is paced to that."""

    photographs: float
    seconds: float


@dataclass
class Progress:
    steps: int = 0
    photographs: int = 0
    seconds: float = 0
    loss: float = 0
    done: float = 0


class Fitting:
    def __init__(self, network: ResNeXt, recipe: Recipe, photographs: Photographs, checkpoint: Path, seed: int) -> None:
        self._recipe, self._photographs, self._checkpoint, self._seed = recipe, photographs, checkpoint, seed
        torch.manual_seed(seed)
        if not network.coarse.bias.any():
            network.coarse.bias.data += torch.logit(torch.tensor(self._chances() @ photographs.labels).float(), 1e-3)
        self._network = network.to(DEVICE, memory_format=torch.channels_last)
        self.averaged: ResNeXt = deepcopy(self._network).eval()
        self._projection = nn.Sequential(nn.Linear(FEATURES, FEATURES), nn.ReLU(), nn.Linear(FEATURES, PROJECTION))
        parameters = [*self._network.parameters(), *self._projection.to(DEVICE).parameters()]
        self._optimiser = torch.optim.AdamW(
            [
                {"params": [one for one in parameters if one.ndim > 1], "weight_decay": recipe.weight_decay},
                {"params": [one for one in parameters if one.ndim == 1], "weight_decay": 0},
            ],
            fused=True,
        )
        self._scaler = torch.GradScaler(DEVICE.type, enabled=NEEDS_SCALING)
        self.progress = Progress()
        if checkpoint.exists():
            saved = torch.load(checkpoint, DEVICE)
            self.progress = Progress(**saved["progress"])
            for name, part in self._parts().items():
                part.load_state_dict(saved[name])

    def run(self, budget: Budget, report: Callable[[Progress], None], close_ups: CloseUps | None = None) -> ResNeXt:
        progress, chances, saved_at = self.progress, self._chances(), time.monotonic()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            while progress.done < 1:
                began = time.monotonic()
                batches = self._draw(chances, close_ups, pool)
                loss = self._step(batches)
                progress.steps += 1
                progress.photographs += self._recipe.batch[DEVICE.type] * (1 + self._recipe.close_ups)
                progress.seconds += time.monotonic() - began
                progress.loss += (loss - progress.loss) / min(progress.steps, 100)
                progress.done = max(progress.photographs / budget.photographs, progress.seconds / budget.seconds)
                if progress.done >= 1 or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                    self._save()
                    saved_at = time.monotonic()
                report(progress)
        if self._recipe.contrastive:
            self._fit_classifier()
        return self.averaged

    def _chances(self) -> np.ndarray:
        labels = self._photographs.labels
        unlabelled = ~labels.any(axis=1)
        counts = np.where(labels, labels.sum(axis=0), len(labels)).min(axis=1)
        chances = np.where(unlabelled, len(labels) / 4, counts) ** self._recipe.rarity
        if self._recipe.rarity:
            chances *= self._photographs.weights
        return np.asarray(chances / chances.sum())

    def _draw(self, chances: np.ndarray, close_ups: CloseUps | None, pool: ThreadPoolExecutor) -> list[Batch]:
        """Seeded by the step, so that a resumed run draws what an unbroken one would."""
        recipe, photographs = self._recipe, self._photographs
        random = np.random.default_rng([self._seed, self.progress.steps])
        rows = np.tile(random.choice(len(chances), recipe.batch[DEVICE.type], p=chances), 1 + recipe.contrastive)
        side = recipe.phase(self.progress.done).side
        views = pool.map(
            lambda row, own: recipe.view(photographs.fundus(row), side, own), rows, random.spawn(len(rows))
        )
        batches = [(on_device(views), on_device(photographs.targets[rows]), on_device(photographs.known[rows]))]
        if close_ups:
            rows = random.choice(len(chances), len(rows) * recipe.close_ups, p=chances)
            drawn = pool.map(lambda row, own: close_ups.draw(row, side, own), rows, random.spawn(len(rows)))
            near, targets, known = map(on_device, zip(*drawn, strict=True))
            batches.append((near, targets, known))
        return batches

    def _loss(self, views: Tensor, labels: Tensor, known: Tensor) -> Tensor:
        with mixed_precision():
            if self._recipe.contrastive:
                outputs = self._projection(self._network.encoder(views)[-1].mean((2, 3)))
            else:
                outputs = self._network(views)[0]
        if self._recipe.contrastive:
            return supervised_contrastive(outputs, labels)
        return cross_entropy(outputs, labels, known)

    def _step(self, batches: list[Batch]) -> float:
        recipe, done = self._recipe, self.progress.done
        self._network.encoder.freeze(recipe.phase(done).frozen_stages if DEVICE.type == "cpu" else 0)
        if recipe.close_ups:  # Batch normalisation keeps the statistics of whole photographs, which are what is served.
            self._network.eval()
        for group in self._optimiser.param_groups:
            group["lr"] = recipe.learning_rate * min(1, 0.01 + done / WARM_UP) * (1 + math.cos(math.pi * done)) / 2
        whole, *near = (self._loss(*batch) for batch in batches)
        loss = WHOLE * whole + (1 - WHOLE) * near[0] if near else whole
        self._scaler.scale(loss).backward()
        self._scaler.unscale_(self._optimiser)
        nn.utils.clip_grad_norm_(self._network.parameters(), 5)
        self._scaler.step(self._optimiser)
        self._scaler.update()
        self._optimiser.zero_grad()
        share = 1 / (1 + AVERAGED * self.progress.steps)
        for kept, now in zip(self.averaged.state_dict().values(), self._network.state_dict().values(), strict=True):
            if kept.is_floating_point():
                kept.lerp_(now, share)
        return float(loss.detach())

    def _fit_classifier(self) -> None:
        """The paper's second stage: a linear layer on the frozen encoder, for 30 epochs in batches of 128."""
        network, photographs = self.averaged, self._photographs
        (pooled,) = in_batches(
            lambda views: [network.encoder(views)[-1].mean((2, 3))], photographs.as_served(self._recipe.side)
        )
        centre, spread = torch.tensor(pooled.mean(axis=0)), torch.tensor(pooled.std(axis=0) + 0.01)
        features = (torch.tensor(pooled) - centre) / spread
        labels, known = torch.tensor(photographs.labels).float(), torch.tensor(photographs.known)
        torch.manual_seed(self._seed)
        layer = nn.Linear(FEATURES, len(GRADED))
        layer.bias.data = torch.logit(labels.mean(0), 1e-3)
        optimiser = torch.optim.AdamW(layer.parameters(), self._recipe.learning_rate)
        for _ in range(30):
            for rows in torch.randperm(len(features)).split(128):
                optimiser.zero_grad()
                cross_entropy(layer(features[rows]), labels[rows], known[rows]).backward()
                optimiser.step()
        # With no focus a map is pooled by its mean, which makes it that linear layer.
        for silenced in (network.focus, network.fine.weight, network.fine.bias):
            silenced.data.zero_()
        network.coarse.weight.data.copy_((layer.weight.data / spread)[..., None, None])
        network.coarse.bias.data.copy_(layer.bias.data - layer.weight.data @ (centre / spread))

    def _parts(self) -> dict[str, nn.Module | torch.optim.Optimizer | torch.GradScaler]:
        return {
            "network": self._network,
            "averaged": self.averaged,
            "projection": self._projection,
            "optimiser": self._optimiser,
            "scaler": self._scaler,
        }

    def _save(self) -> None:
        unfinished = self._checkpoint.with_suffix(".part")
        states = {name: part.state_dict() for name, part in self._parts().items()}
        torch.save({"progress": asdict(self.progress), **states}, unfinished)
        unfinished.replace(self._checkpoint)
