"""The portfolio service, and the events that it follows."""

from datetime import date
from pathlib import Path

from sqlalchemy import select

from retinue_core.clock import Clock
from retinue_core.curriculum_copy import keep_curriculum
from retinue_core.database import Database
from retinue_core.events import CaseAssigned, CaseValidated, CurriculumChanged, LibraryChanged
from retinue_core.outbox import outdated_copy
from retinue_core.service import Service, internal_service
from retinue_core.settings import Settings
from retinue_core.vocabulary import AssignmentKind, Level
from retinue_portfolio import checklists
from retinue_portfolio.filing import file_earlier_work, refile
from retinue_portfolio.marking import announce_grade
from retinue_portfolio.routes import router
from retinue_portfolio.tables import Case, Encounter


def create(settings: Settings, clock: Clock) -> Service:
    database = Database(settings, "portfolio", Path(__file__).with_name("migrations"))
    with database.writing() as session:
        checklists.add_defaults(session)
        file_earlier_work(session)

    def diagnosis_changed(event: CaseValidated | LibraryChanged) -> None:
        with database.writing() as session:
            if not (case := outdated_copy(session, Case, event)):
                return
            diagnosis, filed_under, level = event.diagnosis, case.condition, case.level
            case.condition, case.also_seen = diagnosis.condition or None, list(diagnosis.also_seen)
            case.level, case.severity = Level(diagnosis.level) if diagnosis.level else None, diagnosis.severity
            if isinstance(event, LibraryChanged):
                case.source_case_id = event.source_case_id or None
            if (case.condition, case.level) != (filed_under, level):
                for encounter in session.scalars(select(Encounter).filter_by(case_id=case.id)).all():
                    (announce_grade if encounter.marks and case.condition != filed_under else refile)(
                        session, encounter
                    )

    def case_assigned(event: CaseAssigned) -> None:
        with database.writing() as session:
            if encounter := outdated_copy(session, Encounter, event):
                encounter.case_id, encounter.resident_id = event.case_id, event.resident_id
                encounter.kind, encounter.day = AssignmentKind(event.kind), date.fromisoformat(event.day)
                encounter.reason = event.reason
                refile(session, encounter)

    def curriculum_changed(event: CurriculumChanged) -> None:
        with database.writing() as session:
            keep_curriculum(session, event)

    service = internal_service(
        "portfolio",
        database,
        clock,
        {
            CaseValidated: diagnosis_changed,
            LibraryChanged: diagnosis_changed,
            CaseAssigned: case_assigned,
            CurriculumChanged: curriculum_changed,
        },
    )
    service.app.include_router(router(database, clock))
    return service
