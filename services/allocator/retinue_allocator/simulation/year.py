"""One year, day by day. The questions and the rules are the service's own; only the records are kept in memory."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from statistics import fmean

from retinue_allocator.expert_system import RuleSet, Verdict
from retinue_allocator.forecast import cases_to_go
from retinue_allocator.learning import Marked, chance, hardness_of
from retinue_allocator.questions import Patient, Programme
from retinue_allocator.shelf import Library, Shelf
from retinue_allocator.simulation.learners import Learner
from retinue_allocator.simulation.scenario import Scenario, SimulatedCase
from retinue_allocator.standing import Progress, Standing
from retinue_core.contracts.allocator import Policy
from retinue_core.curriculum import GRADED
from retinue_core.grading import CASES_GOAL, COMPETENT_SCORE
from retinue_core.vocabulary import AssignmentKind

GOALS = ("one_of_each", "three_of_each", "goal")
# An answer is marked at the end of that many more clinic days.
MARKING_DELAYS = (0, 0, 1, 2)
FORECAST_AT_CASE = 30


@dataclass
class Resident:
    name: str
    learner: Learner
    progress: Progress = field(default_factory=lambda: Progress({}))
    fair_share: float = 0
    days: int = 0
    # Library cases that they have had, the earliest first.
    had: dict[str, None] = field(default_factory=dict)
    unmarked: set[str] = field(default_factory=set)
    # The cases and days that each goal took.
    reached: dict[str, tuple[int, int]] = field(default_factory=dict)
    forecast: int | None = None
    # For each case before their goals were met, whether the condition that they most lacked was right.
    guesses: list[float] = field(default_factory=list)
    # For each virtual case, the chance of the best guess by one who knows the rules.
    informed_guesses: list[float] = field(default_factory=list)
    skill: float = 0

    @property
    def cases(self) -> int:
        return self.progress.by_topic.total()

    def note_goals(self) -> None:
        if "goal" not in self.reached:
            fewest = min(self.progress[code].seen for code in GRADED)
            for goal, met in zip(GOALS, (fewest >= 1, fewest >= CASES_GOAL, not self.progress.lacking), strict=True):
                if met:
                    self.reached.setdefault(goal, (self.cases, self.days))


@dataclass(frozen=True)
class _Answer:
    resident: Resident
    case: SimulatedCase
    # In the library; empty for a patient.
    case_id: str
    mark: Marked
    expected: float
    hardness: float


class Year:
    def __init__(self, scenario: Scenario, rules: RuleSet, policy: Policy, learner: type[Learner], seed: int) -> None:
        self._scenario, self._rules, self._policy, self._seed = scenario, rules, policy, seed
        self.residents = {name: Resident(name, learner(f"{seed} {name}")) for name in scenario.residents}
        self.marks_a_day: list[int] = []
        self.patients_missed = 0
        self._draw, self._arrived = random.Random(f"marking {seed}"), Counter[str]()
        self._to_mark: dict[int, list[_Answer]] = defaultdict(list)
        # For each library case: the passes expected, the passes, and the results.
        self._results: dict[str, tuple[float, int, int]] = defaultdict(lambda: (0, 0, 0))
        self._cases = {str(number): case for number, case in enumerate(scenario.library)}
        self._library = Library({name: (case.condition, case.level) for name, case in self._cases.items()})

    def play(self, *, until_goals_are_met: bool = False) -> "Year":
        for number, (day, patients) in enumerate(self._scenario.days.items()):
            self._today, self._day = number, day
            self._play_day(day, list(patients))
            for answer in self._to_mark.pop(number, ()):
                self._mark(answer)
            if until_goals_are_met and all("goal" in one.reached for one in self.residents.values()):
                break
        for resident in self.residents.values():
            resident.skill = fmean(chance(resident.learner.skill(code, self._day)) for code in GRADED)
        return self

    def _play_day(self, day: date, patients: list[SimulatedCase]) -> None:
        scenario = self._scenario
        programme = Programme(scenario.settings, self._policy, self._arrived)
        self._arrived.update(case.condition for case in patients)
        roster = [self._standing(name, day) for name in self.residents]
        present = [one for one in roster if one.absence is None and programme.in_module(one.months)]
        if not present:
            return
        for standing in present:
            self.residents[standing.resident_id].days += 1
        for number, case in enumerate(patients):
            patient = Patient(case.condition, case.level, case.site)
            chosen = self._rules.decide(programme.who_gets(patient, present, f"{self._seed} {day} {number}")).chosen
            if chosen is None:
                self.patients_missed += 1
                continue
            sharing = programme.sharing(patient, present)
            for standing in sharing:
                self.residents[standing.resident_id].fair_share = standing.fair_share = standing.fair_share + 1 / len(
                    sharing
                )
            self._give(
                next(one for one in present if one.resident_id == chosen),
                AssignmentKind.REAL,
                case,
                "",
                hardness_of(case.level),
            )
        if scenario.settings.is_working_day(day):
            for standing in present:
                for kind in (AssignmentKind.VIRTUAL, AssignmentKind.CATCH_UP):
                    if programme.may_be_due(kind, standing, unanswered=0):
                        self._deal(programme, standing, kind)
        self.marks_a_day.append(sum(standing.graded_today for standing in present))

    def _standing(self, name: str, day: date) -> Standing:
        placement, resident = self._scenario.residents[name], self.residents[name]
        absence, site = placement.whereabouts(day, self._scenario.holidays)
        months = placement.months(day, self._scenario.settings)
        return Standing(name, day, months, resident.progress, absence, site, fair_share=resident.fair_share)

    def _deal(self, programme: Programme, standing: Standing, kind: AssignmentKind) -> None:
        resident = self.residents[standing.resident_id]
        seed = f"{self._seed} {resident.name} {standing.day} {kind}"
        shelf = Shelf(self._library, resident.had, resident.unmarked)
        verdict = self._rules.decide(programme.which_condition(kind, standing, shelf.stock(), seed))
        if verdict.chosen:
            case_id, hardness = shelf.take(verdict, standing.progress.ability(verdict.chosen), self._hardness, seed)
            resident.informed_guesses.append(_best_odds(verdict))
            resident.had.pop(case_id, None)
            resident.had[case_id] = None
            resident.unmarked.add(case_id)
            self._give(standing, kind, self._cases[case_id], case_id, hardness)

    def _hardness(self, case_ids: list[str]) -> list[float]:
        return [hardness_of(self._cases[case_id].level, *self._results[case_id]) for case_id in case_ids]

    def _give(
        self, standing: Standing, kind: AssignmentKind, case: SimulatedCase, case_id: str, hardness: float
    ) -> None:
        resident, code = self.residents[standing.resident_id], case.condition
        if resident.progress.lacking:
            most_lacked = _most_lacked(resident.progress)
            resident.guesses.append((code in most_lacked) / len(most_lacked))
        expected = chance(resident.progress.ability(code), hardness_of(case.level))
        standing.give(kind, code, case.level)
        resident.progress = standing.progress
        if resident.cases == FORECAST_AT_CASE:
            resident.forecast = FORECAST_AT_CASE + cases_to_go(resident.progress)
        answer = _Answer(resident, case, case_id, resident.learner.attempt(case, self._day), expected, hardness)
        self._to_mark[self._today + self._draw.choice(MARKING_DELAYS)].append(answer)
        resident.note_goals()

    def _mark(self, answer: _Answer) -> None:
        resident, code = answer.resident, answer.case.condition
        if answer.case_id:
            expected, passes, results = self._results[answer.case_id]
            passed = answer.mark.score >= COMPETENT_SCORE
            self._results[answer.case_id] = expected + answer.expected, passes + passed, results + 1
            resident.unmarked.discard(answer.case_id)
        exposure = resident.progress[code].marked(answer.mark, answer.case.level, answer.hardness)
        resident.progress = resident.progress.changed(code, exposure)
        resident.note_goals()


def _most_lacked(progress: Progress) -> list[str]:
    """As a resident would read their portfolio."""
    lack = {code: (min(progress[code].seen, CASES_GOAL), progress[code].competent) for code in GRADED}
    most = min(lack.values())
    return [code for code in GRADED if lack[code] == most]


def _best_odds(verdict: Verdict) -> float:
    return max(verdict.odds.values(), default=1 / (1 + len(verdict.trace.get("draw", ()))))
