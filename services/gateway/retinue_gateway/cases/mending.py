"""A technician's corrections: a photograph under the wrong eye or patient, or one that should not be there."""

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core.columns import new_id
from retinue_core.contracts.requests import Label, Request
from retinue_core.errors import Conflict, NotFound, Refusal
from retinue_core.objects import fundus_key
from retinue_core.vocabulary import Eye
from retinue_gateway.cases.validation import take_out_of_teaching
from retinue_gateway.cases.visits import name_patient, open_visit, photographs_changed
from retinue_gateway.clinic import Clinic
from retinue_gateway.intake.purge import delete_doomed, doom, original_key
from retinue_gateway.library.shelving import destroy_pixels
from retinue_gateway.tables import CaseStatus, Custody, Photograph, Tombstone
from retinue_imaging.dicom import Identity


class Mending(Request):
    eye: Eye | None = None
    patient_id: Label | None = Field(None, description="The right patient. It moves to their visit of the same day.")
    issuer: Label | None = Field(None, description="Who issued that ID. By default, the same as the wrong one's.")
    patient_name: Label | None = None


def mend(clinic: Clinic, actor: str, photograph_id: str, mending: Mending) -> str:
    """Returns the case that it is now in."""
    copy = _copied(clinic, photograph_id) if mending.patient_id else None
    try:
        with clinic.database.writing() as session:
            photograph = _filed(session, photograph_id)
            if copy:
                photograph = _move(clinic, session, actor, photograph, copy, mending)
            if mending.patient_name and not photograph.case.purged:
                photograph.case.patient_name = mending.patient_name
                clinic.audit(session, actor, "corrected a patient's name", photograph.case.id)
            if mending.eye and mending.eye is not photograph.eye:
                photograph.eye = mending.eye
                photographs_changed(session, photograph.case)
                clinic.audit(session, actor, "corrected a photograph's eye", photograph.case.id)
    except Refusal:
        for key in _keys(copy) if copy else ():
            clinic.objects.delete(key)
        raise
    delete_doomed(clinic)
    return photograph.case_id


def remove(clinic: Clinic, actor: str, photograph_id: str) -> None:
    with clinic.database.writing() as session:
        photograph = _filed(session, photograph_id)
        withdraw_photograph(session, photograph)
        clinic.audit(session, actor, "removed a photograph", photograph.case_id)
    delete_doomed(clinic)


def withdraw_photograph(session: Session, photograph: Photograph) -> None:
    """Its row stays, so that a resend does not put it back. A library copy of the visit may hold it, so goes too."""
    case = photograph.case
    doom(session, *_keys(photograph))
    photograph.custody, photograph.picture, photograph.rating, photograph.heat_maps = Custody.REMOVED, None, None, None
    if case.library_case and not photograph.ungradable_reason:
        destroy_pixels(session, case.library_case)
    photographs_changed(session, case)
    if case.empty and case.status is CaseStatus.VALIDATED:
        take_out_of_teaching(session, case, CaseStatus.WAITING)


def _filed(session: Session, photograph_id: str) -> Photograph:
    photograph = session.get(Photograph, photograph_id)
    if photograph is None or photograph.custody is not Custody.FILED:
        raise NotFound("No such photograph.")
    return photograph


def _keys(photograph: Photograph) -> list[str]:
    return list(filter(None, (original_key(photograph), photograph.picture)))


def _copied(clinic: Clinic, photograph_id: str) -> Photograph:
    """Under a new id, so that nothing that other services know of the wrong patient's visit follows it."""
    with clinic.database.reading() as session:
        wrong = _filed(session, photograph_id)
    same = ("source", "eye", "received_at", "ungradable_reason", "infant", "camera")
    copy = Photograph(id=new_id(), custody=Custody.FILED, **{name: getattr(wrong, name) for name in same})
    if wrong.picture:
        copy.picture = f"{original_key(copy)}.jpg" if wrong.ungradable_reason else fundus_key(copy.id)
    for old, new in zip(_keys(wrong), _keys(copy), strict=True):
        if content := clinic.objects.find(old):
            clinic.objects.put(new, content)
    return copy


def _move(
    clinic: Clinic, session: Session, actor: str, wrong: Photograph, copy: Photograph, mending: Mending
) -> Photograph:
    identity = Identity(str(mending.patient_id), mending.issuer or wrong.case.issuer, mending.patient_name or "")
    copy.patient = clinic.pseudonym("patient", identity.issuer, identity.patient_id)
    if copy.patient == wrong.patient:
        doom(session, *_keys(copy))
        return wrong
    erased = session.get(Tombstone, copy.patient)
    if erased and wrong.case.day <= erased.day:
        raise Conflict("That patient has been erased. Remove the photograph instead.")
    case = open_visit(clinic, session, copy.patient, wrong.case.day)
    case.site, case.purged = case.site or wrong.case.site, case.purged or wrong.case.purged
    case.received_at = min(case.received_at, wrong.case.received_at)
    if earlier := session.scalar(select(Photograph).filter_by(source=copy.source, patient=copy.patient)):
        doom(session, *_keys(earlier))
        session.delete(earlier)
        session.flush()
        session.expire(earlier.case, ["all_photographs"])
    name_patient(session, case, identity)
    case.all_photographs.append(copy)
    photographs_changed(session, case)
    withdraw_photograph(session, wrong)
    clinic.audit(session, actor, "moved a photograph to another patient", wrong.case_id, case.id)
    return copy
