"""The two ways to train the encoder."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator

from retinue_imaging.pixels import Pixels
from retinue_models.training.augmentation import as_another_camera, as_the_paper


@dataclass(frozen=True)
class Phase:
    # As a share of the run.
    until: float
    side: int
    # On a CPU only. A GPU trains every stage.
    frozen_stages: int


@dataclass(frozen=True)
class Recipe:
    contrastive: bool
    texture_head: bool
    view: Callable[[Pixels, int, Generator], Pixels]
    phases: tuple[Phase, ...]
    epochs: int
    learning_rate: float
    weight_decay: float
    # Photographs in a batch, by kind of device.
    batch: dict[str, int]
    # A photograph is drawn in proportion to its rarest condition's count, to this power.
    rarity: float
    # For each whole photograph in a batch. They need a model to carry on from.
    close_ups: int = 0

    @property
    def side(self) -> int:
        return self.phases[-1].side

    def phase(self, progress: float) -> Phase:
        return next(phase for phase in self.phases if progress < phase.until)


RECIPES = {
    "retinue": Recipe(
        contrastive=False,
        texture_head=True,
        view=as_another_camera,
        # Small pictures teach the large signs cheaply; drusen and microaneurysms need the large ones.
        phases=(Phase(0.22, 224, 1), Phase(0.5, 320, 1), Phase(0.78, 384, 1), Phase(1, 384, 2)),
        epochs=40,
        learning_rate=7e-4,
        weight_decay=0.05,
        batch={"cpu": 16, "cuda": 32},
        rarity=-0.4,
    ),
    "close-up": Recipe(
        contrastive=False,
        texture_head=True,
        view=as_another_camera,
        phases=(Phase(1, 384, 1),),
        epochs=20,
        learning_rate=2e-4,
        weight_decay=0.05,
        batch={"cpu": 2, "cuda": 8},
        rarity=-0.35,
        close_ups=10,
    ),
    "paper": Recipe(
        contrastive=True,
        texture_head=False,
        view=as_the_paper,
        phases=(Phase(1, 224, 1),),
        epochs=500,
        learning_rate=5e-4,
        weight_decay=0,
        batch={"cpu": 24, "cuda": 128},
        rarity=0,
    ),
}
