"""Builds a training set from the public sets as published, by the paper's Table 2."""

import csv
import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from retinue_core.curriculum import GRADED, NORMAL, OTHER
from retinue_core.errors import Refusal
from retinue_imaging.fingerprint import find_twin, fingerprint
from retinue_imaging.fundus import WORKING_SIDE, crop_fundus
from retinue_imaging.raster import encode_jpeg, shrunk
from retinue_imaging.reading import decode
from retinue_models.cores import on_every_core
from retinue_models.datasets.collection import Collection
from retinue_models.datasets.importing import read_labels
from retinue_models.datasets.labelled import Labelled, Skipped
from retinue_models.datasets.own_sets import DR_GRADES

TEST_ONE_IN = 5
# Of the whole picture, which leaves the fundus wider than the network's input.
KEPT_WIDTH = 1024
_GRADES = {severity: grade for grade, severity in DR_GRADES.items()}


@dataclass
class Built:
    rows: list[dict[str, str]] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def build_set(sources: Sequence[Path], out: Path) -> Built:
    if out.exists() and any(out.iterdir()):
        raise Refusal(f"{out} is not empty. Choose another folder.")
    built, prints = Built(), []
    for source in sources:
        with Collection(source) as collection:
            labelled, skipped = read_labels(collection)
            built.skipped += skipped
            for one, kept in zip(labelled, on_every_core(partial(_keep, collection, out), labelled), strict=True):
                if isinstance(kept, Skipped):
                    built.skipped.append(kept)
                else:
                    built.rows.append(_row(one, kept[0]))
                    prints.append(kept[1])
    if not built.rows:
        raise Refusal("None of the photographs could be used.")
    _split(built, prints)
    with (out / "labels.csv").open("w", newline="", encoding="utf-8") as table:
        writer = csv.DictWriter(table, list(built.rows[0]))
        writer.writeheader()
        writer.writerows(built.rows)
    return built


def _keep(collection: Collection, out: Path, one: Labelled) -> tuple[str, bytes] | Skipped:
    """Named by its content: a file's own name may be a patient's, or a spreadsheet formula."""
    try:
        content = collection.read(one.path)
        pixels = shrunk(decode(content, KEPT_WIDTH), KEPT_WIDTH)
        own = fingerprint(crop_fundus(pixels, WORKING_SIDE))
    except Refusal as refusal:
        return Skipped(str(one.path), str(refusal))
    name = f"{one.source}/{hashlib.sha256(content).hexdigest()[:16]}.jpg"
    (out / one.source).mkdir(parents=True, exist_ok=True)
    (out / name).write_bytes(encode_jpeg(pixels))
    return name, own


def _row(one: Labelled, name: str) -> dict[str, str]:
    grade = "0" if NORMAL in one.conditions else _GRADES.get(one.severity or "", "") * (one.conditions[0] == "DR")
    return {
        "file": name,
        "split": "",
        "source": one.source,
        "group": f"{one.source}-{one.patient}" if one.patient else name,
        "conditions": " ".join(code for code in one.conditions if code in GRADED),
        "rare": " ".join(code for code in one.conditions if code not in (*GRADED, OTHER)),
        "dr_grade": grade,
        "eye": one.eye,
        "age": one.age,
        "sex": one.sex,
    }


def _split(built: Built, prints: list[bytes]) -> None:
    """Copies of a photograph join one group, and every fifth group of each condition goes to `test`."""
    known, joined = np.frombuffer(b"".join(prints), np.uint8).reshape(len(prints), -1), dict[str, str]()

    def head(group: str) -> str:
        return head(joined[group]) if group in joined else group

    for number, row in enumerate(built.rows):
        twin = find_twin(known[:number], prints[number])
        if twin is not None and (own := head(row["group"])) != (first := head(built.rows[twin]["group"])):
            joined[own] = first
    built.rows = list({row["file"]: row | {"group": head(row["group"])} for row in reversed(built.rows)}.values())[::-1]

    counts, strata = Counter(code for row in built.rows for code in row["conditions"].split()), dict[str, list[str]]()
    for row in built.rows:
        strata.setdefault(row["group"], []).extend(row["conditions"].split())
    dealt, splits = Counter[str](), {}
    for group in sorted(strata, key=lambda name: hashlib.sha256(name.encode()).digest()):
        rarest = min(sorted(strata[group]), key=lambda code: counts[code], default="")
        dealt[rarest] += 1
        splits[group] = "train" if dealt[rarest] % TEST_ONE_IN else "test"
    for row in built.rows:
        row["split"] = splits[row["group"]]
