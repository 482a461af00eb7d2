"""The allocator's tables: its copies of others' records, and its own assignments."""

from datetime import date
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from retinue_core.curriculum_copy import curriculum_table
from retinue_core.outbox import service_registry
from retinue_core.vocabulary import AssignmentKind, Level


class Base(DeclarativeBase):
    registry = service_registry(curriculum_table)


class Resident(Base):
    __tablename__ = "residents"

    id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
    enrolled: Mapped[bool]
    started_on: Mapped[date]
    away_until: Mapped[date | None]
    # Their exposures as JSON: a summary of the rows, kept so that a decision need not read them. None until counted.
    progress: Mapped[str | None]


class Share(Base):
    """A resident's equal part of every patient who came while they were there. Apart, as each patient changes all."""

    __tablename__ = "shares"

    resident_id: Mapped[str] = mapped_column(ForeignKey("residents.id"), primary_key=True)
    patients: Mapped[float]


class ResidentRota(Base):
    __tablename__ = "rotas"

    # No foreign key: a rota may arrive before the news of its resident.
    resident_id: Mapped[str] = mapped_column(primary_key=True)
    rota: Mapped[dict[str, Any]]
    # Their last check-in or check-out.
    attendance: Mapped[dict[str, Any] | None]
    attendance_on: Mapped[date | None]


class Terms(Base):
    """The one row of what holds for the whole programme."""

    __tablename__ = "terms"

    id: Mapped[int] = mapped_column(primary_key=True)
    # Drawn anew at each change. A count could be reached twice, once by a transaction that was rolled back.
    revision: Mapped[str]
    library_revision: Mapped[str]
    policy: Mapped[dict[str, Any]]
    holidays: Mapped[list[Any]] = mapped_column(JSON)


class Case(Base):
    """A visit or a library case. Every count goes through its condition, so a correction refiles it everywhere."""

    __tablename__ = "cases"
    __table_args__ = (Index(None, "in_library", "day", "unplaced_at"), Index(None, "on_shelf", "condition"))

    id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
    # None while a visit is dismissed or reopened.
    condition: Mapped[str | None]
    level: Mapped[Level | None]
    day: Mapped[date]
    in_library: Mapped[bool] = mapped_column(default=False)
    on_shelf: Mapped[bool] = mapped_column(default=False)
    source_case_id: Mapped[str | None] = mapped_column(index=True)
    site: Mapped[str] = mapped_column(default="")
    earlier_case_ids: Mapped[list[str]] = mapped_column(default=list)
    # The revision of the terms under which nobody could take this patient. After its day, such a case is a virtual one.
    unplaced_at: Mapped[str | None]
    # The resident whom an attending has named for it.
    named: Mapped[str | None] = mapped_column(index=True)


class Grade(Base):
    __tablename__ = "grades"

    id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
    condition: Mapped[str | None]
    value: Mapped[int]
    score: Mapped[int]
    # The resident's diagnosis.
    answer: Mapped[str | None]


class StoredRules(Base):
    """Each rule set that ever decided, so that its decisions still replay after an upgrade."""

    __tablename__ = "rule_sets"

    version: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str]


class Assignment(Base):
    __tablename__ = "assignments"
    __table_args__ = (Index(None, "resident_id", "marked"), Index(None, "resident_id", "day", "case_id"))

    id: Mapped[str] = mapped_column(primary_key=True)
    # What may happen only once: a visit's id, or resident, day and kind.
    slot: Mapped[str] = mapped_column(unique=True)
    case_id: Mapped[str] = mapped_column(ForeignKey("cases.id"), index=True)
    resident_id: Mapped[str] = mapped_column(ForeignKey("residents.id"))
    kind: Mapped[AssignmentKind]
    day: Mapped[date] = mapped_column(index=True)
    # Handed back or reassigned.
    withdrawn: Mapped[bool] = mapped_column(default=False)
    answered: Mapped[bool] = mapped_column(default=False)
    marked: Mapped[bool] = mapped_column(default=False)
    # As they were reckoned then: how hard the case is, and the resident's chance on one of its level.
    hardness: Mapped[float]
    expected: Mapped[float | None]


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
