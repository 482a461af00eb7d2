"""Self-test. It closes with the library, while the resident has a case to answer."""

from fastapi import APIRouter

from retinue_gateway.clinic import TheClinic
from retinue_gateway.encounters.blinding import LibraryReader
from retinue_gateway.self_test import cards

router = APIRouter(prefix="/api/v1", tags=["Self-test"])


@router.get("/self-test")
def get_question(caller: LibraryReader, clinic: TheClinic) -> cards.Question:
    return cards.next_question(clinic, caller.id)


@router.post("/self-test/{library_case_id}")
def answer_question(
    caller: LibraryReader, library_case_id: str, body: cards.Attempt, clinic: TheClinic
) -> cards.Outcome:
    """It is not graded, and nobody else sees it."""
    return cards.attempt(clinic, caller.id, library_case_id, body)
