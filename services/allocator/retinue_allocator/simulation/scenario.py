"""A year to play: who is there, who walks in, and what the library holds."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from retinue_allocator.learning import HARDNESS
from retinue_allocator.questions import TABLE_3
from retinue_allocator.rota import Placement
from retinue_core.contracts.rota import DatedShift, Duty, Holiday, Rota, Span
from retinue_core.settings import Settings
from retinue_core.vocabulary import Level

FIRST_DAY = date(2029, 1, 1)
WORKING_DAYS = 240
WEEKS_OF_LEAVE = 4
SHELVED_OF_EACH = 30
# A condition's own mix of levels is trusted as against this many photographs of the overall mix.
OVERALL_MIX_WEIGHT = 10

# For each condition, how often it is easy, medium and difficult.
Mix = Mapping[str, Sequence[float]]


class SimulatedCase(NamedTuple):
    condition: str
    level: Level
    # How hard it truly is, which its level only hints at.
    hardness: float
    site: str = ""


@dataclass(frozen=True)
class Scenario:
    settings: Settings
    # The patients of each day on which the clinic opens.
    days: Mapping[date, Sequence[SimulatedCase]]
    residents: Mapping[str, Placement]
    library: Sequence[SimulatedCase]
    holidays: Sequence[Holiday] = ()

    def with_no_easy_case(self) -> "Scenario":
        def counting(cases: Sequence[SimulatedCase]) -> list[SimulatedCase]:
            return [case._replace(level=Level.MEDIUM) for case in cases]

        days = {day: counting(patients) for day, patients in self.days.items()}
        return replace(self, days=days, library=counting(self.library))


@dataclass(frozen=True)
class Preset:
    residents: int
    patients: int
    daily_cap: int | None = None
    block_months: int | None = None


PRESETS = {
    "paper": Preset(residents=10, patients=1000),
    "busy": Preset(residents=3, patients=45 * WORKING_DAYS, daily_cap=4),
    # Two residents at a time, each back for a second block half a year later.
    "blocks": Preset(residents=6, patients=1000, block_months=2),
}


def make_case(condition: str, level: Level, draw: random.Random, site: str = "") -> SimulatedCase:
    return SimulatedCase(condition, level, HARDNESS[level] + draw.gauss(0, 0.5), site)


def make_scenario(preset: Preset, mix: Mix, seed: int) -> Scenario:
    draw = random.Random(f"scenario {seed}")
    # Not from the environment: a seed gives the same year everywhere.
    settings = Settings.model_construct()
    weekdays = [day for day in (FIRST_DAY + timedelta(number) for number in range(365)) if settings.is_working_day(day)]
    days: dict[date, list[SimulatedCase]] = {day: [] for day in sorted(draw.sample(weekdays, WORKING_DAYS))}
    overall = [sum(counts) for counts in zip(*mix.values(), strict=True)]

    def case_of(code: str) -> SimulatedCase:
        weights = [own + OVERALL_MIX_WEIGHT * rest / sum(overall) for own, rest in zip(mix[code], overall, strict=True)]
        return make_case(code, draw.choices(list(Level), weights)[0], draw)

    conditions = draw.choices(list(TABLE_3), list(TABLE_3.values()), k=preset.patients)
    for code, day in zip(conditions, draw.choices(list(days), k=preset.patients), strict=True):
        days[day].append(case_of(code))
    residents = {
        f"resident {number + 1}": _placement(preset, number, settings, draw) for number in range(preset.residents)
    }
    return Scenario(settings, days, residents, [case_of(code) for code in TABLE_3 for _ in range(SHELVED_OF_EACH)])


def _placement(preset: Preset, number: int, settings: Settings, draw: random.Random) -> Placement:
    mondays = (FIRST_DAY + timedelta(weeks=week) for week in draw.sample(range(52), WEEKS_OF_LEAVE))
    rota = Rota(dated=[DatedShift(first=monday, last=monday + timedelta(4), duty=Duty.LEAVE) for monday in mondays])
    if not preset.block_months:
        return Placement(FIRST_DAY, rota)
    starts = [FIRST_DAY + relativedelta(months=preset.block_months * (number // 2) + half) for half in (0, 6)]
    rota.blocks = [Span(first=day, last=day + relativedelta(months=preset.block_months, days=-1)) for day in starts]
    return Placement(starts[0] - relativedelta(months=settings.initiation_months), rota)
