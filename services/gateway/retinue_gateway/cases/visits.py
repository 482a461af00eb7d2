"""A visit's photographs and urgency."""

from datetime import date

from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core import events
from retinue_core.curriculum import CONDITIONS
from retinue_core.errors import NotFound
from retinue_core.outbox import publish
from retinue_gateway.cases.proposal import rated
from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import Case, CaseStatus, Custody, Photograph


def find(session: Session, case_id: str) -> Case:
    case = session.get(Case, case_id)
    if case is None or case.empty:
        raise NotFound("No such case.")
    return case


def open_visit(clinic: Clinic, session: Session, patient_or_study: str, day: date) -> Case:
    visit = clinic.pseudonym("visit", patient_or_study, day.isoformat())
    case = session.scalar(select(Case).filter_by(visit=visit))
    if case is None:
        case = Case(visit=visit, day=day, received_at=clinic.clock.now(), all_photographs=[])
        session.add(case)
        session.flush()
    return case


def other_visits(session: Session, case: Case) -> list[str]:
    """The same patient's latest."""
    patients = {one.patient for one in case.photographs if one.patient}
    theirs = select(Photograph.case_id).where(Photograph.patient.in_(patients), Photograph.case_id != case.id)
    return list(dict.fromkeys(session.scalars(theirs.order_by(Photograph.received_at.desc()).limit(50))))


def photographs_changed(session: Session, case: Case) -> None:
    case.photographs_revision += 1
    case.empty = not case.photographs
    case.needs_review = case.status is not CaseStatus.WAITING
    if case.infant:
        for photograph in case.photographs:
            photograph.rating = None
    reckon_urgency(case)
    gradable = [events.Photograph(id=one.id, eye=one.eye) for one in case.for_the_model]
    publish(session, events.CaseReceived(id=case.id, revision=case.photographs_revision, photographs=gradable))


def reckon_urgency(case: Case) -> None:
    """The model's word counts until an attending has seen every photograph."""
    conditions = [code for codes in case.eyes.values() for code in codes]
    if case.status is CaseStatus.WAITING or case.needs_review:
        conditions += [code for _, rating in rated(case.photographs) for code in rating.conditions]
    case.urgent = case.flagged_urgent or any(CONDITIONS[code].urgent for code in conditions)


def flag_urgent(clinic: Clinic, actor: str, case_id: str, urgent: bool) -> None:
    with clinic.database.writing() as session:
        case = find(session, case_id)
        case.flagged_urgent = urgent
        reckon_urgency(case)
        clinic.audit(session, actor, "flagged a case as urgent" if urgent else "took back an urgent flag", case.id)


def picture(clinic: Clinic, photograph_id: str) -> bytes:
    with clinic.database.reading() as session:
        photograph = session.get(Photograph, photograph_id)
    if photograph is None or photograph.picture is None or photograph.custody is Custody.REMOVED:
        raise NotFound("No such photograph.")
    return clinic.objects.get(photograph.picture)
