"""The tortuosity index against clinicians' ranks, on RET-TORT's centrelines."""

from itertools import combinations
from pathlib import Path, PurePosixPath

import numpy as np
from pydantic import BaseModel
from scipy.stats import spearmanr

from retinue_core.errors import Refusal
from retinue_core.sheets import Row, read_rows
from retinue_imaging.reading import read_file
from retinue_imaging.rop.tortuosity import STRETCHES, tortuosity
from retinue_models.arrays import Array

# In those photographs' pixels, by their field and size.
DISC_DIAMETER = 150
LENGTHS = (0.25, 0.5, 0.75, 1.0, 1.5, 2.0)
CHOICES = [choice for count in (1, 2) for choice in combinations(LENGTHS, count)]


class Agreement(BaseModel):
    """Spearman's correlation, for each kind of vessel."""

    vessels: int
    shipped: dict[str, float]
    # Each vessel is ranked by the stretches that do best on the others.
    cross_validated: dict[str, float]
    best_stretches: tuple[float, ...]


def agreement(table: Path) -> Agreement:
    rows = read_rows(PurePosixPath(table.name), read_file(table), {"vessel", "clinicalrank", "x", "y"}.issubset)
    if len(rows) < 10:
        raise Refusal(f"{table} needs ten rows or more, each with 'vessel', 'clinical_rank', and lists 'x' and 'y'.")
    lines, *columns = zip(*map(_vessel, rows), strict=True)
    ranks, kinds = map(np.array, columns)
    values = {choice: np.array([tortuosity(line, choice) for line in lines]) for choice in CHOICES}

    def correlations(index: Array, among: Array) -> dict[str, float]:
        of_kind = {str(kind): among & (kinds == kind) for kind in np.unique(kinds)}
        return {kind: round(float(spearmanr(index[own], ranks[own])[0]), 3) for kind, own in of_kind.items()}

    def best(among: Array) -> tuple[float, ...]:
        return max(CHOICES, key=lambda choice: sum(correlations(values[choice], among).values()))

    everyone, left_out = np.ones(len(lines), bool), []
    for row in range(len(lines)):
        index = values[best(np.arange(len(lines)) != row)]
        left_out.append((index[kinds == kinds[row]] < index[row]).mean())
    return Agreement(
        vessels=len(lines),
        shipped=correlations(np.array([tortuosity(line, STRETCHES) for line in lines]), everyone),
        cross_validated=correlations(np.array(left_out), everyone),
        best_stretches=best(everyone),
    )


def _vessel(row: Row) -> tuple[Array, int, str]:
    try:
        line = np.array([row.cells[axis].replace(",", ".").split() for axis in "xy"], float).T
        return line / DISC_DIAMETER, int(row.cells["clinicalrank"]), row.cells["vessel"].lower()
    except (KeyError, ValueError):
        raise Refusal(f"{row.place} needs a vessel, a whole rank, and as many numbers in 'x' as in 'y'.") from None
