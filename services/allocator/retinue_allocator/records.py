"""Reads standings and shelves from the tables. Every count is derived from rows."""

import random
from collections.abc import Sequence
from datetime import date

from dateutil.relativedelta import relativedelta
from sqlalchemy import ColumnElement, Integer, and_, case, cast, func, select
from sqlalchemy.orm import Session

from retinue_allocator.standing import Exposure, Standing, Stock
from retinue_allocator.tables import Assignment, Case, Grade, Resident
from retinue_core.vocabulary import AssignmentKind, Level

_HARD = Case.level.in_([Level.MEDIUM, Level.DIFFICULT])


def enrolled(session: Session) -> Sequence[Resident]:
    return session.scalars(select(Resident).where(Resident.enrolled).order_by(Resident.id)).all()


def standings(session: Session, residents: Sequence[Resident], today: date) -> list[Standing]:
    roster = {resident.id: _fresh_standing(resident, today) for resident in residents}

    def today_of(*kinds: AssignmentKind) -> ColumnElement[int]:
        return func.count(case((and_(Assignment.day == today, Assignment.kind.in_(kinds)), 1)))

    history = (
        select(
            Assignment.resident_id,
            Case.condition,
            func.count(),
            func.max(Assignment.day),
            func.max(Grade.value),
            func.max(cast(Grade.competent, Integer)),
            today_of(AssignmentKind.REAL, AssignmentKind.VIRTUAL),
            today_of(AssignmentKind.REAL),
        )
        .join(Case, Case.id == Assignment.case_id)
        .outerjoin(Grade, and_(Grade.id == Assignment.id, Grade.condition == Case.condition))
        .where(Assignment.resident_id.in_(roster), Case.condition.is_not(None))
        .group_by(Assignment.resident_id, Case.condition)
    )
    for resident_id, condition, seen, last_seen, best, competent, cases, patients in session.execute(history):
        standing = roster[resident_id]
        standing.exposures[str(condition)] = Exposure(seen, last_seen, best or 0, bool(competent))
        standing.today += cases
        standing.patients_today += patients
    return list(roster.values())


def _fresh_standing(resident: Resident, today: date) -> Standing:
    start = resident.started_on
    elapsed = relativedelta(today, start)
    present = start <= today and not (resident.away_until and today <= resident.away_until)
    return Standing(resident.id, months=12 * elapsed.years + elapsed.months, present=present)


class Shelf:
    """The library cases that one resident could be given as one kind of assignment."""

    def __init__(self, session: Session, resident: Resident, kind: AssignmentKind) -> None:
        self._session = session
        self._theirs = select(Assignment.case_id).where(Assignment.resident_id == resident.id)
        unmarked = self._theirs.outerjoin(Grade, Grade.id == Assignment.id).where(Grade.condition.is_(None))
        # Never a case that they still have open, nor their own patient: answering one would reveal the other.
        self._available = and_(
            Case.on_shelf, Case.id.not_in(unmarked), func.coalesce(Case.source_case_id, "").not_in(self._theirs)
        )
        if kind is AssignmentKind.SHARED:
            since_start = Case.day >= resident.started_on
            self._available &= Case.source_case_id.is_not(None) & since_start & Case.id.not_in(self._theirs)

    def stock(self) -> dict[str, Stock]:
        counts = select(Case.condition, func.count(), func.count(case((_HARD, 1)))).where(self._available)
        rows = self._session.execute(counts.group_by(Case.condition))
        return {str(condition): Stock(cases, hard) for condition, cases, hard in rows}

    def take(self, condition: str, seed: str, *, hard: bool) -> str:
        """A case that is new to the resident while one is left, and then the one seen longest ago."""
        cases = select(Case.id).where(self._available, Case.condition == condition).order_by(Case.id)
        if hard:
            cases = cases.where(_HARD)
        if new := self._session.scalars(cases.where(Case.id.not_in(self._theirs))).all():
            return random.Random(seed).choice(new)
        repeats = self._theirs.where(Assignment.case_id.in_(cases)).group_by(Assignment.case_id)
        return self._session.scalars(repeats.order_by(func.max(Assignment.day)).limit(1)).one()
