"""What both buses do: a thread for each subject moves outbox rows on, and one for each service keeps house."""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Row, select

from retinue_core.events import PUBLISHERS
from retinue_core.outbox import outbox
from retinue_core.service import OUTAGES, Service

log = logging.getLogger(__name__)

BATCH = 16
# Commits in this process wake a relay at once. Another process's, such as an import's, wait this long at most.
POLL_SECONDS = 1.0
JOB_SECONDS = 2.0

Step = Callable[[], None]


class Relay(ABC):
    def __init__(self, services: Sequence[Service]) -> None:
        self._services, self._stopping = services, threading.Event()
        self._routes = [(one, subject) for one in services for subject, name in PUBLISHERS.items() if name == one.name]

    @abstractmethod
    def _relay(self, publisher: Service, subject: str) -> int:
        """Sends a batch and marks it sent. A crash between the two sends it again, which consumers expect."""

    def _steps(self) -> list[Step]:
        # A thread for each subject: a validation never queues behind the model.
        relays = [partial(self._relay_or_wait, service, subject) for service, subject in self._routes]
        return [*relays, *(partial(self._housekeep, service) for service in self._services)]

    @contextmanager
    def running(self) -> Iterator[None]:
        """On leaving, each thread finishes what it has in hand."""
        threads = [threading.Thread(target=self._repeat, args=(step,), daemon=True) for step in self._steps()]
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

    @staticmethod
    def _unsent(publisher: Service, subject: str, *only: ColumnElement[bool]) -> Sequence[Row[Any]]:
        unsent = select(outbox).where(outbox.c.sent.is_(False), outbox.c.subject == subject, *only)
        with publisher.database.reading() as session:
            return session.execute(unsent.order_by(outbox.c.id).limit(BATCH)).all()

    def _relay_or_wait(self, publisher: Service, subject: str) -> None:
        bell = publisher.database.bells[subject]
        bell.clear()
        if not self._relay(publisher, subject) and not self._stopping.is_set():
            bell.wait(POLL_SECONDS)

    def _housekeep(self, service: Service) -> None:
        service.retry_failed(self._stopping)
        service.job()
        self._stopping.wait(JOB_SECONDS)

    def _repeat(self, step: Step) -> None:
        while not self._stopping.is_set():
            try:
                step()
                continue
            except OUTAGES as outage:
                log.warning("Waiting for a server: %s", str(outage).partition("\n")[0])
            except Exception:
                log.exception("A background step failed and will be tried again")
            self._stopping.wait(JOB_SECONDS)
