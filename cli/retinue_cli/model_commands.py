"""The commands that build sets, and train, measure and promote models."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from retinue_cli.options import (
    EXISTING_FOLDER,
    FOLDER,
    data_dir_option,
    model_option,
    open_bundle,
    open_clinic,
    open_models,
    open_settings,
    require_train_extra,
)

if TYPE_CHECKING:
    from retinue_core.bundle import Bundle
    from retinue_models.datasets.resident_set import Example

POSITIVE = click.FloatRange(0, min_open=True)
minutes_option = click.option("--minutes", type=POSITIVE, help="End within this much training, at whatever epoch.")


@click.group()
def dataset() -> None:
    """Sets to train and evaluate on."""


@dataset.command()
@click.argument("sources", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=FOLDER, required=True)
def build(sources: tuple[Path, ...], out: Path) -> None:
    """Build the Resident set from ODIR, RFMiD 1 and 2 and JSIEC as published, or a set from your own photographs."""
    from retinue_cli.importing import report_skipped
    from retinue_models.datasets.building import build_set

    built = build_set(sources, out)
    report_skipped(built.skipped)
    tested = sum(row["split"] == "test" for row in built.rows)
    click.echo(f"{out} has {len(built.rows) - tested} photographs to train on and {tested} to test on.")


@click.command()
@click.argument("data", nargs=-1, required=True, type=EXISTING_FOLDER)
@click.option("--out", type=FOLDER, required=True, help="For the bundle. The same command resumes a run in it.")
@click.option("--recipe", type=click.Choice(["retinue", "close-up", "paper"]), default="retinue", show_default=True)
@click.option("--epochs", type=POSITIVE, help="[default: 40; 20 of close-ups; the paper's 500]")
@minutes_option
@click.option("--from", "start", metavar="BUNDLE", help="Carry on from a bundle, or 'shipped'.  [default: ImageNet]")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def train(data: tuple[Path, ...], out: Path, start: str | None, **run: Any) -> None:
    """Train a model on the `train` splits of DATA. Needs the `train` extra."""
    earlier = open_bundle(None if start == "shipped" else Path(start)) if start else None
    bundle = _train([], data, out, start=earlier, **run)
    click.echo(f"{bundle.manifest.version} is in {out}")


@click.command()
@click.argument("data", type=EXISTING_FOLDER)
@model_option
@click.option("--idrid", type=EXISTING_FOLDER, help="Also measure referable DR, heat maps and signs on this set.")
@click.option("--infants", type=EXISTING_FOLDER, help="Also count how many of this set are recognised as infants'.")
@click.option("--beside", type=EXISTING_FOLDER, multiple=True, help="Another bundle to measure. May be repeated.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as one JSON object.")
def evaluate(
    data: Path, model: Path | None, idrid: Path | None, infants: Path | None, beside: tuple[Path, ...], as_json: bool
) -> None:
    """Print a model card in Markdown, measured on the `test` split of DATA."""
    from retinue_models.evaluation import card

    written = card.evaluate(open_bundle(model), data, idrid, infants, [open_bundle(other) for other in beside])
    click.echo(written.model_dump_json() if as_json else written.as_markdown(), nl=as_json)


@click.command()
@click.option("--encoder", is_flag=True, help="Train the whole network, not only its head. Needs the `train` extra.")
@click.option("--with", "data", type=EXISTING_FOLDER, multiple=True, help="With --encoder: a set to train on as well.")
@minutes_option
@click.option("--candidate", type=EXISTING_FOLDER, help="Try this bundle, and train nothing.")
@click.option("--dry-run", is_flag=True, help="Compare, and promote nothing.")
@data_dir_option
def retrain(
    encoder: bool,
    data: tuple[Path, ...],
    minutes: float | None,
    candidate: Path | None,
    dry_run: bool,
    data_dir: Path | None,
) -> None:
    """Learn from the teaching library, and promote the result if it is better on held-out patients."""
    from retinue_cli import retraining

    if (encoder and candidate) or (not encoder and (data or minutes)):
        raise click.UsageError("--with and --minutes go with --encoder, and --candidate does not.")
    clinic, given = open_clinic(data_dir), open_bundle(candidate) if candidate else None

    def train_encoder(incumbent: "Bundle", library: list["Example"], folder: Path) -> "Bundle":
        # Outside the temporary folder until it is finished, so that an interrupted run resumes.
        run = clinic.settings.data_dir / "retraining"
        _train(library, data, run, start=incumbent, minutes=minutes)
        return open_bundle(Path(shutil.move(run, folder)))

    make = (lambda *_: given) if given else train_encoder if encoder else retraining.refit_head
    retraining.retrain(clinic, open_models(clinic.settings), make, dry_run=dry_run)


@click.command()
@click.argument("photographs", type=click.Path(exists=True, path_type=Path))
@click.option("--dry-run", is_flag=True, help="Compare, and promote nothing.")
@data_dir_option
def adapt(photographs: Path, dry_run: bool, data_dir: Path | None) -> None:
    """Adapt the model to your own camera from 10 to 40 labelled PHOTOGRAPHS, laid out as for `library import`."""
    from retinue_cli import retraining

    clinic = open_clinic(data_dir)
    retraining.adapt(clinic, open_models(clinic.settings), photographs, dry_run=dry_run)


@click.group()
def model() -> None:
    """The models of an installation."""


@model.command("list")
@data_dir_option
def list_models(data_dir: Path | None) -> None:
    """The shipped model and each promotion since, with its folder. The last is in use."""
    for bundle in open_models(open_settings(data_dir)).history():
        click.echo(f"{bundle.manifest.version:26}{bundle.folder}")


@model.command()
@data_dir_option
def rollback(data_dir: Path | None) -> None:
    """Go back to the model that was in use before the last promotion."""
    from retinue_gateway.clinic import COMMAND_LINE

    clinic = open_clinic(data_dir)
    version = open_models(clinic.settings).roll_back().manifest.version
    clinic.audit_now(COMMAND_LINE, "rolled back to a model", version)
    click.echo(f"{version} is in use.")


def _train(library: list["Example"], data: tuple[Path, ...], out: Path, **run: Any) -> "Bundle":
    from retinue_models.datasets.resident_set import read_examples

    examples = library + [example for folder in data for example in read_examples(folder, "train")]
    require_train_extra()
    from retinue_models.training import train as training

    return training.train(examples, out, training.Run(**run))
