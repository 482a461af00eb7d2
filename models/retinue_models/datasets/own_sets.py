"""A hospital's own photographs: with a label table, or in a folder for each condition."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from retinue_core.curriculum import CONDITIONS, NORMAL
from retinue_core.errors import Refusal
from retinue_core.sheets import Row, first, plain
from retinue_core.vocabulary import Eye
from retinue_models.datasets.collection import Collection
from retinue_models.datasets.labelled import Finding, Labelled, Skipped
from retinue_models.datasets.public_sets import JSIEC

FILE_COLUMNS = ("file", "filename", "path", "filepath", "image", "imagename", "photograph", "photo", "picture")
CONDITION_COLUMNS = ("condition", "conditions", "diagnosis", "diagnoses", "label", "labels", "class")
NEUTRAL_FOLDERS = {"images", "photos", "photographs", "left", "right", "od", "os", "train", "validation", "test"}
DR_GRADES = {"1": "mild", "2": "moderate", "3": "severe", "4": "proliferative"}

_CODES = {
    plain(name): code for code, condition in CONDITIONS.items() for name in (code, condition.name, *condition.aliases)
}
# Table 2 has a class for each stage of diabetic retinopathy.
_STAGES = {f"c{int(grade) + 1}": severity for grade, severity in DR_GRADES.items()}
_CODES |= dict.fromkeys(_STAGES, "DR")


def is_label_table(header: set[str]) -> bool:
    return not header.isdisjoint(FILE_COLUMNS) and not header.isdisjoint(CONDITION_COLUMNS)


def read_label_table(collection: Collection, table: PurePosixPath, rows: list[Row]) -> Iterator[Finding]:
    for row in rows:
        try:
            yield _labelled(collection, table, row.cells)
        except Refusal as refusal:
            yield Skipped(row.place, str(refusal))


def read_folders(collection: Collection) -> Iterator[Finding]:
    for path in collection.pictures:
        # Not any folder further up: "Glaucoma/negative" holds no glaucoma.
        folder = next((name for name in path.parent.parts[::-1] if plain(name) not in NEUTRAL_FOLDERS), "")
        # "C11", "BRVO", or both: "C11 BRVO".
        codes = {_CODES.get(plain(word)) for word in re.split(r"[ _-]+", folder, maxsplit=1)}
        if plain(folder) in JSIEC.labels:
            yield JSIEC.label(path, [folder])
        elif code := _CODES.get(plain(folder)) or (codes.pop() if len(codes) == 1 else None):
            yield Labelled(path, (code,), _STAGES.get(plain(folder)))
        else:
            yield Skipped(str(path), f"The folder '{folder}' is not named for a condition.")


def picture_in(collection: Collection, table: PurePosixPath, cells: dict[str, str]) -> PurePosixPath:
    name = first(cells, FILE_COLUMNS)
    if not name:
        raise Refusal("The row names no file.")
    found = collection.pictures_named(name, table.parent)
    if len(found) != 1:
        raise Refusal(f"Several photographs are named '{name}'. Give its path." if found else f"'{name}' is not there.")
    return found[0]


def codes_in(cell: str) -> list[str]:
    return [_CODES[label] for label in _labels(cell)]


def _labelled(collection: Collection, table: PurePosixPath, cells: dict[str, str]) -> Labelled:
    path = picture_in(collection, table, cells)
    labels = [*_labels(first(cells, CONDITION_COLUMNS)), *_labels(cells.get("rare", ""))]
    conditions = tuple(dict.fromkeys(_CODES[label] for label in labels))
    if not conditions:
        raise Refusal("The row names no condition.")
    if NORMAL in conditions and len(conditions) > 1:
        raise Refusal("An eye cannot be normal and have a condition.")

    severities = {plain(severity): severity for severity in CONDITIONS[conditions[0]].severities}
    severity = cells.get("severity", "") if severities else ""
    if conditions[0] == "DR":
        severity = severity or _STAGES.get(labels[0]) or DR_GRADES.get(cells.get("drgrade", "")[:1], "")
    if severity and plain(severity) not in severities:
        raise Refusal(f"'{severity}' is not a severity of this condition. Use {', '.join(severities.values())}.")
    eye = Eye.written(plain(first(cells, ("eye", "laterality", "side"))))
    return Labelled(path, conditions, severities.get(plain(severity)), eye)


def _labels(cell: str) -> Iterator[str]:
    for part in [cell] if plain(cell) in _CODES else re.split(r"[,;|/+\n]", cell):
        words = [plain(word) for word in ([part] if plain(part) in _CODES else part.split())]
        if not all(word in _CODES for word in words if word):
            raise Refusal(f"'{part.strip()}' is not a condition. Use a code or name from `retinue conditions`.")
        yield from filter(None, words)
