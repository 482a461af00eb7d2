"""A link with which a person sets their own password: when they join, or when they have forgotten it."""

import secrets
from datetime import datetime, timedelta

from sqlalchemy import select

from retinue_core.errors import Conflict, NotFound
from retinue_gateway.accounts import credentials, passwords, people
from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import Credential, Invitation, Person

LIFETIME = timedelta(days=7)
SPENT = "This link has been used or has expired. Ask an administrator for a new one."


def invite(clinic: Clinic, actor: str, person_id: str) -> tuple[str, datetime]:
    """An earlier link stops working. The password works until this one is used."""
    secret, expires_at = secrets.token_urlsafe(32), clinic.clock.now() + LIFETIME
    with clinic.database.writing() as session:
        person = people.find(session, person_id)
        if person.machine or not person.active:
            raise Conflict("Only a person with an open account can be invited.")
        session.merge(Invitation(person_id=person.id, digest=credentials.digest(secret), expires_at=expires_at))
        clinic.audit(session, actor, "sent an invitation", person.username)
    return secret, expires_at


def accept(clinic: Clinic, secret: str, password: str) -> tuple[Credential, str]:
    """Ends the person's sessions, and begins a new one."""
    standing = select(Invitation).where(
        Invitation.digest == credentials.digest(secret), Invitation.expires_at > clinic.clock.now()
    )
    with clinic.database.reading() as session:  # Before the hash, which a stranger must not be able to ask for.
        if session.scalar(standing) is None:
            raise NotFound(SPENT)
    password_hash = passwords.hashed(password)
    with clinic.database.writing() as session:
        invitation = session.scalar(standing)
        if invitation is None:
            raise NotFound(SPENT)
        person = session.get_one(Person, invitation.person_id)
        person.password_hash = password_hash
        credentials.revoke_all(session, person)
        clinic.audit(session, person.username, "set a password", person.username)
        return credentials.begin_session(clinic, session, person)
