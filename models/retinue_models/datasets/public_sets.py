"""ODIR, RFMiD 1 and 2, and JSIEC, as their makers publish them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import PurePosixPath

import yaml

from retinue_core.curriculum import GRADED, NORMAL, OTHER
from retinue_core.sheets import Row, plain
from retinue_core.vocabulary import Eye
from retinue_models.datasets.collection import Collection
from retinue_models.datasets.labelled import Finding, Labelled, Skipped

_document = yaml.safe_load(files(__package__).joinpath("public_sets.yaml").read_text("utf-8"))


@dataclass(frozen=True)
class PublicSet:
    name: str
    credit: str
    labels: dict[str, str]
    ignored: set[str]

    def label(self, path: PurePosixPath, names: Iterable[str], eye: Eye = Eye.UNKNOWN) -> Finding:
        named = [plain(name) for name in names if plain(name) not in self.ignored]
        mapped = [self.labels[name].partition(" ") for name in named if name in self.labels]
        severities = {code: severity for code, _, severity in sorted(mapped)}
        conditions = sorted(dict.fromkeys(code for code, _, _ in mapped), key=_precedence)
        if any(name not in self.labels for name in named):
            conditions.append(OTHER)
        if len(conditions) > 1 and NORMAL in conditions:
            conditions.remove(NORMAL)
        if not conditions or conditions[0] == OTHER:
            return Skipped(str(path), "Its labels are outside the curriculum and the rare classes.")
        return Labelled(path, tuple(conditions), severities[conditions[0]] or None, eye, self.credit, self.name)


def _precedence(code: str) -> tuple[int, bool]:
    incidental = _document["incidental"]
    return incidental.index(code) if code in incidental else -1, code not in GRADED


def _public_set(name: str) -> PublicSet:
    entry = _document[name]
    labels = {plain(label): meaning for label, meaning in entry["labels"].items()}
    return PublicSet(name.lower(), entry["credit"], labels, {"", *map(plain, entry["ignored"])})


ODIR, RFMID, JSIEC = map(_public_set, ("ODIR", "RFMiD", "JSIEC"))


def is_odir(header: set[str]) -> bool:
    return {"leftfundus", "leftdiagnostickeywords", "rightfundus", "rightdiagnostickeywords"} <= header


def read_odir(collection: Collection, table: PurePosixPath, rows: list[Row]) -> Iterator[Finding]:
    """By each eye's keywords: the N, D, G... columns describe the patient, not the eye."""
    for row in rows:
        for eye in (Eye.RIGHT, Eye.LEFT):
            # Some copies hold each photograph twice, once resized.
            found = collection.pictures_named(row.cells.get(f"{eye}fundus", ""), table.parent)
            keywords = re.split("[,\N{FULLWIDTH COMMA}]", row.cells.get(f"{eye}diagnostickeywords", ""))
            if found:
                yield _with_patient(ODIR.label(found[0], keywords, eye), row.cells)
            else:
                yield Skipped(f"{row.place}, {eye} eye", "The photograph is not in the set.")


def _with_patient(finding: Finding, cells: dict[str, str]) -> Finding:
    if isinstance(finding, Skipped):
        return finding
    patient, age, sex = (plain(cells.get(column, "")) for column in ("id", "patientage", "patientsex"))
    return replace(finding, patient=patient, age=age, sex=sex)


def is_rfmid(header: set[str]) -> bool:
    return {"id", "armd", "brvo", "mya", "odc"} <= header


def read_rfmid(collection: Collection, table: PurePosixPath, rows: list[Row]) -> Iterator[Finding]:
    """RFMiD 1 numbers each split from 1, so a table's photographs are those in its own split's folder."""
    splits = {_split(path) for path in collection.paths if path.suffix == table.suffix} - {None}
    # RFMiD 2.0, which alone has a WNL column, numbers straight through.
    second = "wnl" in rows[0].columns
    unmistakable, rfmid = second or len(splits) <= 1, replace(RFMID, name="rfmid2") if second else RFMID
    for row in rows:
        named = collection.pictures_named(row.cells.get("id", ""), table.parent)
        found = [path for path in named if _split(path) == _split(table) or (unmistakable and not _split(path))]
        labels = [name for name, cell in row.cells.items() if name != "id" and cell == "1"]
        if len(found) == 1:
            yield rfmid.label(found[0], labels)
        elif found:
            yield Skipped(row.place, "Several photographs have this number. Import one set at a time.")
        else:
            yield Skipped(row.place, "The photograph is not in a folder of this table's split.")


def _split(path: PurePosixPath) -> str | None:
    words = re.findall(r"train|valid|evaluation|test", "/".join(path.parts[1:]).casefold())
    return words[-1].replace("evaluation", "valid") if words else None
