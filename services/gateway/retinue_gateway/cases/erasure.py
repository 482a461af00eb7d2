"""Erases a patient: identifiers, photographs, library copies and embeddings. Residents' grades survive."""

from pydantic import BaseModel, Field, model_validator
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from retinue_core.columns import new_id
from retinue_core.contracts.portfolio import Encounter, EncounterQuery, Encounters, Release, State
from retinue_core.contracts.requests import Label, Request
from retinue_core.errors import Conflict, NotFound
from retinue_core.objects import panorama_folder
from retinue_gateway.cases.validation import take_out_of_teaching
from retinue_gateway.cases.visits import photographs_changed
from retinue_gateway.clinic import Clinic, Peers
from retinue_gateway.intake.purge import delete_doomed, doom, original_key
from retinue_gateway.library.shelving import destroy_pixels
from retinue_gateway.tables import Case, CaseStatus, Custody, InfantEye, Issuer, LibraryCase, Photograph, Tombstone


class Erasure(Request):
    patient_id: Label | None = None
    issuer: Label | None = Field(None, description="Needed only if two issuers use that ID.")
    case_id: Label | None = Field(None, description="For a visit with no patient ID, or an imported library case.")
    dry_run: bool = Field(False, description="Count what would be erased.")

    @model_validator(mode="after")
    def _names_one(self) -> "Erasure":
        if bool(self.patient_id) == bool(self.case_id):
            raise ValueError("give either patient_id or case_id")
        return self


class Erased(BaseModel):
    visits: int
    photographs: int
    library_cases: int
    done: bool


def erase(clinic: Clinic, peers: Peers, actor: str, actor_id: str, erasure: Erasure) -> Erased:
    with clinic.database.reading() as session:
        visits, shelved = _find(clinic, session, erasure)
        photographs = sum(one.custody is not Custody.REMOVED for visit in visits for one in visit.all_photographs)
    if not erasure.dry_run:
        _take_back(peers, actor_id, [case.id for case in shelved])
        answered = {one.case_id for one in _encounters(peers, [visit.id for visit in visits]) if one.answer}
        with clinic.database.writing() as session:
            visits, shelved = _find(clinic, session, erasure)
            for copy in shelved:
                destroy_pixels(session, copy)
                if copy.source_file:
                    session.merge(Tombstone(pseudonym=copy.source_file, day=clinic.clock.today()))
            for visit in visits:
                _erase_visit(clinic, session, visit)
                if visit.status is CaseStatus.VALIDATED and visit.id not in answered:
                    take_out_of_teaching(session, visit, CaseStatus.DISMISSED)
            clinic.audit(session, actor, "erased a patient", *(one.id for one in visits), *(one.id for one in shelved))
        clinic.database.scrub()
        delete_doomed(clinic)
    return Erased(visits=len(visits), photographs=photographs, library_cases=len(shelved), done=not erasure.dry_run)


def _find(clinic: Clinic, session: Session, erasure: Erasure) -> tuple[list[Case], list[LibraryCase]]:
    if erasure.patient_id:
        issuers = [erasure.issuer] if erasure.issuer else ["", *session.scalars(select(Issuer.name))]
        pseudonyms = [clinic.pseudonym("patient", issuer, erasure.patient_id) for issuer in issuers]
        found = set(session.scalars(select(Photograph.patient).where(Photograph.patient.in_(pseudonyms))))
        if len(found) > 1:
            raise Conflict(
                "Two issuers use that patient ID. Name the issuer, or give the id of one of the patient's cases."
            )
        case_id = None
    else:
        shelved = session.get(LibraryCase, erasure.case_id)
        if shelved and not shelved.source_case_id:
            return [], [shelved]
        case_id = shelved.source_case_id if shelved else erasure.case_id
        found = set(session.scalars(select(Photograph.patient).filter_by(case_id=case_id))) - {""}
    theirs = select(Photograph.case_id).where(Photograph.patient.in_(found) | (Photograph.case_id == case_id))
    visits = list(session.scalars(select(Case).where(Case.id.in_(theirs))))
    if not visits:
        raise NotFound("No such patient. If the PACS sends an Issuer of Patient ID, give that too.")
    return visits, [visit.library_case for visit in visits if visit.library_case]


def _take_back(peers: Peers, actor_id: str, library_case_ids: list[str]) -> None:
    """Open virtual cases, which would be left with no photograph."""
    for encounter in _encounters(peers, library_case_ids):
        if encounter.state is State.OPEN:
            peers.portfolio.post(
                f"/encounters/{encounter.id}/release", Release(reason="The case was erased.", by_id=actor_id)
            )


def _encounters(peers: Peers, case_ids: list[str]) -> list[Encounter]:
    return peers.portfolio.ask(Encounters, "/encounters/search", EncounterQuery(case_ids=case_ids)).encounters


def _erase_visit(clinic: Clinic, session: Session, visit: Case) -> None:
    for photograph in list(visit.all_photographs):
        # One that was moved or removed here is another patient's, or nobody's.
        source = photograph.source if photograph.custody is not Custody.REMOVED else None
        for pseudonym in filter(None, (photograph.patient, source)):
            session.merge(Tombstone(pseudonym=pseudonym, day=clinic.clock.today()))
        doom(session, *filter(None, (original_key(photograph), photograph.picture)))
        session.delete(photograph)
    session.flush()
    session.expire(visit, ["all_photographs"])
    session.execute(delete(InfantEye).filter_by(case_id=visit.id))
    doom(session, f"{panorama_folder(visit.id)}/")
    visit.visit, visit.patient_id, visit.patient_name, visit.issuer, visit.purged = new_id(), None, None, "", True
    photographs_changed(session, visit)
    visit.needs_review = False
