"""The Resident set: a folder of photographs with `labels.csv` (file, split, group, conditions)."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from retinue_core.curriculum import GRADED
from retinue_difficulty.equations import Truths


@dataclass(frozen=True)
class Split:
    files: list[Path]
    labels: Truths
    patients: list[str]


def read_split(folder: Path, split: str) -> Split:
    with (folder / "labels.csv").open(newline="", encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table) if row["split"] == split]
    labels = np.array([[code in row["conditions"].split() for code in GRADED] for row in rows])
    return Split([folder / row["file"] for row in rows], labels, [row["group"] for row in rows])
