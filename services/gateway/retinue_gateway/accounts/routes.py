"""Sessions, people and tokens."""

from fastapi import APIRouter, Request, Response

from retinue_core.errors import NotAllowed, NotSignedIn
from retinue_core.vocabulary import Role
from retinue_gateway.access import COOKIE, Administrator, Anyone, AnyPerson, RosterKeeper
from retinue_gateway.accounts import credentials, invitations, passwords, people, schemas
from retinue_gateway.accounts.schemas import PersonView, TokenView
from retinue_gateway.accounts.sign_in import check_password, sign_in
from retinue_gateway.clinic import Clinic, TheClinic
from retinue_gateway.tables import Credential

router = APIRouter(prefix="/api/v1", tags=["Accounts"])


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


def own_url(request: Request, clinic: Clinic) -> str:
    return (clinic.settings.public_url or str(request.base_url)).rstrip("/")


def begin(request: Request, response: Response, credential: Credential, secret: str) -> schemas.SessionView:
    response.set_cookie(COOKIE, secret, httponly=True, samesite="lax", secure=request.url.scheme == "https")
    person = PersonView.model_validate(credential.person)
    return schemas.SessionView(token=secret, expires_at=credential.expires_at, person=person)


def _require_own_page(request: Request) -> None:
    if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        raise NotAllowed("Sign in from Retinue's own page.")


@router.post("/sessions", status_code=201)
def create_session(
    body: schemas.SignIn, request: Request, response: Response, clinic: TheClinic
) -> schemas.SessionView:
    """Sign in."""
    _require_own_page(request)
    return begin(request, response, *sign_in(clinic, body.username, body.password, address_of(request)))


@router.post("/invitations/acceptance", status_code=201)
def accept_invitation(
    body: schemas.Acceptance, request: Request, response: Response, clinic: TheClinic
) -> schemas.SessionView:
    """Set a password with a link's secret, and sign in."""
    _require_own_page(request)
    return begin(request, response, *invitations.accept(clinic, body.secret, body.password))


@router.post("/sessions/current/activity", status_code=204)
def keep_awake(caller: AnyPerson) -> None:
    """A browser's session locks when it is idle. This says that someone is there."""


@router.delete("/sessions/current", status_code=204)
def end_session(caller: AnyPerson, response: Response, clinic: TheClinic) -> None:
    """Sign out."""
    credentials.revoke(clinic, caller.username, caller.credential_id)
    response.delete_cookie(COOKIE)


@router.get("/me")
def get_me(caller: Anyone, clinic: TheClinic) -> PersonView:
    return PersonView.model_validate(people.get(clinic, caller.id))


@router.put("/me/password", status_code=204)
def change_password(caller: AnyPerson, body: schemas.PasswordChange, request: Request, clinic: TheClinic) -> None:
    """Ends every other session."""
    try:
        check_password(clinic, caller.username, body.current_password, address_of(request))
    except NotSignedIn as error:
        raise NotAllowed("The current password is wrong.") from error
    people.set_password(clinic, caller.username, caller.id, body.new_password, keep=caller.credential_id)


@router.get("/people")
def list_people(caller: RosterKeeper, clinic: TheClinic, role: Role | None = None) -> schemas.People:
    return schemas.People(people=[PersonView.model_validate(person) for person in people.everyone(clinic, role)])


@router.post("/people", status_code=201)
def create_person(
    caller: Administrator, body: schemas.NewPerson, request: Request, clinic: TheClinic
) -> schemas.CreatedPerson:
    password = body.password or (None if body.invite else passwords.generate())
    name = body.name or body.username
    person = people.add(clinic, caller.username, body.username, name, body.role, password, body.started_on)
    return schemas.CreatedPerson(
        **dict(PersonView.model_validate(person)),
        password=None if body.password else password,
        link=invite(caller, person.id, request, clinic).link if body.invite else None,
    )


@router.post("/people/{person_id}/invitation", status_code=201)
def invite(caller: Administrator, person_id: str, request: Request, clinic: TheClinic) -> schemas.InvitationView:
    """A link that sets the person's password, once, within a week. It also serves for one that is forgotten."""
    secret, expires_at = invitations.invite(clinic, caller.username, person_id)
    # After the #, which no proxy's log sees.
    return schemas.InvitationView(link=f"{own_url(request, clinic)}/invitation#{secret}", expires_at=expires_at)


@router.put("/people/{person_id}/supervisor")
def set_supervisor(caller: RosterKeeper, person_id: str, body: schemas.Supervision, clinic: TheClinic) -> PersonView:
    return PersonView.model_validate(people.set_supervisor(clinic, caller.username, person_id, body.supervisor_id))


@router.put("/people/{person_id}/cover")
def set_cover(caller: RosterKeeper, person_id: str, body: schemas.Cover, clinic: TheClinic) -> PersonView:
    """While a teacher is away, the answers that are theirs to mark go to their cover."""
    return PersonView.model_validate(
        people.set_cover(clinic, caller.username, person_id, body.away_until, body.cover_id)
    )


@router.patch("/people/{person_id}")
def set_account_state(
    caller: Administrator, person_id: str, body: schemas.AccountState, clinic: TheClinic
) -> PersonView:
    """Closing an account ends its sessions and takes a resident off the roster. Their work stays."""
    return PersonView.model_validate(people.set_active(clinic, caller.username, person_id, body.active))


@router.put("/people/{person_id}/roster")
def set_roster(caller: RosterKeeper, person_id: str, body: schemas.Roster, clinic: TheClinic) -> PersonView:
    person = people.set_roster(clinic, caller.username, person_id, body.started_on, body.away_until)
    return PersonView.model_validate(person)


@router.post("/people/{person_id}/password-reset")
def reset_password(caller: Administrator, person_id: str, clinic: TheClinic) -> schemas.GeneratedPassword:
    password = passwords.generate()
    people.set_password(clinic, caller.username, person_id, password, keep=caller.credential_id)
    return schemas.GeneratedPassword(password=password)


@router.delete("/people/{person_id}/sessions", status_code=204)
def revoke_sessions(caller: Administrator, person_id: str, clinic: TheClinic) -> None:
    people.sign_out_everywhere(clinic, caller.username, person_id)


@router.get("/tokens")
def list_tokens(caller: Administrator, clinic: TheClinic) -> schemas.Tokens:
    return schemas.Tokens(tokens=[TokenView.model_validate(token) for token in credentials.tokens(clinic)])


@router.post("/tokens", status_code=201)
def create_token(caller: Administrator, body: schemas.NewToken, clinic: TheClinic) -> schemas.CreatedToken:
    """The token is shown this once."""
    credential, secret = people.add_token(clinic, caller.username, body.name, body.role)
    return schemas.CreatedToken(**dict(TokenView.model_validate(credential)), token=secret)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(caller: Administrator, token_id: str, clinic: TheClinic) -> None:
    credentials.revoke(clinic, caller.username, token_id)
