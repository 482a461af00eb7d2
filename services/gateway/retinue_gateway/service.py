"""The gateway service, and the events that it follows."""

from base64 import b64encode
from functools import partial

from sqlalchemy import select

from retinue_core import events
from retinue_core.outbox import outdated_copy
from retinue_core.service import Handlers, Service
from retinue_core.vocabulary import AssignmentKind, Level
from retinue_gateway.app import create_app
from retinue_gateway.cases.schemas import Difficulty, Rating
from retinue_gateway.cases.visits import reckon_urgency
from retinue_gateway.clinic import Clinic, Peers
from retinue_gateway.intake.purge import purge
from retinue_gateway.library.shelving import adopt_rated_level
from retinue_gateway.tables import Assignment, Case, LibraryCase, Photograph


def create(clinic: Clinic, peers: Peers) -> Service:
    def case_rated(event: events.CaseRated) -> None:
        ratings = {rating.reading.photograph.id: rating for rating in event.ratings}
        with clinic.database.writing() as session:
            case = session.get_one(LibraryCase, event.id) if event.in_library else session.get_one(Case, event.id)
            for photograph in case.photographs if isinstance(case, LibraryCase) else case.for_the_model:
                # A photograph is rated once, so the order of events does not matter.
                if photograph.rating is None and photograph.id in ratings:
                    rating = ratings[photograph.id]
                    photograph.rating = _rating(event.model, rating).model_dump(mode="json", exclude={"differential"})
                    if isinstance(photograph, Photograph):
                        heat_maps = rating.reading.heat_maps.items()
                        photograph.heat_maps = {code: b64encode(heat).decode() for code, heat in heat_maps}
            if isinstance(case, LibraryCase):
                adopt_rated_level(session, case)
            else:
                reckon_urgency(case)
        if not event.in_library:
            clinic.changes += 1

    def case_assigned(event: events.CaseAssigned) -> None:
        with clinic.database.reading() as session:
            of_a_visit = event.kind == AssignmentKind.REAL or session.scalar(
                select(Case.id).filter_by(id=event.case_id)
            )
        if of_a_visit:
            with clinic.database.writing() as session:
                if assignment := outdated_copy(session, Assignment, event):
                    assignment.case_id, assignment.resident_id = event.case_id, event.resident_id
                    assignment.reason, assignment.withdrawn = event.reason, event.withdrawn
        clinic.changes += 1

    app = create_app(clinic, peers)
    handlers: Handlers = {events.CaseRated: case_rated, events.CaseAssigned: case_assigned}
    service = app.state.service = Service(
        "gateway", clinic.database, clinic.clock, app, handlers, partial(purge, clinic)
    )
    return service


def _rating(model: str, rating: events.Rating) -> Rating:
    return Rating(
        model=model,
        probabilities={code: round(value, 4) for code, value in sorted(rating.reading.probabilities.items())},
        conditions=list(rating.reading.conditions),
        heat_maps=sorted(rating.reading.heat_maps),
        difficulties={
            code: Difficulty(value=round(difficulty.value, 3), level=Level(difficulty.level))
            for code, difficulty in sorted(rating.difficulties.items())
        },
    )
