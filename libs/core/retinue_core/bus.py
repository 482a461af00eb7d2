"""The embedded shape's bus: outbox rows go straight to the services in this process."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sqlalchemy import Row

from retinue_core.events import EVENTS, CaseReceived
from retinue_core.outbox import outbox
from retinue_core.relay import Relay
from retinue_core.service import Service

# So that one patient's photographs are prepared while the network has another's.
PATIENTS_AT_ONCE = 3


class Bus(Relay):
    def settle(self) -> None:
        """Delivers until nothing is left. For a bus that is not running."""
        while sum(self._relay(service, subject) for service, subject in self._routes):
            pass

    def _relay(self, publisher: Service, subject: str) -> int:
        rows = self._unsent(publisher, subject)
        if EVENTS[subject] is CaseReceived and rows[1:]:
            by_case = defaultdict(list)
            for row in rows:
                by_case[CaseReceived.FromString(row.payload).id].append(row)
            with ThreadPoolExecutor(PATIENTS_AT_ONCE) as pool:
                list(pool.map(self._deliver, by_case.values()))
        else:
            self._deliver(rows)
        if rows:
            with publisher.database.writing() as session:
                session.execute(outbox.update().where(outbox.c.id.in_([row.id for row in rows])).values(sent=True))
        return len(rows)

    def _deliver(self, rows: Sequence[Row[Any]]) -> None:
        for row in rows:
            for consumer in self._services:
                if EVENTS[row.subject] in consumer.handlers:
                    consumer.receive(row.subject, row.payload, row.trace)
