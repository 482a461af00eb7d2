"""When a resident will meet all three goals."""

from collections.abc import Iterable
from datetime import date

from retinue_allocator.learning import chance
from retinue_allocator.standing import Progress

# Cases that meet no goal: patients with what the resident has already seen, and reviews that hide the last needs.
OVERHEAD, LAST_FEW = 0.15, 3


def tries_to_pass(progress: Progress, code: str) -> float:
    return 0 if progress[code].competent else 1 / max(0.25, chance(progress.ability(code)))


def cases_to_go(progress: Progress) -> int:
    if not progress.lacking:
        return 0
    cases = float(progress.lacking)
    for code in progress.curriculum.graded:
        if tries := tries_to_pass(progress, code):  # They may fail every try that is left, and go on until they pass.
            cases += (1 - 1 / tries) ** (progress[code].lacking + progress[code].unmarked) * tries
    return round(cases * (1 + OVERHEAD) + LAST_FEW)


def completion(cases: int, clinic_days: Iterable[date], cases_a_day: float = 1) -> date | None:
    """None if their days in the module run out first."""
    return next((day for number, day in enumerate(clinic_days, 1) if number * cases_a_day >= cases), None)
