"""Argon2id password hashes."""

import secrets
import threading
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from retinue_core.errors import Refusal

SHORTEST = 12

_hasher = PasswordHasher()
# A hash takes 64 MiB, so a burst of sign-ins must queue.
_turns = threading.BoundedSemaphore(2)


def generate() -> str:
    """About 80 bits, and easy to read out."""
    return "-".join("".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(4)) for _ in range(4))


def hashed(password: str) -> str:
    if len(password) < SHORTEST:
        raise Refusal(f"A password needs at least {SHORTEST} characters.")
    with _turns:
        return _hasher.hash(password)


def matches(password_hash: str | None, password: str) -> bool:
    """Takes as long for an unknown account as for a known one."""
    against = password_hash or _decoy()
    try:
        with _turns:
            return _hasher.verify(against, password)
    except VerificationError:
        return False


@cache
def _decoy() -> str:
    return hashed(generate())
