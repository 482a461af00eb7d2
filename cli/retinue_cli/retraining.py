"""`retinue retrain` and `adapt`: a candidate is made, and promoted only if it beats the model in use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from retinue_cli.importing import report_skipped
from retinue_core.bundle import Bundle
from retinue_core.curriculum import GRADED
from retinue_core.errors import Refusal
from retinue_core.promotions import Promotions
from retinue_gateway.clinic import COMMAND_LINE, Clinic
from retinue_gateway.library.lessons import lessons
from retinue_models.datasets.resident_set import Example
from retinue_models.retraining.adaptation import adapted, cropped_into
from retinue_models.retraining.refit import refit
from retinue_models.retraining.trial import (
    FEWEST_PATIENTS,
    HELD_OUT_ONE_IN,
    Verdict,
    compare,
    is_held_out,
    new_to,
    read_by,
)

# Given the incumbent, the photographs to learn from, and an empty folder.
Maker = Callable[[Bundle, list[Example], Path], Bundle]


def refit_head(incumbent: Bundle, examples: list[Example], folder: Path) -> Bundle:
    examples = _enough(new_to([incumbent], examples), "to learn from")
    click.echo(f"Refitting the head on {len(examples)} photographs.", err=True)
    return refit(incumbent, read_by(incumbent, examples), np.array([one.patient for one in examples]), folder)


def retrain(clinic: Clinic, models: Promotions, make_candidate: Maker, *, dry_run: bool) -> None:
    with _library(clinic) as library, TemporaryDirectory(dir=clinic.settings.data_dir) as folder:
        incumbent = models.current()
        held_out = _enough(new_to([incumbent], list(filter(is_held_out, library))), "to compare on")
        candidate = make_candidate(incumbent, [one for one in library if not is_held_out(one)], Path(folder))
        held_out = _enough(new_to([candidate], held_out), "to compare on")
        click.echo(f"On {len(held_out)} photographs of {len({one.patient for one in held_out})} held-out patients:")
        _decide(clinic, models, candidate, compare(incumbent, candidate, held_out), dry_run=dry_run)


def adapt(clinic: Clinic, models: Promotions, photographs: Path, *, dry_run: bool) -> None:
    with TemporaryDirectory(dir=clinic.settings.data_dir) as folder:
        incumbent, (examples, skipped) = models.current(), cropped_into(Path(folder), photographs)
        report_skipped(skipped)
        candidate, verdict = adapted(incumbent, new_to([incumbent], examples), Path(folder, "candidate"))
        click.echo(
            f"On {candidate.manifest.refitted_on} photographs, each judged by an adaptation that had not seen it:"
        )
        _decide(clinic, models, candidate, verdict, dry_run=dry_run)


def _decide(clinic: Clinic, models: Promotions, candidate: Bundle, verdict: Verdict, *, dry_run: bool) -> None:
    for role, bundle, showing in (
        ("in use", models.current(), verdict.incumbent),
        ("candidate", candidate, verdict.candidate),
    ):
        click.echo(
            f"  {role:10} macro-F1 {showing.macro_f1:.3f}  log loss {showing.log_loss:.3f}  {bundle.manifest.version}"
        )
    click.echo(f"The candidate's log loss is lower in {verdict.confidence:.0%} of bootstrap draws.")
    if not verdict.better:
        click.echo("It is not clearly better, so the model in use stays.")
    elif dry_run:
        click.echo("It is better, and would be promoted.")
    else:
        models.promote(candidate)
        clinic.audit_now(COMMAND_LINE, "promoted a model", candidate.manifest.version)
        click.echo("Promoted. A running server uses it from the next photograph. To undo: retinue model rollback")


@contextmanager
def _library(clinic: Clinic) -> Iterator[list[Example]]:
    """As files: the store's own, or copies of S3's that last only as long as the run."""
    with TemporaryDirectory(dir=clinic.settings.data_dir) as folder:
        yield [
            Example(
                file=clinic.objects.as_file(lesson.key, Path(folder)),
                split="train",
                patient=lesson.patient,
                source="library",
                conditions=lesson.conditions & set(GRADED),
                known=frozenset(GRADED),
            )
            for lesson in lessons(clinic)
        ]


def _enough(examples: list[Example], purpose: str) -> list[Example]:
    if (patients := len({example.patient for example in examples})) < FEWEST_PATIENTS:
        raise Refusal(
            f"The library has {patients} patients {purpose} that are new to the model, and needs {FEWEST_PATIENTS}. "
            f"One in {HELD_OUT_ONE_IN} is held out, so try again with about {FEWEST_PATIENTS * (HELD_OUT_ONE_IN + 1)}."
        )
    return examples
