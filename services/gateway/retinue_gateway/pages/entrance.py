"""Signing in, and the pages that every role has."""

import re
import secrets

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from retinue_core.errors import NotAllowed, NotFound, NotSignedIn
from retinue_core.vocabulary import TEACHERS, Role
from retinue_gateway.access import COOKIE, AnyPerson
from retinue_gateway.accounts import credentials, people, vouched
from retinue_gateway.accounts.oidc import Provider
from retinue_gateway.accounts.routes import address_of, begin, own_url
from retinue_gateway.clinic import TheClinic
from retinue_gateway.encounters.markers import Markers
from retinue_gateway.operations.first_run import first_run
from retinue_gateway.pages.rendering import NAVIGATION, render

router = APIRouter(include_in_schema=False)

ATTEMPT_COOKIE, CALLBACK = "retinue_attempt", "/sign-in/oidc/callback"
# Set by the first sign-in on a browser, which may be a shared one.
USED_COOKIE = "retinue_used"


def _local(path: str) -> str:
    return path if re.fullmatch(r"(/[\w-]+)+", path, re.ASCII) else "/"


@router.get("/sign-in")
def sign_in(request: Request, next: str = "/", locked: bool = False) -> Response:
    return render(
        request,
        None,
        "entrance/sign_in",
        next=_local(next),
        locked=locked,
        has_provider=bool(request.app.state.provider),
    )


@router.get("/sign-in/oidc")
def go_to_provider(request: Request, clinic: TheClinic, next: str = "/", link: str = "") -> Response:
    """`link` is the session's CSRF token, when a signed-in person joins their hospital sign-in to this account."""
    attempt, afresh = secrets.token_urlsafe(32), bool(link or USED_COOKIE in request.cookies)
    response = RedirectResponse(
        _provider(request).authorization_url(own_url(request, clinic) + CALLBACK, attempt, afresh=afresh), 303
    )
    kept = f"{attempt}|{re.sub(r'[^0-9a-f]', '', link)}|{_local(next)}"
    response.set_cookie(
        ATTEMPT_COOKIE, kept, max_age=600, path=CALLBACK, httponly=True, secure=request.url.scheme == "https"
    )
    return response


@router.get(CALLBACK)
def come_back(request: Request, clinic: TheClinic, state: str = "", code: str = "") -> Response:
    attempt, link, path, *_ = [*request.cookies.get(ATTEMPT_COOKIE, "").split("|"), "", ""]
    provider = _provider(request)
    if not code:
        raise NotAllowed("The hospital's sign-in did not go through. Try again.")
    try:
        person = provider.person(own_url(request, clinic) + CALLBACK, attempt, state, code)
    except NotSignedIn as error:
        raise NotAllowed(str(error)) from None
    held = credentials.find(clinic, request.cookies.get(COOKIE, "")) if link else None
    if link and not (held and secrets.compare_digest(link.encode(), clinic.pseudonym("csrf", held.id).encode())):
        raise NotAllowed("Sign in with your password first, then link the two from your account page.")
    response = RedirectResponse(_local(path), 303)
    begin(request, response, *vouched.sign_in(clinic, person, address_of(request), held.person_id if held else None))
    response.delete_cookie(ATTEMPT_COOKIE, CALLBACK)
    response.set_cookie(USED_COOKIE, "1", max_age=86400, httponly=True)
    return response


def _provider(request: Request) -> Provider:
    provider: Provider | None = request.app.state.provider
    if provider is None:
        raise NotFound("Hospital sign-in is not set up.")
    return provider


@router.get("/invitation")
def invitation(request: Request) -> Response:
    return render(request, None, "entrance/invitation")


@router.get("/")
def home(caller: AnyPerson, clinic: TheClinic) -> Response:
    setting_up = caller.role is Role.ADMINISTRATOR and not first_run(clinic).has_photograph
    return RedirectResponse("/start" if setting_up else next(iter(NAVIGATION[caller.role])), 303)


@router.get("/account")
def account(caller: AnyPerson, request: Request, clinic: TheClinic) -> Response:
    person, teachers = people.get(clinic, caller.id), Markers(clinic).teachers if caller.role in TEACHERS else []
    return render(
        request,
        caller,
        "entrance/account",
        person=person,
        teachers=teachers,
        has_provider=bool(request.app.state.provider),
    )


@router.get("/api-reference")
def api_reference(caller: AnyPerson, request: Request) -> Response:
    described = request.app.openapi()
    operations = [
        {"method": method.upper(), "path": path, **one}
        for path, methods in described["paths"].items()
        for method, one in methods.items()
    ]
    return render(
        request, caller, "entrance/api_reference", operations=operations, schemas=described["components"]["schemas"]
    )
