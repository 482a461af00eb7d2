import pytest
from hypothesis import given
from hypothesis import strategies as st

from retinue_core.grading import mark, shows_competence
from retinue_core.vocabulary import Level

HUNDRED = {str(box) for box in range(100)}


@pytest.mark.parametrize(
    ("percent", "score"), [(0, 1), (20, 1), (21, 2), (40, 2), (41, 3), (60, 3), (61, 4), (80, 4), (81, 5), (100, 5)]
)
def test_scores_follow_the_papers_bands(percent, score):
    ticks = {str(box) for box in range(percent)}
    grades = [mark(ticks, HUNDRED, level, diagnosis_correct=True).grade for level in Level]
    assert grades == [score + 1, score + 3, score + 5]


def test_competence_needs_both_the_grade_and_the_score():
    assert shows_competence(7, 4)
    assert not shows_competence(7, 2)
    assert not shows_competence(6, 5)


@given(st.sets(st.sampled_from("abcdefgh")), st.sets(st.sampled_from("abcdefgh"), min_size=1), st.sampled_from(Level))
def test_a_right_tick_never_costs_and_a_wrong_one_never_pays(ticks, key, level):
    def grade(of):
        return mark(of, key, level, diagnosis_correct=True).grade

    assert grade(ticks | {"wrong"}) <= grade(ticks) <= grade(ticks | {min(key)})
    assert mark(ticks, key, level, diagnosis_correct=False).grade == 0
