"""What grades say of a resident's ability and of a case's difficulty. Both are in logits."""

import math
from datetime import date
from typing import NamedTuple

from retinue_core.grading import CASES_GOAL, COMPETENT_SCORE, shows_competence
from retinue_core.vocabulary import Level

HARDNESS = {Level.EASY: -0.6, Level.MEDIUM: 0.0, Level.DIFFICULT: 0.7}
STARTING_ABILITY = 0.5
# How far one surprising mark moves an ability, and what one marked case is taken to teach.
STEP, TAUGHT = 1.2, 0.15
# A case's level counts as much as this many residents' results.
LEVEL_WEIGHT = 4


class Marked(NamedTuple):
    score: int
    grade: int
    # The resident's diagnosis.
    answer: str | None


class Exposure(NamedTuple):
    """One resident's history with one condition."""

    seen: int = 0
    last_seen: date | None = None
    best_grade: int = 0
    competent: bool = False
    patients: int = 0
    # Medium and difficult cases that await their mark.
    unmarked: int = 0
    marks: int = 0
    ability: float = STARTING_ABILITY
    # What they last mistook it for, until they pass it.
    confused_with: str | None = None

    @property
    def lacking(self) -> int:
        """Cases still needed, if none is failed."""
        return max(CASES_GOAL - self.seen, not self.competent)

    def given(self, day: date, level: Level | None, *, real: bool) -> "Exposure":
        return self._replace(
            seen=self.seen + 1,
            last_seen=max(day, self.last_seen or day),
            patients=self.patients + real,
            unmarked=self.unmarked + is_hard(level),
        )

    def marked(self, mark: Marked, level: Level | None, hardness: float) -> "Exposure":
        passed = mark.score >= COMPETENT_SCORE
        return self._replace(
            best_grade=max(self.best_grade, mark.grade),
            competent=self.competent or shows_competence(mark.grade, mark.score),
            unmarked=self.unmarked - is_hard(level),
            marks=self.marks + 1,
            ability=round(self.ability + TAUGHT + STEP * (passed - chance(self.ability, hardness)), 3),
            confused_with=mark.answer if mark.score == 0 else None if passed else self.confused_with,
        )


def is_hard(level: Level | None) -> bool:
    return level in (Level.MEDIUM, Level.DIFFICULT)


def chance(ability: float, hardness: float = 0) -> float:
    """Of the right diagnosis with a score of 4 or more."""
    return 1 / (1 + math.exp(hardness - max(-20, ability)))


def hardness_of(level: Level | None, expected_passes: float = 0, passes: int = 0, results: int = 0) -> float:
    """Its level's, moved by how residents did on it against what their abilities and its level foretold."""
    return HARDNESS[level or Level.MEDIUM] + 4 * (expected_passes - passes) / (results + LEVEL_WEIGHT)
