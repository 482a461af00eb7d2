"""Which library case a resident should try next, and when each comes round again."""

import random
from datetime import UTC, datetime
from typing import Any, Literal, cast

import fsrs
from pydantic import BaseModel, Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from retinue_core.contracts.requests import Request
from retinue_core.curriculum import OTHER, ConditionCode
from retinue_core.errors import NotFound
from retinue_gateway.clinic import Clinic
from retinue_gateway.library.schemas import Picture
from retinue_gateway.library.shelving import find
from retinue_gateway.library.views import pictures_of
from retinue_gateway.tables import Card, LibraryCase

# Knowing a photograph again within minutes shows nothing, so there are no short steps.
_scheduler = fsrs.Scheduler(learning_steps=(), relearning_steps=(), maximum_interval=365)
_RATINGS = {"unsure": fsrs.Rating.Hard, "sure": fsrs.Rating.Good, "easy": fsrs.Rating.Easy}
_SHELVED = LibraryCase.withdrawn.is_(False) & (LibraryCase.condition != OTHER)


class Question(BaseModel):
    library_case_id: str | None = Field(description="Null when nothing is due and nothing is new.")
    photographs: list[Picture]
    new: bool
    due: int = Field(description="Cases that are due now.")
    learned: int = Field(description="Cases that they have tried.")


class Attempt(Request):
    condition: ConditionCode
    confidence: Literal["unsure", "sure", "easy"] = "sure"


class Outcome(BaseModel):
    correct: bool
    condition: str
    also_seen: list[str]
    due_at: datetime


def next_question(clinic: Clinic, resident_id: str) -> Question:
    """What is longest overdue. Otherwise a new case, of a condition that they have tried least."""
    theirs = select(Card.library_case_id).join(LibraryCase).where(Card.resident_id == resident_id, _SHELVED)
    due = theirs.where(Card.due <= clinic.clock.now())
    with clinic.database.reading() as session:
        counts = [session.scalar(select(func.count()).select_from(cards.subquery())) or 0 for cards in (due, theirs)]
        case_id = session.scalar(due.order_by(Card.due).limit(1)) or _new_case(session, resident_id, counts[1])
        pictures = pictures_of(find(session, case_id)) if case_id else []
    return Question(library_case_id=case_id, photographs=pictures, new=not counts[0], due=counts[0], learned=counts[1])


def attempt(clinic: Clinic, resident_id: str, library_case_id: str, given: Attempt) -> Outcome:
    with clinic.database.writing() as session:
        case = find(session, library_case_id)
        if case.withdrawn:
            raise NotFound("No such library case.")
        correct, kept = given.condition == case.condition, session.get(Card, (resident_id, case.id))
        memory = fsrs.Card.from_dict(cast(Any, kept.memory)) if kept else fsrs.Card(card_id=0)
        rating = _RATINGS[given.confidence] if correct else fsrs.Rating.Again
        memory, _ = _scheduler.review_card(memory, rating, clinic.clock.now().astimezone(UTC))
        session.merge(
            Card(resident_id=resident_id, library_case_id=case.id, due=memory.due, memory=dict(memory.to_dict()))
        )
    return Outcome(correct=correct, condition=case.condition, also_seen=case.also_seen, due_at=memory.due)


def _new_case(session: Session, resident_id: str, turn: int) -> str | None:
    by_condition = select(LibraryCase.condition, func.count()).where(_SHELVED).group_by(LibraryCase.condition)
    tried = dict(session.execute(by_condition.join(Card).where(Card.resident_id == resident_id)).all())
    left = sorted(code for code, count in session.execute(by_condition) if count > tried.get(code, 0))
    if not left:
        return None
    # Seeded, so that reloading shows the same case. Weighted, so that a round's last cannot be told by elimination.
    draw = random.Random(f"{resident_id} {turn}")
    (condition,) = draw.choices(left, [1 / (1 + tried.get(code, 0)) for code in left])
    seen = select(Card.library_case_id).filter_by(resident_id=resident_id)
    unseen = select(LibraryCase.id).where(_SHELVED, LibraryCase.condition == condition, LibraryCase.id.not_in(seen))
    onwards = unseen.where(LibraryCase.id >= f"{draw.getrandbits(128):032x}").order_by(LibraryCase.id)
    return session.scalar(onwards.limit(1)) or session.scalar(unseen.order_by(LibraryCase.id).limit(1))
