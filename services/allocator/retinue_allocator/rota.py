"""Where a resident is on a day, and how far into the module."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from retinue_core.contracts.rota import Absence, Attendance, Duty, Holiday, Rota, Shift
from retinue_core.settings import WEEKDAYS, Settings

DAYS_A_MONTH = 365.25 / 12
_ABSENCES = {Duty.LEAVE: Absence.LEAVE, Duty.THEATRE: Absence.THEATRE, Duty.OFF: Absence.DAY_OFF}
_IN_THE_CLINIC, _OFF = Shift(), Shift(duty=Duty.OFF)


@dataclass(frozen=True)
class Placement:
    started_on: date
    rota: Rota
    away_until: date | None = None

    def whereabouts(
        self, day: date, holidays: Sequence[Holiday], attendance: Attendance | None = None
    ) -> tuple[Absence | None, str]:
        """Why they are not in the clinic, if so, and their site. Checking in or out outranks the plan."""
        rota = self.rota
        shift = rota.week.get(WEEKDAYS[day.weekday()], _OFF) if rota.week else _IN_THE_CLINIC
        for dated in rota.dated:
            if dated.first <= day <= dated.last and shift.duty is not Duty.LEAVE:
                shift = dated
        site = shift.site or rota.site
        if attendance:
            return None if attendance.here else Absence.CHECKED_OUT, attendance.site or site
        if self.away_until and day <= self.away_until:
            return Absence.LEAVE, site
        if rota.blocks and not any(day in block for block in rota.blocks):
            return Absence.BETWEEN_BLOCKS, site
        if any(
            day in holiday and (not holiday.site or plain_site(holiday.site) == plain_site(site))
            for holiday in holidays
        ):
            return Absence.HOLIDAY, site
        return _ABSENCES.get(shift.duty), site

    def months(self, day: date, settings: Settings) -> int:
        """Whole months. After the initiation they pass only within a block, and slower for one who works part time."""
        if day < self.started_on:
            return -1
        rota, graded_from = self.rota, settings.graded_from(self.started_on)
        if day < graded_from or (not rota.blocks and rota.full_time_share == 1):
            elapsed = relativedelta(day, self.started_on)
            return 12 * elapsed.years + elapsed.months
        days, counted_to = 0, graded_from
        for first, last in sorted((block.first, block.last) for block in rota.blocks) or [(graded_from, day)]:
            end = min(last, day - timedelta(1)) + timedelta(1)
            days += max(0, (end - max(first, counted_to)).days)
            counted_to = max(counted_to, end)
        return settings.initiation_months + int(days * rota.full_time_share / DAYS_A_MONTH)

    def last_day(self, today: date, within_days: int, settings: Settings) -> date:
        """Of their module, or as far as one looks."""
        left = bisect_left(
            range(within_days), settings.module_months, key=lambda days: self.months(today + timedelta(days), settings)
        )
        return today + timedelta(left - 1)


def plain_site(site: str) -> str:
    return " ".join(site.casefold().split())


def same_site(one: str, other: str) -> bool:
    """One that is not named is anywhere."""
    return not one or not other or plain_site(one) == plain_site(other)
