"""The two tables that every service has: events to send, and events that it failed to handle."""

from typing import Any, TypeVar, cast

from sqlalchemy import Boolean, Column, Index, Integer, LargeBinary, MetaData, String, Table
from sqlalchemy.orm import Session

from retinue_core.database import Moment, service_metadata
from retinue_core.events import SUBJECTS, Event

_metadata = service_metadata()

# Rows are kept once sent, so that a consumer restored from a backup can be refilled.
outbox = Table(
    "outbox",
    _metadata,
    Column("id", Integer, primary_key=True),
    Column("subject", String, nullable=False),
    Column("payload", LargeBinary, nullable=False),
    Column("sent", Boolean, nullable=False, default=False),
    Index("ix_outbox_unsent", "sent", "subject", "id"),
)

failed_events = Table(
    "failed_events",
    _metadata,
    Column("id", Integer, primary_key=True),
    Column("subject", String, nullable=False),
    Column("payload", LargeBinary, nullable=False),
    Column("error", String, nullable=False),
    Column("attempts", Integer, nullable=False),
    # None once the event is parked.
    Column("retry_at", Moment),
)


def metadata_with_outbox() -> MetaData:
    metadata = service_metadata()
    for table in _metadata.tables.values():
        table.to_metadata(metadata)
    return metadata


def publish(session: Session, event: Event) -> None:
    """The event commits with the change that it tells of, or not at all."""
    subject = SUBJECTS[type(event)]
    session.execute(outbox.insert(), {"subject": subject, "payload": event.SerializeToString()})
    session.info.setdefault("published", set()).add(subject)


CopyT = TypeVar("CopyT")


def outdated_copy(session: Session, table: type[CopyT], event: Event) -> CopyT | None:
    """The consumer's row for the event's record, new if need be and ready to fill. None if the event is old news."""
    row: Any = session.get(table, event.id)
    if row is None:
        row = table(id=event.id)  # type: ignore[call-arg]
        session.add(row)
    elif row.revision >= event.revision:
        return None
    row.revision = event.revision
    return cast(CopyT, row)
