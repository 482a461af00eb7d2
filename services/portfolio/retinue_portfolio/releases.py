"""A case leaves its resident. It is settled here, where answers are, so that it cannot cross with one."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core.contracts.portfolio import Release, Released, Releases
from retinue_core.errors import Conflict
from retinue_core.vocabulary import AssignmentKind
from retinue_portfolio.marking import announce
from retinue_portfolio.tables import Encounter


def release(session: Session, encounter: Encounter, given: Release, now: datetime) -> None:
    if encounter.answer is not None:
        raise Conflict("The case has been answered, so it stays with its resident.")
    if given.to_resident_id and encounter.kind is not AssignmentKind.REAL:
        raise Conflict("Only a patient can go to another resident. A virtual case can be taken back.")
    if given.to_resident_id == encounter.resident_id:
        raise Conflict("The case is already with that resident.")
    encounter.release, encounter.released_at = given.model_dump(), now
    announce(session, encounter)


def latest(session: Session, limit: int, offset: int) -> Releases:
    released = select(Encounter).where(Encounter.released_at.is_not(None)).order_by(Encounter.released_at.desc())
    return Releases(
        releases=[
            Released(encounter_id=one.id, resident_id=one.resident_id, at=one.released_at, **one.release or {})
            for one in session.scalars(released.limit(limit).offset(offset))
        ]
    )
