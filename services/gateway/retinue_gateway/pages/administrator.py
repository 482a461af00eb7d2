"""The administrator's pages."""

from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response

from retinue_gateway.access import Administrator
from retinue_gateway.accounts import credentials, people
from retinue_gateway.accounts.routes import own_url
from retinue_gateway.clinic import TheClinic, ThePeers
from retinue_gateway.operations import audit, first_run
from retinue_gateway.operations import routes as operations_api
from retinue_gateway.pages.rendering import NAVIGATION, render
from retinue_gateway.paging import TheOffset

router = APIRouter(include_in_schema=False)


@router.get("/start")
def start(caller: Administrator, request: Request, clinic: TheClinic) -> Response:
    return render(
        request,
        caller,
        "administration/start",
        done=first_run.first_run(clinic),
        url=own_url(request, clinic),
        settings=clinic.settings,
    )


@router.get("/people")
def accounts(caller: Administrator, request: Request, clinic: TheClinic, page: TheOffset, find: str = "") -> Response:
    found = [
        one
        for one in people.everyone(clinic)
        if not one.machine and find.strip().casefold() in f"{one.name} {one.username}".casefold()
    ]
    shown = found[page.offset : page.offset + page.limit]
    tokens = credentials.tokens(clinic)[-page.limit :]
    return render(
        request,
        caller,
        "administration/people",
        people=shown,
        tokens=tokens,
        roles=list(NAVIGATION),
        page=page,
        find=find,
    )


@router.get("/operations")
def operations(caller: Administrator, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    return render(
        request,
        caller,
        "administration/operations",
        health=operations_api.list_services(caller, request, clinic, peers),
    )


@router.get("/audit")
def audit_log(
    caller: Administrator, request: Request, clinic: TheClinic, search: audit.TheSearch, page: TheOffset
) -> Response:
    entries, query = audit.read(clinic, search, page).entries, urlencode(search.model_dump(exclude_defaults=True))
    return render(request, caller, "administration/audit", entries=entries, search=search, query=query, page=page)


@router.get("/erasure")
def erasure(caller: Administrator, request: Request) -> Response:
    return render(request, caller, "administration/erasure")
