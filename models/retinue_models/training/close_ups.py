"""Small views of where an earlier model saw evidence, rightly or wrongly. One costs a sixth of a whole photograph."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import softmax

from retinue_core.bundle import Bundle, probabilities_of
from retinue_core.curriculum import GRADED, NORMAL
from retinue_imaging.pixels import Pixels
from retinue_inference.network import Network
from retinue_models.arrays import Array
from retinue_models.cores import on_every_core
from retinue_models.planting import FARTHEST, planted
from retinue_models.training.augmentation import moved, through_another_camera
from retinue_models.training.photographs import Photographs

# As shares of the fundus's width: the view's side, and how far its centre may be from the evidence and the middle.
SIDE, OFF_CENTRE, OUTERMOST = 160 / 384, 0.11, 0.35
# How strongly a map's peaks are preferred.
FOCUS = 1.5
# A condition that the view was not chosen for counts as shown if this much of its evidence is inside.
SHOWN = 0.4
# Beside 1 for a true condition, a false one is looked at by its probability and this much more.
ANY_FALSE = 0.015
# This share of views of an eye without retinopathy get a few small bleeds. Unlike real ones, they are surely in view.
PLANTED_IN, BLEEDS, PLANTED_WITHIN = 0.25, (2, 7), 0.13
IS_NORMAL, IS_DR = np.array(GRADED) == NORMAL, np.array(GRADED) == "DR"


@dataclass(frozen=True)
class CloseUps:
    """A row for each of the photographs."""

    photographs: Photographs
    probabilities: Array
    maps: Array

    @classmethod
    def by(cls, earlier: Bundle, photographs: Photographs) -> "CloseUps":
        network = Network(earlier)
        outputs = on_every_core(lambda row: network.outputs(photographs.fundus(row)), range(len(photographs)))
        logits, _, maps = map(np.array, zip(*outputs, strict=True))
        return cls(photographs, probabilities_of(logits), maps)

    def draw(self, row: int, side: int, random: Generator) -> tuple[Pixels, Array, Array]:
        """A view of a fundus that is `side` wide, its targets, and which of those are known to hold for it."""
        photographs = self.photographs
        fundus, targets = photographs.fundus(row), photographs.targets[row]
        if photographs.grades[row] == 0 and random.random() < PLANTED_IN:
            middle = (FARTHEST - PLANTED_WITHIN) * np.sqrt(random.random()) * np.exp(2j * np.pi * random.random())
            middle += 0.5 + 0.5j
            fundus, _ = planted(
                fundus, random, int(random.integers(*BLEEDS)), middle, PLANTED_WITHIN, bright=0, largest=3.5
            )
            centre, known = np.array([middle.real, middle.imag]), IS_DR | IS_NORMAL
            targets = IS_DR.astype(np.float32)
        else:
            centre, known = self._evidence(row, random)
        whole = through_another_camera(fundus, side, random)
        degrees = 180 if random.random() < 0.5 else 20
        view = moved(whole, random, degrees, (0.87, 1.25), around=centre * side, side=round(SIDE * side))
        return view, targets, known

    def _evidence(self, row: int, random: Generator) -> tuple[Array, Array]:
        """Where to look, and which of the photograph's labels hold there."""
        labels, known, cells = self.photographs.labels[row], self.photographs.known[row], self.maps.shape[-1]
        places = (np.indices((cells, cells))[::-1].reshape(2, -1).T + 0.5) / cells - 0.5
        lit = np.hypot(*places.T) < 0.5
        places, scores = places[lit], self.maps[row].reshape(len(GRADED), -1)[:, lit]
        evidence = softmax(np.where(IS_NORMAL, -FOCUS, FOCUS)[:, None] * scores, axis=1)
        present = labels & ~IS_NORMAL
        worth = np.where(present, 1, self.probabilities[row] + ANY_FALSE) * known
        # With none of the conditions to look at, look at what is least normal.
        worth[IS_NORMAL] = 0 if present.any() else 0.5 * known[IS_NORMAL]
        sought = random.choice(len(GRADED), p=worth / worth.sum())
        centre = random.choice(places, p=evidence[sought]) + random.uniform(-OFF_CENTRE, OFF_CENTRE, 2)
        centre *= min(1, OUTERMOST / np.hypot(*centre))

        shown = evidence @ (np.abs(places - centre).max(axis=1) < SIDE / 2) > SHOWN
        shown[sought] = True
        # What a photograph lacks, every part of it lacks. What it has may lie outside the view.
        holds = shown | ~present
        holds[IS_NORMAL] = labels[IS_NORMAL] | shown[IS_NORMAL] | (shown & present).any()
        return centre + 0.5, holds & known
