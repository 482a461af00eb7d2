"""The embedded shape's bus: outbox rows go straight to the services in this process."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from sqlalchemy import select

from retinue_core.events import EVENTS, PUBLISHERS
from retinue_core.outbox import outbox
from retinue_core.service import Service

log = logging.getLogger(__name__)

BATCH = 16
# Commits in this process wake a relay at once. Another process's, such as an import's, wait this long at most.
POLL_SECONDS = 1.0
JOB_SECONDS = 2.0


class Bus:
    def __init__(self, services: Sequence[Service]) -> None:
        self._services = services
        self._stopping = threading.Event()
        self._routes = [
            (service, subject) for service in services for subject in EVENTS if PUBLISHERS[subject] == service.name
        ]

    def settle(self) -> None:
        """Delivers in this thread until nothing is left. For a bus that is not running."""
        while sum(self._relay(service, subject) for service, subject in self._routes):
            pass

    @contextmanager
    def running(self) -> Iterator[None]:
        # A thread for each subject: a validation never queues behind the model.
        steps = [partial(self._relay_or_wait, service, subject) for service, subject in self._routes]
        steps += [partial(self._housekeep, service) for service in self._services]
        threads = [threading.Thread(target=self._repeat, args=(step,), daemon=True) for step in steps]
        self._stopping.clear()
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            for service, subject in self._routes:
                service.database.bells[subject].set()
            for thread in threads:
                thread.join()

    def _relay(self, publisher: Service, subject: str) -> int:
        unsent = select(outbox.c.id, outbox.c.payload).where(outbox.c.sent.is_(False), outbox.c.subject == subject)
        with publisher.database.reading() as session:
            rows = session.execute(unsent.order_by(outbox.c.id).limit(BATCH)).all()
        for row in rows:
            for consumer in self._services:
                if EVENTS[subject] in consumer.handlers:
                    consumer.receive(subject, row.payload)
        if rows:
            # A crash before this commit delivers the batch again, which consumers expect.
            with publisher.database.writing() as session:
                session.execute(outbox.update().where(outbox.c.id.in_([row.id for row in rows])).values(sent=True))
        return len(rows)

    def _relay_or_wait(self, publisher: Service, subject: str) -> None:
        bell = publisher.database.bells[subject]
        bell.clear()
        if not self._relay(publisher, subject) and not self._stopping.is_set():
            bell.wait(POLL_SECONDS)

    def _housekeep(self, service: Service) -> None:
        service.retry_failed()
        service.job()
        self._stopping.wait(JOB_SECONDS)

    def _repeat(self, step: Callable[[], None]) -> None:
        while not self._stopping.is_set():
            try:
                step()
            except Exception:
                log.exception("A background step failed and will be tried again")
                self._stopping.wait(JOB_SECONDS)
