"""The allocator's tables: its copies of others' records, and its own assignments."""

from datetime import date
from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from retinue_core.outbox import service_registry
from retinue_core.vocabulary import AssignmentKind, Level


class Base(DeclarativeBase):
    registry = service_registry()


class Resident(Base):
    __tablename__ = "residents"

    id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
    enrolled: Mapped[bool]
    started_on: Mapped[date]
    away_until: Mapped[date | None]


class Case(Base):
    """A visit or a library case. Every count goes through its condition, so a correction refiles it everywhere."""

    __tablename__ = "cases"
    __table_args__ = (Index(None, "in_library", "day"), Index(None, "on_shelf", "condition"))

    id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
    # None while a visit is dismissed or reopened.
    condition: Mapped[str | None]
    level: Mapped[Level | None]
    day: Mapped[date]
    in_library: Mapped[bool] = mapped_column(default=False)
    on_shelf: Mapped[bool] = mapped_column(default=False)
    source_case_id: Mapped[str | None]


class Grade(Base):
    __tablename__ = "grades"

    id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
    condition: Mapped[str | None]
    value: Mapped[int]
    competent: Mapped[bool]


class StoredRules(Base):
    """Each rule set that ever decided, so that its decisions still replay after an upgrade."""

    __tablename__ = "rule_sets"

    version: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str]


class Assignment(Base):
    __tablename__ = "assignments"

    id: Mapped[str] = mapped_column(primary_key=True)
    # What may happen only once: a visit's id, or resident, day and kind.
    slot: Mapped[str] = mapped_column(unique=True)
    case_id: Mapped[str] = mapped_column(ForeignKey("cases.id"))
    resident_id: Mapped[str] = mapped_column(ForeignKey("residents.id"), index=True)
    kind: Mapped[AssignmentKind]
    day: Mapped[date]


class Decision(Base):
    __tablename__ = "decisions"

    assignment_id: Mapped[str] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    rule_set: Mapped[str] = mapped_column(ForeignKey("rule_sets.version"))
    question: Mapped[dict[str, Any]]
    trace: Mapped[dict[str, Any]]
    chosen: Mapped[str]
    reason: Mapped[str]


class Round(Base):
    """A resident's virtual cases have been dealt for the day."""

    __tablename__ = "rounds"

    day: Mapped[date] = mapped_column(primary_key=True)
    resident_id: Mapped[str] = mapped_column(ForeignKey("residents.id"), primary_key=True)
    # For each kind of case that was due and could not be given, the conditions that would have served.
    empty_shelves: Mapped[dict[str, Any]]
