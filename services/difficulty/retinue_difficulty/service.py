"""The difficulty service, and the events that it follows."""

from pathlib import Path

from retinue_core.clock import Clock
from retinue_core.contracts.difficulty import SimilarCases
from retinue_core.database import Database
from retinue_core.events import CaseDiagnosed, CaseRated, LibraryChanged
from retinue_core.outbox import outdated_copy, publish
from retinue_core.promotions import Promotions
from retinue_core.service import Handlers, Service, internal_service
from retinue_core.settings import Settings
from retinue_difficulty.rater import rate
from retinue_difficulty.similar import pack, similar_cases
from retinue_difficulty.tables import Case, Embedding, LibraryCase


def create(settings: Settings, clock: Clock, models: Promotions) -> Service:
    database = Database(settings.data_dir / "difficulty.sqlite", Path(__file__).with_name("migrations"))

    def case_diagnosed(event: CaseDiagnosed) -> None:
        bundle = models.named(event.model)
        if bundle is None:
            return  # An earlier release's model read it. Inference will read it again.
        ratings = [rate(bundle, reading) for reading in event.readings]
        with database.writing() as session:
            if case := outdated_copy(session, Case, event):
                case.embeddings = [
                    Embedding(photograph_id=one.photograph.id, model=event.encoder, vector=pack(one.embedding))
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
