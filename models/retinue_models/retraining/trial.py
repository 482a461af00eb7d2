"""A candidate against the incumbent, on the same held-out patients."""

from dataclasses import dataclass

import numpy as np

from retinue_core.bundle import Bundle
from retinue_core.curriculum import GRADED
from retinue_difficulty.rater import truths
from retinue_imaging.fingerprint import find_twin, fingerprint
from retinue_imaging.fundus import WORKING_SIDE
from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import decode_raster
from retinue_imaging.reading import read_file
from retinue_models.arrays import Array
from retinue_models.cores import on_every_core
from retinue_models.datasets.resident_set import Example
from retinue_models.diagnoser import Diagnoser
from retinue_models.evaluation.metrics import precision_recall_f1, resampled

HELD_OUT_ONE_IN = 4
FEWEST_PATIENTS = 20
CONFIDENCE = 0.95


@dataclass(frozen=True)
class Readings:
    logits: Array
    embeddings: Array
    labels: Array


@dataclass(frozen=True)
class Showing:
    macro_f1: float
    log_loss: float


@dataclass(frozen=True)
class Verdict:
    incumbent: Showing
    candidate: Showing
    # The share of bootstrap draws in which the candidate's log loss is lower.
    confidence: float

    @property
    def better(self) -> bool:
        """F1 moves in jumps on a small library, so log loss gives the evidence and F1 must not fall."""
        return self.confidence >= CONFIDENCE and self.candidate.macro_f1 >= self.incumbent.macro_f1


def is_held_out(example: Example) -> bool:
    """By the patient's pseudonym, so that no candidate, now or later, learns from them."""
    return int(example.patient[:8], 16) % HELD_OUT_ONE_IN == 0


def new_to(bundles: list[Bundle], examples: list[Example]) -> list[Example]:
    """A public set in the library may be what a model trained on, and says nothing of how it does on patients."""

    def is_new(example: Example) -> bool:
        own = fingerprint(_fundus(example))
        return all(find_twin(bundle.trained_on.fingerprints, own) is None for bundle in bundles)

    return [example for example, new in zip(examples, on_every_core(is_new, examples), strict=True) if new]


def read_by(bundle: Bundle, examples: list[Example]) -> Readings:
    network = Diagnoser(bundle, len(examples)).network
    logits, embeddings = zip(*on_every_core(lambda one: network.outputs(_fundus(one))[:2], examples), strict=True)
    labels = [[code in example.conditions for code in GRADED] for example in examples]
    return Readings(np.array(logits), np.array(embeddings), np.array(labels))


def compare(incumbent: Bundle, candidate: Bundle, examples: list[Example]) -> Verdict:
    before = read_by(incumbent, examples)
    after = before if candidate.manifest.encoder == incumbent.manifest.encoder else read_by(candidate, examples)
    patients = np.array([example.patient for example in examples])
    return judge(incumbent, before, candidate, candidate.probabilities(after.logits, after.embeddings), patients)


def judge(incumbent: Bundle, read: Readings, candidate: Bundle, its_chances: Array, patients: Array) -> Verdict:
    old, old_losses = _showing(incumbent, incumbent.probabilities(read.logits, read.embeddings), read)
    new, new_losses = _showing(candidate, its_chances, read)
    return Verdict(old, new, float(np.mean(resampled(patients) @ (new_losses - old_losses) < 0)))


def _showing(bundle: Bundle, chances: Array, read: Readings) -> tuple[Showing, Array]:
    losses = -np.log(np.where(read.labels, chances, 1 - chances).clip(1e-4)).sum(axis=1)
    called = np.array([truths(bundle.manifest, bundle.manifest.predicted(row)) for row in chances])
    f1 = precision_recall_f1(np.ones((1, len(chances))), read.labels, called)[2][0, read.labels.any(axis=0)]
    return Showing(float(f1.mean()) if f1.size else 0, float(losses.mean())), losses


def _fundus(example: Example) -> Pixels:
    """The library holds crops."""
    return decode_raster(read_file(example.file), WORKING_SIDE)
