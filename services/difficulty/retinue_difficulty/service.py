"""The difficulty service, and the events that it follows."""

from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core.clock import Clock
from retinue_core.contracts.difficulty import RareConditions, Teaching
from retinue_core.database import Database
from retinue_core.events import CaseDiagnosed, CaseRated, CaseValidated, LibraryChanged
from retinue_core.outbox import outdated_copy, publish
from retinue_core.promotions import Promotions
from retinue_core.service import Handlers, Service, internal_service
from retinue_core.settings import Settings
from retinue_difficulty.rare_conditions import Teacher, note_change, stamps_in
from retinue_difficulty.rater import rate
from retinue_difficulty.similar import Librarian, pack
from retinue_difficulty.tables import Case, Embedding, LibraryCase, Visit


def create(settings: Settings, clock: Clock, models: Promotions) -> Service:
    database = Database(settings, "difficulty", Path(__file__).with_name("migrations"))
    teacher = Teacher(database)

    def case_diagnosed(event: CaseDiagnosed) -> None:
        bundle = models.named(event.model)
        if bundle is None and event.readings:
            return  # An earlier release's model read it. Inference will read it again.
        ratings = []
        if bundle and event.readings:
            suggester = None if event.in_library else teacher.fitted(bundle).suggester
            ratings = [rate(bundle, reading, suggester) for reading in event.readings]
        with database.writing() as session:
            if not (case := outdated_copy(session, Case, event)):
                return
            # What the attending was first shown stands, as its rating does.
            shown = dict(
                session.execute(select(Embedding.photograph_id, Embedding.suggested).filter_by(case_id=event.id)).all()
            )
            case.embeddings = [
                Embedding(
                    photograph_id=one.photograph.id,
                    model=event.encoder,
                    vector=pack(one.embedding),
                    suggested=shown.get(one.photograph.id, list(rating.suggestions)),
                )
                for one, rating in zip(event.readings, ratings, strict=True)
            ]
            _restamp(session, event.id)
            publish(
                session,
                CaseRated(
                    id=event.id,
                    revision=event.revision,
                    model=event.model,
                    in_library=event.in_library,
                    ratings=ratings,
                ),
            )
        if not event.readings:  # Perhaps erased.
            database.scrub()

    def library_changed(event: LibraryChanged) -> None:
        with database.writing() as session:
            if case := outdated_copy(session, LibraryCase, event):
                was, case.condition, case.withdrawn = case.condition, event.diagnosis.condition, event.withdrawn
                case.source_case_id = event.source_case_id or None
                _restamp(session, event.id, was)

    def case_validated(event: CaseValidated) -> None:
        with database.writing() as session:
            stamps = stamps_in(session)
            if visit := outdated_copy(session, Visit, event):
                was, visit.condition = visit.condition, event.diagnosis.condition or None
                visit.also_seen, visit.photograph_ids = list(event.diagnosis.also_seen), list(event.photograph_ids)
                visit.number = stamps.validations = stamps.validations + 1
                note_change(session, event.id, was)

    handlers: Handlers = {CaseDiagnosed: case_diagnosed, LibraryChanged: library_changed, CaseValidated: case_validated}
    service = internal_service("difficulty", database, clock, handlers, job=lambda: teacher.fitted(models.current()))
    service.app.get("/cases/{case_id}/similar")(Librarian(database).similar_cases)

    @service.app.get("/rare-conditions")
    def list_rare_conditions() -> RareConditions:
        return teacher.listed(models.current())

    @service.app.post("/rare-conditions/{code}")
    def teach(code: str, body: Teaching) -> None:
        teacher.teach(code, body, models.current())

    return service


def _restamp(session: Session, case_id: str, *was: str | None) -> None:
    if shelved := session.get(LibraryCase, case_id):
        stamps = stamps_in(session)
        shelved.stamp = stamps.library = stamps.library + 1
    note_change(session, case_id, *was)
