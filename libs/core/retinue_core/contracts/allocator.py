"""The allocator's answers."""

from datetime import date
from typing import Any

from pydantic import BaseModel

from retinue_core.vocabulary import AssignmentKind


class Step(BaseModel):
    rule: str
    # Residents' ids for a real case, condition codes for a virtual one.
    passed_over: list[str]


class Decision(BaseModel):
    assignment_id: str
    reason: str
    rule_set: str
    inputs: dict[str, Any]
    trace: list[Step]
    chosen: str
    # What the stored rules choose now from the stored inputs.
    replayed: str | None


class EmptyShelf(BaseModel):
    resident_id: str
    day: date
    kind: AssignmentKind
    conditions: list[str]


class EmptyShelves(BaseModel):
    shelves: list[EmptyShelf]
