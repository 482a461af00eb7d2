"""The pages of the rota and of allocation."""

from fastapi import APIRouter, Request, Response

from retinue_core.contracts.rota import Duty
from retinue_core.errors import NotFound
from retinue_core.settings import WEEKDAYS
from retinue_core.vocabulary import Role
from retinue_gateway.access import RosterKeeper, Teacher
from retinue_gateway.accounts import people
from retinue_gateway.clinic import TheClinic, ThePeers
from retinue_gateway.encounters import routes as teaching_api
from retinue_gateway.pages.rendering import render
from retinue_gateway.paging import Page, TheOffset
from retinue_gateway.rota import routes as rota_api

router = APIRouter(include_in_schema=False)


@router.get("/rota")
def rota(caller: RosterKeeper, request: Request, clinic: TheClinic, peers: ThePeers, page: TheOffset) -> Response:
    teaches = caller.role is not Role.ADMINISTRATOR
    handovers = teaching_api.list_handovers(caller, peers, Page(limit=20)).releases if teaches else []
    return render(
        request,
        caller,
        "rota/today",
        page=page,
        rotas=rota_api.get_rota(caller, peers),
        names=people.names(clinic),
        handovers=handovers,
    )


@router.get("/rota/{resident_id}")
def resident_rota(
    caller: RosterKeeper, resident_id: str, request: Request, clinic: TheClinic, peers: ThePeers
) -> Response:
    kept = {one.resident_id: one.rota for one in rota_api.get_rota(caller, peers).residents}
    if resident_id not in kept:
        raise NotFound("No such resident.")
    resident = people.get(clinic, resident_id)
    return render(
        request,
        caller,
        "rota/resident",
        resident=resident,
        rota=kept[resident_id],
        weekdays=WEEKDAYS,
        duties=list(Duty),
    )


@router.get("/allocation")
def allocation(caller: Teacher, request: Request, clinic: TheClinic, peers: ThePeers, page: TheOffset) -> Response:
    outlook, policy = rota_api.get_outlook(caller, peers), rota_api.get_policy(caller, peers)
    months = policy.catch_up_months or clinic.settings.catch_up_months
    return render(
        request,
        caller,
        "programme/allocation",
        page=page,
        outlook=outlook,
        policy=policy,
        months=months,
        names=people.names(clinic),
    )


@router.get("/encounters/{encounter_id}/why")
def why(caller: Teacher, encounter_id: str, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    decision = teaching_api.get_decision(caller, encounter_id, clinic, peers)
    return render(request, caller, "clinic/why", decision=decision, names=people.names(clinic))
