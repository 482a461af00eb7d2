"""`retinue library import`."""

import sys
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

import click

from retinue_core.curriculum import CONDITIONS
from retinue_core.errors import Refusal
from retinue_gateway.clinic import COMMAND_LINE, Clinic
from retinue_gateway.library.shelving import import_photograph
from retinue_models.cores import on_every_core
from retinue_models.datasets.collection import Collection
from retinue_models.datasets.importing import read_labels
from retinue_models.datasets.labelled import Labelled, Skipped

UNSTATED_BASIS = "Imported on the server; no basis was stated"
REASONS_SHOWN = 20


def import_library(clinic: Clinic, source: Path, basis: str | None) -> bool:
    """False if nothing could be used."""
    added: Counter[str] = Counter()
    known = 0
    with Collection(source) as collection:
        labelled, skipped = read_labels(collection)
        clinic.audit_now(COMMAND_LINE, "imported into the library", basis or "")
        outcomes = zip(labelled, on_every_core(partial(shelve, clinic, collection, basis), labelled), strict=True)
        with click.progressbar(outcomes, len(labelled), file=sys.stderr, hidden=not sys.stderr.isatty()) as progress:
            for one, outcome in progress:
                if isinstance(outcome, Skipped):
                    skipped.append(outcome)
                elif outcome:
                    added[one.conditions[0]] += 1
                else:
                    known += 1

    click.echo(f"Added {added.total()} to the library; {known} already there; {len(skipped)} skipped.")
    for code in filter(added.get, CONDITIONS):
        click.echo(f"{added[code]:7}  {CONDITIONS[code].name}")
    report_skipped(skipped)
    if added:
        click.echo(f"The server on {clinic.settings.data_dir} rates new cases in the background, then hands them out.")
    return bool(added or known)


def shelve(clinic: Clinic, collection: Collection, basis: str | None, one: Labelled) -> bool | Skipped:
    try:
        content = collection.read(one.path)
        return import_photograph(
            clinic, content, one.conditions, one.severity, one.eye, basis or one.credit or UNSTATED_BASIS
        )[1]
    except Refusal as refusal:
        return Skipped(str(one.path), str(refusal))


def report_skipped(skipped: list[Skipped]) -> None:
    places = defaultdict(list)
    for skip in skipped:
        places[skip.reason].append(skip.place)
    for reason, (first, *others) in list(places.items())[:REASONS_SHOWN]:
        click.echo(f"Skipped {first}{f' and {len(others)} more' if others else ''}: {reason}", err=True)
    if len(places) > REASONS_SHOWN:
        click.echo(f"And for {len(places) - REASONS_SHOWN} more reasons.", err=True)
