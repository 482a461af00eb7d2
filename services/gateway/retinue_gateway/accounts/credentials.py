"""Sessions and tokens. Only their digests are kept."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from retinue_core.errors import NotFound
from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import Credential, Invitation, Person

ACTIVITY_NOTED_EVERY = timedelta(seconds=20)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def issue(clinic: Clinic, session: Session, person: Person, lifetime: timedelta | None) -> tuple[Credential, str]:
    secret, now = f"rtn_{secrets.token_urlsafe(32)}", clinic.clock.now()
    session.execute(delete(Credential).where(Credential.expires_at < now))
    expires_at = now + lifetime if lifetime else None
    credential = Credential(digest=digest(secret), person=person, created_at=now, expires_at=expires_at)
    session.add(credential)
    session.flush()
    return credential, secret


def begin_session(clinic: Clinic, session: Session, person: Person) -> tuple[Credential, str]:
    return issue(clinic, session, person, timedelta(hours=clinic.settings.session_hours))


def find(clinic: Clinic, secret: str) -> Credential | None:
    with clinic.database.reading() as session:
        credential = session.scalar(select(Credential).where(Credential.digest == digest(secret)))
    if credential is None or not credential.person.active:
        return None
    now, idle = clinic.clock.now(), timedelta(minutes=clinic.settings.idle_minutes)
    ends = (credential.expires_at, credential.active_at and credential.active_at + idle)
    return None if any(end and end <= now for end in ends) else credential


def note_activity(clinic: Clinic, credential: Credential) -> None:
    now = clinic.clock.now()
    if credential.expires_at and not (credential.active_at and now - credential.active_at < ACTIVITY_NOTED_EVERY):
        with clinic.database.writing() as session:
            session.execute(update(Credential).filter_by(id=credential.id).values(active_at=now))


def tokens(clinic: Clinic) -> list[Credential]:
    with clinic.database.reading() as session:
        return list(session.scalars(select(Credential).filter_by(expires_at=None).order_by(Credential.created_at)))


def revoke(clinic: Clinic, actor: str, credential_id: str) -> None:
    with clinic.database.writing() as session:
        credential = session.get(Credential, credential_id)
        if credential is None:
            raise NotFound("No such token.")
        session.delete(credential)
        action = "signed out" if credential.expires_at else "revoked a token"
        clinic.audit(session, actor, action, credential.person.username)


def revoke_all(session: Session, person: Person, keep: str | None = None) -> None:
    session.execute(delete(Credential).where(Credential.person_id == person.id, Credential.id != keep))
    session.execute(delete(Invitation).filter_by(person_id=person.id))
