"""The difficulty service, and the events that it follows."""

from pathlib import Path

from retinue_core.bundle import Bundle
from retinue_core.clock import Clock
from retinue_core.contracts.difficulty import SimilarCases
from retinue_core.database import Database
from retinue_core.events import CaseDiagnosed, CaseRated, LibraryChanged
from retinue_core.outbox import outdated_copy, publish
from retinue_core.service import Handlers, Service, internal_service
from retinue_core.settings import Settings
from retinue_difficulty.rater import Rater
from retinue_difficulty.similar import pack, similar_cases
from retinue_difficulty.tables import Case, Embedding, LibraryCase


def create(settings: Settings, clock: Clock, bundle: Bundle) -> Service:
    database = Database(settings.data_dir / "difficulty.sqlite", Path(__file__).with_name("migrations"))
    rater = Rater(bundle.manifest, bundle.references)

    def case_diagnosed(event: CaseDiagnosed) -> None:
        # After an upgrade, an earlier model's reading means nothing against this bundle's references.
        readings = event.readings if event.model == bundle.manifest.version else ()
        ratings = [rater.rate(reading) for reading in readings]
        with database.writing() as session:
            if case := outdated_copy(session, Case, event):
                case.embeddings = [
                    Embedding(photograph_id=one.photograph.id, model=event.model, vector=pack(one.embedding))
                    for one in event.readings
                ]
                rated = CaseRated(id=event.id, revision=event.revision, model=event.model, in_library=event.in_library)
                rated.ratings.extend(ratings)
                publish(session, rated)

    def library_changed(event: LibraryChanged) -> None:
        with database.writing() as session:
            if case := outdated_copy(session, LibraryCase, event):
                case.condition, case.withdrawn = event.diagnosis.condition, event.withdrawn
                case.source_case_id = event.source_case_id or None

    handlers: Handlers = {CaseDiagnosed: case_diagnosed, LibraryChanged: library_changed}
    service = internal_service("difficulty", database, clock, handlers)

    @service.app.get("/cases/{case_id}/similar")
    def similar(case_id: str) -> SimilarCases:
        return similar_cases(database, case_id)

    return service
