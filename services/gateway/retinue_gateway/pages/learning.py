"""The pages of answering, marking and study. They read through the same functions as the REST API, and its blinding."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from retinue_core.contracts.portfolio import State
from retinue_core.contracts.rota import Whereabouts
from retinue_core.curriculum import ConditionCode
from retinue_core.errors import NotFound, Unavailable
from retinue_core.vocabulary import Role
from retinue_gateway.access import Clinician, Resident
from retinue_gateway.accounts import people
from retinue_gateway.clinic import TheClinic, ThePeers
from retinue_gateway.curriculum import routes as curriculum_api
from retinue_gateway.encounters import views as encounters
from retinue_gateway.encounters.blinding import LibraryReader, library_is_open
from retinue_gateway.encounters.markers import Markers
from retinue_gateway.library import routes as library_api
from retinue_gateway.library import views as library
from retinue_gateway.pages.rendering import render
from retinue_gateway.paging import Page, TheOffset
from retinue_gateway.programme import questionnaire
from retinue_gateway.self_test import cards

router = APIRouter(include_in_schema=False)


@router.get("/today")
def today(caller: Resident, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    answered = [
        encounter
        for state in (State.TO_MARK, State.MARKED, State.SEEN)
        for encounter in encounters.list_encounters(clinic, peers, caller, Page(limit=8), state)
    ]
    return render(
        request,
        caller,
        "learning/today",
        unanswered=encounters.list_encounters(clinic, peers, caller, Page(limit=30), State.OPEN),
        answered=sorted(answered, key=lambda encounter: encounter.day, reverse=True)[:8],
        graded_from=clinic.settings.graded_from(people.get(clinic, caller.id).started_on),
        place=peers.allocator.get(Whereabouts, f"/residents/{caller.id}/whereabouts"),
        quarter=questionnaire.due(clinic, caller.id).quarter,
    )


@router.get("/encounters/{encounter_id}")
def encounter(caller: Clinician, encounter_id: str, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    view = encounters.get_encounter(clinic, peers, caller, encounter_id)
    if view.details is None:
        return render(
            request, caller, "learning/answer", encounter=view, vocabulary=curriculum_api.get_vocabulary(caller, peers)
        )
    marked_by = people.get(clinic, view.details.mark.marker_id).name if view.details.mark else None
    if caller.role is Role.RESIDENT:
        is_open, alike = library_is_open(caller, peers), None
        with suppress(Unavailable):
            alike = encounters.look_alikes(peers, view.details) if is_open else None
        return render(
            request, caller, "learning/feedback", encounter=view, marked_by=marked_by, alike=alike, library_open=is_open
        )
    unanswered = view.state is State.OPEN
    return render(
        request,
        caller,
        "learning/marking",
        encounter=view,
        marked_by=marked_by,
        other_residents=[
            one for one in people.everyone(clinic, Role.RESIDENT) if one.active and one.id != view.resident_id
        ]
        if unanswered
        else [],
        teachers=Markers(clinic).teachers,
        in_library=library.holds(clinic, view.details.case_id),
    )


@router.get("/portfolio")
def own_portfolio(caller: Resident, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    return portfolio(caller, caller.id, request, clinic, peers)


@router.get("/residents/{resident_id}")
def portfolio(caller: Clinician, resident_id: str, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    files, resident = encounters.get_portfolio(clinic, peers, caller, resident_id), people.get(clinic, resident_id)
    return render(
        request, caller, "learning/portfolio", portfolio=files, resident=resident, teachers=Markers(clinic).teachers
    )


@router.get("/residents/{resident_id}/cases")
def their_cases(
    caller: Clinician, resident_id: str, request: Request, clinic: TheClinic, peers: ThePeers, page: TheOffset
) -> Response:
    resident = encounters.resident_for(clinic, caller, resident_id)
    listed = encounters.list_encounters(clinic, peers, caller, page, None, resident.id)
    return render(request, caller, "learning/cases", encounters=listed, resident=resident, page=page)


@router.get("/library")
def browse(
    caller: LibraryReader, request: Request, clinic: TheClinic, page: TheOffset, condition: ConditionCode | None = None
) -> Response:
    return render(
        request,
        caller,
        "learning/library",
        library=library_api.browse_library(caller, clinic, page, condition),
        chosen=condition,
        page=page,
    )


@router.get("/library/{library_case_id}")
def library_case(caller: LibraryReader, library_case_id: str, request: Request, clinic: TheClinic) -> Response:
    case = library.get_case(clinic, library_case_id)
    if case.withdrawn:
        raise NotFound("That case has been withdrawn from the library.")
    return render(request, caller, "learning/library_case", case=case)


@router.get("/self-test")
def self_test(caller: LibraryReader, request: Request, clinic: TheClinic) -> Response:
    return render(request, caller, "learning/self_test", question=cards.next_question(clinic, caller.id))


@router.get("/study")
def study(caller: Clinician, request: Request) -> Response:
    return render(request, caller, "learning/study")


@router.get("/study/{condition}")
def study_condition(
    caller: Clinician, condition: ConditionCode, request: Request, clinic: TheClinic, peers: ThePeers
) -> Response:
    checklist = curriculum_api.get_checklist(caller, condition, peers)
    examples = (
        library.browse(clinic, Page(limit=6), condition, with_basis=False).cases
        if library_is_open(caller, peers)
        else None
    )
    return render(request, caller, "learning/study_condition", checklist=checklist, examples=examples)


@router.get("/questionnaire")
def own_questionnaire(caller: Resident, request: Request, clinic: TheClinic) -> Response:
    return render(request, caller, "learning/questionnaire", questionnaire=questionnaire.due(clinic, caller.id))
