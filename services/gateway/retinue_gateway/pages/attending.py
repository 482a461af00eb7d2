"""The clinic's pages. Each reads through the same functions as the REST API, so the same audit applies."""

from contextlib import suppress
from math import atan2, degrees, dist

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from retinue_core.contracts.portfolio import Encounters
from retinue_core.errors import Unavailable
from retinue_core.rop.severity import PlusGrade, Zone
from retinue_core.vocabulary import Eye
from retinue_gateway.access import Staff, Teacher
from retinue_gateway.cases import routes as case_api
from retinue_gateway.cases import views as cases
from retinue_gateway.clinic import TheClinic, ThePeers
from retinue_gateway.encounters import views as encounters
from retinue_gateway.intake.held import list_held
from retinue_gateway.pages.rendering import render
from retinue_gateway.pages.shortcuts import shortcuts
from retinue_gateway.paging import Page, TheOffset
from retinue_gateway.rop import eyes
from retinue_gateway.tables import Case, CaseStatus

router = APIRouter(include_in_schema=False)

WAITING_SHOWN, RECENT = Page(limit=60), Page(limit=10)


@router.get("/queue")
def queue(caller: Teacher, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    today, actor = clinic.clock.today(), caller.username
    decided = (Case.day == today) & (Case.status != CaseStatus.WAITING)
    earlier = (Case.day < today) & (Case.status == CaseStatus.WAITING)
    marking = None
    with suppress(Unavailable):  # Patients are seen whether or not the portfolio answers.
        mine = encounters.to_mark(clinic, caller.id, RECENT)
        counts = (encounters.count(peers, query) for query in (mine, encounters.to_mark(clinic, None, RECENT)))
        marking = (encounters.search(clinic, peers, caller, mine), *counts)
    return render(
        request,
        caller,
        "clinic/queue",
        waiting=cases.list_cases(clinic, actor, WAITING_SHOWN, cases.in_live_queue(today)),
        marking=marking,
        decided=cases.list_cases(clinic, actor, RECENT, decided, latest_first=True),
        earlier=cases.list_cases(clinic, actor, Page(limit=5), earlier, latest_first=True),
    )


@router.get("/queue/next")
def next_patient(caller: Teacher, clinic: TheClinic, after: str | None = None) -> Response:
    case_id = cases.next_in_queue(clinic, after)
    return RedirectResponse(f"/cases/{case_id}" if case_id else "/queue", 303)


@router.get("/cases")
def all_cases(
    caller: Teacher, request: Request, clinic: TheClinic, page: TheOffset, status: CaseStatus | None = None
) -> Response:
    found = case_api.list_cases(caller, clinic, page, status)
    return render(request, caller, "clinic/cases", found=found, page=page, status=status)


@router.get("/cases/{case_id}")
def case(caller: Teacher, case_id: str, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    view, similar = cases.get_case(clinic, caller.username, case_id), []
    with suppress(Unavailable):
        similar = case_api.list_similar_cases(caller, case_id, clinic, peers).cases
    return render(request, caller, "clinic/case", case=view, similar=similar, keys=shortcuts(clinic.curriculum()))


@router.get("/cases/{case_id}/rop/{eye}")
def rop_review(caller: Teacher, case_id: str, eye: Eye, request: Request, clinic: TheClinic) -> Response:
    return render(
        request,
        caller,
        "clinic/rop",
        case=cases.get_case(clinic, caller.username, case_id),
        seen=eyes.get_eye(clinic, case_id, eye),
        visits=[(visit, _lined_up(visit)) for visit in eyes.history(clinic, case_id, eye).visits],
        zones=list(Zone),
        plus_grades=list(PlusGrade),
    )


def _lined_up(visit: eyes.EyeView) -> str | None:
    """An SVG transform that puts the disc at the origin and the fovea 100 to its side, so that visits line up."""
    disc, fovea = visit.assessment.disc, visit.assessment.fovea
    if not (disc and fovea):
        return None
    turn = degrees(atan2(fovea[1] - disc[1], fovea[0] - disc[0])) - 180 * (visit.eye is Eye.RIGHT)
    return f"scale({100 / dist(disc, fovea):.4f}) rotate({-turn:.1f}) translate({-disc[0]} {-disc[1]})"


@router.get("/marking")
def all_answers(caller: Teacher, request: Request, clinic: TheClinic, peers: ThePeers, page: TheOffset) -> Response:
    answers = encounters.search(clinic, peers, caller, encounters.to_mark(clinic, None, page))
    return render(request, caller, "clinic/answers", answers=answers, page=page)


@router.get("/marking/next")
def next_answer(caller: Teacher, clinic: TheClinic, peers: ThePeers) -> Response:
    found = peers.portfolio.ask(
        Encounters, "/encounters/search", encounters.to_mark(clinic, caller.id, Page(limit=1))
    ).encounters
    return RedirectResponse(f"/encounters/{found[0].id}" if found else "/queue", 303)


@router.get("/upload")
def upload(caller: Staff, request: Request, clinic: TheClinic, page: TheOffset) -> Response:
    received = cases.list_cases(clinic, caller.username, page, latest_first=True)
    held = list_held(clinic, caller.username).photographs[: RECENT.limit]
    return render(request, caller, "clinic/upload", received=received, held=held, page=page)


@router.get("/visits/{case_id}")
def visit(caller: Staff, case_id: str, request: Request, clinic: TheClinic) -> Response:
    return render(request, caller, "clinic/visit", case=cases.get_case(clinic, caller.username, case_id))
