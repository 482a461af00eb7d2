"""What the gateway's features work with."""

import hashlib
import hmac
import json
import os
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy.orm import Session

from retinue_core.calls import Peer
from retinue_core.clock import Clock
from retinue_core.curriculum import Curriculum
from retinue_core.curriculum_copy import curriculum_in
from retinue_core.database import Database
from retinue_core.objects import Objects
from retinue_core.settings import Settings
from retinue_gateway.tables import AuditEntry

# The actor in the audit log when nobody is signed in.
COMMAND_LINE = "(command line)"
KEY_FILE = "pseudonym.key"


class Clinic:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self.settings = settings
        self.clock = clock
        self.database = Database(settings, "gateway", Path(__file__).with_name("migrations"))
        self.objects = Objects(settings)
        # Rises with every change that a page might show, here or on another replica.
        self.changes = 0
        self.tell_replicas: Callable[[], None] = lambda: None
        with self.database.writing():  # Two first starts must agree on the key.
            self._key = kept_key(settings) or keep_key(settings, secrets.token_bytes(32))

    def hear_of_change(self) -> None:
        self.changes += 1

    def announce_change(self) -> None:
        self.hear_of_change()
        self.tell_replicas()

    def curriculum(self) -> Curriculum:
        with self.database.reading() as session:
            return curriculum_in(session)

    def pseudonym(self, *parts: str) -> str:
        """Links what belongs together without keeping, or letting anyone guess, the identifier."""
        return hmac.new(self._key, json.dumps(parts).encode(), hashlib.sha256).hexdigest()

    def audit(self, session: Session, actor: str, action: str, *subjects: str) -> None:
        session.add(AuditEntry(at=self.clock.now(), actor=actor, action=action, subjects=list(subjects)))

    def audit_now(self, actor: str, action: str, *subjects: str) -> None:
        with self.database.writing() as session:
            self.audit(session, actor, action, *subjects)


@dataclass(frozen=True)
class Peers:
    inference: Peer
    difficulty: Peer
    allocator: Peer
    portfolio: Peer


def kept_key(settings: Settings) -> bytes | None:
    """Apart from the database, which holds the pseudonyms."""
    if settings.s3_bucket:
        return Objects(settings, "keys").find(KEY_FILE)
    file = settings.data_dir / KEY_FILE
    return file.read_bytes() if file.exists() else None


def keep_key(settings: Settings, key: bytes) -> bytes:
    if settings.s3_bucket:
        Objects(settings, "keys").put(KEY_FILE, key)
        return key
    draft = settings.data_dir / f"{KEY_FILE}.new"
    draft.touch(0o600)
    with draft.open("wb") as file:
        file.write(key)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(settings.data_dir / KEY_FILE)
    return key


async def _clinic(request: Request) -> Clinic:
    clinic: Clinic = request.app.state.clinic
    return clinic


async def _peers(request: Request) -> Peers:
    peers: Peers = request.app.state.peers
    return peers


TheClinic = Annotated[Clinic, Depends(_clinic)]
ThePeers = Annotated[Peers, Depends(_peers)]
