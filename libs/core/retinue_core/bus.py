"""The embedded shape's bus: outbox rows go straight to the services in this process."""

from retinue_core.events import EVENTS
from retinue_core.outbox import outbox
from retinue_core.relay import Relay
from retinue_core.service import Service


class Bus(Relay):
    def settle(self) -> None:
        """Delivers in this thread until nothing is left. For a bus that is not running."""
        while sum(self._relay(service, subject) for service, subject in self._routes):
            pass

    def _relay(self, publisher: Service, subject: str) -> int:
        rows = self._unsent(publisher, subject)
        for row in rows:
            for consumer in self._services:
                if EVENTS[subject] in consumer.handlers:
                    consumer.receive(subject, row.payload, row.trace)
        if rows:
            with publisher.database.writing() as session:
                session.execute(outbox.update().where(outbox.c.id.in_([row.id for row in rows])).values(sent=True))
        return len(rows)
