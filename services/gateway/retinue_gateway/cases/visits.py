"""A visit's photographs and urgency."""

from datetime import date

from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core import events
from retinue_core.curriculum_copy import curriculum_in
from retinue_core.errors import NotFound
from retinue_core.outbox import publish
from retinue_core.tracing import current_trace
from retinue_gateway.cases.proposal import rated
from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import Case, CaseStatus, Custody, InfantEye, Issuer, Photograph
from retinue_imaging.dicom import Identity


def find(session: Session, case_id: str) -> Case:
    case = session.get(Case, case_id)
    if case is None or case.empty:
        raise NotFound("No such case.")
    return case


def open_visit(clinic: Clinic, session: Session, patient_or_study: str, day: date) -> Case:
    visit = clinic.pseudonym("visit", patient_or_study, day.isoformat())
    case = session.scalar(select(Case).filter_by(visit=visit))
    if case is None:
        case = Case(visit=visit, day=day, received_at=clinic.clock.now(), all_photographs=[], trace=current_trace())
        session.add(case)
        session.flush()
    return case


def other_visits(session: Session, case: Case) -> list[str]:
    """The same patient's latest."""
    patients = {one.patient for one in case.photographs if one.patient}
    theirs = select(Photograph.case_id).where(Photograph.patient.in_(patients), Photograph.case_id != case.id)
    return list(dict.fromkeys(session.scalars(theirs.order_by(Photograph.received_at.desc()).limit(50))))


def name_patient(session: Session, case: Case, identity: Identity) -> None:
    if identity.patient_id and (issuer := storable(identity.issuer)):
        case.issuer = session.merge(Issuer(name=issuer)).name
    if not case.purged:
        case.patient_id = case.patient_id or storable(identity.patient_id) or None
        case.patient_name = case.patient_name or storable(identity.patient_name) or None


def storable(text: str) -> str:
    """Cameras pad with NUL, which PostgreSQL does not take."""
    return text.replace("\0", "")[:200]


def photographs_changed(session: Session, case: Case) -> None:
    case.photographs_revision += 1
    case.empty = not case.photographs
    case.needs_review = case.status is not CaseStatus.WAITING
    if case.infant:
        for photograph in case.photographs:
            photograph.rating = None
    reckon_urgency(session, case)
    adults = [events.Photograph(id=one.id, eye=one.eye) for one in case.for_the_model]
    publish(session, events.CaseReceived(id=case.id, revision=case.photographs_revision, photographs=adults))
    if case.infant or case.infant_revision is not None:
        case.infant_revision = case.infant_revision or 0
        views = [
            events.Photograph(id=one.id, eye=one.eye)
            for one in case.photographs
            if case.infant and not one.ungradable_reason
        ]
        publish(session, events.InfantReceived(id=case.id, revision=case.photographs_revision, photographs=views))


def reckon_urgency(session: Session, case: Case) -> None:
    """The model's word counts until an attending has seen every photograph."""
    conditions, curriculum = [code for codes in case.eyes.values() for code in codes], curriculum_in(session)
    if case.status is CaseStatus.WAITING or case.needs_review:
        conditions += [
            code for _, rating in rated(case.photographs) for code in (*rating.conditions, *rating.suggestions)
        ]
    infants = session.scalars(select(InfantEye.urgent).filter_by(case_id=case.id)) if case.infant_revision else ()
    case.urgent = case.flagged_urgent or any(infants) or any(curriculum[code].urgent for code in conditions)


def flag_urgent(clinic: Clinic, actor: str, case_id: str, urgent: bool) -> None:
    with clinic.database.writing() as session:
        case = find(session, case_id)
        case.flagged_urgent = urgent
        reckon_urgency(session, case)
        clinic.audit(session, actor, "flagged a case as urgent" if urgent else "took back an urgent flag", case.id)


def picture(clinic: Clinic, photograph_id: str) -> bytes:
    with clinic.database.reading() as session:
        photograph = session.get(Photograph, photograph_id)
    if photograph is None or photograph.picture is None or photograph.custody is Custody.REMOVED:
        raise NotFound("No such photograph.")
    return clinic.objects.get(photograph.picture)
