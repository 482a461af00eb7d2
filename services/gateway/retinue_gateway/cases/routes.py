"""Cases, for the clinic's staff."""

from datetime import date

from fastapi import APIRouter, Response

from retinue_core.contracts.difficulty import SimilarCases
from retinue_core.curriculum import ConditionCode
from retinue_gateway.access import Administrator, Staff, Teacher
from retinue_gateway.cases import corrections, erasure, evidence, mending, validation, views, visits
from retinue_gateway.cases.schemas import Cases, CaseView, Decision, Urgency, Validation
from retinue_gateway.clinic import TheClinic, ThePeers
from retinue_gateway.paging import ThePage
from retinue_gateway.pictures import Jpeg, Png, TheWidth, jpeg, png
from retinue_gateway.tables import CaseStatus

router = APIRouter(prefix="/api/v1", tags=["Cases"])


@router.get("/cases")
def list_cases(
    caller: Staff, clinic: TheClinic, page: ThePage, status: CaseStatus | None = None, day: date | None = None
) -> Cases:
    """Latest first."""
    return views.list_cases(clinic, caller.username, page, *views.matching(status, day), latest_first=True)


@router.get("/queue")
def get_queue(caller: Staff, clinic: TheClinic, page: ThePage) -> Cases:
    """Today's cases that need an attending: urgent ones first, then in order of arrival."""
    return views.list_cases(clinic, caller.username, page, views.in_live_queue(clinic.clock.today()))


@router.get("/cases/{case_id}")
def get_case(caller: Staff, case_id: str, clinic: TheClinic) -> CaseView:
    return views.get_case(clinic, caller.username, case_id)


@router.post("/cases/{case_id}/validation")
def validate_case(caller: Teacher, case_id: str, body: Validation, clinic: TheClinic) -> CaseView:
    """Confirm the diagnosis or correct it, at any time. A correction keeps the resident and refiles the case."""
    validation.validate(clinic, caller.username, case_id, body, caller.id)
    return views.get_case(clinic, caller.username, case_id)


@router.post("/cases/{case_id}/dismissal")
def dismiss_case(caller: Teacher, case_id: str, clinic: TheClinic, body: Decision | None = None) -> CaseView:
    """Take the case out of teaching."""
    validation.set_aside(clinic, caller.username, case_id, body.revision if body else 0, CaseStatus.DISMISSED)
    return views.get_case(clinic, caller.username, case_id)


@router.post("/cases/{case_id}/reopening")
def reopen_case(caller: Teacher, case_id: str, body: Decision, clinic: TheClinic) -> CaseView:
    """Put the case back in the queue."""
    validation.set_aside(clinic, caller.username, case_id, body.revision, CaseStatus.WAITING)
    return views.get_case(clinic, caller.username, case_id)


@router.post("/cases/{case_id}/undo")
def undo_decision(caller: Teacher, case_id: str, body: Decision, clinic: TheClinic) -> CaseView:
    """Put back what stood before the last confirmation, correction or dismissal."""
    validation.undo(clinic, caller.username, case_id, body.revision)
    return views.get_case(clinic, caller.username, case_id)


@router.put("/cases/{case_id}/urgency", status_code=204)
def set_urgency(caller: Staff, case_id: str, body: Urgency, clinic: TheClinic) -> None:
    visits.flag_urgent(clinic, caller.username, case_id, body.urgent)


@router.get("/cases/{case_id}/similar")
def list_similar_cases(caller: Teacher, case_id: str, clinic: TheClinic, peers: ThePeers) -> SimilarCases:
    """The nearest library cases."""
    with clinic.database.reading() as session:
        case_id = visits.find(session, case_id).id
    return peers.difficulty.get(SimilarCases, f"/cases/{case_id}/similar")


@router.get("/photographs/{photograph_id}", response_class=Jpeg)
def get_photograph(caller: Staff, photograph_id: str, width: TheWidth, clinic: TheClinic) -> Response:
    """The de-identified copy. Original files are never served."""
    return jpeg(visits.picture(clinic, photograph_id), width)


@router.patch("/photographs/{photograph_id}")
def mend_photograph(caller: Staff, photograph_id: str, body: mending.Mending, clinic: TheClinic) -> CaseView:
    """Fix a wrong eye or patient. Gives the case that it is then in."""
    return views.get_case(clinic, caller.username, mending.mend(clinic, caller.username, photograph_id, body))


@router.delete("/photographs/{photograph_id}", status_code=204)
def remove_photograph(caller: Staff, photograph_id: str, clinic: TheClinic) -> None:
    """For good: a resend does not bring it back."""
    mending.remove(clinic, caller.username, photograph_id)


@router.post("/erasures")
def erase_patient(caller: Administrator, body: erasure.Erasure, clinic: TheClinic, peers: ThePeers) -> erasure.Erased:
    """Every visit, photograph, library copy and embedding. Grades survive. It cannot be undone."""
    return erasure.erase(clinic, peers, caller.username, caller.id, body)


@router.get("/photographs/{photograph_id}/heat-maps/{condition}", response_class=Png)
def get_heat_map(caller: Staff, photograph_id: str, condition: ConditionCode, clinic: TheClinic) -> Response:
    """Where the model sees the condition most, as a transparent layer to stretch over the photograph."""
    return png(evidence.heat_map(clinic, photograph_id, condition))


@router.get("/photographs/{photograph_id}/signs", response_class=Png)
def get_signs(caller: Staff, photograph_id: str, clinic: TheClinic, peers: ThePeers) -> Response:
    """Microaneurysms, haemorrhages, hard exudates and cotton-wool spots, outlined on such a layer."""
    return png(evidence.signs(clinic, peers, photograph_id))


@router.get("/cameras")
def list_cameras(caller: Teacher, clinic: TheClinic) -> corrections.Cameras:
    """How often attendings correct the proposal on each camera's photographs, and whether that has risen."""
    return corrections.by_camera(clinic)


@router.get("/corrections")
def list_corrections(caller: Teacher, clinic: TheClinic) -> corrections.ByCondition:
    """How often each proposed condition was corrected lately, and to what."""
    return corrections.by_condition(clinic)
