"""What a service is: a database, an app, the events that it handles and a job that it repeats."""

import logging
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.telemetry import TelemetryConfig
from sqlalchemy import func, select
from sqlalchemy.exc import DataError, InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as NoFreeConnection

from retinue_core.clock import Clock
from retinue_core.contracts.operations import ParkedEvent, ServiceStatus
from retinue_core.database import Database
from retinue_core.errors import NotFound, Refusal, Unavailable
from retinue_core.events import EVENTS, Event
from retinue_core.metrics import HANDLING
from retinue_core.outbox import failed_events, outbox
from retinue_core.tracing import span

log = logging.getLogger(__name__)

# Waits double from one second, so an event is parked after about eight minutes.
MAX_ATTEMPTS = 10
# A server that is down is no fault of the event's, so it is tried for ever, at this many attempts' wait.
ATTEMPTS_IN_AN_OUTAGE = 3
OUTAGES = (Unavailable, OperationalError, InterfaceError, NoFreeConnection)
PARKED_SHOWN = 100
# FastAPI's own spans would hold the path and the query, and so a study's UID.
NO_FASTAPI_TELEMETRY: TelemetryConfig = {"tracing": False, "metrics": False, "logs": False}

Handlers = Mapping[type[Event], Callable[[Any], None]]


@dataclass
class Service:
    name: str
    database: Database
    clock: Clock
    app: FastAPI
    handlers: Handlers
    # Called every few seconds; it must be safe to repeat.
    job: Callable[[], object] = lambda: None

    def receive(self, subject: str, payload: bytes, trace: str | None = None) -> None:
        """Handles the event, or takes it over to retry, so that one bad event never holds up the next."""
        with span(f"{self.name} {subject}", trace):
            error = self._attempt(subject, payload)
        if error:
            with self.database.writing() as session:
                session.execute(
                    failed_events.insert().values(subject=subject, payload=payload, **self._after(1, error))
                )

    def retry_failed(self, stopping: threading.Event | None = None) -> None:
        due = select(failed_events).where(failed_events.c.retry_at <= self.clock.now())
        with self.database.reading() as session:
            rows = session.execute(due.order_by(failed_events.c.retry_at).limit(200)).all()
        for row in rows:
            if stopping and stopping.is_set():
                return
            this = failed_events.c.id == row.id
            with self.database.writing() as session:  # Claimed, so that another replica takes the next.
                claim = failed_events.update().where(this, failed_events.c.retry_at == row.retry_at)
                claim = claim.values(retry_at=self.clock.now() + timedelta(seconds=20))
                if session.scalar(claim.returning(failed_events.c.id)) is None:
                    continue
            error = self._attempt(row.subject, row.payload)
            with self.database.writing() as session:
                if error:
                    session.execute(failed_events.update().where(this).values(self._after(row.attempts + 1, error)))
                else:
                    session.execute(failed_events.delete().where(this))

    def status(self) -> ServiceStatus:
        is_parked = failed_events.c.retry_at.is_(None)
        with self.database.reading() as session:
            parked = session.execute(select(failed_events).where(is_parked).order_by("id").limit(PARKED_SHOWN)).all()
            return ServiceStatus(
                name=self.name,
                unsent=session.scalar(select(func.count()).where(outbox.c.sent.is_(False))) or 0,
                retrying=session.scalar(select(func.count()).where(~is_parked)) or 0,
                parked=[ParkedEvent(id=row.id, subject=row.subject, error=row.error) for row in parked],
                parked_in_all=session.scalar(select(func.count()).where(is_parked)) or 0,
            )

    def replay(self, event_id: int) -> None:
        with self.database.writing() as session:
            again = failed_events.update().where(failed_events.c.id == event_id).returning(failed_events.c.id)
            if session.scalar(again.values(attempts=0, retry_at=self.clock.now())) is None:
                raise NotFound("No such parked event.")

    def replay_all(self) -> None:
        with self.database.writing() as session:
            session.execute(failed_events.update().values(attempts=0, retry_at=self.clock.now()))

    def readyz(self) -> dict[str, str]:
        """Ready once its database answers. The clinic never waits for the model or the bus, so neither does this."""
        with self.database.reading() as session:
            session.execute(select(outbox.c.id).limit(1))
        return {"status": "ok"}

    def _attempt(self, subject: str, payload: bytes) -> Exception | None:
        kind, began, failure = EVENTS[subject], time.monotonic(), None
        try:
            self.handlers[kind](kind.FromString(payload))
        except Exception as error:
            failure = error
            log.warning("%s will try %s again", self.name, subject, exc_info=not isinstance(error, OUTAGES))
        HANDLING.labels(self.name, subject, "failed" if failure else "handled").observe(time.monotonic() - began)
        return failure

    def _after(self, attempts: int, error: Exception) -> dict[str, Any]:
        attempts = min(attempts, ATTEMPTS_IN_AN_OUTAGE) if isinstance(error, OUTAGES) else attempts
        retry_at = self.clock.now() + timedelta(seconds=2 ** (attempts - 1)) if attempts < MAX_ATTEMPTS else None
        words = traceback.format_exception_only(error)[0].strip()[:500]
        return {"attempts": attempts, "error": words, "retry_at": retry_at}


def as_refusal(error: Exception) -> Refusal:
    """What a caller is told of an error that `TOLD` lists."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, DataError):
        return Refusal("The request holds a character or a number that cannot be stored.")
    return Unavailable("The database is out of reach or full.")


TOLD = (Refusal, DataError, *OUTAGES)


async def healthz() -> dict[str, str]:
    return {"status": "ok"}


def internal_service(
    name: str,
    database: Database,
    clock: Clock,
    handlers: Handlers,
    job: Callable[[], object] = lambda: None,
) -> Service:
    """A service that only the gateway calls, with the routes that all of those have."""
    app = FastAPI(title=f"Retinue {name}", openapi_url=None, telemetry=NO_FASTAPI_TELEMETRY)
    service = Service(name, database, clock, app, handlers, job)

    def refuse(_: Request, error: Exception) -> JSONResponse:
        refusal = as_refusal(error)
        return JSONResponse({"detail": str(refusal)}, refusal.status)

    for kind in TOLD:
        app.add_exception_handler(kind, refuse)
    app.get("/healthz")(healthz)
    app.get("/readyz")(service.readyz)
    app.get("/status")(service.status)
    app.post("/parked/replay")(service.replay_all)
    app.post("/parked/{event_id}/replay")(service.replay)
    return service
