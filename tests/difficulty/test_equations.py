"""Each expected value is worked out from the paper's equations, in the comment beside it."""

import math
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from retinue_core.bundle import Bundle, References, TrainedOn
from retinue_core.events import Reading
from retinue_difficulty import rater
from retinue_difficulty.equations import level_of, neighbour_difficulty, normalised, probability_difficulty
from retinue_models import SHIPPED_BUNDLE

CODES = "ABC"


def truths(*rows):
    return np.array([[code in row for code in CODES] for row in rows])


@pytest.mark.parametrize(
    ("probabilities", "predicted", "expected"),
    [
        ([1, 0, 0], "A", 0),
        ([0.9, 0.2, 0.05], "A", 0.35),  # 0.1 + 0.2 + 0.05
        ([0.9, 0.6, 0.05], "AB", 1.55),  # 1 + 0.1 + 0.4 + 0.05
    ],
)
def test_equation_1(probabilities, predicted, expected):
    assert probability_difficulty(np.array(probabilities), truths(predicted)[0]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("neighbours", "expected"),
    [
        # a = 0.2, over 6; B's mean is 0.4 over 2 and C's is 0.5, so b = 0.4: -(6 x 0.4 - 2 x 0.2) / (2 x 0.4)
        ([("A", 0.1)] * 3 + [("A", 0.3)] * 3 + [("B", 0.3), ("B", 0.5), ("C", 0.5)], -2.5),
        # a = 0.5, over 1; b = 0.25, over 8: -(1 x 0.25 - 8 x 0.5) / (8 x 0.5)
        ([("A", 0.5)] + [("B", 0.25)] * 8, 0.9375),
        # "AB" agrees, so a = 0.2, over 7. "BC" is in both rivals: B's mean is 0.4, C's 0.6: -(7 x 0.4 - 0.2) / 0.4
        ([("AB", 0.2)] * 7 + [("BC", 0.4), ("C", 0.8)], -6.5),
        ([("A", 0.3)] * 9, -math.inf),
        ([("B", 0.3)] * 9, math.inf),
    ],
)
def test_equations_2_to_4(neighbours, expected):
    labels, distances = zip(*neighbours, strict=True)
    assert neighbour_difficulty(np.array(distances), truths(*labels), truths("A")[0]) == pytest.approx(expected)


def test_the_levels_change_at_a_half_and_at_one_and_a_half():
    assert [level_of(value) for value in (0.5, 0.51, 1.49, 1.5)] == ["easy", "medium", "medium", "difficult"]


@given(st.lists(st.tuples(st.sampled_from(["A", "B", "BC"]), st.floats(0, 2)), min_size=9, max_size=9))
def test_the_neighbours_part_is_always_a_number_from_0_to_1(neighbours):
    labels, distances = zip(*neighbours, strict=True)
    assert 0 <= normalised(neighbour_difficulty(np.array(distances), truths(*labels), truths("A")[0]), (-7, 1)) <= 1


def at_distance(distance):
    return [1 - distance, math.sqrt(1 - (1 - distance) ** 2)]


def rate(references, probabilities, fingerprint=b"\xff" * 32):
    """Each reference is its label and its distance from the case."""
    labels, distances = zip(*references, strict=True)
    bundle, thresholds = Bundle(SHIPPED_BUNDLE), {"A": 0.5, "B": 0.25, "C": 0.5}
    ranges = {"probability_range": (0, 2), "neighbour_range": (-8, 1)}
    bundle.manifest = bundle.manifest.model_copy(update={"thresholds": thresholds, **ranges})
    bundle.references = References(np.array([at_distance(one) for one in distances], np.float32), truths(*labels))
    bundle.trained_on = TrainedOn(np.zeros((1, 32), np.uint8), np.array([[0.75, 1.25, 2]]))
    chances = dict(zip(CODES, probabilities, strict=True))
    with patch.object(rater, "is_unfamiliar", return_value=False):
        rating = rater.rate(bundle, Reading(probabilities=chances, embedding=[1, 0], fingerprint=fingerprint))
    return {code: difficulty.value for code, difficulty in rating.difficulties.items()}


NINE_AND_FARTHER = [("A", 0.2)] * 6 + [("B", 0.4)] * 3 + [("C", 0.5)] * 5


def test_the_nine_nearest_decide_and_every_condition_gets_a_difficulty():
    assert rate(NINE_AND_FARTHER, [0.9, 0.1, 0]) == pytest.approx(
        {
            "A": 0.2 / 2 + (8 - 1.5) / 9,  # -(6 x 0.4 - 3 x 0.2) / (3 x 0.4) = -1.5
            "B": 1.8 / 2 + (8 + 0.75) / 9,  # -(3 x 0.2 - 6 x 0.4) / (6 x 0.4) = 0.75
            "C": 1 + 1,  # Clipped, and no neighbour agrees.
        },
        abs=1e-5,
    )


def test_a_class_is_predicted_by_its_own_threshold():
    # B passes 0.25, so two are predicted, 1 + 0.1 + 0.7, and all nine agree with one of them.
    assert rate(NINE_AND_FARTHER, [0.9, 0.3, 0])["A"] == pytest.approx(1.8 / 2, abs=1e-5)


def test_a_training_photograph_takes_its_out_of_fold_difficulty_however_sure_the_model_is():
    saved_again = b"\xff\x0f" + bytes(30)
    assert rate(NINE_AND_FARTHER, [1, 0, 0], saved_again) == {"A": 0.75, "B": 1.25, "C": 2}


def test_a_barred_reference_is_never_a_neighbour():
    references = References(np.array([at_distance(n / 20) for n in range(11)], np.float32), truths(*"A" * 11))
    distances, _ = rater.neighbourhood(references, np.array([1, 0], np.float32), barred=np.arange(11) < 2)
    assert sorted(distances) == pytest.approx([n / 20 for n in range(2, 11)])
