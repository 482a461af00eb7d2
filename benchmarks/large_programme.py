"""A large installation: one day is played through the services, and its rows are then copied onto earlier days."""

import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

from retinue_core.curriculum import GRADED
from tests.support.clinic import ok, open_clinic
from tests.support.photographs import photograph

RESIDENTS, CASES_A_DAY, WAITING = 100, 200, 45
SETTINGS = {
    "working_days": "mon,tue,wed,thu,fri,sat,sun",
    "module_months": 36,
    "virtual_cases_at": "23:59",
    "time_zone": "UTC",
}
COPIED = {
    "gateway": ("cases", "photographs", "assignments", "library_cases", "library_photographs", "audit"),
    "portfolio": ("cases", "encounters", "marks"),
    "allocator": ("cases", "assignments", "grades"),
    "difficulty": ("cases", "embeddings", "library_cases", "visits"),
}
IDS = ("id", "case_id", "source_case_id", "encounter_id", "photograph_id", "visit", "source", "source_file", "slot")
DAYS = ("day", "answered_on", "added_on", "received_at", "marked_at", "at")


def play_a_day(folder: Path) -> SimpleNamespace:
    """Yesterday. Gives each role's token, and the ids of one of each thing."""
    chance = random.Random(0)
    with open_clinic(folder, **SETTINGS) as clinic:
        clinic.clock.stop_at(datetime.now(UTC).replace(hour=9) - timedelta(days=1))
        for _ in range(RESIDENTS):
            clinic.resident(months=20)
        for number in range(CASES_A_DAY):
            case_id = clinic.patient(photograph(number))
            encounter = clinic.assigned(chance.choice(GRADED), chance.choice(("easy", "medium", "difficult")), case_id)
            key = clinic.answer(encounter)["sheet"]["key"]
            clinic.mark(encounter, ticks=[box for box in key if chance.random() < 0.8])
            shelved = ok(clinic.attending.post(f"/api/v1/cases/{case_id}/library-approval", json={"basis": "Public"}))
        clinic.settle()
        resident = clinic.residents[encounter["resident_id"]]
        people = {name: getattr(clinic, name) for name in ("attending", "technician", "director", "administrator")}
        return SimpleNamespace(
            headers={
                role: {"Authorization": one.headers["Authorization"]}
                for role, one in (people | {"resident": resident}).items()
            },
            ids={
                "case_id": case_id,
                "encounter_id": encounter["id"],
                "resident_id": resident.id,
                "condition": "DR",
                "library_case_id": shelved["id"],
            },
        )


def copy_back(folder: Path, days: int) -> None:
    def copied(name: str, kind: str) -> str:
        if name in ("id", "mark_id") and kind == "INTEGER":
            return f"{name} + 10000 * back"
        if name in IDS:
            return f"{name} || back"
        return f"date({name}, -back || ' days') || substr({name}, 11)" if name in DAYS else f'"{name}"'

    for service, tables in COPIED.items():
        with closing(sqlite3.connect(folder / f"{service}.sqlite")) as database, database:
            for table in tables:
                columns = ", ".join(copied(row[1], row[2]) for row in database.execute(f"PRAGMA table_info({table})"))
                earlier = (
                    f"WITH RECURSIVE earlier(back) AS (SELECT 1 UNION ALL SELECT back + 1 FROM earlier LIMIT {days})"
                )
                database.execute(
                    f"INSERT INTO {table} {earlier} SELECT {columns} FROM earlier, {table} ORDER BY back DESC"
                )
            if service == "portfolio":
                counts = ("cases", "patients", "easy", "medium", "difficult", "marks", "scores", "competent")
                database.execute(f"UPDATE tallies SET {', '.join(f'{name} = {name} * {days + 1}' for name in counts)}")
            if service == "allocator":
                database.execute("UPDATE residents SET progress = NULL")
            if service == "gateway":
                database.execute("UPDATE cases SET purged = 1, patient_id = NULL WHERE day < date('now', '-30 days')")
