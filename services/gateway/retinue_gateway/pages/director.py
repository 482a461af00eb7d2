"""The pages about the programme and its curriculum."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from retinue_core.contracts.portfolio import Group
from retinue_core.curriculum import GRADED, OTHER, ROP, ConditionCode
from retinue_core.errors import NotFound
from retinue_core.vocabulary import Role
from retinue_gateway.access import Director, Teacher
from retinue_gateway.cases import corrections
from retinue_gateway.clinic import TheClinic, ThePeers
from retinue_gateway.curriculum import routes as curriculum_api
from retinue_gateway.encounters import routes as teaching_api
from retinue_gateway.library import views as library
from retinue_gateway.pages.rendering import render
from retinue_gateway.paging import TheOffset
from retinue_gateway.programme import overview, questionnaire

router = APIRouter(include_in_schema=False)


@router.get("/programme")
def programme(caller: Teacher, request: Request, clinic: TheClinic, peers: ThePeers, page: TheOffset) -> Response:
    cohort, shelves = overview.overview(clinic, peers), teaching_api.list_empty_shelves(caller, peers).shelves
    return render(
        request,
        caller,
        "programme/cohort",
        cohort=cohort,
        page=page,
        initiation_months=clinic.settings.initiation_months,
        behind=sorted((one for one in cohort.residents if one.behind), key=lambda one: one.goals.competent),
        empty_shelves=len(shelves),
        wanted=sorted({code for shelf in shelves for code in shelf.conditions}),
        counts=library.counts(clinic),
        cameras=corrections.by_camera(clinic).cameras,
        hint=library.WHERE_TO_GET_A_SET,
    )


@router.get("/programme/balance")
def balance(caller: Teacher, request: Request, clinic: TheClinic, peers: ThePeers, page: TheOffset) -> Response:
    markers = overview.leniencies(clinic, peers).markers if caller.role is Role.DIRECTOR else None
    return render(
        request,
        caller,
        "programme/balance",
        residents=overview.overview(clinic, peers).residents,
        markers=markers,
        page=page,
    )


@router.get("/programme/model")
def model(caller: Teacher, request: Request, clinic: TheClinic) -> Response:
    cameras, proposals = corrections.by_camera(clinic).cameras, corrections.by_condition(clinic).proposals
    return render(request, caller, "programme/model", cameras=cameras, proposals=proposals)


@router.get("/programme/questionnaire")
def questionnaire_results(caller: Director, request: Request, clinic: TheClinic) -> Response:
    return render(
        request,
        caller,
        "programme/questionnaire",
        results=questionnaire.results(clinic),
        fewest=questionnaire.FEWEST_SHOWN,
    )


@router.get("/curriculum")
def curriculum(caller: Director, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    return render(
        request,
        caller,
        "programme/curriculum",
        checklists={one.condition: one for one in curriculum_api.list_checklists(caller, peers).checklists},
        rare={one.condition: one for one in curriculum_api.list_rare_conditions(caller, peers).conditions},
        counts=library.counts(clinic),
    )


@router.get("/curriculum/{condition}")
def edit_condition(
    caller: Director, condition: ConditionCode, request: Request, clinic: TheClinic, peers: ThePeers
) -> Response:
    checklist, teachable = None, condition not in (*GRADED, OTHER, ROP)
    with suppress(NotFound):
        checklist = curriculum_api.get_checklist(caller, condition, peers)
    taught = curriculum_api.list_rare_conditions(caller, peers).conditions if teachable else []
    return render(
        request,
        caller,
        "programme/condition",
        condition=clinic.curriculum()[condition],
        checklist=checklist,
        vocabulary=curriculum_api.get_vocabulary(caller, peers),
        groups=list(Group),
        teachable=teachable,
        taught=next((one for one in taught if one.condition == condition), None),
    )


@router.get("/curriculum/{condition}/examples")
def pick_examples(
    caller: Director,
    condition: ConditionCode,
    request: Request,
    clinic: TheClinic,
    page: TheOffset,
    among: ConditionCode | None = None,
) -> Response:
    shelf = library.browse(clinic, page, among, with_basis=False)
    return render(
        request,
        caller,
        "programme/examples",
        condition=clinic.curriculum()[condition],
        library=shelf,
        chosen=among,
        page=page,
    )
