"""Each page reads through the same functions as the REST API, so the same blinding and audit apply."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from retinue_core.contracts.portfolio import State
from retinue_core.contracts.rota import Whereabouts
from retinue_core.curriculum import ConditionCode
from retinue_core.vocabulary import Role
from retinue_gateway.access import Administrator, AnyPerson, Clinician, Resident, Staff, Teacher
from retinue_gateway.accounts import credentials, people
from retinue_gateway.cases import routes as case_api
from retinue_gateway.cases import views as cases
from retinue_gateway.clinic import TheClinic, ThePeers
from retinue_gateway.encounters import routes as teaching_api
from retinue_gateway.encounters import views as encounters
from retinue_gateway.encounters.blinding import LibraryReader
from retinue_gateway.intake.held import list_held
from retinue_gateway.library import routes as library_api
from retinue_gateway.library import views as library
from retinue_gateway.operations import routes as operations_api
from retinue_gateway.pages.rendering import NAVIGATION, render
from retinue_gateway.paging import Page, ThePage
from retinue_gateway.tables import Case, CaseStatus

router = APIRouter(include_in_schema=False)

RECENT = Page(limit=20)


@router.get("/sign-in")
def sign_in(request: Request) -> Response:
    return render(request, None, "sign_in")


@router.get("/")
def home(caller: AnyPerson) -> Response:
    return RedirectResponse(next(iter(NAVIGATION[caller.role])), 303)


@router.get("/account")
def account(caller: AnyPerson, request: Request) -> Response:
    return render(request, caller, "account")


@router.get("/queue")
def queue(caller: Teacher, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    today, actor = clinic.clock.today(), caller.username
    decided = (Case.day == today) & (Case.status != CaseStatus.WAITING)
    earlier = (Case.day < today) & (Case.status == CaseStatus.WAITING)
    return render(
        request,
        caller,
        "queue",
        waiting=cases.list_cases(clinic, actor, Page(), cases.in_live_queue(today)),
        to_mark=encounters.list_encounters(clinic, peers, caller, Page(), State.TO_MARK),
        decided=cases.list_cases(clinic, actor, Page(), decided, latest_first=True),
        earlier=cases.list_cases(clinic, actor, RECENT, earlier, latest_first=True),
    )


@router.get("/cases/{case_id}")
def case(caller: Teacher, case_id: str, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    similar = case_api.list_similar_cases(caller, case_id, clinic, peers).cases
    return render(request, caller, "case", case=cases.get_case(clinic, caller.username, case_id), similar=similar)


@router.get("/upload")
def upload(caller: Staff, request: Request, clinic: TheClinic) -> Response:
    received = cases.list_cases(clinic, caller.username, RECENT, Case.day == clinic.clock.today(), latest_first=True)
    return render(request, caller, "upload", received=received, held=list_held(clinic, caller.username).photographs)


@router.get("/today")
def today(caller: Resident, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    recent = encounters.list_encounters(clinic, peers, caller, RECENT, None)
    return render(
        request,
        caller,
        "today",
        unanswered=encounters.list_encounters(clinic, peers, caller, Page(), State.OPEN),
        answered=[encounter for encounter in recent if encounter.details],
        graded_from=clinic.settings.graded_from(people.get(clinic, caller.id).started_on),
        place=peers.allocator.get(Whereabouts, f"/residents/{caller.id}/whereabouts"),
    )


@router.get("/encounters/{encounter_id}")
def encounter(caller: Clinician, encounter_id: str, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    view = encounters.get_encounter(clinic, peers, caller, encounter_id)
    if view.details is None:
        return render(request, caller, "answer", encounter=view, vocabulary=teaching_api.get_vocabulary(caller, peers))
    mark = view.details.mark
    marker = people.get(clinic, mark.marker_id).name if mark else None
    if caller.role is Role.RESIDENT:
        return render(request, caller, "feedback", encounter=view, marker=marker)
    others = [one for one in people.everyone(clinic, Role.RESIDENT) if one.active and one.id != view.resident_id]
    return render(
        request,
        caller,
        "marking",
        encounter=view,
        marker=marker,
        other_residents=others,
        in_library=library.holds(clinic, view.details.case_id),
    )


@router.get("/portfolio")
def own_portfolio(caller: Resident, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    return portfolio(caller, caller.id, request, clinic, peers)


@router.get("/residents/{resident_id}")
def portfolio(caller: Clinician, resident_id: str, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    files = encounters.get_portfolio(clinic, peers, caller, resident_id)
    return render(request, caller, "portfolio", portfolio=files, resident=people.get(clinic, resident_id))


@router.get("/programme")
def programme(caller: Teacher, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    residents = [person for person in people.everyone(clinic, Role.RESIDENT) if person.active]
    return render(
        request,
        caller,
        "programme",
        cohort=[(person, encounters.get_portfolio(clinic, peers, caller, person.id)) for person in residents],
        graded_from=clinic.settings.graded_from,
        shelves=teaching_api.list_empty_shelves(caller, peers).shelves,
        counts=library.counts(clinic),
        cameras=case_api.list_cameras(caller, clinic).cameras,
        hint=library.WHERE_TO_GET_A_SET,
    )


@router.get("/library")
def browse(
    caller: LibraryReader, request: Request, clinic: TheClinic, page: ThePage, condition: ConditionCode | None = None
) -> Response:
    shelf = library_api.browse_library(caller, clinic, page, condition)
    return render(request, caller, "library", library=shelf, chosen=condition, page=page)


@router.get("/checklists")
def checklists(caller: Clinician, request: Request, peers: ThePeers) -> Response:
    return render(request, caller, "checklists", checklists=teaching_api.list_checklists(caller, peers).checklists)


@router.get("/people")
def accounts(caller: Administrator, request: Request, clinic: TheClinic) -> Response:
    everyone = [person for person in people.everyone(clinic) if person.password_hash]
    return render(request, caller, "people", people=everyone, tokens=credentials.tokens(clinic), roles=list(NAVIGATION))


@router.get("/operations")
def operations(caller: Administrator, request: Request, clinic: TheClinic, peers: ThePeers, page: ThePage) -> Response:
    status = operations_api.list_services(caller, request, clinic, peers)
    audit = operations_api.read_audit_log(caller, clinic, page).entries
    return render(request, caller, "operations", health=status, audit=audit, page=page)
