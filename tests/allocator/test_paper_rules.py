"""Tables 7 to 10, through CLIPS."""

from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from retinue_allocator.learning import Exposure
from retinue_allocator.reasons import explain
from retinue_allocator.shelf import Stock
from retinue_core.curriculum import GRADED, PAPERS
from retinue_core.vocabulary import AssignmentKind as Kind
from tests.support.standings import FULL_SHELF, MONDAY, TUESDAY, finished, for_patient, next_case, resident, seen


# In each pair the first wins by the named rule, although the second would win by a later one.
@pytest.mark.parametrize(
    ("rule", "condition", "winner", "loser"),
    [
        ("r1-fewest-today", "DR", resident(DR=seen(9, 9)), resident(today=1)),
        ("r3-never-seen", "DR", resident(C7=seen(9)), resident(DR=seen(1))),
        ("r4-fewest-of-condition", "DR", resident(DR=seen(2, 9)), resident(DR=seen(3))),
        ("r5-lowest-grade", "DR", resident(DR=seen(9, 2, TUESDAY)), resident(DR=seen(3, 6))),
        ("r5-lowest-grade", "DR", resident(DR=Exposure(4, TUESDAY, 8, False)), resident(DR=seen(3, 7))),
        ("r6-oldest-encounter", "DR", resident(DR=seen(9, 10)), resident(DR=seen(3, 7, TUESDAY))),
        ("r7-fewest-in-topic", "DR", resident(DR=seen(4, 7)), resident(DR=seen(3, 7), C11=seen(2))),
        ("r8-fewest-of-condition", "DR", resident(DR=seen(3), C11=seen(1), C0=seen(5)), resident(DR=seen(4))),
        ("r9-fewest-of-the-19", "DR", resident(C33=seen(5)), resident(C0=seen(1))),
        ("r3b-fewest-today", "C33", resident(C33=seen(9)), resident(today=1)),
        ("r4b-fewest-overall", "C33", resident(C33=seen(1)), resident(C0=seen(1), C23=seen(1))),
        ("on-leave", "DR", resident(today=5), resident(present=False)),
        ("initiation", "DR", resident(months=2, today=5), resident(months=1)),
        ("module-over", "DR", resident(months=11, today=5), resident(months=12)),
    ],
)
def test_each_rule_for_patients_decides_in_its_turn(rule, condition, winner, loser):
    question, verdict = for_patient(condition, winner, loser)
    assert (verdict.chosen, verdict.trace) == ("0", {rule: ["1"]})
    sentence = explain(question, verdict, "0", PAPERS[condition])
    assert sentence.endswith(".")
    assert ". " not in sentence


def test_the_reason_names_the_deciding_rule_and_its_figure():
    question, verdict = for_patient("C11", resident(C11=seen(1)), resident(C11=seen(2)), resident(today=1))
    assert explain(question, verdict, "0", PAPERS["C11"]) == (
        "Of the residents level on the earlier rules, this one had seen the fewest cases of branch retinal vein "
        "occlusion (1)."
    )


def test_the_last_tie_is_drawn_evenly_and_repeatably():
    def draws():
        return [for_patient("DR", resident(), resident(), resident(), seed=str(n))[1].chosen for n in range(150)]

    first = draws()
    assert first == draws()
    assert all(35 <= first.count(name) <= 65 for name in "012")


exposures = st.builds(
    seen, st.integers(0, 5), st.sampled_from([0, 4, 7, 9]), st.integers(0, 2).map(lambda n: MONDAY + timedelta(n))
)
standings = st.builds(resident, today=st.integers(0, 1), DR=exposures, C7=exposures, C0=exposures)


@given(st.lists(standings, min_size=1, max_size=12))
def test_table_7_chooses_a_least_resident_in_the_order_of_its_rules(roster):
    def need(standing):
        dr, c7, c0 = standing.progress.exposures.values()
        grade = 99 if dr.competent else dr.best_grade
        topic = dr.seen + c7.seen
        return standing.today, min(dr.seen, 3), grade, dr.last_seen or date.min, topic, dr.seen, topic + c0.seen

    assert need(roster[int(for_patient("DR", *roster)[1].chosen)]) == min(map(need, roster))


@pytest.mark.parametrize(
    ("rule", "standing"),
    [
        ("r3v-never-seen", finished(C19=seen(0), DR=seen(1))),
        ("r4v-fewest-cases", finished(C19=seen(2, 9), DR=seen(3))),
        ("r5v-lowest-grade", finished(C19=seen(9, 2, TUESDAY), DR=seen(3, 6))),
        ("r6v-oldest-encounter", finished(C19=seen(9, 10, MONDAY - timedelta(9)))),
        ("r7v-fewest-cases", resident(**dict.fromkeys(GRADED, seen(5, 8)) | {"C19": seen(4, 9)})),
    ],
)
def test_each_rule_for_virtual_cases_decides_in_its_turn(rule, standing):
    verdict = next_case(Kind.VIRTUAL, standing)
    assert (verdict.chosen, list(verdict.trace)) == ("C19", [rule])


def test_a_resident_with_a_patient_gets_no_virtual_case():
    verdict = next_case(Kind.VIRTUAL, resident(today=1, patients_today=1))
    assert (verdict.chosen, list(verdict.trace)) == (None, ["r2-patients-first"])


def test_an_empty_shelf_gives_way_to_the_next_need():
    assert next_case(Kind.VIRTUAL, finished(C19=seen(0), DR=seen(2)), FULL_SHELF | {"C19": Stock()}).chosen == "DR"


@pytest.mark.parametrize(
    ("rule", "month", "lacking"),
    [("r1s-one-of-each", 5, seen(0)), ("r4s-three-of-each", 7, seen(2, 9)), ("r5s-competent-in-each", 9, seen(5, 6))],
)
def test_catching_up_starts_after_its_month_and_stops_once_the_goal_is_met(rule, month, lacking):
    assert next_case(Kind.CATCH_UP, finished(months=month - 1, C19=lacking)).chosen is None
    verdict = next_case(Kind.CATCH_UP, finished(months=month, patients_today=2, C19=lacking))
    assert (verdict.chosen, verdict.due) == ("C19", {"C19": rule})
    assert next_case(Kind.CATCH_UP, finished(months=month)).chosen is None


def test_an_easy_case_is_no_use_for_catching_up_on_competence():
    verdict = next_case(Kind.CATCH_UP, finished(months=9, C19=seen(5, 6)), {"C19": Stock(4, 0)})
    assert (verdict.chosen, verdict.trace["empty-shelf"]) == (None, ["C19"])


def test_rare_classes_come_after_all_three_goals_and_once_each():
    shelf = {"C33": Stock(1), "C23": Stock(1), "DR": Stock(1, 1)}
    assert next_case(Kind.RARE, finished(C19=seen(2, 9)), shelf).chosen is None
    assert next_case(Kind.RARE, finished(C19=seen(3, 6)), shelf).chosen is None
    assert next_case(Kind.RARE, finished(C33=seen(1)), shelf).chosen == "C23"
    assert next_case(Kind.RARE, finished(C33=seen(1), C23=seen(1)), shelf).chosen is None


@pytest.mark.parametrize("kind", [Kind.VIRTUAL, Kind.CATCH_UP, Kind.SHARED, Kind.RARE])
def test_nothing_is_dealt_in_the_initiation_months_or_to_a_resident_who_is_away(kind):
    for standing in (finished(months=1), finished(months=6, present=False, C19=seen(0))):
        verdict = next_case(kind, standing)
        assert verdict.chosen is None
        assert "empty-shelf" not in verdict.trace
