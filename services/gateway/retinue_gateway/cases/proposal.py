"""What the ratings of a case's photographs say about the case."""

from collections.abc import Iterable, Sequence

from retinue_core.curriculum import NORMAL, Condition
from retinue_core.errors import Refusal
from retinue_core.vocabulary import Level
from retinue_gateway.cases.schemas import Proposal, Rating
from retinue_gateway.tables import LibraryPhotograph, Photograph

AnyPhotograph = Photograph | LibraryPhotograph


def rated(photographs: Iterable[AnyPhotograph]) -> list[tuple[AnyPhotograph, Rating]]:
    return [(photograph, Rating.model_validate(photograph.rating)) for photograph in photographs if photograph.rating]


def propose(photographs: Sequence[AnyPhotograph]) -> Proposal | None:
    """A disease in one eye outranks a normal other eye."""
    calls = [_proposal(photograph, rating, rating.conditions[0]) for photograph, rating in rated(photographs)]
    proposal = max(calls, key=lambda call: (call.condition != NORMAL, call.probability), default=None)
    if proposal:
        ratings = [rating for _, rating in rated(photographs)]
        proposal.suggestions = list(dict.fromkeys(code for rating in ratings for code in rating.suggestions))
        proposal.unfamiliar = any(rating.unfamiliar for rating in ratings)
    return proposal


def clearest_view(photographs: Sequence[AnyPhotograph], condition: str) -> Proposal | None:
    """The photograph in which the condition is most probable. Its level is the case's."""
    views = [
        _proposal(photograph, rating, condition)
        for photograph, rating in rated(photographs)
        if condition in rating.difficulties
    ]
    return max(views, key=lambda view: view.probability, default=None)


def level_for(photographs: Sequence[AnyPhotograph], condition: Condition, chosen: Level | None) -> Level | None:
    """None for a condition outside the curriculum, which has no level and no grade."""
    if not condition.graded:
        return None
    if chosen:
        return chosen
    if view := clearest_view(photographs, condition.code):
        return view.level
    raise Refusal("The model has not rated that condition in that eye, so choose the level.")


def check_severity(condition: Condition, severity: str | None) -> None:
    severities = condition.severities
    if severity and severity not in severities:
        raise Refusal(f"The severities of this condition are: {', '.join(severities) or 'none'}.")


def _proposal(photograph: AnyPhotograph, rating: Rating, condition: str) -> Proposal:
    return Proposal(
        condition=condition,
        eye=photograph.eye,
        probability=rating.probabilities[condition],
        level=rating.difficulties[condition].level,
        photograph_id=photograph.id,
    )
