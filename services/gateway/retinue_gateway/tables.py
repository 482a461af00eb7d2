"""The gateway's tables."""

from datetime import date, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from retinue_core.columns import new_id, word_column
from retinue_core.curriculum import NORMAL
from retinue_core.curriculum_copy import curriculum_table
from retinue_core.outbox import service_registry
from retinue_core.vocabulary import Eye, Level, Role


class Base(DeclarativeBase):
    registry = service_registry(curriculum_table)


class Person(Base):
    __tablename__ = "people"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    revision: Mapped[int] = mapped_column(default=0)
    username: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    role: Mapped[Role]
    # None for a machine, and for a person who signs in by OIDC or has yet to accept their invitation.
    password_hash: Mapped[str | None]
    machine: Mapped[bool] = mapped_column(default=False)
    # The OIDC provider's name for them.
    subject: Mapped[str | None] = mapped_column(index=True, unique=True)
    active: Mapped[bool] = mapped_column(default=True)
    started_on: Mapped[date]
    away_until: Mapped[date | None]
    # Who marks a resident's virtual cases, and who marks for a teacher who is away.
    supervisor_id: Mapped[str | None]
    cover_id: Mapped[str | None]


class Invitation(Base):
    """A link with which a person sets their own password, once."""

    __tablename__ = "invitations"

    person_id: Mapped[str] = mapped_column(ForeignKey("people.id"), primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[datetime]


class Credential(Base):
    """A session, which expires, or a token, which does not. Deleting the row revokes it."""

    __tablename__ = "credentials"

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    digest: Mapped[str] = mapped_column(unique=True)
    person_id: Mapped[str] = mapped_column(ForeignKey("people.id"), index=True)
    created_at: Mapped[datetime]
    expires_at: Mapped[datetime | None]
    # When its browser was last used. None for one that no browser has used, which never locks.
    active_at: Mapped[datetime | None]

    person: Mapped[Person] = relationship(lazy="joined")


class SignInAttempt(Base):
    """One that failed, or is still being checked."""

    __tablename__ = "sign_in_attempts"

    id: Mapped[int] = mapped_column(primary_key=True)
    # A pseudonym, since people type passwords into this field.
    username: Mapped[str]
    address: Mapped[str]
    at: Mapped[datetime]


class AuditEntry(Base):
    __tablename__ = "audit"
    __table_args__ = (Index(None, "actor", "at"), Index(None, "action", "at"))

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(index=True)
    actor: Mapped[str]
    action: Mapped[str]
    subjects: Mapped[list[str]]


class CaseStatus(StrEnum):
    WAITING = "waiting"
    VALIDATED = "validated"
    DISMISSED = "dismissed"


class Custody(StrEnum):
    FILED = "filed"
    # Known under another patient, until a technician decides.
    HELD = "held"
    # The row stays, so that a resend is recognised.
    REMOVED = "removed"


class Photograph(Base):
    __tablename__ = "photographs"
    __table_args__ = (UniqueConstraint("source", "patient"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    case_id: Mapped[str] = mapped_column(ForeignKey("cases.id"), index=True)
    # Pseudonyms: of the SOP Instance UID or else the content, and of the patient.
    source: Mapped[str]
    patient: Mapped[str] = mapped_column(index=True)
    custody: Mapped[Custody] = mapped_column(word_column(Custody), index=True)
    eye: Mapped[Eye]
    received_at: Mapped[datetime]
    ungradable_reason: Mapped[str | None]
    # The object to show. None once an ungradable picture, which could not be masked, is purged.
    picture: Mapped[str | None]
    # By its patient's age, or by its looks.
    infant: Mapped[bool] = mapped_column(default=False)
    camera: Mapped[str] = mapped_column(default="")
    rating: Mapped[dict[str, Any] | None]
    # In base 64, by condition.
    heat_maps: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)

    case: Mapped["Case"] = relationship(back_populates="all_photographs")


class Assignment(Base):
    """Who has each visit, from the allocator's events."""

    __tablename__ = "assignments"

    id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
    case_id: Mapped[str] = mapped_column(ForeignKey("cases.id"), index=True)
    resident_id: Mapped[str] = mapped_column(ForeignKey("people.id"))
    reason: Mapped[str]
    withdrawn: Mapped[bool] = mapped_column(default=False)

    resident: Mapped[Person] = relationship(lazy="joined")


class Case(Base):
    """A visit: one patient's photographs of one day."""

    __tablename__ = "cases"
    __table_args__ = (
        Index(None, "status", "day", "camera", "proposed", "condition"),
        Index(None, "purged", "received_at"),
        Index(None, "empty", "received_at", "day", "status"),
    )

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    # A pseudonym of the patient (or else the study) and the day.
    visit: Mapped[str] = mapped_column(unique=True)
    day: Mapped[date] = mapped_column(index=True)
    received_at: Mapped[datetime]
    site: Mapped[str] = mapped_column(default="")
    photographs_revision: Mapped[int] = mapped_column(default=0)
    # Of the photographs that its infant's findings are of. None if it has never had an infant's.
    infant_revision: Mapped[int | None]
    # Of its first upload, which its assignment continues.
    trace: Mapped[str | None]
    # All its photographs are held or removed, so it is shown nowhere.
    empty: Mapped[bool] = mapped_column(default=False)

    patient_id: Mapped[str | None]
    patient_name: Mapped[str | None]
    issuer: Mapped[str] = mapped_column(default="")
    purged: Mapped[bool] = mapped_column(default=False)

    # Counts the attending's decisions.
    revision: Mapped[int] = mapped_column(default=0)
    status: Mapped[CaseStatus] = mapped_column(word_column(CaseStatus), default=CaseStatus.WAITING)
    condition: Mapped[str | None]
    eye: Mapped[Eye | None]
    # Each eye's conditions.
    eyes: Mapped[dict[str, Any]] = mapped_column(default=dict)
    level: Mapped[Level | None]
    severity: Mapped[str | None]
    earlier_ruling: Mapped[dict[str, Any] | None]
    validated_by: Mapped[str | None]
    # What the attending was offered, and the camera that it was read from.
    proposed: Mapped[str | None]
    camera: Mapped[str | None]
    flagged_urgent: Mapped[bool] = mapped_column(default=False)
    # The flag, or an urgent condition; kept so that the queue can sort by it.
    urgent: Mapped[bool] = mapped_column(default=False)
    # Its photographs changed after the attending's decision.
    needs_review: Mapped[bool] = mapped_column(default=False)

    all_photographs: Mapped[list[Photograph]] = relationship(
        back_populates="case", order_by=(Photograph.received_at, Photograph.id), lazy="selectin"
    )
    assignments: Mapped[list[Assignment]] = relationship(lazy="selectin")
    library_case: Mapped["LibraryCase | None"] = relationship(lazy="selectin")
    infant_eyes: Mapped[list["InfantEye"]] = relationship(lazy="selectin", viewonly=True)

    @property
    def photographs(self) -> list[Photograph]:
        return [photograph for photograph in self.all_photographs if photograph.custody is Custody.FILED]

    @property
    def assignment(self) -> Assignment | None:
        return next((assignment for assignment in self.assignments if not assignment.withdrawn), None)

    @property
    def infant(self) -> bool:
        """One patient has one age, so a view that screening missed follows the rest."""
        gradable = [one.infant for one in self.photographs if not one.ungradable_reason]
        return any(gradable) and 2 * sum(gradable) >= len(gradable)

    @property
    def for_the_model(self) -> list[Photograph]:
        return [] if self.infant else [one for one in self.photographs if not (one.ungradable_reason or one.infant)]

    @property
    def also_seen(self) -> list[str]:
        return sorted({code for codes in self.eyes.values() for code in codes} - {self.condition, NORMAL})


class InfantEye(Base):
    """One eye of an infant's visit: what was found, and the doctor's word on it."""

    __tablename__ = "infant_eyes"

    case_id: Mapped[str] = mapped_column(ForeignKey("cases.id"), primary_key=True)
    eye: Mapped[Eye] = mapped_column(primary_key=True)
    findings: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    # Of views that came after the review. They wait, since the doctor's points belong to the earlier panorama.
    newer_findings: Mapped[dict[str, Any] | None] = mapped_column(deferred=True)
    review: Mapped[dict[str, Any] | None]
    revision: Mapped[int] = mapped_column(default=0)
    # What follows from the above, for the queue.
    lesions: Mapped[int]
    urgent: Mapped[bool]


class LibraryPhotograph(Base):
    __tablename__ = "library_photographs"

    id: Mapped[str] = mapped_column(primary_key=True)
    case_id: Mapped[str] = mapped_column(ForeignKey("library_cases.id"), index=True)
    eye: Mapped[Eye]
    infant: Mapped[bool] = mapped_column(default=False)
    rating: Mapped[dict[str, Any] | None]


class LibraryCase(Base):
    __tablename__ = "library_cases"
    __table_args__ = (Index(None, "withdrawn", "condition", "id"),)

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id)
    revision: Mapped[int] = mapped_column(default=0)
    condition: Mapped[str]
    also_seen: Mapped[list[str]]
    level: Mapped[Level | None]
    severity: Mapped[str | None]
    # The basis of consent, or the source and its terms.
    basis: Mapped[str]
    added_on: Mapped[date]
    withdrawn: Mapped[bool] = mapped_column(default=False)
    # One of the two: the visit that it came from, or a pseudonym of the imported file.
    source_case_id: Mapped[str | None] = mapped_column(ForeignKey("cases.id"), unique=True)
    source_file: Mapped[str | None] = mapped_column(unique=True)

    photographs: Mapped[list[LibraryPhotograph]] = relationship(
        order_by=LibraryPhotograph.id, cascade="all, delete-orphan", lazy="selectin"
    )


class Card(Base):
    """A resident's memory of one library case, as FSRS reckons it."""

    __tablename__ = "cards"
    __table_args__ = (Index(None, "resident_id", "due"),)

    resident_id: Mapped[str] = mapped_column(ForeignKey("people.id"), primary_key=True)
    library_case_id: Mapped[str] = mapped_column(ForeignKey("library_cases.id"), primary_key=True)
    due: Mapped[datetime]
    memory: Mapped[dict[str, Any]]


class QuestionnaireReturn(Base):
    """That a resident has answered for a quarter, and not what."""

    __tablename__ = "questionnaire_returns"

    resident_id: Mapped[str] = mapped_column(ForeignKey("people.id"), primary_key=True)
    quarter: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)


class QuestionnaireTotal(Base):
    """A quarter's answers, added up as they come, so that no row is one resident's."""

    __tablename__ = "questionnaire_totals"

    quarter: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    # For each statement, how many gave it 1 to 5.
    ratings: Mapped[dict[str, Any]]
    # In alphabetical order.
    comments: Mapped[list[str]]


class Tombstone(Base):
    """The pseudonym of an erased patient or photograph, so that a resend is not kept."""

    __tablename__ = "tombstones"

    pseudonym: Mapped[str] = mapped_column(primary_key=True)
    day: Mapped[date]


class Issuer(Base):
    """Each issuer of patient IDs that has been seen, so that an erasure needs only the ID."""

    __tablename__ = "issuers"

    name: Mapped[str] = mapped_column(primary_key=True)


class Doomed(Base):
    """An object, or a folder of them, that is to be deleted. It is noted first, so that a crash leaves none behind."""

    __tablename__ = "doomed"

    key: Mapped[str] = mapped_column(primary_key=True)


class Discard(Base):
    """How many instances of other kinds were acknowledged and dropped."""

    __tablename__ = "discards"

    reason: Mapped[str] = mapped_column(primary_key=True)
    count: Mapped[int]


class Simulation(Base):
    """Has a row in a demo, whose every page then says that it is simulated."""

    __tablename__ = "simulation"

    started_at: Mapped[datetime] = mapped_column(primary_key=True)
