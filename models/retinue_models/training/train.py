"""`retinue train`: from labelled photographs to a bundle."""

import hashlib
import math
import shutil
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import click
import torch

from retinue_core.bundle import MANIFEST, Bundle, TrainedOn, Training
from retinue_core.curriculum import CONDITIONS, GRADED
from retinue_core.errors import Refusal
from retinue_models.datasets.resident_set import Example
from retinue_models.training.bundling import network_of, write_network
from retinue_models.training.close_ups import CloseUps
from retinue_models.training.device import DEVICE
from retinue_models.training.fitting import Budget, Fitting, Progress
from retinue_models.training.levels import rated_by, rated_out_of_fold
from retinue_models.training.photographs import load_photographs
from retinue_models.training.recipes import RECIPES
from retinue_models.training.resnext import PRETRAINED, ResNeXt

FEWEST_OF_EACH = 10
REPORT_SECONDS = 15


@dataclass(frozen=True)
class Run:
    recipe: str = "retinue"
    epochs: float | None = None
    minutes: float | None = None
    # By default, ImageNet's weights.
    start: Bundle | None = None
    seed: int = 0


def train(examples: list[Example], out: Path, run: Run) -> Bundle:
    _require_every_condition(examples)
    recipe, started_from = RECIPES[run.recipe], run.start.manifest.encoder if run.start else PRETRAINED
    if recipe.close_ups and not run.start:
        raise Refusal("Close-ups follow a trained model's heat maps. Name one with --from.")
    labelled = [(example.file.name, sorted(example.conditions)) for example in examples]
    workroom = _workroom(out, repr((run.recipe, started_from, run.seed, labelled)))
    click.echo(f"Cropping {len(examples)} photographs.", err=True)
    photographs = load_photographs(examples)
    unseen = photographs.held_out(run.start)
    trained_on, held_out = photographs[~unseen], photographs[unseen]

    network = network_of(run.start) if run.start else ResNeXt(pretrained=True)
    fitting = Fitting(network, recipe, trained_on, workroom / "checkpoint.pt", run.seed)
    resumed = f", resuming at {min(fitting.progress.done, 1):.0%}" if fitting.progress.steps else ""
    click.echo(f"Training on {len(trained_on)}, with {len(held_out)} held out, on {DEVICE.type}{resumed}.", err=True)
    budget = Budget((run.epochs or recipe.epochs) * len(trained_on), (run.minutes or math.inf) * 60)
    close_ups = None
    if run.start and recipe.close_ups and fitting.progress.done < 1:
        click.echo("Finding where to look closely.", err=True)
        close_ups = CloseUps.by(run.start, trained_on)
    network = fitting.run(budget, _Reporter(len(trained_on)), close_ups)

    click.echo("Calibrating, and measuring difficulty.", err=True)
    training = Training(
        recipe=run.recipe,
        started_from=started_from,
        device=torch.cuda.get_device_name() if DEVICE.type == "cuda" else "CPU",
        minutes=round(fitting.progress.seconds / 60, 1),
        photographs_seen=fitting.progress.photographs,
        sources=Counter(photographs.sources.tolist()),
        held_out=len(held_out),
    )
    manifest = write_network(out, network, recipe.side, trained_on, held_out, training)
    if not (workroom / TrainedOn.file).exists():
        (rated_by(run.start, trained_on) if run.start else rated_out_of_fold(manifest, trained_on)).save(workroom)
    shutil.copy(workroom / TrainedOn.file, out)
    manifest.save(out)
    shutil.rmtree(workroom)
    return Bundle(out)


def _require_every_condition(examples: list[Example]) -> None:
    """Or the network would forget, or never learn, what the set lacks."""
    counts = Counter(code for example in examples if len(example.known) == len(GRADED) for code in example.conditions)
    if short := [CONDITIONS[code].in_a_sentence for code in GRADED if counts[code] < FEWEST_OF_EACH]:
        raise Refusal(
            f"Training needs {FEWEST_OF_EACH} photographs of each condition. Add more of: {', '.join(short)}."
        )


def _workroom(out: Path, settings: str) -> Path:
    workroom = out / f"unfinished-{hashlib.sha256(settings.encode()).hexdigest()[:8]}"
    if (out / MANIFEST).exists():
        raise Refusal(f"{out} holds a finished model. Choose another folder; --from carries on from this one.")
    if out.exists() and any(out.iterdir()) and not workroom.exists():
        raise Refusal(f"{out} holds other files, or a run with another recipe, start, seed or set. Move it away.")
    workroom.mkdir(parents=True, exist_ok=True)
    return workroom


class _Reporter:
    def __init__(self, epoch: int) -> None:
        self._epoch, self._reported_at = epoch, -math.inf

    def __call__(self, progress: Progress) -> None:
        if progress.done >= 1 or time.monotonic() - self._reported_at > REPORT_SECONDS:
            self._reported_at, done = time.monotonic(), min(progress.done, 1)
            click.echo(
                f"{done:4.0%}  epoch {progress.photographs / self._epoch:.1f}  loss {progress.loss:.3f}  "
                f"about {progress.seconds * (1 / done - 1) / 60:.0f} min left",
                err=True,
            )
