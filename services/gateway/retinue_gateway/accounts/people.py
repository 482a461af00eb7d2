"""Accounts, and residents' places on the roster."""

import re
from datetime import date

from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core.errors import Conflict, NotFound, Refusal
from retinue_core.events import PersonChanged
from retinue_core.outbox import publish
from retinue_core.vocabulary import TEACHERS, Role
from retinue_gateway.accounts import credentials, passwords
from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import Credential, Person


def add(
    clinic: Clinic,
    actor: str,
    username: str,
    name: str,
    role: Role,
    password: str | None,
    started_on: date | None = None,
) -> Person:
    if role is Role.PACS:
        raise Refusal("A PACS has no password. Give it a token.")
    if not re.fullmatch(r"[\w.@+-]{1,64}", username):
        raise Refusal("A username is up to 64 letters, digits and . _ @ + -")
    person = Person(
        username=username.lower(),
        name=name,
        role=role,
        password_hash=None if password is None else passwords.hashed(password),
    )
    person.started_on = started_on or clinic.clock.today()
    with clinic.database.writing() as session:
        if _named(session, username):
            raise Conflict("That username is taken.")
        enrol(clinic, session, actor, person)
    return person


def add_token(clinic: Clinic, actor: str, name: str, role: Role) -> tuple[Credential, str]:
    """For a machine. A second token under the same name lets the first be revoked without a gap."""
    if not re.fullmatch(r"\w[\w .@+-]{0,63}", name):
        raise Refusal("A token's name is up to 64 letters, digits, spaces and . _ @ + -")
    with clinic.database.writing() as session:
        person = _named(session, name)
        if person is None:
            person = Person(username=name.lower(), name=name, role=role, machine=True, started_on=clinic.clock.today())
            enrol(clinic, session, actor, person)
        elif not person.machine or person.role is not role or not person.active:
            raise Conflict("That name belongs to another account.")
        clinic.audit(session, actor, "created a token", person.username)
        return credentials.issue(clinic, session, person, lifetime=None)


def everyone(clinic: Clinic, role: Role | None = None) -> list[Person]:
    query = select(Person).order_by(Person.active.desc(), Person.role, Person.name)
    with clinic.database.reading() as session:
        return list(session.scalars(query.filter_by(role=role) if role else query))


def names(clinic: Clinic) -> dict[str, str]:
    with clinic.database.reading() as session:
        return dict(session.execute(select(Person.id, Person.name)).all())


def get(clinic: Clinic, person_id: str) -> Person:
    with clinic.database.reading() as session:
        return find(session, person_id)


def active_resident(clinic: Clinic, person_id: str) -> Person:
    person = get(clinic, person_id)
    if person.role is not Role.RESIDENT or not person.active:
        raise NotFound("No such resident.")
    return person


def named(clinic: Clinic, username: str) -> Person:
    with clinic.database.reading() as session:
        if person := _named(session, username):
            return person
    raise NotFound("No account has that username.")


def set_password(clinic: Clinic, actor: str, person_id: str, password: str, keep: str | None = None) -> None:
    """Ends the person's sessions, but for `keep`."""
    password_hash = passwords.hashed(password)
    with clinic.database.writing() as session:
        person = find(session, person_id)
        if person.machine:
            raise Refusal("A machine's account has tokens, not a password.")
        person.password_hash = password_hash
        credentials.revoke_all(session, person, keep)
        clinic.audit(session, actor, "set a password", person.username)


def set_active(clinic: Clinic, actor: str, person_id: str, active: bool) -> Person:
    with clinic.database.writing() as session:
        person = find(session, person_id)
        if person.username == actor and not active:
            raise Conflict("You cannot close your own account.")
        person.active = active
        if not active:
            credentials.revoke_all(session, person)
        announce(clinic, session, actor, "reopened an account" if active else "closed an account", person)
    return person


def sign_out_everywhere(clinic: Clinic, actor: str, person_id: str) -> None:
    with clinic.database.writing() as session:
        person = find(session, person_id)
        credentials.revoke_all(session, person)
        clinic.audit(session, actor, "revoked all sessions", person.username)


def set_roster(clinic: Clinic, actor: str, person_id: str, started_on: date | None, away_until: date | None) -> Person:
    with clinic.database.writing() as session:
        person = find(session, person_id)
        if person.role is not Role.RESIDENT:
            raise Refusal("Only residents are on the roster.")
        person.started_on, person.away_until = started_on or person.started_on, away_until
        announce(clinic, session, actor, "changed the roster", person)
    return person


def set_supervisor(clinic: Clinic, actor: str, resident_id: str, supervisor_id: str | None) -> Person:
    with clinic.database.writing() as session:
        resident = find(session, resident_id)
        if resident.role is not Role.RESIDENT:
            raise NotFound("No such resident.")
        resident.supervisor_id = supervisor_id and teacher(session, supervisor_id).id
        clinic.audit(session, actor, "named a supervisor", resident.username)
    return resident


def set_cover(clinic: Clinic, actor: str, person_id: str, away_until: date | None, cover_id: str | None) -> Person:
    with clinic.database.writing() as session:
        person = teacher(session, person_id)
        if cover_id == person.id:
            raise Refusal("Nobody can cover for themselves.")
        person.away_until, person.cover_id = away_until, cover_id and teacher(session, cover_id).id
        clinic.audit(session, actor, "arranged cover", person.username)
    return person


def teacher(session: Session, person_id: str) -> Person:
    person = session.get(Person, person_id)
    if person is None or person.role not in TEACHERS or not person.active:
        raise NotFound("No such attending or director.")
    return person


def find(session: Session, person_id: str) -> Person:
    if person := session.get(Person, person_id):
        return person
    raise NotFound("No such person.")


def _named(session: Session, username: str) -> Person | None:
    return session.scalar(select(Person).filter_by(username=username.lower()))


def enrol(clinic: Clinic, session: Session, actor: str, person: Person) -> None:
    session.add(person)
    session.flush()
    announce(clinic, session, actor, "created an account", person)


def announce(clinic: Clinic, session: Session, actor: str, action: str, person: Person) -> None:
    person.revision += 1
    event = PersonChanged(
        id=person.id,
        revision=person.revision,
        role=person.role,
        active=person.active,
        started_on=person.started_on.isoformat(),
        away_until=person.away_until.isoformat() if person.away_until else "",
    )
    publish(session, event)
    clinic.audit(session, actor, action, person.username)
