"""The questions that the rules are asked, by the service and the simulator alike."""

import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from retinue_allocator.expert_system import Circumstance, Question, Slots
from retinue_allocator.rota import same_site
from retinue_allocator.shelf import Stock
from retinue_allocator.standing import Standing
from retinue_core.contracts.allocator import Policy
from retinue_core.contracts.rota import Absence
from retinue_core.curriculum import OTHER, PAPERS, Curriculum
from retinue_core.grading import CASES_GOAL
from retinue_core.settings import Settings
from retinue_core.vocabulary import AssignmentKind, Level

# The training photographs of each condition in the paper's Table 3.
TABLE_3 = {
    "C0": 2298, "C9": 214, "C1": 226, "C8": 361, "C14": 422, "C15": 335, "C27": 51, "DR": 1418, "C7": 157, "C11": 139,
    "C32": 50, "C6": 209, "C13": 340, "C18": 89, "C19": 90, "C22": 44, "C29": 66, "C10": 82, "C25": 754,
}  # fmt: skip
# Table 3 counts as this many patients, until the clinic's own outweigh it.
TABLE_3_WEIGHT = 200
# A condition that it lacks is taken to be as rare as its rarest.
RAREST = min(TABLE_3.values())


@dataclass(frozen=True)
class Patient:
    condition: str
    level: Level | None = None
    site: str = ""
    # Residents who saw them at an earlier visit, who gave this case up, and whom an attending named.
    seen_by: Collection[str] = ()
    given_up_by: Collection[str] = ()
    named: str | None = None


class Programme:
    def __init__(
        self, settings: Settings, policy: Policy, patients: Mapping[str, int], curriculum: Curriculum = PAPERS
    ) -> None:
        """`patients` counts the clinic's recent ones, by condition."""
        self.settings, self.policy, self.curriculum = settings, policy, curriculum
        self._considered = {
            AssignmentKind.VIRTUAL: curriculum.graded,
            AssignmentKind.CATCH_UP: curriculum.graded,
            AssignmentKind.SHARED: tuple(code for code, one in curriculum.conditions.items() if not one.graded),
            AssignmentKind.RARE: tuple(code for code in curriculum.conditions if code != OTHER),
        }
        prior = TABLE_3_WEIGHT / sum(TABLE_3.values())
        total = TABLE_3_WEIGHT + sum(patients.values())
        self.prevalence = {
            code: (patients.get(code, 0) + prior * TABLE_3.get(code, RAREST * one.graded)) / total
            for code, one in curriculum.conditions.items()
        }
        self.catch_up_months = policy.catch_up_months or settings.catch_up_months
        self._slots: Slots = {
            "initiation": settings.initiation_months,
            "length": settings.module_months,
            **dict(zip(("one_of_each_by", "three_of_each_by", "competent_by"), self.catch_up_months, strict=True)),
            "cases_goal": CASES_GOAL,
            "fair_within": policy.fair_within,
            "best_guess": policy.best_guess,
            "capped": policy.daily_cap is not None,
        }

    def is_scarce(self, condition: str) -> bool:
        return 100 * self.prevalence[condition] < self.policy.scarce_below

    def in_module(self, months: int) -> bool:
        return self.settings.initiation_months <= months < self.settings.module_months

    def sharing(self, patient: Patient, roster: Sequence[Standing]) -> list[Standing]:
        """Those among whom a fair share of this patient is reckoned."""
        here = (one for one in roster if one.absence is None and same_site(one.site, patient.site))
        return [one for one in here if self.in_module(one.months)]

    def who_gets(self, patient: Patient, roster: Sequence[Standing], seed: str) -> Question:
        candidates = {standing.resident_id: standing.slots(patient.condition) for standing in roster}
        question = self._question(AssignmentKind.REAL, candidates, seed, easy=patient.level is Level.EASY)
        question.scarce = self.is_scarce(patient.condition)
        question.rota = {one.resident_id: words for one in roster if (words := list(self._circumstances(one, patient)))}
        return question

    def which_condition(
        self, kind: AssignmentKind, standing: Standing, shelf: Mapping[str, Stock], seed: str
    ) -> Question:
        candidates = {}
        for code in self._considered[kind]:
            candidates[code] = slots = standing.slots_for_dealing(code)
            slots["on_shelf"], slots["hard_on_shelf"], slots["hard_in_all"] = shelf.get(code, Stock())
            slots["prevalence"] = round(1000 * self.prevalence[code])
        return self._question(kind, candidates, seed, easy=False)

    def may_be_due(self, kind: AssignmentKind, standing: Standing, unanswered: int) -> bool:
        """The rota's part in dealing. It also spares the rules a question whose answer can only be no."""
        if standing.absence or not self.in_module(standing.months) or unanswered >= self.policy.most_unanswered:
            return False
        match kind:
            case AssignmentKind.VIRTUAL:
                return not (standing.patients_today or self._at_cap(standing))
            case AssignmentKind.CATCH_UP:
                early = standing.months < min(self.catch_up_months) and standing.progress.real_share < 2 / 3
                return standing.progress.lacking > 0 and not early and not self._at_cap(standing)
        return kind is AssignmentKind.SHARED or not standing.progress.lacking

    def _at_cap(self, standing: Standing) -> bool:
        return self.policy.daily_cap is not None and standing.graded_today >= self.policy.daily_cap

    def _circumstances(self, standing: Standing, patient: Patient) -> Iterator[Absence | Circumstance]:
        name = standing.resident_id
        if name == patient.named:
            yield Circumstance.NAMED
        if standing.absence:
            yield standing.absence
        elif not same_site(standing.site, patient.site):
            yield Circumstance.OTHER_SITE
        if name in patient.given_up_by:
            yield Circumstance.HANDED_BACK
        if self._at_cap(standing):
            yield Circumstance.AT_CAP
        if name in patient.seen_by:
            continuity = self.policy.returning_patient == "same-resident"
            yield Circumstance.FOLLOWS_THE_PATIENT if continuity else Circumstance.KNOWS_THE_PATIENT

    def _question(self, kind: AssignmentKind, candidates: dict[str, Slots], seed: str, *, easy: bool) -> Question:
        order, draw = sorted(candidates), random.Random(seed)
        draw.shuffle(order)
        for place, name in enumerate(order):
            candidates[name]["draw"] = place
        programme = self._slots | {"easy": easy, "lottery": draw.randrange(10000)}
        return Question(kind=kind, programme=programme, candidates={name: candidates[name] for name in order})
