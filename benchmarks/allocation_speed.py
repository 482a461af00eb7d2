"""A decision, and its storing, as history grows: `python benchmarks/allocation_speed.py`."""

import random
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

import numpy as np
from sqlalchemy import insert, select, update

from retinue_allocator import service as allocator_service
from retinue_allocator.allocator import Allocator
from retinue_allocator.expert_system import rule_set
from retinue_allocator.questions import TABLE_3, Patient
from retinue_allocator.tables import Assignment, Case, Grade, Resident, Share, Terms
from retinue_core.clock import Clock
from retinue_core.columns import new_id
from retinue_core.events import CaseValidated, Diagnosis
from retinue_core.settings import Settings
from retinue_core.vocabulary import Level

RESIDENTS, LIBRARY, DAYS_TIMED, PATIENTS_A_DAY = 100, 7000, 5, 42
NOW = datetime(2031, 6, 2, 15, tzinfo=UTC)
draw = random.Random(0)


def a_case(day, **more):
    condition = draw.choices(list(TABLE_3), list(TABLE_3.values()))[0]
    return {
        "id": new_id(),
        "revision": 1,
        "condition": condition,
        "level": draw.choice(list(Level)),
        "day": day,
        **more,
    }


def write_history(database, days):
    """Every resident has had a marked case on every working day, which is more than any module lasts."""
    first = NOW.date() - timedelta(days)
    names = [new_id() for _ in range(RESIDENTS)]
    library = [a_case(first, in_library=True, on_shelf=True) for _ in range(LIBRARY)]
    visits, assignments, grades = [], [], []
    for day in (day for day in (first + timedelta(number) for number in range(days)) if day.weekday() < 5):
        for name in names:
            real = draw.random() < PATIENTS_A_DAY / RESIDENTS
            case, key, score = a_case(day) if real else draw.choice(library), new_id(), draw.randint(1, 5)
            visits += [case] * real
            given = {
                "id": key,
                "slot": case["id"] if real else key,
                "case_id": case["id"],
                "resident_id": name,
                "day": day,
            }
            assignments.append(
                given
                | {
                    "kind": "real" if real else "virtual",
                    "answered": True,
                    "marked": True,
                    "hardness": 0,
                    "expected": 0.6,
                }
            )
            grades.append(
                {"id": key, "revision": 2, "condition": case["condition"], "score": score, "value": score + 3}
            )
    residents = [{"id": name, "revision": 1, "enrolled": True, "started_on": first - timedelta(70)} for name in names]
    shares = [{"resident_id": name, "patients": len(visits) / RESIDENTS} for name in names]
    with database.writing() as session:
        tables = (Resident, Share, Case, Case, Assignment, Grade)
        for table, rows in zip(tables, (residents, shares, library, visits, assignments, grades), strict=True):
            session.execute(insert(table), rows)
    return names, len(assignments)


def measure(folder, days):
    settings, clock = Settings(data_dir=folder, module_months=120, time_zone=ZoneInfo("UTC")), Clock(ZoneInfo("UTC"))
    clock.stop_at(NOW)
    service = allocator_service.create(settings, clock)
    names, history = write_history(service.database, days)
    allocator = Allocator(service.database, settings, clock)
    # With no catching up, so that a resident's round is one decision.
    policy = {"most_unanswered": 100, "catch_up_months": [120] * 3}
    for week, rules in enumerate(("adaptive", "paper")):
        with service.database.writing() as session:
            session.execute(update(Terms).values(policy=policy | {"rules": rules}, revision=rules))
        deciding, patients, virtual = [], [], []
        for day in range(DAYS_TIMED):
            clock.stop_at(NOW + timedelta(7 * week + day))
            for case in (a_case(clock.today().isoformat()) for _ in range(PATIENTS_A_DAY)):
                diagnosis = Diagnosis(condition=case["condition"], level=case["level"])
                event = CaseValidated(id=case["id"], revision=1, day=case["day"], diagnosis=diagnosis)
                deciding.append(timed(decide, allocator, case))
                patients.append(timed(service.handlers[CaseValidated], event))
            with service.database.reading() as session:
                busy = set(session.scalars(select(Assignment.resident_id).filter_by(day=clock.today())))
            virtual += [timed(allocator.deal, name) for name in names if name not in busy]
        cells = (
            " / ".join(f"{one:.1f}" for one in np.percentile(times, [50, 95]))
            for times in (deciding, patients, virtual)
        )
        print(f"| {rules} | {history:,} | {' | '.join(cells)} |")


def decide(allocator, case):
    """Reads the standings and runs the rules, and stores nothing."""
    with allocator.database.reading() as session:
        day = allocator.today(session)
        patient, roster = Patient(case["condition"], case["level"]), day.standings(session, day.recent)
        rule_set(day.programme.policy.rules).decide(day.programme.who_gets(patient, roster, case["id"]))


def timed(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return 1000 * (time.perf_counter() - start)


if __name__ == "__main__":
    print(
        "| Rules | Earlier assignments | Deciding on a patient | A patient, stored | A virtual case, stored |\n"
        "|---|--:|--:|--:|--:|"
    )
    for days in (28, 365, 5 * 365):
        with TemporaryDirectory(dir=Path.cwd()) as folder:
            measure(Path(folder), days)
