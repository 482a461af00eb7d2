"""The teaching library."""

from fastapi import APIRouter, Response

from retinue_core.curriculum import ConditionCode
from retinue_core.vocabulary import Role
from retinue_gateway.access import Teacher
from retinue_gateway.clinic import TheClinic
from retinue_gateway.encounters.blinding import LibraryReader
from retinue_gateway.library import shelving, views
from retinue_gateway.library.schemas import Approval, Correction, Library, LibraryCaseView
from retinue_gateway.paging import ThePage
from retinue_gateway.pictures import Jpeg, TheWidth, jpeg

router = APIRouter(prefix="/api/v1", tags=["Library"])


@router.get("/library")
def browse_library(
    caller: LibraryReader, clinic: TheClinic, page: ThePage, condition: ConditionCode | None = None
) -> Library:
    """Closed to a resident who has a case to answer."""
    return views.browse(
        clinic, page, condition and clinic.curriculum()[condition].code, with_basis=caller.role is not Role.RESIDENT
    )


@router.get("/library/photographs/{photograph_id}", response_class=Jpeg)
def get_library_photograph(caller: LibraryReader, photograph_id: str, width: TheWidth, clinic: TheClinic) -> Response:
    return jpeg(views.picture(clinic, photograph_id), width)


@router.post("/cases/{case_id}/library-approval", status_code=201)
def approve_for_library(caller: Teacher, case_id: str, body: Approval, clinic: TheClinic) -> LibraryCaseView:
    """Look first: a name burned in over the fundus itself is not masked."""
    return views.get_case(clinic, shelving.approve(clinic, caller.username, case_id, body))


@router.post("/library/{library_case_id}/correction")
def correct_library_case(caller: Teacher, library_case_id: str, body: Correction, clinic: TheClinic) -> LibraryCaseView:
    """Refiles every encounter on the case."""
    shelving.correct(clinic, caller.username, library_case_id, body)
    return views.get_case(clinic, library_case_id)


@router.delete("/library/{library_case_id}", status_code=204)
def withdraw_library_case(caller: Teacher, library_case_id: str, clinic: TheClinic) -> None:
    """It is handed out and shown no more. Work already assigned on it stands."""
    shelving.withdraw(clinic, caller.username, library_case_id)
