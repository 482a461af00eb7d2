"""Tells which layout a collection has, and reads its labels."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from retinue_core.curriculum import NORMAL
from retinue_core.errors import Refusal
from retinue_core.sheets import read_rows, tables_in
from retinue_models.datasets import own_sets, public_sets
from retinue_models.datasets.collection import Collection
from retinue_models.datasets.labelled import Finding, Labelled, Skipped

LAYOUTS = (
    (public_sets.is_odir, public_sets.read_odir),
    (public_sets.is_rfmid, public_sets.read_rfmid),
    (own_sets.is_label_table, own_sets.read_label_table),
)


class Unlabelled(Refusal):
    pass


def read_labels(collection: Collection) -> tuple[list[Labelled], list[Skipped]]:
    findings: list[Finding] = []
    for table in tables_in(collection.paths):
        findings += _read_table(collection, table)
    if not findings:
        findings = list(own_sets.read_folders(collection))
        if not any(isinstance(finding, Labelled) for finding in findings):
            raise Unlabelled(
                "No labels were found. Add a table with a 'file' and a 'condition' column, "
                "or name each folder for its condition."
            )
    skipped = [finding for finding in findings if isinstance(finding, Skipped)]
    labelled = []
    for one in _merged(finding for finding in findings if isinstance(finding, Labelled)):
        if NORMAL in one.conditions and len(one.conditions) > 1:
            skipped.append(Skipped(str(one.path), "It is labelled both as normal and with a condition."))
        else:
            labelled.append(one)
    return labelled, skipped


def _read_table(collection: Collection, table: PurePosixPath) -> Iterable[Finding]:
    content = collection.read(table)
    for is_header, read in LAYOUTS:
        if rows := read_rows(table, content, is_header):
            return read(collection, table, rows)
    return ()


def _merged(findings: Iterable[Labelled]) -> Iterable[Labelled]:
    """A table may give each of a photograph's conditions a row of its own."""
    by_path: dict[PurePosixPath, Labelled] = {}
    for one in findings:
        first = by_path.get(one.path, one)
        by_path[one.path] = replace(first, conditions=tuple(dict.fromkeys(first.conditions + one.conditions)))
    return by_path.values()
