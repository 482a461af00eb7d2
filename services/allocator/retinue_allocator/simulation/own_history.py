"""Tries a policy on the programme's own patients, rota and library."""

import random
import threading
from collections import defaultdict
from dataclasses import replace
from datetime import date, timedelta

from sqlalchemy import select

from retinue_allocator.allocator import Allocator
from retinue_allocator.simulation.report import Experiment
from retinue_allocator.simulation.scenario import Scenario, SimulatedCase, make_case
from retinue_allocator.tables import Case
from retinue_core.contracts.allocator import Policy
from retinue_core.contracts.simulation import Trial
from retinue_core.curriculum import GRADED
from retinue_core.errors import Conflict

FEWEST_DAYS = 10
# Of the past, and of the future.
FARTHEST_DAYS = 365
# Small programmes are played more often, up to this many residents in all.
RESIDENT_YEARS, MOST_YEARS = 24, 4

_running = threading.Lock()


def trial(allocator: Allocator, proposed: Policy) -> Trial:
    if not _running.acquire(blocking=False):
        raise Conflict("Another trial is running. Try again in a minute.")
    try:
        scenario, current, past = _own_scenario(allocator)
        seeds = range(min(MOST_YEARS, max(1, RESIDENT_YEARS // len(scenario.residents))))
        experiments = [Experiment(policy.rules, "spaced", policy) for policy in (current, proposed)]
        before, after = (one.report([one.play(scenario, seed) for seed in seeds]) for one in experiments)
    finally:
        _running.release()
    return Trial(days=len(past), patients=sum(map(len, past)), current=before, proposed=after)


def _own_scenario(allocator: Allocator) -> tuple[Scenario, Policy, list[list[SimulatedCase]]]:
    """The past as it was, and then days drawn from it until the modules end."""
    settings, draw = allocator.settings, random.Random(0)
    arrivals: dict[date, list[SimulatedCase]] = defaultdict(list)
    with allocator.database.reading() as session:
        day, library = allocator.today(session), allocator.roster.shelves(session).library
        # "Away until" has no first day, so it says nothing of the past.
        residents = {
            name: replace(place.placement, away_until=None)
            for name, place in day.places.items()
            if place.months < settings.module_months
        }
        since = day.today - timedelta(FARTHEST_DAYS)
        visits = select(Case).where(Case.in_library.is_(False), Case.day > since, Case.condition.in_(GRADED))
        for visit in session.scalars(visits.order_by(Case.day, Case.id)):
            if visit.level:
                arrivals[visit.day].append(make_case(str(visit.condition), visit.level, draw, day.site_of(visit)))
    if not residents or len(arrivals) < FEWEST_DAYS:
        raise Conflict(f"A trial needs residents in the module, and {FEWEST_DAYS} days with validated patients.")

    first = min(arrivals)
    last = max(placement.last_day(day.today, FARTHEST_DAYS, settings) for placement in residents.values())
    dates = (first + timedelta(number) for number in range((last - first).days + 1))
    opened = [one for one in dates if one in arrivals or settings.is_working_day(one)]
    past = [arrivals[one] for one in opened if one <= day.today]
    days = {one: arrivals[one] if one <= day.today else draw.choice(past) for one in opened}
    shelved = [
        make_case(library.kinds[case_id][0], level, draw)
        for case_id, level in library.levels.items()
        if level and library.kinds[case_id][0] in GRADED
    ]
    return Scenario(settings, days, residents, shelved, day.holidays), day.programme.policy, past
