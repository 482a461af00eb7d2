"""Files an encounter after any change to it or its case, so that no list or count has to read them all."""

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from retinue_core.contracts.portfolio import State
from retinue_core.grading import shows_competence
from retinue_core.vocabulary import AssignmentKind, Level
from retinue_portfolio.tables import Encounter, Tally


def refile(session: Session, encounter: Encounter) -> None:
    session.flush()
    session.expire(encounter, ["case"])
    was_under = encounter.condition
    _summarise(encounter)
    for condition in {was_under, encounter.condition} - {None}:
        _recount(session, encounter.resident_id, str(condition))


def file_earlier_work(session: Session) -> None:
    """What a release before these columns stored."""
    touched = set()
    for encounter in session.scalars(select(Encounter).filter_by(filed=False)).all():
        _summarise(encounter)
        touched.add((encounter.resident_id, encounter.condition))
    for resident_id, condition in touched:
        if condition:
            _recount(session, resident_id, condition)


def _state(encounter: Encounter) -> State | None:
    if encounter.case is None or encounter.case.condition is None or encounter.release:
        return None
    if encounter.answered_on is None:
        return State.OPEN
    if encounter.mark and encounter.remarking_reason is None:
        return State.MARKED
    # A case has a level if its condition was graded when it was diagnosed.
    return State.TO_MARK if encounter.mark or encounter.case.level else State.SEEN


def _summarise(encounter: Encounter) -> None:
    encounter.filed, encounter.state = True, _state(encounter)
    # Not before it is answered: a count that moved would give the diagnosis away.
    counts = encounter.state not in (None, State.OPEN)
    mark = encounter.mark if counts else None
    encounter.condition = encounter.case.condition if counts else None
    encounter.level = mark.level if mark else encounter.case.level if counts else None
    encounter.mark_id = mark.id if mark else None
    encounter.grade, encounter.score = (mark.grade, mark.score) if mark else (None, None)
    encounter.competent = bool(mark and shows_competence(mark.grade, mark.score))


def _recount(session: Session, resident_id: str, condition: str) -> None:
    counts = select(
        func.count().label("cases"),
        func.count(case((Encounter.kind == AssignmentKind.REAL, 1))).label("patients"),
        *(func.count(case((Encounter.level == level, 1))).label(level) for level in Level),
        func.count(Encounter.score).label("marks"),
        func.coalesce(func.sum(Encounter.score), 0).label("scores"),
        func.count(case((Encounter.competent, 1))).label("competent"),
    ).filter_by(resident_id=resident_id, condition=condition)
    session.merge(Tally(resident_id=resident_id, condition=condition, **session.execute(counts).one()._asdict()))
