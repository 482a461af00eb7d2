"""The allocator service, and the events that it follows."""

from datetime import date
from pathlib import Path

from sqlalchemy.orm import Session

from retinue_allocator.allocator import Allocator
from retinue_allocator.records import recount, residents_of
from retinue_allocator.routes import router
from retinue_allocator.tables import Assignment, Case, Grade, Resident, Share
from retinue_core.clock import Clock
from retinue_core.curriculum_copy import curriculum_in, keep_curriculum
from retinue_core.database import Database
from retinue_core.events import CaseValidated, CurriculumChanged, EncounterGraded, LibraryChanged, PersonChanged
from retinue_core.outbox import outdated_copy
from retinue_core.service import Service, internal_service
from retinue_core.settings import Settings
from retinue_core.vocabulary import Level, Role


def create(settings: Settings, clock: Clock) -> Service:
    database = Database(settings, "allocator", Path(__file__).with_name("migrations"))
    allocator = Allocator(database, settings, clock)

    def case_validated(event: CaseValidated) -> None:
        with database.writing() as session:
            if case := outdated_copy(session, Case, event):
                case.day, case.site = date.fromisoformat(event.day), event.site
                case.earlier_case_ids = list(event.earlier_case_ids)
                if _refile(session, case, event):
                    allocator.reconsider(session)
                allocator.assign_waiting_patients(session)

    def library_changed(event: LibraryChanged) -> None:
        with database.writing() as session:
            if case := outdated_copy(session, Case, event):
                case.day, case.in_library = date.fromisoformat(event.added_on), True
                case.source_case_id, was_on_shelf = event.source_case_id or None, case.on_shelf
                _refile(session, case, event)
                # A graded case needs its level before it can be marked.
                case.on_shelf = not event.withdrawn and bool(
                    case.level or not curriculum_in(session)[str(case.condition)].graded
                )
                if case.on_shelf or was_on_shelf:
                    allocator.restock(session)

    def person_changed(event: PersonChanged) -> None:
        with database.writing() as session:
            is_resident = event.role == Role.RESIDENT
            if (is_resident or session.get(Resident, event.id) is not None) and (
                resident := outdated_copy(session, Resident, event)
            ):
                resident.enrolled = event.active and is_resident
                resident.started_on = date.fromisoformat(event.started_on)
                resident.away_until = date.fromisoformat(event.away_until) if event.away_until else None
                if session.get(Share, resident.id) is None:
                    session.add(Share(resident_id=resident.id, patients=0))
                allocator.reconsider(session)

    def curriculum_changed(event: CurriculumChanged) -> None:
        with database.writing() as session:
            if keep_curriculum(session, event):
                allocator.reconsider(session)
                allocator.restock(session)

    def encounter_graded(event: EncounterGraded) -> None:
        with database.writing() as session:
            if not (grade := outdated_copy(session, Grade, event)):
                return
            counted_under, grade.condition = grade.condition, event.grade.condition or None
            grade.score, grade.value, grade.answer = event.grade.score, event.grade.value, event.answer or None
            assignment = session.get_one(Assignment, event.id)
            if event.HasField("release"):
                allocator.withdraw(session, assignment, event.release.to_resident_id or None)
                return
            assignment.answered, assignment.marked = True, bool(grade.condition)
            if counted_under or grade.condition:
                recount(session, [assignment.resident_id], [counted_under, grade.condition])

    service = internal_service(
        "allocator",
        database,
        clock,
        {
            CaseValidated: case_validated,
            LibraryChanged: library_changed,
            CurriculumChanged: curriculum_changed,
            PersonChanged: person_changed,
            EncounterGraded: encounter_graded,
        },
        job=allocator.do_what_is_due,
    )
    service.app.include_router(router(allocator))
    return service


def _refile(session: Session, case: Case, event: CaseValidated | LibraryChanged) -> bool:
    """True if that changes what the allocator had already acted on."""
    before, diagnosis = (case.condition, case.level), event.diagnosis
    if diagnosis.condition:
        curriculum_in(session)[diagnosis.condition]  # Retried, if it has overtaken the news of a new condition.
    case.condition, case.level = diagnosis.condition or None, Level(diagnosis.level) if diagnosis.level else None
    if event.revision == 1 or before == (case.condition, case.level):
        return False
    recount(session, residents_of(session, [case.id]), [before[0], case.condition])
    return True
