"""The tables that every service has: events to send, where they went, and events that it failed to handle."""

from typing import Any, TypeVar, cast

from sqlalchemy import Boolean, Column, Index, Integer, LargeBinary, MetaData, String, Table
from sqlalchemy.orm import Session, registry

from retinue_core.columns import COLUMN_TYPES, CONSTRAINT_NAMES, Moment
from retinue_core.events import OF_PHOTOGRAPHS, SUBJECTS, Event
from retinue_core.tracing import current_trace

_metadata = MetaData(naming_convention=CONSTRAINT_NAMES)

# Rows are kept once sent, so that a lost stream or a restored backup can be refilled.
outbox = Table(
    "outbox",
    _metadata,
    Column("id", Integer, primary_key=True),
    Column("subject", String, nullable=False),
    Column("payload", LargeBinary, nullable=False),
    Column("sent", Boolean, nullable=False, default=False),
    Column("trace", String),
    # Only of an event that the next one for its record replaces.
    Column("record_id", String, index=True),
    Index("ix_outbox_unsent", "sent", "subject", "id"),
)

# The JetStream stream that the sent rows went to. Empty in the embedded shape.
stream = Table("stream", _metadata, Column("identity", String, primary_key=True))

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

_ADD = outbox.insert().returning(outbox.c.id)


def service_registry(*more: Table) -> registry:
    """For one service's tables, which start with these."""
    metadata = MetaData(naming_convention=CONSTRAINT_NAMES)
    for table in (*_metadata.tables.values(), *more):
        table.to_metadata(metadata)
    return registry(metadata=metadata, type_annotation_map=COLUMN_TYPES)


def publish(session: Session, event: Event) -> None:
    """The event commits with the change that it tells of, or not at all."""
    subject, record_id = SUBJECTS[type(event)], event.id if isinstance(event, OF_PHOTOGRAPHS) else None
    row = {"subject": subject, "payload": event.SerializeToString(), "trace": current_trace(), "record_id": record_id}
    added = session.scalar(_ADD, row)
    if record_id:  # So an erasure leaves no embedding behind. After the insert, or SQLite would use an id again.
        same_record = (outbox.c.record_id == record_id) & (outbox.c.subject == subject)
        session.execute(outbox.delete().where(same_record, outbox.c.id != added))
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
