"""When each resident will be through, and what the library lacks to get them there."""

from collections.abc import Iterator
from datetime import date, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from retinue_allocator.forecast import cases_to_go, completion, tries_to_pass
from retinue_allocator.records import Shelves
from retinue_allocator.roster import Day
from retinue_allocator.rota import Placement
from retinue_allocator.tables import Assignment
from retinue_core.contracts.allocator import Forecast, Outlook, Shortage

FARTHEST_DAYS = 3 * 365
PACE_OVER_DAYS = 28


def outlook(session: Session, day: Day, shelves: Shelves) -> Outlook:
    programme, counts = day.programme, shelves.library.counts
    standings = [one for one in day.standings(session, day.recent) if one.months < programme.settings.module_months]
    lately = Assignment.day > day.today - timedelta(PACE_OVER_DAYS), Assignment.withdrawn.is_(False)
    pace = select(Assignment.resident_id, func.count() / func.count(Assignment.day.distinct())).where(*lately)
    paces = {name: float(cases) for name, cases in session.execute(pace.group_by(Assignment.resident_id))}

    forecasts = []
    for standing in standings:
        progress, placement = standing.progress, day.places[standing.resident_id].placement
        unsupplied = [
            code
            for code in programme.curriculum.graded
            if progress[code].lacking and not (counts[code, True] or (progress[code].competent and counts[code, False]))
        ]
        from_the_library = cases_to_go(progress)
        # What the library cannot supply has to walk in.
        waits = {
            code: progress[code].lacking / (progress.real_share * programme.prevalence[code]) for code in unsupplied
        }
        cases = round(max([from_the_library, *waits.values()]))
        days = _clinic_days(day, placement)
        forecasts.append(
            Forecast(
                resident_id=standing.resident_id,
                cohort=placement.rota.cohort,
                cases_to_go=cases,
                completion=completion(cases, days, paces.get(standing.resident_id, 1)) if cases else None,
                held_up_by=sorted(
                    (code for code in waits if waits[code] > from_the_library), key=lambda code: -waits[code]
                ),
            )
        )

    shortages = []
    for code in programme.curriculum.graded:
        hard = max((round(tries_to_pass(one.progress, code)) for one in standings), default=0)
        wanted = max([hard, *(one.progress[code].lacking for one in standings)])
        cases = counts[code, True] + counts[code, False]
        if cases < wanted or counts[code, True] < hard:
            shortages.append(
                Shortage(
                    condition=code,
                    cases=cases,
                    hard_cases=counts[code, True],
                    cases_wanted=wanted,
                    hard_cases_wanted=hard,
                )
            )
    return Outlook(
        forecasts=forecasts, shortages=sorted(shortages, key=lambda one: programme.prevalence[one.condition])
    )


def _clinic_days(day: Day, placement: Placement) -> Iterator[date]:
    settings = day.programme.settings
    graded_from, last = (
        settings.graded_from(placement.started_on),
        placement.last_day(day.today, FARTHEST_DAYS, settings),
    )
    for coming in (day.today + timedelta(days) for days in range(1, (last - day.today).days + 1)):
        if (
            coming >= graded_from
            and settings.is_working_day(coming)
            and not placement.whereabouts(coming, day.holidays)[0]
        ):
            yield coming
