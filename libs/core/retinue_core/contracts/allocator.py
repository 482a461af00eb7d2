"""The allocator's answers."""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from retinue_core.contracts.requests import Request
from retinue_core.vocabulary import AssignmentKind

Month = Annotated[int, Field(ge=0, le=120)]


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
    why_not: dict[str, str] = Field(description="For each other resident or condition, in words.")
    odds: dict[str, float] = Field(description="Each condition's chance, where they were drawn by weight.")
    # What the stored rules choose now from the stored inputs.
    replayed: str | None


class EmptyShelf(BaseModel):
    resident_id: str
    day: date
    kind: AssignmentKind
    conditions: list[str]


class EmptyShelves(BaseModel):
    shelves: list[EmptyShelf]


class Policy(Request):
    """The director's choices."""

    rules: Literal["adaptive", "paper"] = "adaptive"
    daily_cap: int | None = Field(None, ge=1, le=100, description="Graded cases a resident may get in a day.")
    scarce_below: float = Field(2, ge=0, le=100, description="In percent of patients. A scarce case may pass the cap.")
    most_unanswered: int = Field(3, ge=1, le=100, description="No virtual case is dealt to one with this many open.")
    check_in_required: bool = False
    returning_patient: Literal["new-resident", "same-resident"] = "new-resident"
    best_guess: int = Field(
        50,
        ge=10,
        le=100,
        description="Adaptive: the highest chance, in percent, that a virtual case has any condition.",
    )
    fair_within: int = Field(
        5, ge=0, le=100, description="Adaptive: how many patients ahead of the least served a resident may be."
    )
    catch_up_months: tuple[Month, Month, Month] | None = Field(None, description="By default, the server's setting.")


class Forecast(BaseModel):
    resident_id: str
    cohort: str
    cases_to_go: int
    completion: date | None = Field(description="None once the goals are met, or if the module ends first.")
    held_up_by: list[str] = Field(description="Scarce conditions that they lack and that the library cannot supply.")


class Shortage(BaseModel):
    condition: str
    cases: int
    hard_cases: int = Field(description="Medium or difficult. Only those can show competence.")
    cases_wanted: int
    hard_cases_wanted: int


class Outlook(BaseModel):
    forecasts: list[Forecast]
    shortages: list[Shortage]


class Pace(BaseModel):
    resident_id: str
    months: int
    fair_share: float


class Paces(BaseModel):
    """Where each resident in the module should be by now."""

    residents: list[Pace]
    catch_up_months: tuple[int, int, int]
