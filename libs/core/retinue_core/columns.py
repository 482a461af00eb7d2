"""How values are kept in every service's tables."""

import uuid
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, DateTime, Dialect, Enum, TypeDecorator

from retinue_core.vocabulary import AssignmentKind, Eye, Level, Role


def new_id() -> str:
    return uuid.uuid4().hex


class Moment(TypeDecorator[datetime]):
    """An aware datetime, kept as UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def word_column(words: type[Any]) -> Enum:
    """Keeps an enum's words as plain text, so that a new word needs no migration."""
    return Enum(words, native_enum=False, length=32, values_callable=lambda members: [word.value for word in members])


COLUMN_TYPES: dict[Any, Any] = {
    datetime: Moment,
    list[str]: JSON,
    dict[str, Any]: JSON(none_as_null=True),
    **{words: word_column(words) for words in (AssignmentKind, Eye, Level, Role)},
}

# Named constraints are what lets a later migration alter them.
CONSTRAINT_NAMES = {
    "pk": "pk_%(table_name)s",
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
}
