"""The two tables that every service has: events to send, and events that it failed to handle."""

from typing import Any, TypeVar, cast

from sqlalchemy import Boolean, Column, Index, Integer, LargeBinary, MetaData, String, Table
from sqlalchemy.orm import Session, registry

from retinue_core.columns import COLUMN_TYPES, CONSTRAINT_NAMES, Moment
from retinue_core.events import SUBJECTS, Event

_metadata = MetaData(naming_convention=CONSTRAINT_NAMES)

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


def service_registry() -> registry:
    """For one service's tables, which start with these two."""
    metadata = MetaData(naming_convention=CONSTRAINT_NAMES)
    for table in _metadata.tables.values():
        table.to_metadata(metadata)
    return registry(metadata=metadata, type_annotation_map=COLUMN_TYPES)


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
