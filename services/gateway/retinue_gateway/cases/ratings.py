"""Keeps what the model made of each photograph."""

from base64 import b64encode

from retinue_core import events
from retinue_core.metrics import PROPOSALS
from retinue_core.vocabulary import Level
from retinue_gateway.cases.schemas import Difficulty, Rating
from retinue_gateway.cases.visits import reckon_urgency
from retinue_gateway.clinic import Clinic
from retinue_gateway.library.shelving import adopt_level
from retinue_gateway.tables import Case, LibraryCase, Photograph


def keep_ratings(clinic: Clinic, event: events.CaseRated) -> None:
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
                    PROPOSALS.observe((clinic.clock.now() - photograph.received_at).total_seconds())
        if isinstance(case, LibraryCase):
            adopt_level(session, case)
        else:
            reckon_urgency(session, case)
    if not ratings:  # Perhaps erased.
        clinic.database.scrub()
    if not event.in_library:
        clinic.announce_change()


def _rating(model: str, rating: events.Rating) -> Rating:
    return Rating(
        model=model,
        probabilities={code: round(value, 4) for code, value in sorted(rating.reading.probabilities.items())},
        conditions=list(rating.reading.conditions),
        heat_maps=sorted(rating.reading.heat_maps),
        suggestions=list(rating.suggestions),
        unfamiliar=rating.unfamiliar,
        difficulties={
            code: Difficulty(value=round(difficulty.value, 3), level=Level(difficulty.level))
            for code, difficulty in sorted(rating.difficulties.items())
        },
    )
