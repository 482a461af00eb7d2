"""Residents, as coordinators write their names."""

import re
import unicodedata
from collections.abc import Sequence

from retinue_core.errors import Refusal
from retinue_gateway.tables import Person

TITLES = {"dr", "doctor", "mr", "mrs", "ms", "miss", "mx", "prof", "md", "phd", "mbbs"}


def words(text: str) -> frozenset[str]:
    """In any order, and without accents or titles."""
    bare = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return frozenset(re.findall(r"[^\W_]+", bare.casefold())) - TITLES


class Names:
    def __init__(self, residents: Sequence[Person]) -> None:
        self._known = [(person, words(person.name)) for person in residents]

    def find(self, text: str) -> Person | None:
        """By username, by name, or by a part of the name that only one resident has."""
        written = words(text)
        for found in (
            [person for person, _ in self._known if person.username == text.casefold()],
            [person for person, name in self._known if name == written],
            [person for person, name in self._known if _shortens(written, name)],
        ):
            if len(found) > 1:
                raise Refusal(f"'{text}' could be {' or '.join(one.username for one in found)}. Write the username.")
            if found:
                return found[0]
        return None

    def require(self, text: str) -> Person:
        if person := self.find(text):
            return person
        raise Refusal(f"No resident is called '{text}'. Correct the name, or have an administrator add them.")

    def mentioned(self, text: str) -> list[Person]:
        """Those whose whole name or username is in a sentence."""
        written, tokens = words(text), set(re.split(r"[\s,;:()]+", text.casefold()))
        return [person for person, name in self._known if (name and name <= written) or person.username in tokens]


def _shortens(written: frozenset[str], name: frozenset[str]) -> bool:
    initials = {word[0] for word in name - written}
    return any(len(word) > 1 for word in written & name) and written - name <= initials
