"""Sessions and tokens. Only their digests are kept."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from retinue_core.errors import NotFound
from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import Credential, Person


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def issue(clinic: Clinic, session: Session, person: Person, lifetime: timedelta | None) -> tuple[Credential, str]:
    secret, now = f"rtn_{secrets.token_urlsafe(32)}", clinic.clock.now()
    session.execute(delete(Credential).where(Credential.expires_at < now))
    expires_at = now + lifetime if lifetime else None
    credential = Credential(digest=_digest(secret), person=person, created_at=now, expires_at=expires_at)
    session.add(credential)
    session.flush()
    return credential, secret


def find(clinic: Clinic, secret: str) -> Credential | None:
    with clinic.database.reading() as session:
        credential = session.scalar(select(Credential).where(Credential.digest == _digest(secret)))
    if credential is None or not credential.person.active:
        return None
    return None if credential.expires_at and credential.expires_at <= clinic.clock.now() else credential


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
