import json

import pytest

from retinue_allocator.expert_system import rule_set
from retinue_allocator.simulation.learners import LEARNERS, Spaced
from retinue_allocator.simulation.scenario import PRESETS, make_scenario
from retinue_allocator.simulation.year import Year
from retinue_core.contracts.allocator import Policy
from retinue_core.curriculum import GRADED
from tests.support.processes import retinue


def simulate(*options):
    finished = retinue("simulate", *options, "--json")
    assert finished.stderr == "", "CLIPS prints a rule's errors, and goes on"
    return json.loads(finished.stdout)


def figures(report):
    return {name: figure["value"] for name, figure in report["figures"].items()}


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_adaptive_rules_halve_the_papers_excess_over_the_floor(learner):
    paper, adaptive = (
        figures(simulate("--policy", policy, "--learner", learner, "--seed", 500, "--years", 4))
        for policy in ("paper", "adaptive")
    )
    floor = paper["floor_cases_to_goal"]
    assert 57 < floor == adaptive["floor_cases_to_goal"] < 75
    assert adaptive["cases_to_goal"] - floor <= (paper["cases_to_goal"] - floor) / 2
    assert adaptive["slowest_cases_to_goal"] < paper["slowest_cases_to_goal"]
    assert adaptive["real_cases_from_fair_share"] < paper["real_cases_from_fair_share"]
    assert adaptive["marks_a_day"] <= paper["marks_a_day"] + 0.05
    assert adaptive["informed_guess_wins"] <= 50 < paper["informed_guess_wins"]


def test_chance_does_not_reach_the_goal_and_a_seed_gives_the_same_year_anywhere(tmp_path):
    report = simulate("--policy", "random", "--seed", 3, "--plots", tmp_path / "plots.svg")
    assert report["median_cases_to_goal"] is None
    assert "simulations" in report["note"]
    assert "Simulation" in (tmp_path / "plots.svg").read_text()
    elsewhere = {"RETINUE_WORKING_DAYS": "mon", "PYTHONHASHSEED": "7"}
    again = retinue("simulate", "--policy", "random", "--seed", 3, "--json", environment=elsewhere)
    assert json.loads(again.stdout) == report


def test_in_two_month_blocks_progress_carries_over_and_nobody_works_between_them():
    scenario = make_scenario(PRESETS["blocks"], {code: [5, 4, 1] for code in GRADED}, seed=1)
    assert (len(scenario.days), sum(map(len, scenario.days.values()))) == (240, 1000)
    for name, resident in Year(scenario, rule_set("adaptive"), Policy(), Spaced, seed=1).play().residents.items():
        blocks = scenario.residents[name].rota.blocks
        assert 50 < resident.days <= sum(day in block for day in scenario.days for block in blocks)
        assert all(any(one.last_seen in block for block in blocks) for one in resident.progress.exposures.values())
        assert resident.cases > 2 * resident.days
