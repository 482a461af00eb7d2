"""The clinic's small closed sets of words, shared by every service."""

from enum import StrEnum

from retinue_core.errors import Refusal


class Eye(StrEnum):
    RIGHT = "right"
    LEFT = "left"
    UNKNOWN = "unknown"

    @classmethod
    def written(cls, text: str) -> "Eye":
        """As clinics write it."""
        for eye, spellings in ((cls.RIGHT, ("r", "od", "re")), (cls.LEFT, ("l", "os", "le")), (cls.UNKNOWN, ("",))):
            if text.casefold().removesuffix("eye").strip() in (eye, *spellings):
                return eye
        raise Refusal("The eye must be right (R, OD), left (L, OS) or unknown.")


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    DIFFICULT = "difficult"


class Role(StrEnum):
    RESIDENT = "resident"
    ATTENDING = "attending"
    TECHNICIAN = "technician"
    DIRECTOR = "director"
    ADMINISTRATOR = "administrator"
    PACS = "pacs"


TEACHERS = (Role.ATTENDING, Role.DIRECTOR)


class AssignmentKind(StrEnum):
    REAL = "real"
    # The day's virtual case, for a resident with no patient (Table 9).
    VIRTUAL = "virtual"
    # The three supplementary kinds: Table 10, another resident's Table 8 patient, and a rare class.
    CATCH_UP = "catch-up"
    SHARED = "shared"
    RARE = "rare"
