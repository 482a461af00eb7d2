"""A photograph that arrives under a second patient waits for a technician."""

from enum import StrEnum

from pydantic import BaseModel
from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core.contracts.requests import Request
from retinue_core.errors import NotFound
from retinue_gateway.cases.mending import withdraw_photograph
from retinue_gateway.cases.schemas import Patient
from retinue_gateway.cases.views import audit_sight, patient_of
from retinue_gateway.cases.visits import photographs_changed
from retinue_gateway.clinic import Clinic
from retinue_gateway.intake.purge import doom, original_key
from retinue_gateway.tables import Custody, Photograph


class Owner(StrEnum):
    FIRST_PATIENT = "first-patient"
    NEW_PATIENT = "new-patient"
    # Two photographs that a faulty camera gave one UID.
    BOTH = "both"


class Ruling(Request):
    belongs_to: Owner


class HeldPhotograph(BaseModel):
    id: str
    first_photograph_id: str | None
    first_patient: Patient | None
    new_patient: Patient | None


class HeldPhotographs(BaseModel):
    photographs: list[HeldPhotograph]


def list_held(clinic: Clinic, actor: str) -> HeldPhotographs:
    found, shown = [], []
    with clinic.database.reading() as session:
        held = select(Photograph).filter_by(custody=Custody.HELD).order_by(Photograph.received_at)
        for photograph in session.scalars(held.limit(100)):
            first = next(iter(_filed_twins(session, photograph)), None)
            shown += [one.case_id for one in (photograph, first) if one]
            found.append(
                HeldPhotograph(
                    id=photograph.id,
                    first_photograph_id=first.id if first else None,
                    first_patient=patient_of(first.case) if first else None,
                    new_patient=patient_of(photograph.case),
                )
            )
    audit_sight(clinic, actor, shown)
    return HeldPhotographs(photographs=found)


def rule(clinic: Clinic, actor: str, photograph_id: str, owner: Owner) -> None:
    with clinic.database.writing() as session:
        photograph = session.get(Photograph, photograph_id)
        if photograph is None or photograph.custody is not Custody.HELD:
            raise NotFound("No such photograph is held.")
        if owner is Owner.NEW_PATIENT:
            for twin in _filed_twins(session, photograph):
                withdraw_photograph(session, twin)
        if owner is Owner.FIRST_PATIENT:
            doom(session, *filter(None, (original_key(photograph), photograph.picture)))
            photograph.custody, photograph.picture = Custody.REMOVED, None
        else:
            photograph.custody = Custody.FILED
            photographs_changed(session, photograph.case)
        clinic.audit(session, actor, f"ruled on a held photograph: {owner}", photograph.case_id)


def _filed_twins(session: Session, photograph: Photograph) -> list[Photograph]:
    return list(session.scalars(select(Photograph).filter_by(source=photograph.source, custody=Custody.FILED)))
