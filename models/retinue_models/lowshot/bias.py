"""`retinue lowshot bias`: what thinning a group out of training costs it, and what a few photographs win back."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from retinue_core.bundle import head_inputs, probabilities_of
from retinue_core.errors import Refusal
from retinue_models.arrays import Array
from retinue_models.lowshot.graded_set import MOST_TESTED, Graded, GradedSet, balanced
from retinue_models.lowshot.results import Result, summarise
from retinue_models.lowshot.study import draw
from retinue_models.lowshot.suspicious_patches import SuspiciousPatches
from retinue_models.retraining.refit import ADAPTING_PENALTY, fit_correction
from retinue_models.training.embedding import embed, fit_projection

ADDED = (10, 40)


def bias(
    own: list[Graded], other: list[Graded], in_group: Callable[[Graded], bool], draws: int, cache: Path | None
) -> Iterator[Result]:
    """On a frozen encoder, so that the group is truly absent. It is won back as `retinue adapt` would."""
    pool = GradedSet.of(own).pool
    encoder = SuspiciousPatches([one.file for one in pool], cache)
    rest = [one for one in pool if not in_group(one)]
    group = balanced([one for one in (*pool, *other) if one.split == "train" and in_group(one)], len(pool))
    tested = balanced([one for one in (*own, *other) if one.split == "test" and in_group(one)], MOST_TESTED)
    if len(group) < max(ADDED) or len(tested) < 10 or len(rest) < 200:
        raise Refusal(
            f"The group needs {max(ADDED)} photographs to train on and 10 to test on, "
            "half of them referable, and the rest 200."
        )

    def read(photographs: Sequence[Graded]) -> tuple[Array, Array]:
        return encoder.features([one.file for one in photographs]), np.array([one.referable for one in photographs])

    def report(name: str, added: int, logits: list[Array]) -> Result:
        return summarise(name, added, probabilities_of(np.array(logits)), truth, [one.patient for one in tested])

    (known, labels), (theirs, their_labels), (unknown, truth) = read(rest), read(group), read(tested)
    everyone = _head().fit(np.vstack([known, theirs]), np.concatenate([labels, their_labels]))
    yield report("with the group", len(group), [everyone.decision_function(unknown)])
    thinned, projection = _head().fit(known, labels), fit_projection(known)
    yield report("thinned", 0, [thinned.decision_function(unknown)])
    learned, asked = (
        head_inputs(thinned.decision_function(rows)[:, None], embed(rows, *projection)) for rows in (theirs, unknown)
    )
    for added in ADDED:
        drawn = (draw(their_labels, added // 2, seed) for seed in range(draws))
        corrections = (
            fit_correction(learned[rows], their_labels[rows, None], np.ones(added), ADAPTING_PENALTY) for rows in drawn
        )
        yield report("adapted", added, [asked[:, 0] + (asked @ one)[:, 0] for one in corrections])


def _head() -> LogisticRegression:
    return LogisticRegression(C=5, class_weight="balanced", max_iter=1000)
