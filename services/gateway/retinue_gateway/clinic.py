"""What the gateway's features work with."""

import hashlib
import hmac
import json
import os
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy.orm import Session

from retinue_core.calls import Peer
from retinue_core.clock import Clock
from retinue_core.database import Database
from retinue_core.objects import Objects
from retinue_core.settings import Settings
from retinue_gateway.tables import AuditEntry

# The actor in the audit log when nobody is signed in.
COMMAND_LINE = "(command line)"


class Clinic:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self.settings = settings
        self.clock = clock
        self.database = Database(settings.data_dir / "gateway.sqlite", Path(__file__).with_name("migrations"))
        self.objects = Objects(settings.data_dir / "objects")
        # Rises with every change that a page might show.
        self.changes = 0
        with self.database.writing():  # Two first starts must agree on the key.
            self._key = _kept_key(settings.data_dir / "pseudonym.key")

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


def _kept_key(file: Path) -> bytes:
    if not file.exists():
        draft = file.with_suffix(".new")
        draft.touch(0o600)
        with draft.open("wb") as key:
            key.write(secrets.token_bytes(32))
            key.flush()
            os.fsync(key.fileno())
        draft.replace(file)
    return file.read_bytes()


async def _clinic(request: Request) -> Clinic:
    clinic: Clinic = request.app.state.clinic
    return clinic


async def _peers(request: Request) -> Peers:
    peers: Peers = request.app.state.peers
    return peers


TheClinic = Annotated[Clinic, Depends(_clinic)]
ThePeers = Annotated[Peers, Depends(_peers)]
