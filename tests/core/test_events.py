import importlib
import random
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select

from retinue_core.errors import Refusal, Unavailable
from retinue_core.events import CONSUMERS, EVENTS, CaseValidated, PersonChanged
from retinue_core.outbox import outbox, publish
from retinue_core.service import MAX_ATTEMPTS
from tests.support.clinic import ok, open_clinic

ROOT = Path(__file__).parents[2]


def history(clinic):
    events = []
    for service in clinic.installation.services.values():
        with service.database.reading() as session:
            events += session.execute(select(outbox.c.subject, outbox.c.payload)).all()
    return events


def deliver(events, services):
    for subject, payload in events:
        for service in services:
            if EVENTS[subject] in service.handlers:
                service.receive(subject, payload)


def a_busy_day(clinic):
    residents = [clinic.resident(), clinic.resident(), clinic.resident()]
    clinic.shelve("C8")
    for condition, corrected in (("DR", "C7"), ("C0", "C0")):
        encounter = clinic.assigned(condition, case_id=clinic.patient())
        clinic.ace(encounter)
        clinic.validate(encounter["case_id"], corrected)
    clinic.later(hours=6)
    return residents


def test_events_that_come_again_in_any_order_change_nothing(clinic):
    residents = a_busy_day(clinic)

    def state():
        return clinic.cases(), clinic.encounters(), clinic.library(), [clinic.files(one) for one in residents]

    before, events = state(), history(clinic)
    deliver(random.Random(1).sample(events * 2, 2 * len(events)), clinic.installation.services.values())
    clinic.later(minutes=1)
    assert (state(), history(clinic)) == (before, events)


def test_a_new_portfolio_reaches_the_same_cases_whatever_the_order(clinic, tmp_path):
    a_busy_day(clinic)

    def filed(where):
        routes = where.installation.services["portfolio"]
        with routes.database.engine.connect() as connection:
            query = (
                "SELECT e.id, resident_id, c.condition FROM encounters e JOIN cases c ON c.id = case_id "
                "WHERE state > '' ORDER BY 1"
            )
            return connection.exec_driver_sql(query).all()

    with open_clinic(tmp_path / "other") as other:
        deliver(reversed(history(clinic)), [other.installation.services["portfolio"]])
        assert filed(other) == filed(clinic)
        assert len(filed(other)) == 3


def test_an_event_commits_with_its_change_or_not_at_all(clinic):
    before = history(clinic)
    with pytest.raises(ZeroDivisionError), clinic.gateway.database.writing() as session:
        publish(session, PersonChanged(id="x"))
        raise ZeroDivisionError
    assert history(clinic) == before


def test_an_event_that_keeps_failing_is_parked_blocks_nothing_and_can_be_replayed(clinic):
    clinic.resident()
    allocator, poisoned, healthy = clinic.installation.services["allocator"], clinic.visit(), clinic.visit()
    handle = allocator.handlers[CaseValidated]
    allocator.handlers[CaseValidated] = lambda event: 1 / 0 if event.id == poisoned else handle(event)
    for case_id in (poisoned, healthy):
        ok(clinic.attending.post(f"/api/v1/cases/{case_id}/validation", json={"condition": "DR", "level": "easy"}))
    clinic.installation.bus.settle()
    assert [encounter["case_id"] for encounter in clinic.encounters()] == [healthy]

    for _ in range(MAX_ATTEMPTS):
        clinic.clock.stop_at(clinic.clock.now().replace(minute=clinic.clock.now().minute + 5))
        allocator.retry_failed()
    services = {one["name"]: one for one in ok(clinic.administrator.get("/api/v1/services"))["services"]}
    (parked,) = services["allocator"]["parked"]
    assert 'service="allocator",state="parked"} 1.0' in clinic.administrator.get("/metrics").text
    assert "ZeroDivisionError" in clinic.administrator.get("/operations").text

    allocator.handlers[CaseValidated] = handle
    ok(clinic.administrator.post(f"/api/v1/services/allocator/parked/{parked['id']}/replay"))
    allocator.retry_failed()
    clinic.settle()
    assert len(clinic.encounters()) == 2


def test_the_stream_is_told_of_every_service_that_handles_an_event(clinic):
    services = clinic.installation.services.values()
    handled = {subject: {one.name for one in services if kind in one.handlers} for subject, kind in EVENTS.items()}
    assert handled == {subject: set(names) for subject, names in CONSUMERS.items()}


def test_an_event_is_never_parked_for_a_server_that_is_down(clinic):
    clinic.resident()
    allocator = clinic.installation.services["allocator"]
    handle = allocator.handlers[CaseValidated]

    def down(event):
        raise Unavailable("A server is down.")

    allocator.handlers[CaseValidated] = down
    ok(clinic.attending.post(f"/api/v1/cases/{clinic.visit()}/validation", json={"condition": "DR", "level": "easy"}))
    clinic.installation.bus.settle()
    for _ in range(2 * MAX_ATTEMPTS):
        clinic.clock.stop_at(clinic.clock.now() + timedelta(seconds=5))
        allocator.retry_failed()
    assert (allocator.status().retrying, allocator.status().parked) == (1, [])
    allocator.handlers[CaseValidated] = handle
    clinic.clock.stop_at(clinic.clock.now() + timedelta(seconds=5))
    allocator.retry_failed()
    clinic.settle()
    assert len(clinic.encounters()) == 1


def test_the_migrations_build_exactly_the_tables_that_the_code_declares(clinic):
    for name, service in clinic.installation.services.items():
        declared = importlib.import_module(f"retinue_{name}.tables").Base.metadata
        with service.database.engine.connect() as connection:
            assert compare_metadata(MigrationContext.configure(connection), declared) == []


def test_data_from_a_newer_release_is_left_alone(tmp_path):
    with open_clinic(tmp_path) as clinic, clinic.gateway.database.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Refusal, match="newer Retinue"), open_clinic(tmp_path):
        pass


def test_the_generated_code_matches_the_proto_file(tmp_path):
    source = "retinue_core/events/v1/events"
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-Iproto", f"--python_out={tmp_path}", f"proto/{source}.proto"]
    subprocess.run(protoc, cwd=ROOT, check=True)
    assert (tmp_path / f"{source}_pb2.py").read_text() == (ROOT / f"libs/core/{source}_pb2.py").read_text()
