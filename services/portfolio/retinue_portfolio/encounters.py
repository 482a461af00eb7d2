"""Finding encounters, and showing them."""

from sqlalchemy import ColumnElement, Select, select
from sqlalchemy.orm import Session, contains_eager

from retinue_core.contracts import portfolio as views
from retinue_core.contracts.portfolio import Answer, State
from retinue_core.curriculum import GRADED
from retinue_core.errors import NotFound
from retinue_core.grading import shows_competence
from retinue_portfolio.tables import Case, Encounter, Mark

_answered = Encounter.answered_on.is_not(None)
_marks = select(Mark.id).where(Mark.encounter_id == Encounter.id, Mark.condition == Case.condition)
_settled = _marks.exists() & Encounter.remarking_reason.is_(None)

IN_STATE: dict[State, ColumnElement[bool]] = {
    State.OPEN: ~_answered,
    State.SEEN: _answered & Case.condition.not_in(GRADED),
    State.MARKED: _answered & _settled,
    State.TO_MARK: _answered & Case.condition.in_(GRADED) & ~_settled,
}


def standing() -> Select[Encounter]:
    """The encounters whose case is in teaching: its diagnosis has arrived, and it is not dismissed or given up."""
    return (
        select(Encounter)
        .join(Encounter.case)
        .options(contains_eager(Encounter.case))
        .where(Case.condition.is_not(None), Encounter.release.is_(None))
    )


def find(session: Session, encounter_id: str) -> Encounter:
    encounter = session.scalar(standing().where(Encounter.id == encounter_id))
    if encounter is None:
        raise NotFound("No such encounter.")
    return encounter


def state_of(encounter: Encounter) -> State:
    if encounter.answered_on is None:
        return State.OPEN
    if encounter.case.condition not in GRADED:
        return State.SEEN
    return State.MARKED if encounter.mark and encounter.remarking_reason is None else State.TO_MARK


def view(encounter: Encounter, sheet: views.Sheet | None = None) -> views.Encounter:
    case, mark = encounter.case, encounter.mark
    return views.Encounter(
        id=encounter.id,
        resident_id=encounter.resident_id,
        case_id=encounter.case_id,
        kind=encounter.kind,
        day=encounter.day,
        state=state_of(encounter),
        reason=encounter.reason,
        condition=str(case.condition),
        also_seen=case.also_seen,
        level=case.level,
        diagnosis_revision=case.revision,
        answer=Answer.model_validate(encounter.answer) if encounter.answer else None,
        remarking_reason=encounter.remarking_reason,
        mark=_mark_view(mark) if mark else None,
        sheet=sheet,
    )


def _mark_view(mark: Mark) -> views.Mark:
    return views.Mark(
        diagnosis_correct=mark.diagnosis_correct,
        points=mark.points,
        out_of=len(mark.key),
        score=mark.score,
        level=mark.level,
        grade=mark.grade,
        competent=shows_competence(mark.grade, mark.score),
        checklist_version=mark.checklist_version,
        checklist_draft=mark.checklist.draft,
        feedback=mark.feedback,
        suggestion=mark.suggestion,
        marker_id=mark.marker_id,
        marked_at=mark.marked_at,
    )
