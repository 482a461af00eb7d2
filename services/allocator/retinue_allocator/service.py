"""The allocator service: the events that it follows and the routes that it answers."""

from datetime import date
from pathlib import Path

from retinue_allocator.allocator import Allocator
from retinue_allocator.expert_system import paper_rules
from retinue_allocator.tables import Case, Grade, Resident
from retinue_core.clock import Clock
from retinue_core.curriculum import CONDITIONS
from retinue_core.database import Database
from retinue_core.events import CaseValidated, EncounterGraded, LibraryChanged, PersonChanged
from retinue_core.grading import shows_competence
from retinue_core.outbox import outdated_copy
from retinue_core.service import Service, internal_service
from retinue_core.settings import Settings
from retinue_core.vocabulary import Level, Role


def create(settings: Settings, clock: Clock) -> Service:
    database = Database(settings.data_dir / "allocator.sqlite", Path(__file__).with_name("migrations"))
    allocator = Allocator(database, paper_rules(), settings, clock)

    def case_validated(event: CaseValidated) -> None:
        with database.writing() as session:
            if case := outdated_copy(session, Case, event):
                case.day = date.fromisoformat(event.day)
                case.condition = event.diagnosis.condition or None
                case.level = Level(event.diagnosis.level) if event.diagnosis.level else None
                allocator.assign_waiting_patients(session)

    def library_changed(event: LibraryChanged) -> None:
        with database.writing() as session:
            if case := outdated_copy(session, Case, event):
                case.day, case.in_library = date.fromisoformat(event.added_on), True
                case.condition = event.diagnosis.condition
                case.level = Level(event.diagnosis.level) if event.diagnosis.level else None
                case.source_case_id = event.source_case_id or None
                # A graded case needs its level before it can be marked.
                case.on_shelf = not event.withdrawn and bool(case.level or not CONDITIONS[case.condition].graded)
                if case.on_shelf:
                    allocator.deal_again(session)

    def person_changed(event: PersonChanged) -> None:
        with database.writing() as session:
            if event.role == Role.RESIDENT and (resident := outdated_copy(session, Resident, event)):
                resident.enrolled = event.active
                resident.started_on = date.fromisoformat(event.started_on)
                resident.away_until = date.fromisoformat(event.away_until) if event.away_until else None
                allocator.deal_again(session)

    def encounter_graded(event: EncounterGraded) -> None:
        with database.writing() as session:
            if grade := outdated_copy(session, Grade, event):
                grade.condition, grade.value = event.grade.condition or None, event.grade.value
                grade.competent = shows_competence(event.grade.value, event.grade.score)

    service = internal_service(
        "allocator",
        database,
        clock,
        {
            CaseValidated: case_validated,
            LibraryChanged: library_changed,
            PersonChanged: person_changed,
            EncounterGraded: encounter_graded,
        },
        job=allocator.do_what_is_due,
    )
    service.app.get("/assignments/{assignment_id}/decision")(allocator.decision)
    service.app.get("/empty-shelves")(allocator.empty_shelves)
    return service
