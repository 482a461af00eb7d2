"""What the accounts routes take and give."""

from datetime import date, datetime
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from retinue_core.contracts.requests import Label, Request
from retinue_core.vocabulary import Role

Password = Annotated[str, Field(max_length=1024)]


class PersonView(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: str
    username: str
    name: str
    role: Role
    active: bool
    started_on: date
    away_until: date | None
    supervisor_id: str | None = Field(description="Who marks a resident's virtual cases.")
    cover_id: str | None = Field(description="Who marks for a teacher who is away.")


class People(BaseModel):
    people: list[PersonView]


class SignIn(Request):
    username: Label
    password: Password


class SessionView(BaseModel):
    token: str = Field(description="Send it as 'Authorization: Bearer TOKEN'. A browser also gets it as a cookie.")
    expires_at: datetime | None
    person: PersonView


class NewPerson(Request):
    username: Label
    name: Label | None = None
    role: Role
    password: Password | None = Field(None, description="By default, one is generated and returned.")
    invite: bool = Field(False, description="Give a link with which they set their own password, and no password.")
    started_on: date | None = Field(None, description="A resident's first day in the module. By default, today.")


class GeneratedPassword(BaseModel):
    password: str | None


class CreatedPerson(PersonView, GeneratedPassword):
    link: str | None = None


class InvitationView(BaseModel):
    link: str
    expires_at: datetime


class Acceptance(Request):
    secret: Password = Field(description="What follows the # in the link.")
    password: Password


class Supervision(Request):
    supervisor_id: Label | None = None


class Cover(Request):
    away_until: date | None = Field(None, description="The last day away. Leave it out when back.")
    cover_id: Label | None = Field(None, description="By default, another attending.")


class AccountState(Request):
    active: bool


class Roster(Request):
    started_on: date | None = None
    away_until: date | None = Field(None, description="The last day away. Leave it out for a resident who is back.")


class PasswordChange(Request):
    current_password: Password
    new_password: Password


class NewToken(Request):
    name: Label
    role: Role = Role.PACS


class TokenView(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: str
    person: PersonView
    created_at: datetime


class CreatedToken(TokenView):
    token: str


class Tokens(BaseModel):
    tokens: list[TokenView]
