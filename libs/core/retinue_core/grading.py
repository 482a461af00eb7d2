"""Grade arithmetic and the three educational goals (section 3.2 of the paper)."""

from collections.abc import Set
from dataclasses import dataclass

from retinue_core.vocabulary import Level

LEVEL_POINTS = {Level.EASY: 1, Level.MEDIUM: 3, Level.DIFFICULT: 5}
CASES_GOAL = 3
COMPETENT_GRADE = 7
COMPETENT_SCORE = 4


@dataclass(frozen=True)
class Result:
    points: int
    score: int
    grade: int


def mark(ticks: Set[str], key: Set[str], level: Level, *, diagnosis_correct: bool) -> Result:
    """`key` holds the boxes that apply to the case. A wrong tick cancels a right one, so ticking all cannot pay."""
    if not diagnosis_correct:
        return Result(0, 0, 0)
    points = max(0, len(ticks & key) - len(ticks - key))
    score = max(1, -(-5 * points // len(key)))  # Up to 20% is 1, up to 40% is 2, and so on.
    return Result(points, score, score + LEVEL_POINTS[level])


def shows_competence(grade: int, score: int) -> bool:
    # The grade alone would pass 21% on a difficult case.
    return grade >= COMPETENT_GRADE and score >= COMPETENT_SCORE
