"""What the library routes take and give."""

from datetime import date
from typing import Annotated

from pydantic import BaseModel, Field

from retinue_core.contracts.requests import Label, Request
from retinue_core.curriculum import ConditionCode
from retinue_core.vocabulary import Eye, Level


class Approval(Request):
    basis: Label = Field(description="The basis of consent. Do not name the patient.")
    photograph_ids: Annotated[list[Label], Field(min_length=1)] | None = Field(
        None, description="By default, the gradable photographs of the eyes that have the primary condition."
    )


class Correction(Request):
    condition: ConditionCode
    level: Level | None = Field(None, description="By default, the rated level of this condition.")
    severity: Label | None = None


class Picture(BaseModel):
    eye: Eye
    url: str
    signs_url: str | None = Field(None, description="Its signs, outlined on a transparent layer.")


class LibraryCaseView(BaseModel):
    id: str
    condition: str
    also_seen: list[str]
    level: Level | None
    severity: str | None
    added_on: date
    withdrawn: bool
    basis: str | None = Field(description="Not shown to residents.")
    photographs: list[Picture]


class Library(BaseModel):
    cases: list[LibraryCaseView]
    counts: dict[str, int] = Field(description="Cases of each condition in the whole library.")
    hint: str | None = Field(description="While the library is empty: where to get an open set.")
