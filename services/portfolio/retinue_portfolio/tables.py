"""The portfolio's tables."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import ForeignKey, ForeignKeyConstraint, Index
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from retinue_core.columns import word_column
from retinue_core.contracts.portfolio import State
from retinue_core.curriculum_copy import curriculum_table
from retinue_core.outbox import service_registry
from retinue_core.vocabulary import AssignmentKind, Level


class Base(DeclarativeBase):
    registry = service_registry(curriculum_table)


class ChecklistVersion(Base):
    """Never edited: a change is a new version, and a grade keeps the one that it was given on."""

    __tablename__ = "checklists"

    condition: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[int] = mapped_column(primary_key=True)
    draft: Mapped[bool]
    written: Mapped[dict[str, Any]]


class Case(Base):
    """The final diagnosis of a visit or a library case."""

    __tablename__ = "cases"

    id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
    # None while a visit is dismissed or reopened.
    condition: Mapped[str | None]
    also_seen: Mapped[list[str]]
    level: Mapped[Level | None]
    severity: Mapped[str]
    source_case_id: Mapped[str | None]


class Mark(Base):
    """Never edited or deleted: marking again adds a row."""

    __tablename__ = "marks"
    __table_args__ = (
        ForeignKeyConstraint(["condition", "checklist_version"], ["checklists.condition", "checklists.version"]),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    encounter_id: Mapped[str] = mapped_column(ForeignKey("encounters.id"), index=True)
    condition: Mapped[str]
    checklist_version: Mapped[int]
    key: Mapped[list[str]]
    ticks: Mapped[list[str]]
    diagnosis_correct: Mapped[bool]
    points: Mapped[int]
    score: Mapped[int]
    level: Mapped[Level]
    grade: Mapped[int]
    feedback: Mapped[str]
    suggestion: Mapped[str]
    marker_id: Mapped[str]
    marked_at: Mapped[datetime]

    checklist: Mapped[ChecklistVersion] = relationship(lazy="selectin")


class Encounter(Base):
    """One resident's work on one case. Its id and revision are the assignment's."""

    __tablename__ = "encounters"
    __table_args__ = (
        Index(None, "resident_id", "condition"),
        Index(None, "resident_id", "state", "day"),
        Index(None, "state", "day", "id"),
        Index(None, "day", "id"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
    case_id: Mapped[str] = mapped_column(index=True)
    resident_id: Mapped[str]
    kind: Mapped[AssignmentKind]
    day: Mapped[date]
    reason: Mapped[str]
    draft: Mapped[dict[str, Any] | None]
    answer: Mapped[dict[str, Any] | None]
    answered_on: Mapped[date | None]
    marker_id: Mapped[str] = mapped_column(default="")
    remarking_reason: Mapped[str | None]
    # Who took it from the resident, and why. It then counts nowhere.
    release: Mapped[dict[str, Any] | None]
    released_at: Mapped[datetime | None] = mapped_column(index=True)
    # Rises whenever the grade may have changed.
    grade_revision: Mapped[int] = mapped_column(default=0)

    # What follows from the above, its case and its marks. Only `filing` writes these.
    filed: Mapped[bool] = mapped_column(default=False, index=True)
    state: Mapped[State | None] = mapped_column(word_column(State))
    condition: Mapped[str | None]
    level: Mapped[Level | None]
    mark_id: Mapped[int | None]
    grade: Mapped[int | None]
    score: Mapped[int | None]
    competent: Mapped[bool] = mapped_column(default=False)

    # No foreign key: the assignment may arrive before the diagnosis.
    case: Mapped[Case] = relationship(primaryjoin="foreign(Encounter.case_id) == Case.id", viewonly=True)
    marks: Mapped[list[Mark]] = relationship(order_by=Mark.id, lazy="selectin")

    @property
    def mark(self) -> Mark | None:
        """A corrected diagnosis sets aside the marks on the old checklist; undoing it brings them back."""
        return next((mark for mark in reversed(self.marks) if mark.condition == self.case.condition), None)


class Tally(Base):
    """One resident's encounters with one condition, counted again whenever one of them changes."""

    __tablename__ = "tallies"

    resident_id: Mapped[str] = mapped_column(primary_key=True)
    condition: Mapped[str] = mapped_column(primary_key=True)
    cases: Mapped[int]
    patients: Mapped[int]
    easy: Mapped[int]
    medium: Mapped[int]
    difficult: Mapped[int]
    marks: Mapped[int]
    scores: Mapped[int]
    competent: Mapped[int]
