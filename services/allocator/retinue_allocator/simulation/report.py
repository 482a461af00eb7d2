"""Sums up simulated years."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from retinue_allocator.expert_system import RuleSet, rules_text
from retinue_allocator.simulation.learners import LEARNERS, NeverFails
from retinue_allocator.simulation.scenario import Scenario
from retinue_allocator.simulation.year import GOALS, Resident, Year
from retinue_core.contracts.allocator import Policy
from retinue_core.contracts.simulation import Figure, Simulated

RESAMPLES = 500
NEVER = 1e9

# A value for each resident, by name of the measure. A goal that was not reached took NEVER.
Table = dict[str, NDArray[np.float64]]
Statistic = Callable[[NDArray[np.float64]], NDArray[np.float64]]


@dataclass(frozen=True)
class Experiment:
    rules: str
    learner: str
    policy: Policy

    def play(self, scenario: Scenario, seed: int) -> Table:
        # Rule sets of its own: the service's are behind a lock that a waiting patient needs.
        year = Year(scenario, RuleSet(rules_text(self.rules)), self.policy, LEARNERS[self.learner], seed).play()
        floor = Year(scenario.with_no_easy_case(), RuleSet(rules_text("paper")), self.policy, NeverFails, seed)
        perfect = floor.play(until_goals_are_met=True).residents.values()
        residents = list(year.residents.values())
        columns = {name: [measure(one) for one in residents] for name, measure in _MEASURES.items()}
        for goal in GOALS:
            cases, days = zip(*(one.reached.get(goal, (NEVER, NEVER)) for one in residents), strict=True)
            columns[f"cases_to_{goal}"], columns[f"days_to_{goal}"] = list(cases), list(days)
        columns["floor"] = [one.reached.get("goal", (NEVER,))[0] for one in perfect]
        marks = year.marks_a_day or [0]
        for name, value in (("marks", np.mean(marks)), ("most_marks", max(marks)), ("missed", year.patients_missed)):
            columns[name] = [float(value)] * len(residents)
        return {name: np.array(column, float) for name, column in columns.items()}

    def report(self, years: Sequence[Table]) -> Simulated:
        """Intervals are over years; with one year, over its residents, who share one clinic's luck."""
        draw, size = np.random.default_rng(0), (len(years), len(years[0]["floor"]))
        rows = np.vstack([np.arange(size[0]), draw.integers(size[0], size=(RESAMPLES, size[0]))])[..., None]
        shuffled = draw.integers(size[1], size=(RESAMPLES, size[1])) if len(years) == 1 else np.arange(size[1])
        columns = np.vstack([np.arange(size[1]), np.broadcast_to(shuffled, (RESAMPLES, size[1]))])[:, None]
        figures = {
            name: _figure(statistic(np.array([year[column] for year in years])[rows, columns]))
            for name, (column, statistic) in FIGURES.items()
        }
        return Simulated(
            rules=self.rules,
            learner=self.learner,
            years=size[0],
            residents=size[1],
            median_cases_to_goal=figures["cases_to_goal"].value,
            floor_cases_to_goal=figures["floor_cases_to_goal"].value,
            figures=figures,
        )


def _figure(values: NDArray[np.float64]) -> Figure:
    # One resident's NEVER, averaged over many, is still far above any real figure.
    value, low, high = (
        round(float(one), 3) if one < 1e4 else None for one in (values[0], *np.percentile(values, [2.5, 97.5]))
    )
    return Figure(value=value, low=low, high=high)


def _forecast_error(resident: Resident) -> float:
    known = resident.forecast and "goal" in resident.reached
    return abs((resident.forecast or 0) - resident.reached["goal"][0]) if known else NEVER


def _average(values: list[float]) -> float:
    return sum(values) / max(len(values), 1)


_MEASURES: dict[str, Callable[[Resident], float]] = {
    "real": lambda one: one.progress.patients,
    "virtual": lambda one: one.cases - one.progress.patients,
    "unfairness": lambda one: abs(one.progress.patients - one.fair_share),
    "conditions_in_patients": lambda one: sum(exposure.patients > 0 for exposure in one.progress.exposures.values()),
    "days": lambda one: one.days,
    "skill": lambda one: 100 * one.skill,
    "guess": lambda one: 100 * _average(one.guesses),
    "late_guess": lambda one: 100 * _average(one.guesses[-10:]),
    "informed_guess": lambda one: 100 * _average(one.informed_guesses),
    "forecast_error": _forecast_error,
}


# Each takes resamples x years x residents.
def _median(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.median(values, axis=(1, 2)))


def _mean(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(values.mean(axis=(1, 2)))


def _share_reaching(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return _mean(np.where(values < NEVER, 100.0, 0))


def _highest(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.median(values.max(axis=2), axis=1))


def _lowest(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(values.min(axis=2).mean(axis=1))


# By the names of `FIGURE_NAMES`.
FIGURES: dict[str, tuple[str, Statistic]] = {
    "cases_to_one_of_each": ("cases_to_one_of_each", _median),
    "cases_to_three_of_each": ("cases_to_three_of_each", _median),
    "cases_to_goal": ("cases_to_goal", _median),
    "floor_cases_to_goal": ("floor", _median),
    "slowest_cases_to_goal": ("cases_to_goal", _highest),
    "days_to_one_of_each": ("days_to_one_of_each", _median),
    "days_to_three_of_each": ("days_to_three_of_each", _median),
    "days_to_goal": ("days_to_goal", _median),
    "reach_one_of_each": ("cases_to_one_of_each", _share_reaching),
    "reach_three_of_each": ("cases_to_three_of_each", _share_reaching),
    "reach_goal": ("cases_to_goal", _share_reaching),
    "real_cases": ("real", _mean),
    "virtual_cases": ("virtual", _mean),
    "real_cases_from_fair_share": ("unfairness", _mean),
    "conditions_in_patients": ("conditions_in_patients", _mean),
    "fewest_conditions_in_patients": ("conditions_in_patients", _lowest),
    "patients_with_no_resident": ("missed", _mean),
    "marks_a_day": ("marks", _mean),
    "most_marks_in_a_day": ("most_marks", _mean),
    "skill": ("skill", _mean),
    "weakest_skill": ("skill", _lowest),
    "guess_wins": ("guess", _mean),
    "late_guess_wins": ("late_guess", _mean),
    "informed_guess_wins": ("informed_guess", _mean),
    "forecast_error": ("forecast_error", _median),
}
