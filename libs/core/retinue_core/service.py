"""What a service is: a database, an app, the events that it handles and a job that it repeats."""

import logging
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from sqlalchemy import func, select

from retinue_core.clock import Clock
from retinue_core.contracts.operations import ParkedEvent, ServiceStatus
from retinue_core.database import Database
from retinue_core.errors import NotFound, Refusal
from retinue_core.events import EVENTS, Event
from retinue_core.outbox import failed_events, outbox

log = logging.getLogger(__name__)

# Waits double from one second, so an event is parked after about eight minutes.
MAX_ATTEMPTS = 10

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

    def receive(self, subject: str, payload: bytes) -> None:
        """Handles the event, or takes it over to retry, so that one bad event never holds up the next."""
        if error := self._attempt(subject, payload):
            with self.database.writing() as session:
                session.execute(
                    failed_events.insert().values(subject=subject, payload=payload, **self._after(1, error))
                )

    def retry_failed(self) -> None:
        with self.database.reading() as session:
            due = session.execute(select(failed_events).where(failed_events.c.retry_at <= self.clock.now())).all()
        for row in due:
            error = self._attempt(row.subject, row.payload)
            this = failed_events.c.id == row.id
            with self.database.writing() as session:
                if error:
                    session.execute(failed_events.update().where(this).values(self._after(row.attempts + 1, error)))
                else:
                    session.execute(failed_events.delete().where(this))

    def status(self) -> ServiceStatus:
        with self.database.reading() as session:
            unsent = session.scalar(select(func.count()).where(outbox.c.sent.is_(False)))
            retrying = session.scalar(select(func.count()).where(failed_events.c.retry_at.is_not(None)))
            parked = session.execute(select(failed_events).where(failed_events.c.retry_at.is_(None)))
            return ServiceStatus(
                name=self.name,
                unsent=unsent or 0,
                retrying=retrying or 0,
                parked=[ParkedEvent(id=row.id, subject=row.subject, error=row.error) for row in parked],
            )

    def replay(self, event_id: int) -> None:
        with self.database.writing() as session:
            again = failed_events.update().where(failed_events.c.id == event_id).returning(failed_events.c.id)
            if session.scalar(again.values(attempts=0, retry_at=self.clock.now())) is None:
                raise NotFound("No such parked event.")

    def _attempt(self, subject: str, payload: bytes) -> str | None:
        kind = EVENTS[subject]
        try:
            self.handlers[kind](kind.FromString(payload))
        except Exception as error:
            log.exception("%s failed to handle %s", self.name, subject)
            return traceback.format_exception_only(error)[0].strip()[:500]
        return None

    def _after(self, attempts: int, error: str) -> dict[str, Any]:
        retry_at = self.clock.now() + timedelta(seconds=2 ** (attempts - 1)) if attempts < MAX_ATTEMPTS else None
        return {"attempts": attempts, "error": error, "retry_at": retry_at}


def internal_service(
    name: str,
    database: Database,
    clock: Clock,
    handlers: Handlers,
    job: Callable[[], object] = lambda: None,
) -> Service:
    """A service that only the gateway calls, with the routes that all of those have."""
    app = FastAPI(title=f"Retinue {name}", docs_url=None, redoc_url=None)
    service = Service(name, database, clock, app, handlers, job)

    @app.exception_handler(Refusal)
    def refuse(_: Request, refusal: Refusal) -> JSONResponse:
        return JSONResponse({"detail": str(refusal)}, refusal.status)

    app.get("/status")(service.status)
    app.post("/parked/{event_id}/replay")(service.replay)
    return service
