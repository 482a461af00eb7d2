"""Made-up residents. Skill is in logits, and the rules never see it: only the marks."""

import math
import random
from abc import ABC, abstractmethod
from collections import defaultdict
from datetime import date

from retinue_allocator.learning import Marked, chance
from retinue_allocator.simulation.scenario import SimulatedCase
from retinue_core.curriculum import GRADED
from retinue_core.grading import LEVEL_POINTS

_ALIKE = ("C0 C9 C13", "C1 C14 C27 C15", "DR C7 C11 C32", "C6 C13", "C18 C19", "C8 C9 C29", "C25 C10 C22")


class Learner(ABC):
    def __init__(self, seed: str) -> None:
        self._seed, self._draw = seed, random.Random(seed)
        talent = self._draw.gauss(0.4, 0.4)
        self._start = {code: talent + self._draw.gauss(0, 0.5) for code in GRADED}
        self._pace = math.exp(self._draw.gauss(0, 0.25))
        self._look_alike = {
            code: self._draw.choice(
                [one for group in _ALIKE if code in group.split() for one in group.split() if one != code]
            )
            for code in GRADED
        }
        self._studied: dict[str, list[date]] = defaultdict(list)

    @abstractmethod
    def skill(self, code: str, day: date) -> float: ...

    def _learn(self, code: str, day: date) -> None:  # noqa: B027
        """Before the day joins those studied."""

    def _felt_hardness(self, case: SimulatedCase) -> float:
        return case.hardness

    def attempt(self, case: SimulatedCase, day: date) -> Marked:
        code, luck = case.condition, self._luck(case.condition, "attempt")
        margin = self.skill(code, day) - self._felt_hardness(case)
        right = luck.random() < chance(margin + 0.7)
        score = min(5, max(1, math.ceil(5 * (chance(margin + 0.3) + luck.gauss(0, 0.15)))))
        self._learn(code, day)
        self._studied[code].append(day)
        return Marked(score, score + LEVEL_POINTS[case.level], code) if right else Marked(0, 0, self._look_alike[code])

    def _luck(self, code: str, purpose: str) -> random.Random:
        """The same on a resident's nth case of a condition under any rules, so that comparisons are paired."""
        return random.Random(f"{self._seed} {purpose} {code} {len(self._studied[code])}")

    def _days_since(self, code: str, day: date) -> float:
        return (day - self._studied[code][-1]).days if self._studied[code] else math.inf


class Spaced(Learner):
    """Forgets exponentially. Spaced cases teach more and last longer, as does a look-alike seen just before."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self._learned, self._lasts = dict.fromkeys(GRADED, 0.0), dict.fromkeys(GRADED, 60.0)

    def skill(self, code: str, day: date) -> float:
        return self._start[code] + self._kept(code, day)

    def _kept(self, code: str, day: date) -> float:
        return self._learned[code] * math.exp(-self._days_since(code, day) / self._lasts[code])

    def _learn(self, code: str, day: date) -> None:
        kept, spacing = self._kept(code, day), min(1, 0.4 + self._days_since(code, day) / 12)
        contrast = 1.25 if self._days_since(self._look_alike[code], day) <= 3 else 1
        self._learned[code] = kept + (3 - kept) * min(1, 0.22 * self._pace * spacing * contrast)
        self._lasts[code] += 25 * spacing


class PowerLaw(Learner):
    """Every case leaves a trace that fades by a power of its age. Order and spacing give nothing more."""

    def skill(self, code: str, day: date) -> float:
        traces = sum((1 + (day - studied).days) ** -0.3 for studied in self._studied[code])
        return self._start[code] + 1.2 * math.log1p(1.5 * self._pace * traces)


class AllOrNone(Learner):
    """Knows a condition or does not, learns and forgets it at a stroke, and finds the model's levels meaningless.

    The adaptive rules assume none of this.
    """

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self._known = {code: self._draw.random() < chance(start - 0.8) for code, start in self._start.items()}

    def skill(self, code: str, day: date) -> float:
        days = self._days_since(code, day) if self._studied[code] else 0
        remembered = self._luck(code, "forgetting").random() < math.exp(-days / 250)
        return 2.2 if self._known[code] and remembered else -0.6

    def _learn(self, code: str, day: date) -> None:
        self._known[code] = self.skill(code, day) > 0 or self._luck(code, "learning").random() < 0.45 * self._pace

    def _felt_hardness(self, case: SimulatedCase) -> float:
        return 0


class NeverFails(Learner):
    def skill(self, code: str, day: date) -> float:
        return 20

    def attempt(self, case: SimulatedCase, day: date) -> Marked:
        return Marked(5, 5 + LEVEL_POINTS[case.level], case.condition)


LEARNERS: dict[str, type[Learner]] = {"spaced": Spaced, "power-law": PowerLaw, "all-or-none": AllOrNone}
