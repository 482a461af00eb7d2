"""Who is calling, and what they may do. A route's permission is the type of its `caller`."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from retinue_core.errors import NotAllowed, NotSignedIn
from retinue_core.vocabulary import TEACHERS, Role
from retinue_gateway.accounts import credentials, vouched
from retinue_gateway.clinic import TheClinic

COOKIE = "retinue_session"
CSRF_HEADER = "X-CSRF-Token"
# On what a live page fetches by itself, which must not keep its session awake.
BACKGROUND_HEADER = "X-Retinue-Background"


@dataclass(frozen=True)
class Caller:
    id: str
    username: str
    name: str
    role: Role
    credential_id: str
    csrf_token: str


def allow(*roles: Role) -> Callable[..., Caller]:
    def caller(
        request: Request,
        clinic: TheClinic,
        bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
    ) -> Caller:
        secret = bearer.credentials if bearer else request.cookies.get(COOKIE)
        if bearer and request.app.state.provider and bearer.credentials.count(".") == 2:
            machine = vouched.machine(clinic, request.app.state.provider.machine(bearer.credentials))
            return _permitted(Caller(machine.id, machine.username, machine.name, machine.role, "", ""), roles)
        credential = credentials.find(clinic, secret) if secret else None
        if credential is None:
            raise NotSignedIn("Sign in, or send a token as 'Authorization: Bearer TOKEN'.")
        csrf_token = clinic.pseudonym("csrf", credential.id)
        # A browser sends the cookie by itself, so a change needs proof that our own page asked for it.
        proven = bearer or hmac.compare_digest(request.headers.get(CSRF_HEADER, "").encode(), csrf_token.encode())
        if request.method not in ("GET", "HEAD") and not proven:
            raise NotAllowed(f"The {CSRF_HEADER} header is missing or stale. Reload the page.")
        person = credential.person
        known = Caller(person.id, person.username, person.name, person.role, credential.id, csrf_token)
        request.state.caller = known  # An error page still shows their menu.
        opens_a_page = not request.url.path.startswith("/api/") and BACKGROUND_HEADER not in request.headers
        if not bearer and (opens_a_page or request.method not in ("GET", "HEAD")):
            credentials.note_activity(clinic, credential)
        return _permitted(known, roles)

    return caller


def _permitted(caller: Caller, roles: tuple[Role, ...]) -> Caller:
    if caller.role not in roles:
        raise NotAllowed(f"This is not open to the {caller.role} role.")
    return caller


_STAFF = (*TEACHERS, Role.TECHNICIAN)

Anyone = Annotated[Caller, Depends(allow(*Role))]
AnyPerson = Annotated[Caller, Depends(allow(*_STAFF, Role.RESIDENT, Role.ADMINISTRATOR))]
Sender = Annotated[Caller, Depends(allow(*_STAFF, Role.PACS))]
Staff = Annotated[Caller, Depends(allow(*_STAFF))]
Teacher = Annotated[Caller, Depends(allow(*TEACHERS))]
Clinician = Annotated[Caller, Depends(allow(*TEACHERS, Role.RESIDENT))]
Resident = Annotated[Caller, Depends(allow(Role.RESIDENT))]
Director = Annotated[Caller, Depends(allow(Role.DIRECTOR))]
RosterKeeper = Annotated[Caller, Depends(allow(*TEACHERS, Role.ADMINISTRATOR))]
Administrator = Annotated[Caller, Depends(allow(Role.ADMINISTRATOR))]
