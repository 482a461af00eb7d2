"""What the case routes take and give."""

from datetime import date, datetime
from typing import Annotated

from pydantic import BaseModel, Field, computed_field

from retinue_core.bundle import differential
from retinue_core.contracts.requests import Label, Request
from retinue_core.curriculum import ConditionCode
from retinue_core.vocabulary import Eye, Level
from retinue_gateway.tables import CaseStatus


class Decision(Request):
    revision: int = Field(0, description="The case's revision. Changing a decision needs it, so none is overwritten.")


class Validation(Decision):
    condition: ConditionCode = Field(description="The primary condition.")
    eye: Eye | None = Field(None, description="The eye that has it. By default, the one in which it is most probable.")
    eyes: dict[Eye, Annotated[list[ConditionCode], Field(max_length=40)]] = Field(
        {}, description="What each eye shows."
    )
    level: Level | None = Field(None, description="By default, the rated level of this condition in that eye.")
    severity: Label | None = None


class Urgency(Request):
    urgent: bool


class Patient(BaseModel):
    id: str | None
    name: str | None


class Difficulty(BaseModel):
    value: float
    level: Level


class Rating(BaseModel):
    model: str
    probabilities: dict[str, float]
    conditions: list[str]
    difficulties: dict[str, Difficulty]
    heat_maps: list[str] = Field([], description="The conditions that have one.")
    suggestions: list[str] = Field([], description="Conditions learned from few examples that it may show.")
    unfamiliar: bool = Field(False, description="It is unlike the photographs that the model knows.")

    @computed_field(description="The proposed conditions, then the most probable others.")  # type: ignore[prop-decorator]
    @property
    def differential(self) -> list[str]:
        return differential(self.probabilities, self.conditions)


class PhotographView(BaseModel):
    id: str
    eye: Eye
    url: str | None
    signs_url: str | None
    ungradable_reason: str | None
    infant: bool = Field(description="The adult model does not read it.")
    rating: Rating | None


class Proposal(BaseModel):
    condition: str
    eye: Eye
    probability: float
    level: Level
    photograph_id: str
    suggestions: list[str] = Field([], description="Of any photograph: conditions learned from few examples.")
    unfamiliar: bool = Field(
        False, description="A photograph is unlike any known, so the proposal is not to be trusted."
    )


class Ruling(BaseModel):
    """All that one decision sets."""

    status: CaseStatus
    condition: str | None = None
    eye: Eye | None = None
    eyes: dict[str, list[str]] = {}
    level: Level | None = None
    severity: str | None = None


class InfantEyeSummary(BaseModel):
    eye: Eye
    lesions: int
    reviewed: bool


class FinalDiagnosis(BaseModel):
    condition: str
    eye: Eye
    eyes: dict[Eye, list[str]]
    level: Level | None
    severity: str | None


class AssignmentView(BaseModel):
    encounter_id: str
    resident_id: str
    resident_name: str
    reason: str


class CaseView(BaseModel):
    id: str
    day: date
    received_at: datetime
    status: CaseStatus
    revision: int
    urgent: bool = Field(description="False means that nothing raised the flag, not that the patient can wait.")
    flagged_urgent: bool
    needs_review: bool = Field(description="Its photographs changed after the attending's decision.")
    patient: Patient | None
    photographs: list[PhotographView]
    proposal: Proposal | None
    infant_eyes: list[InfantEyeSummary] = Field(description="Those that have been examined for ROP.")
    diagnosis: FinalDiagnosis | None
    assignment: AssignmentView | None
    library_case_id: str | None


class Cases(BaseModel):
    cases: list[CaseView]
    total: int
