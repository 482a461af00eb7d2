"""`retinue lowshot study`: referable DR from N photographs a class."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from retinue_core.errors import Refusal
from retinue_models.arrays import Array
from retinue_models.lowshot.graded_set import GradedSet
from retinue_models.lowshot.methods import TRAIN_A_NETWORK, methods
from retinue_models.lowshot.results import Result, summarise

FEWEST_TESTED = 5
FIRST_SHOTS, MOST_FOR_A_NETWORK = 10, 160


def study(
    graded: GradedSet, names: Sequence[str], shots: Sequence[int], draws: int, network_draws: int, cache: Path | None
) -> Iterator[Result]:
    available = len(graded.pool) // 2
    if len(graded.test) < 2 * FEWEST_TESTED:
        raise Refusal(f"The test set needs {FEWEST_TESTED} referable photographs and as many others.")
    if max(shots, default=FIRST_SHOTS) > available:
        raise Refusal(f"Outside the test set there are only {available} photographs of the smaller class.")
    doubling = [FIRST_SHOTS * 2**step for step in range(12) if FIRST_SHOTS * 2**step <= available]
    files, referable = np.array([one.file for one in graded.pool]), np.array([one.referable for one in graded.pool])
    tested, truth = [one.file for one in graded.test], np.array([one.referable for one in graded.test])
    known = methods(files.tolist(), cache)
    for name in names or known:
        trains = name in TRAIN_A_NETWORK
        for count in shots or [count for count in doubling if not trains or count <= MOST_FOR_A_NETWORK]:
            drawn = [draw(referable, count, seed) for seed in range(min(draws, network_draws) if trains else draws)]
            chances = [known[name](files[rows].tolist(), referable[rows], tested) for rows in drawn]
            yield summarise(name, count, np.array(chances), truth, [one.patient for one in graded.test])


def draw(referable: Array, shots: int, seed: int) -> Array:
    """Every method gets the same draws, and a larger draw holds the smaller."""
    order = np.random.default_rng(seed).permutation(len(referable))
    return np.column_stack([order[referable[order]][:shots], order[~referable[order]][:shots]]).ravel()
