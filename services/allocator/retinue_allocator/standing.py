"""Where a resident stands, as the rules are told it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from statistics import fmean

from retinue_allocator.expert_system import Slots
from retinue_allocator.learning import STARTING_ABILITY, Exposure, chance
from retinue_core.contracts.rota import Absence
from retinue_core.curriculum import PAPERS, Curriculum
from retinue_core.vocabulary import AssignmentKind, Level

NEVER = 9999
# A look-alike teaches most while the other is still in mind.
CONTRAST_DAYS = 3
_UNSEEN = Exposure()


@dataclass(frozen=True)
class Progress:
    """A resident's exposures, by condition."""

    exposures: Mapping[str, Exposure]
    curriculum: Curriculum = PAPERS

    def __getitem__(self, code: str) -> Exposure:
        return self.exposures.get(code, _UNSEEN)

    def changed(self, code: str, exposure: Exposure) -> "Progress":
        return Progress({**self.exposures, code: exposure}, self.curriculum)

    @cached_property
    def by_topic(self) -> Counter[str | None]:
        seen: Counter[str | None] = Counter()
        for code, exposure in self.exposures.items():
            seen[self.curriculum[code].topic] += exposure.seen
        return seen

    @cached_property
    def patients(self) -> int:
        return sum(exposure.patients for exposure in self.exposures.values())

    @cached_property
    def real_share(self) -> float:
        """Four in ten, until their own cases say otherwise."""
        return (self.patients + 4) / (self.by_topic.total() + 10)

    @cached_property
    def lacking(self) -> int:
        return sum(self[code].lacking for code in self.curriculum.graded)

    @cached_property
    def usual_ability(self) -> float:
        return fmean([STARTING_ABILITY, *(one.ability for one in self.exposures.values() if one.marks)])

    def ability(self, code: str) -> float:
        """With few marks in a condition, the resident's other conditions say more."""
        own = self[code]
        return (own.marks * own.ability + self.usual_ability) / (own.marks + 1)

    @cached_property
    def last_topic(self) -> str | None:
        latest = max(self.exposures, key=lambda code: (self[code].last_seen or date.min, code), default=None)
        return self.curriculum[latest].topic if latest else None

    @cached_property
    def look_alike_seen(self) -> dict[str, date]:
        """For each condition of a pair that they confuse, when they last saw the other."""
        pairs = [(code, one.confused_with) for code, one in self.exposures.items() if one.confused_with]
        seen = [(self[other].last_seen, code) for pair in pairs for code, other in (pair, pair[::-1])]
        return {code: day for day, code in sorted((day, code) for day, code in seen if day)}

    @cached_property
    def slots(self) -> Slots:
        overall = self.by_topic.total()
        return {
            "of_the_19": overall - self.by_topic[None],
            "overall": overall,
            "lacking": self.lacking,
        }


@dataclass
class Standing:
    resident_id: str
    day: date
    months: int
    progress: Progress
    absence: Absence | None = None
    site: str = ""
    # Patients and the day's virtual case; patients alone; and all that will be graded.
    today: int = 0
    patients_today: int = 0
    graded_today: int = 0
    # Their equal part of every patient who came while they could have had one.
    fair_share: float = 0

    def give(self, kind: AssignmentKind, code: str, level: Level | None) -> None:
        real = kind is AssignmentKind.REAL
        self.progress = self.progress.changed(code, self.progress[code].given(self.day, level, real=real))
        self.today += real or kind is AssignmentKind.VIRTUAL
        self.patients_today += real
        self.graded_today += level is not None

    def slots(self, code: str) -> Slots:
        progress, condition = self.progress, self.progress.curriculum[code]
        exposure = progress[code]
        return {
            "present": self.absence is None and self.months >= 0,
            "months": self.months,
            "today": self.today,
            "patients_today": self.patients_today,
            "ahead": round(10 * (progress.patients - self.fair_share)),
            **progress.slots,
            "graded": condition.graded,
            "seen": exposure.seen,
            "patients": exposure.patients,
            "in_topic": progress.by_topic[condition.topic],
            "best_grade": exposure.best_grade,
            "competent": exposure.competent,
            "unmarked": exposure.unmarked,
            "chance": round(100 * chance(progress.ability(code))),
            "last_seen": exposure.last_seen.toordinal() if exposure.last_seen else 0,
            "days_since": max(0, (self.day - exposure.last_seen).days) if exposure.last_seen else NEVER,
        }

    def slots_for_dealing(self, code: str) -> Slots:
        progress, other_seen = self.progress, self.progress.look_alike_seen.get(code)
        return self.slots(code) | {
            "real_share": round(100 * progress.real_share),
            "same_topic": progress.curriculum[code].topic == progress.last_topic,
            "look_alike": other_seen is not None and (self.day - other_seen).days <= CONTRAST_DAYS,
        }
