import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retinue_core.bundle import Bundle
from retinue_difficulty.few_shot import (
    FALSE_SUGGESTIONS,
    RIDGE,
    Examples,
    Ordinary,
    Suggester,
    kernel,
    shipped_examples,
)
from retinue_models import SHIPPED_BUNDLE

BUNDLE = Bundle(SHIPPED_BUNDLE)
ORDINARY, EXAMPLES = Ordinary(BUNDLE), shipped_examples(BUNDLE)
DETECTORS = {code: ORDINARY.fit(one) for code, one in EXAMPLES.items()}


def by_the_book(examples, asked):
    rows = np.vstack([examples, ORDINARY.background])
    return kernel(asked, rows) @ np.linalg.solve(
        kernel(rows, rows) + RIDGE * np.eye(len(rows)), np.arange(len(rows)) < len(examples)
    )


def test_the_quick_solution_and_its_cross_validation_equal_the_plain_ones():
    given_, asked = EXAMPLES["C33"], BUNDLE.held_out.embeddings[:20]
    plain, quick = by_the_book(given_.embeddings, asked), Suggester(ORDINARY, DETECTORS).scores(asked)["C33"]
    scale = quick @ plain / (plain @ plain)
    assert quick == pytest.approx(scale * plain, abs=0.01)
    first = given_.patients == given_.patients[0]
    assert DETECTORS["C33"].left_out[first] == pytest.approx(
        scale * by_the_book(given_.embeddings[~first], given_.embeddings[first]), abs=0.01
    )


@settings(max_examples=10)
@given(st.sets(st.sampled_from(sorted(DETECTORS)), min_size=1))
def test_however_many_conditions_are_on_false_suggestions_stay_within_the_one_budget(codes):
    suggester = Suggester(ORDINARY, {code: DETECTORS[code] for code in codes})
    highest = np.max(list(suggester.scores(ORDINARY.unseen[0]).values()), axis=0)
    assert (highest > suggester.threshold).mean() <= FALSE_SUGGESTIONS + 0.002


def test_a_correction_lowers_the_score_of_the_eye_that_was_mistaken():
    eyes, given_ = ORDINARY.unseen[0], EXAMPLES["C35"]
    mistaken = eyes[[DETECTORS["C35"].unseen[0].argmax()]]
    corrected = ORDINARY.fit(Examples(given_.embeddings, given_.patients, mistaken))
    assert corrected.unseen[0].max() < DETECTORS["C35"].unseen[0].max()
