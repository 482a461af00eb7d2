"""A set to train or evaluate on: a folder of photographs, and a table that gives each a split and its labels."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from retinue_core.curriculum import GRADED, NORMAL
from retinue_core.errors import Refusal
from retinue_core.sheets import Row, first, read_rows, tables_in
from retinue_models.datasets.collection import Collection
from retinue_models.datasets.own_sets import CONDITION_COLUMNS, FILE_COLUMNS, codes_in, picture_in

SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"}


@dataclass(frozen=True)
class Example:
    file: Path
    split: str
    patient: str
    source: str
    # Of the 19.
    conditions: frozenset[str]
    # The conditions that its set annotates: of any other, nothing is known.
    known: frozenset[str]
    dr_grade: int | None = None
    sex: str = ""
    age: float | None = None
    # Of Table 2's other classes.
    rare: frozenset[str] = frozenset()


def read_examples(folder: Path, split: str) -> list[Example]:
    wanted = "'file', 'split', and 'conditions' or 'dr_grade'"
    return [example for example, _ in _read(folder, split, {*CONDITION_COLUMNS, "drgrade"}, wanted)]


def read_listed(folder: Path, split: str) -> list[tuple[Example, dict[str, str]]]:
    """Each photograph with its row's cells, from a set whose labels are not Retinue's conditions."""
    return _read(folder, split, set(), "'file' and 'split'")


def read_files(folder: Path, split: str) -> list[tuple[Path, str]]:
    return [(example.file, example.patient) for example, _ in read_listed(folder, split)]


def _read(folder: Path, split: str, label_columns: set[str], wanted: str) -> list[tuple[Example, dict[str, str]]]:
    """Any fault in the table is refused: a row dropped quietly would change the figures."""

    def is_header(header: set[str]) -> bool:
        labelled = not label_columns or not header.isdisjoint(label_columns)
        return labelled and "split" in header and not header.isdisjoint(FILE_COLUMNS)

    examples, cells = [], []
    with Collection(folder) as collection:
        for table in tables_in(collection.paths):
            for row in read_rows(table, collection.read(table), is_header) if len(table.parts) == 2 else ():
                try:
                    examples.append(_example(folder, picture_in(collection, table, row.cells), row, label_columns))
                    cells.append(row.cells)
                except Refusal as refusal:
                    raise Refusal(f"{row.place}: {refusal}") from None
    if not examples:
        raise Refusal(f"{folder} has no table with the columns {wanted}.")
    if len({example.file for example in examples}) < len(examples):
        raise Refusal(f"{folder} lists a photograph twice. Keep one table there, with one row for each photograph.")
    patients = {name: {one.patient for one in examples if one.split == name} for name in ("train", "test")}
    if both := patients["train"] & patients["test"]:
        raise Refusal(f"{len(both)} groups of {folder} are in both splits. Keep each patient in one.")
    return [pair for pair in zip(examples, cells, strict=True) if pair[0].split == split]


def _example(folder: Path, path: PurePosixPath, row: Row, label_columns: set[str]) -> Example:
    cells, name = row.cells, path.parts[0]
    split = SPLITS.get(cells.get("split", "").lower())
    if not split:
        raise Refusal("The split must be 'train' or 'test'.")
    grade, age = cells.get("drgrade"), re.fullmatch(r"\d+(\.\d+)?", cells.get("age", "").replace(",", "."))
    if grade not in (None, *"01234"):
        raise Refusal("The DR grade must be 0 to 4, or empty.")
    if not label_columns:
        conditions, known = set[str](), set[str]()
    elif not row.columns.isdisjoint(CONDITION_COLUMNS):
        conditions, known = set(codes_in(first(cells, CONDITION_COLUMNS))) & set(GRADED), set(GRADED)
    elif grade is None:
        raise Refusal("The row has no DR grade.")
    else:  # Graded for DR alone: an eye without it may still have something else.
        conditions, known = (set(), {"DR"}) if grade == "0" else ({"DR"}, {"DR", NORMAL})
    return Example(
        file=folder.joinpath(*path.parts[1:]),
        split=split,
        patient=f"{name}/{first(cells, ('group', 'patient', 'patientid')).casefold() or path}",
        source=cells.get("source", name).casefold(),
        conditions=frozenset(conditions),
        known=frozenset(known),
        dr_grade=int(grade) if grade else None,
        sex={"f": "female", "m": "male"}.get(cells.get("sex", "")[:1].lower(), ""),
        age=float(age[0]) if age else None,
        rare=frozenset(codes_in(cells.get("rare", "")) if label_columns else ()),
    )
