from collections import Counter
from datetime import timedelta

import pytest

from retinue_allocator.learning import Exposure, Marked, hardness_of
from retinue_allocator.questions import Patient
from retinue_allocator.shelf import Library, Shelf, Stock
from retinue_core.curriculum import GRADED
from retinue_core.vocabulary import AssignmentKind as Kind
from retinue_core.vocabulary import Level
from tests.support.standings import (
    FULL_SHELF,
    MONDAY,
    TODAY,
    finished,
    for_patient,
    next_case,
    programme,
    resident,
    seen,
)

EASY_DR = Patient("DR", Level.EASY)


def odds(standing, **more):
    return next_case(Kind.VIRTUAL, standing, rules="adaptive", **more).odds


# In each pair the first wins by the named rule.
@pytest.mark.parametrize(
    ("rule", "patient", "winner", "loser"),
    [
        ("a2-scarce", "C32", resident(today=1, C32=seen(3, 8)), resident(C32=seen(1, patients=1))),
        ("a3-fewest-today", "DR", finished(), resident(today=1)),
        ("a4-fair-share", "DR", finished(fair_share=6), resident()),
        ("a5-gains-most", "DR", resident(DR=seen(3, 5)), resident(DR=seen(1, 8))),
        ("a5-gains-most", "DR", resident(DR=seen(3, 5)), resident(DR=seen(3, 5, unmarked=1))),
        ("a5-gains-most", EASY_DR, resident(DR=seen(2, 8)), resident(DR=seen(1, 5))),
        ("a6-least-held-up", EASY_DR, finished(), finished(DR=seen(3, 5))),
        ("a7-first-patient", "DR", finished(), finished(DR=seen(3, 8, patients=1), fair_share=1)),
        (
            "a8-most-faded",
            "DR",
            finished(DR=seen(3, 8, marks=3, ability=0)),
            finished(DR=seen(3, 8, marks=3, ability=3)),
        ),
    ],
)
def test_each_rule_for_patients_decides_in_its_turn(rule, patient, winner, loser):
    verdict = for_patient(patient, winner, loser, rules="adaptive")[1]
    assert (verdict.chosen, verdict.trace) == ("0", {rule: ["1"]})


def test_under_a_cap_places_are_kept_for_what_the_resident_needs():
    def chosen(condition):
        return for_patient(condition, resident(today=1, DR=seen(3, 8)), rules="adaptive", daily_cap=4)[1].chosen

    assert (chosen("DR"), chosen("C8")) == (None, "0")


def test_the_library_is_spent_on_what_patients_will_not_bring():
    chances = odds(resident())
    assert chances["C22"] > 20 * chances["C0"]


def test_a_condition_seen_yesterday_waits_and_a_look_alike_of_it_comes_sooner():
    yesterday = TODAY - timedelta(1)
    plain = odds(resident(C32=seen(1, last=yesterday), C22=seen(1)))
    confused = odds(resident(C32=seen(1, last=yesterday, confused_with="C11"), C22=seen(1)))
    assert plain["C32"] < plain["C22"] / 5
    assert plain["C11"] < plain["C29"]
    assert confused["C11"] > 2 * plain["C11"]


def test_the_last_condition_lacking_is_hidden_among_reviews_and_drawn_at_its_stated_odds():
    standing = finished(C19=seen(2, 8))
    assert odds(standing)["C19"] == pytest.approx(0.5)
    drawn = Counter(next_case(Kind.VIRTUAL, standing, rules="adaptive", seed=str(n)).chosen for n in range(300))
    assert drawn["C19"] == pytest.approx(150, abs=25)
    assert len(drawn) > 15


def test_a_catch_up_case_does_not_give_the_overdue_condition_away():
    verdict = next_case(Kind.CATCH_UP, finished(months=7, C19=seen(2, 8)), rules="adaptive")
    assert (verdict.due, verdict.odds["C19"]) == ({"C19": "r4s-three-of-each"}, pytest.approx(0.5))
    unsupplied = FULL_SHELF | {"C19": Stock()}
    assert next_case(Kind.CATCH_UP, finished(months=7, C19=seen(2, 8)), unsupplied, rules="adaptive").chosen is None


def test_a_resident_whose_days_are_all_patients_catches_up_from_the_start():
    def due(patients):
        standing = resident(months=2, DR=seen(20, 8, patients=patients))
        verdict = next_case(Kind.CATCH_UP, standing, rules="adaptive")
        return bool(verdict.chosen), programme().may_be_due(Kind.CATCH_UP, standing, unanswered=0)

    assert (due(patients=20), due(patients=10)) == ((True, True), (False, False))


def test_one_who_has_failed_every_hard_case_works_through_the_easy_ones_to_meet_them_again():
    standing = finished(C8=seen(7, 5))
    assert odds(standing, shelf=FULL_SHELF | {"C8": Stock(20, 0, hard_in_all=7)})["C8"] == pytest.approx(0.5)
    assert odds(standing, shelf=FULL_SHELF | {"C8": Stock(20, 0, hard_in_all=0)})["C8"] < 0.1


def test_once_the_goals_are_met_the_weakest_is_reviewed_most():
    chances = odds(finished(C6=seen(3, 8, marks=3, ability=-1)))
    assert max(GRADED, key=chances.get) == "C6"


def test_a_resident_who_has_yet_to_pass_gets_a_case_that_counts_and_that_others_have_passed():
    levels = {"easy": Level.EASY, "fair": Level.MEDIUM, "deceptive": Level.MEDIUM, "difficult": Level.DIFFICULT}
    shelf = Shelf(Library({name: ("C19", level) for name, level in levels.items()}), (), ())
    verdict = next_case(Kind.VIRTUAL, resident(), shelf.stock(), rules="adaptive")

    def hardness(names):
        results = {"fair": (3, 4, 5), "deceptive": (3, 0, 5)}
        return [hardness_of(levels[name], *results.get(name, ())) for name in names]

    assert {shelf.take(verdict, 0.5, hardness, str(seed))[0] for seed in range(10)} == {"fair"}


def test_a_pass_on_a_hard_case_says_more_than_one_on_an_easy_case():
    def after(mark, hardness):
        return Exposure().given(MONDAY, Level.MEDIUM, real=True).marked(mark, Level.MEDIUM, hardness)

    passed, mistaken = Marked(4, 7, "DR"), Marked(0, 0, "C7")
    assert after(passed, 1).ability > after(passed, -1).ability > Exposure().ability > after(mistaken, 1).ability
    assert (after(mistaken, 0).confused_with, after(passed, 0).confused_with) == ("C7", None)
