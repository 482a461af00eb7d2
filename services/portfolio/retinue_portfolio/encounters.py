"""Finding encounters, and showing them."""

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session, joinedload

from retinue_core.contracts import portfolio as views
from retinue_core.contracts.portfolio import Answer, Draft, EncounterQuery, State
from retinue_core.errors import NotFound
from retinue_core.grading import shows_competence
from retinue_portfolio.tables import Encounter, Mark


def standing() -> Select[Encounter]:
    """The encounters whose case is in teaching: its diagnosis has arrived, and it is not dismissed or given up."""
    return select(Encounter).options(joinedload(Encounter.case)).where(Encounter.state.is_not(None))


def find(session: Session, encounter_id: str) -> Encounter:
    encounter = session.scalar(standing().where(Encounter.id == encounter_id))
    if encounter is None:
        raise NotFound("No such encounter.")
    return encounter


def search(session: Session, query: EncounterQuery) -> views.Encounters:
    oldest_first = Encounter.answered_on, Encounter.id
    order = oldest_first if query.longest_waiting_first else (Encounter.day.desc(), Encounter.id)
    found = standing().where(*_matching(query)).order_by(*order).limit(query.limit).offset(query.offset)
    return views.Encounters(encounters=[view(row) for row in session.scalars(found)])


def count(session: Session, query: EncounterQuery) -> int:
    return session.scalar(select(func.count()).where(Encounter.state.is_not(None), *_matching(query))) or 0


def _matching(query: EncounterQuery) -> list[ColumnElement[bool]]:
    equal = (Encounter.resident_id, query.resident_id), (Encounter.state, query.state)
    among = (Encounter.marker_id, query.marker_ids), (Encounter.case_id, query.case_ids)
    return [
        *(column == value for column, value in equal if value),
        *(column.in_(values) for column, values in among if values is not None),
    ]


def view(encounter: Encounter, sheet: views.Sheet | None = None) -> views.Encounter:
    case, mark = encounter.case, encounter.mark
    return views.Encounter(
        id=encounter.id,
        resident_id=encounter.resident_id,
        case_id=encounter.case_id,
        kind=encounter.kind,
        day=encounter.day,
        state=State(str(encounter.state)),
        reason=encounter.reason,
        condition=str(case.condition),
        also_seen=case.also_seen,
        level=case.level,
        diagnosis_revision=case.revision,
        draft=Draft.model_validate(encounter.draft) if encounter.draft else None,
        answer=Answer.model_validate(encounter.answer) if encounter.answer else None,
        marker_id=encounter.marker_id or None,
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
