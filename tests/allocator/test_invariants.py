"""What holds under both rule sets, whatever the residents' histories."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from retinue_allocator.expert_system import Question, Verdict, rule_set
from retinue_allocator.learning import Exposure, is_hard
from retinue_allocator.questions import Patient
from retinue_allocator.shelf import Library, Shelf, Stock
from retinue_core.curriculum import CONDITIONS, GRADED
from retinue_core.vocabulary import AssignmentKind as Kind
from retinue_core.vocabulary import Level
from tests.support.standings import TODAY, finished, for_patient, next_case, programme, resident

both = pytest.mark.parametrize("rules", ["paper", "adaptive"])
exposures = st.builds(
    Exposure,
    seen=st.integers(1, 5),
    last_seen=st.integers(0, 200).map(lambda days: TODAY - timedelta(days)),
    best_grade=st.integers(0, 10),
    competent=st.booleans(),
    patients=st.integers(0, 1),
    unmarked=st.integers(0, 1),
    marks=st.integers(0, 5),
    ability=st.floats(-5, 30),
    confused_with=st.sampled_from([None, "C7", "C33"]),
)
SOME = ["DR", "C7", "C32", "C33"]
residents = st.builds(
    lambda make, history, **day: make(**history, **day),
    st.sampled_from([resident, finished]),
    st.dictionaries(st.sampled_from(SOME), exposures),
    months=st.sampled_from([-1, 1, 2, 5, 7, 9, 11, 12]),
    present=st.sampled_from([True, True, True, False]),
    today=st.integers(0, 3),
    patients_today=st.sampled_from([0, 0, 1]),
    site=st.sampled_from(["", "North", "South"]),
    fair_share=st.floats(0, 5),
)
patients = st.builds(
    Patient,
    st.sampled_from(SOME),
    st.sampled_from(Level),
    site=st.sampled_from(["", "north"]),
    seen_by=st.sets(st.sampled_from("012")),
    given_up_by=st.sets(st.sampled_from("012"), max_size=1),
)
stocks = st.lists(
    st.sampled_from([Stock(), Stock(2, 0), Stock(2, 1)]), min_size=len(CONDITIONS), max_size=len(CONDITIONS)
)
daily_kinds = st.sampled_from([kind for kind in Kind if kind is not Kind.REAL])


@both
@given(patients, st.lists(residents, max_size=8), st.sampled_from([None, 2]))
def test_a_patient_goes_to_one_who_can_take_them_and_with_no_cap_always_goes(rules, patient, roster, cap):
    question, verdict = for_patient(patient, *roster, rules=rules, daily_cap=cap)
    able = {
        one.resident_id: one
        for one in roster
        if not one.absence and 2 <= one.months < 12 and one.resident_id not in patient.given_up_by
        if not (patient.site and one.site == "South")
        if cap is None or one.today < cap or patient.condition not in ("DR", "C7") or question.scarce
    }
    assert verdict.chosen in able or (verdict.chosen is None and (cap or not able))
    if verdict.chosen and (strangers := set(able) - set(patient.seen_by)):
        assert verdict.chosen in strangers
    if verdict.chosen and not (question.scarce or patient.seen_by or cap):
        assert able[verdict.chosen].today == min(one.today for one in able.values())
    assert rule_set(rules).decide(Question.model_validate_json(question.model_dump_json())) == verdict
    assert for_patient(patient, *roster, rules=rules, daily_cap=cap)[1] == verdict


@both
@given(st.lists(residents, min_size=2, max_size=5))
def test_an_attendings_choice_outranks_every_rule(rules, roster):
    assert for_patient(Patient("DR", Level.EASY, named="1"), *roster, rules=rules, daily_cap=1)[1].chosen == "1"


@both
@given(daily_kinds, residents, stocks)
def test_a_virtual_case_is_on_the_shelf_and_the_shortcut_skips_only_what_the_rules_refuse(rules, kind, standing, stock):
    shelf = dict(zip(CONDITIONS, stock, strict=True))
    verdict = next_case(kind, standing, shelf, rules=rules)
    if verdict.chosen:
        assert shelf[verdict.chosen].cases
        assert programme().may_be_due(kind, standing, unanswered=0)
    elif kind is Kind.VIRTUAL and programme().may_be_due(kind, standing, unanswered=0):
        assert not any(shelf[code].cases for code in GRADED)


@given(residents, stocks, st.integers(10, 100))
def test_no_adaptive_draw_can_be_guessed_better_than_the_policy_allows(standing, stock, best_guess):
    shelf = dict(zip(CONDITIONS, stock, strict=True))
    if odds := next_case(Kind.VIRTUAL, standing, shelf, rules="adaptive", best_guess=best_guess).odds:
        assert sum(odds.values()) == pytest.approx(1)
        assert max(odds.values()) <= max(best_guess / 100, 1 / len(odds)) + 1e-9


@given(st.lists(st.sampled_from(Level), min_size=1, max_size=6), st.data(), st.booleans(), st.sampled_from([None, 0.8]))
def test_a_photograph_is_never_repeated_while_a_new_one_is_left(levels, data, hard, aim):
    cases = {str(number): ("DR", level) for number, level in enumerate(levels)}
    had = data.draw(st.lists(st.sampled_from(list(cases)), unique=True))
    barred = data.draw(st.sets(st.sampled_from(list(cases))))
    shelf = Shelf(Library(cases), had, barred)
    pool = set(cases) - set(had) - barred or set(had) - barred
    counting = {name for name in pool if is_hard(cases[name][1])}
    assert shelf.stock()["DR"][:2] == (len(pool), len(counting))
    if pool:
        assert shelf.take(Verdict("DR", hard=hard, aim=aim), 0, lambda names: [0] * len(names), "seed")[0] in (
            (hard and counting) or pool
        )
