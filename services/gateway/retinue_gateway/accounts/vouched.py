"""The accounts of those whom the provider vouches for. They are made at the first sign-in, and follow its claims."""

import re

from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core.columns import new_id
from retinue_core.errors import Conflict, NotAllowed
from retinue_core.vocabulary import Role
from retinue_gateway.accounts import credentials, people
from retinue_gateway.accounts.oidc import Vouched
from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import Credential, Person

PROVIDER = "(sign-in provider)"


def sign_in(clinic: Clinic, vouched: Vouched, address: str, link_to: str | None) -> tuple[Credential, str]:
    """Never by a like name: only a person who is signed in both ways can join the two accounts."""
    with clinic.database.writing() as session:
        if link_to:
            if session.scalar(select(Person.id).where(Person.subject == vouched.subject, Person.id != link_to)):
                raise Conflict("That hospital sign-in already has its own account here.")
            linked = people.find(session, link_to)
            linked.subject = vouched.subject
            clinic.audit(session, linked.username, "linked a hospital sign-in")
        person = _account(clinic, session, vouched)
        if person.role is not vouched.role:
            person.role = vouched.role
            people.announce(clinic, session, PROVIDER, f"changed a role to {vouched.role}", person)
        clinic.audit(session, person.username, "signed in", address)
        return credentials.begin_session(clinic, session, person)


def machine(clinic: Clinic, vouched: Vouched) -> Person:
    with clinic.database.reading() as session:
        if person := session.scalar(select(Person).filter_by(subject=vouched.subject, active=True)):
            return person
    with clinic.database.writing() as session:
        return _account(clinic, session, vouched)


def _account(clinic: Clinic, session: Session, vouched: Vouched) -> Person:
    person = session.scalar(select(Person).filter_by(subject=vouched.subject))
    if person is None:
        username = re.sub(r"[^\w.@+-]", "-", vouched.username.lower())[:56]
        if session.scalar(select(Person.id).filter_by(username=username)):
            username += f"-{new_id()[:6]}"
        person = Person(
            username=username, role=vouched.role, subject=vouched.subject, machine=vouched.role is Role.PACS
        )
        person.name, person.started_on = vouched.name[:200], clinic.clock.today()
        people.enrol(clinic, session, PROVIDER, person)
    if not person.active:
        raise NotAllowed("This account has been closed.")
    return person
