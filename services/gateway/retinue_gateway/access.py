"""Who is calling, and what they may do. A route's permission is the type of its `caller`."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from retinue_core.errors import NotAllowed, NotSignedIn
from retinue_core.vocabulary import Role
from retinue_gateway.accounts import credentials
from retinue_gateway.clinic import TheClinic

COOKIE = "retinue_session"
CSRF_HEADER = "X-CSRF-Token"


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
        if person.role not in roles:
            raise NotAllowed(f"This is not open to the {person.role} role.")
        return known

    return caller


_TEACHERS = (Role.ATTENDING, Role.DIRECTOR)
_STAFF = (*_TEACHERS, Role.TECHNICIAN)

Anyone = Annotated[Caller, Depends(allow(*Role))]
AnyPerson = Annotated[Caller, Depends(allow(*_STAFF, Role.RESIDENT, Role.ADMINISTRATOR))]
Sender = Annotated[Caller, Depends(allow(*_STAFF, Role.PACS))]
Staff = Annotated[Caller, Depends(allow(*_STAFF))]
Teacher = Annotated[Caller, Depends(allow(*_TEACHERS))]
Clinician = Annotated[Caller, Depends(allow(*_TEACHERS, Role.RESIDENT))]
Resident = Annotated[Caller, Depends(allow(Role.RESIDENT))]
Director = Annotated[Caller, Depends(allow(Role.DIRECTOR))]
RosterKeeper = Annotated[Caller, Depends(allow(*_TEACHERS, Role.ADMINISTRATOR))]
Administrator = Annotated[Caller, Depends(allow(Role.ADMINISTRATOR))]
