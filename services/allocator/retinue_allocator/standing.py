"""Where a resident stands, and the questions that the rules are asked about it."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from retinue_allocator.expert_system import Question, Slots
from retinue_core.curriculum import CONDITIONS, GRADED, OTHER
from retinue_core.grading import CASES_GOAL
from retinue_core.settings import Settings
from retinue_core.vocabulary import AssignmentKind

_RARE = tuple(code for code in CONDITIONS if code not in GRADED)
_CONSIDERED = {
    AssignmentKind.VIRTUAL: GRADED,
    AssignmentKind.CATCH_UP: GRADED,
    AssignmentKind.SHARED: _RARE,
    AssignmentKind.RARE: tuple(code for code in CONDITIONS if code != OTHER),
}


@dataclass(frozen=True)
class Exposure:
    """One resident's history with one condition."""

    seen: int = 0
    last_seen: date | None = None
    best_grade: int = 0
    competent: bool = False


@dataclass
class Standing:
    resident_id: str
    months: int
    present: bool = True
    today: int = 0
    patients_today: int = 0
    exposures: dict[str, Exposure] = field(default_factory=dict)

    def slots(self, code: str) -> Slots:
        condition, exposure = CONDITIONS[code], self.exposures.get(code, Exposure())
        seen = [(CONDITIONS[other], history.seen) for other, history in self.exposures.items()]
        return {
            "present": self.present,
            "months": self.months,
            "today": self.today,
            "patients_today": self.patients_today,
            "of_the_19": sum(count for other, count in seen if other.graded),
            "overall": sum(count for _, count in seen),
            "graded": condition.graded,
            "seen": exposure.seen,
            "in_topic": sum(count for other, count in seen if other.topic == condition.topic),
            "best_grade": exposure.best_grade,
            "competent": exposure.competent,
            "last_seen": exposure.last_seen.toordinal() if exposure.last_seen else 0,
        }


@dataclass(frozen=True)
class Stock:
    """How many library cases of one condition a resident could be given."""

    cases: int = 0
    hard_cases: int = 0


def who_gets_the_patient(condition: str, roster: Sequence[Standing], settings: Settings, seed: str) -> Question:
    candidates = {standing.resident_id: standing.slots(condition) for standing in roster}
    return _question(AssignmentKind.REAL, candidates, settings, seed)


def which_condition_next(
    kind: AssignmentKind, standing: Standing, shelf: Mapping[str, Stock], settings: Settings, seed: str
) -> Question:
    candidates = {}
    for code in _CONSIDERED[kind]:
        stock = shelf.get(code, Stock())
        candidates[code] = standing.slots(code) | {"on_shelf": stock.cases, "hard_on_shelf": stock.hard_cases}
    return _question(kind, candidates, settings, seed)


def _question(kind: AssignmentKind, candidates: dict[str, Slots], settings: Settings, seed: str) -> Question:
    order = sorted(candidates)
    random.Random(seed).shuffle(order)
    one, three, competent = settings.catch_up_months
    return Question(
        kind=kind,
        programme={
            "initiation": settings.initiation_months,
            "length": settings.module_months,
            "one_of_each_by": one,
            "three_of_each_by": three,
            "competent_by": competent,
            "cases_goal": CASES_GOAL,
        },
        candidates={name: candidates[name] | {"draw": place} for place, name in enumerate(order)},
    )
