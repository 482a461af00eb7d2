"""Cases as staff see them. Every sight of a patient's identity is audited."""

from datetime import date
from typing import TypeVar

from sqlalchemy import ColumnElement, func, select

from retinue_core.vocabulary import Eye
from retinue_gateway.cases import schemas
from retinue_gateway.cases.proposal import propose
from retinue_gateway.cases.schemas import CaseView, Patient, Rating
from retinue_gateway.cases.visits import find
from retinue_gateway.clinic import Clinic
from retinue_gateway.paging import Page
from retinue_gateway.tables import Case, CaseStatus, InfantEye, Photograph

OfAnEye = TypeVar("OfAnEye", Photograph, InfantEye)


def get_case(clinic: Clinic, actor: str, case_id: str) -> CaseView:
    with clinic.database.reading() as session:
        view = _view(find(session, case_id))
    audit_sight(clinic, actor, [view.id] if view.patient else [])
    return view


def list_cases(
    clinic: Clinic, actor: str, page: Page, *filters: ColumnElement[bool], latest_first: bool = False
) -> schemas.Cases:
    """By default as a queue: urgent cases first, then in order of arrival."""
    shown = (Case.empty.is_(False), *filters)
    order = (Case.received_at.desc(),) if latest_first else (Case.urgent.desc(), Case.received_at)
    with clinic.database.reading() as session:
        cases = select(Case).where(*shown).order_by(*order, Case.id).limit(page.limit).offset(page.offset)
        views = [_view(case) for case in session.scalars(cases)]
        total = session.scalars(select(func.count()).select_from(Case).where(*shown)).one()
    audit_sight(clinic, actor, [view.id for view in views if view.patient])
    return schemas.Cases(cases=views, total=total)


def next_in_queue(clinic: Clinic, other_than: str | None) -> str | None:
    waiting = select(Case.id).where(Case.empty.is_(False), in_live_queue(clinic.clock.today()), Case.id != other_than)
    with clinic.database.reading() as session:
        return session.scalar(waiting.order_by(Case.urgent.desc(), Case.received_at, Case.id).limit(1))


def matching(status: CaseStatus | None, day: date | None) -> list[ColumnElement[bool]]:
    return [column == value for column, value in ((Case.status, status), (Case.day, day)) if value]


def in_live_queue(today: date) -> ColumnElement[bool]:
    return (Case.day == today) & ((Case.status == CaseStatus.WAITING) | Case.needs_review)


def patient_of(case: Case) -> Patient | None:
    return Patient(id=case.patient_id, name=case.patient_name) if case.patient_id or case.patient_name else None


def in_viewing_order(photographs: list[OfAnEye]) -> list[OfAnEye]:
    """The right eye first, as when facing the patient."""
    return sorted(photographs, key=lambda photograph: list(Eye).index(photograph.eye))


def audit_sight(clinic: Clinic, actor: str, case_ids: list[str]) -> None:
    if case_ids:
        clinic.audit_now(actor, "saw who the patient is", *case_ids)


def _view(case: Case) -> CaseView:
    diagnosis = assignment = None
    for_the_model, infant = case.for_the_model, case.infant
    if case.condition:
        diagnosis = schemas.FinalDiagnosis.model_validate(case, from_attributes=True)
        if given := case.assignment:
            assignment = schemas.AssignmentView(
                encounter_id=given.id,
                resident_id=given.resident_id,
                resident_name=given.resident.name,
                reason=given.reason,
            )
    return CaseView(
        id=case.id,
        day=case.day,
        received_at=case.received_at,
        status=case.status,
        revision=case.revision,
        urgent=case.urgent,
        flagged_urgent=case.flagged_urgent,
        needs_review=case.needs_review,
        patient=patient_of(case),
        photographs=[
            schemas.PhotographView(
                id=photograph.id,
                eye=photograph.eye,
                url=f"/api/v1/photographs/{photograph.id}" if photograph.picture else None,
                signs_url=f"/api/v1/photographs/{photograph.id}/signs" if photograph in for_the_model else None,
                ungradable_reason=photograph.ungradable_reason,
                infant=photograph.infant or infant,
                rating=Rating.model_validate(photograph.rating) if photograph.rating else None,
            )
            for photograph in in_viewing_order(case.photographs)
        ],
        proposal=propose(case.photographs),
        infant_eyes=[
            schemas.InfantEyeSummary(eye=one.eye, lesions=one.lesions, reviewed=one.review is not None)
            for one in in_viewing_order(case.infant_eyes)
        ],
        diagnosis=diagnosis,
        assignment=assignment,
        library_case_id=case.library_case.id if case.library_case and not case.library_case.withdrawn else None,
    )
