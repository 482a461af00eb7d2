"""Any folder with a table of DR grades, split by patient into a pool to draw from and one balanced test set."""

import hashlib
import re
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from retinue_core.errors import Refusal
from retinue_core.sheets import Row, first, read_rows
from retinue_imaging.reading import read_file
from retinue_models.datasets.collection import Collection
from retinue_models.datasets.own_sets import FILE_COLUMNS, picture_in
from retinue_models.datasets.resident_set import SPLITS

GRADE_COLUMNS = ("drgrade", "level", "retinopathygrade", "grade", "diagnosis")
NAME_COLUMNS = (*FILE_COLUMNS, "idcode", "imageid")
# EyePACS's "Usage" marks its test photographs.
ALL_SPLITS = SPLITS | {"public": "test", "private": "test", "val": "train", "validation": "train"}
REFERABLE_FROM = 2
# The paper's test set and its largest draw, a class.
MOST_TESTED, MOST_SHOTS = 883, 5120
TESTED_ONE_IN = 5


@dataclass(frozen=True)
class Graded:
    file: Path
    patient: str
    referable: bool
    split: str
    source: str
    age: float | None


@dataclass(frozen=True)
class GradedSet:
    """Each has as many referable photographs as others."""

    pool: list[Graded]
    test: list[Graded]

    @classmethod
    def of(cls, graded: list[Graded]) -> "GradedSet":
        pool, test = ([one for one in graded if one.split == split] for split in ("train", "test"))
        return cls(balanced(pool, MOST_SHOTS), balanced(test, MOST_TESTED))


def balanced(graded: list[Graded], most: int) -> list[Graded]:
    """The same ones, whatever the order of the table's rows."""
    ordered = sorted(graded, key=lambda one: (_hashed(one.file.stem), one.file))
    classes = ([one for one in ordered if one.referable is referable][:most] for referable in (True, False))
    return [one for pair in zip(*classes, strict=False) for one in pair]


def read_graded(folder: Path, labels: Path, source: str | None = None) -> list[Graded]:
    """A row with no grade is left out. Any other fault is refused."""

    def is_header(header: set[str]) -> bool:
        return not header.isdisjoint(NAME_COLUMNS) and not header.isdisjoint((*GRADE_COLUMNS, "referable"))

    rows = read_rows(PurePosixPath(labels.name), read_file(labels), is_header)
    if not rows:
        raise Refusal(
            f"{labels} needs a column that names the file, and 'dr_grade' or 'level' (0 to 4) or 'referable'."
        )
    rows = [row for row in rows if first(row.cells, (*GRADE_COLUMNS, "referable"))]
    rows = [row for row in rows if source is None or row.cells.get("source", "").casefold() == source.casefold()]
    if not rows:
        raise Refusal(f"{labels} has no graded row{f' whose source is {source}' if source else ''}.")
    with Collection(folder) as collection:
        graded = [_graded(folder, collection, row) for row in rows]
    if len({one.file for one in graded}) < len(graded):
        raise Refusal(f"{labels} lists a photograph twice.")
    tested = {one.patient for one in graded if one.split == "test"}
    if not tested:
        tested = {one.patient for one in graded if _hashed(one.patient) % TESTED_ONE_IN == 0}
    # A patient with an eye in the test split gives none to the pool.
    return [replace(one, split="test" if one.patient in tested else "train") for one in graded]


def _graded(folder: Path, collection: Collection, row: Row) -> Graded:
    cells = row.cells
    try:
        path = picture_in(
            collection, PurePosixPath(folder.resolve().name, "labels"), {"file": first(cells, NAME_COLUMNS)}
        )
        grade, split = first(cells, GRADE_COLUMNS), first(cells, ("split", "usage")).lower() or "train"
        referable = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}.get(
            cells.get("referable", "").lower()
        )
        if grade not in (*"01234",) and referable is None:
            raise Refusal("The grade must be 0 to 4, or empty.")
        if split not in ALL_SPLITS:
            raise Refusal("The split must be 'train' or 'test'.")
    except Refusal as refusal:
        raise Refusal(f"{row.place}: {refusal}") from None
    # EyePACS and ODIR name a patient's two files alike.
    patient = first(cells, ("group", "patient", "patientid")) or re.sub(
        r"[_-](left|right)$", "", str(path.with_suffix("")).partition("/")[2].lower()
    )
    age = re.fullmatch(r"\d+(\.\d+)?([eE][+-]?\d+)?", cells.get("age", "").replace(",", "."))
    return Graded(
        file=folder.joinpath(*path.parts[1:]),
        patient=patient.casefold(),
        referable=int(grade) >= REFERABLE_FROM if referable is None else referable,
        split=ALL_SPLITS[split],
        source=cells.get("source", "").casefold(),
        age=float(age[0]) if age else None,
    )


def _hashed(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest())
