"""Checklists, encounters and teaching files."""

from datetime import date, datetime
from enum import StrEnum
from typing import Annotated

from pydantic import BaseModel, Field

from retinue_core.contracts.requests import Label, Prose, Request
from retinue_core.curriculum import ConditionCode
from retinue_core.vocabulary import AssignmentKind, Level

BoxIds = Annotated[list[Label], Field(max_length=1000)]


class Group(StrEnum):
    SIGNS = "signs"
    EDEMA_DIFFERENTIAL = "edema-differential"
    DIFFERENTIAL = "differential"
    EDEMA_MANAGEMENT = "edema-management"
    MANAGEMENT = "management"


class Box(BaseModel):
    # The same words in the same group are the same box on every checklist.
    id: str
    label: str


class Section(BaseModel):
    title: str
    boxes: list[Box]


class Vocabulary(BaseModel):
    """Every box of every checklist. Residents answer from it, so that it tells them nothing about a case."""

    sections: list[Section]


class Checklist(BaseModel):
    condition: str
    version: int
    # A model-written draft that no director has approved yet.
    draft: bool
    sections: list[Section]
    # For each severity, the boxes that apply until the attending says otherwise.
    keys: dict[str, list[str]]

    def preset_key(self, severity: str = "") -> list[str]:
        """With no severity stated, the first."""
        return self.keys.get(severity) or next(iter(self.keys.values()))


class Checklists(BaseModel):
    checklists: list[Checklist]


class WrittenSection(Request):
    group: Group
    title: Label | None = None
    # Each box's label, and the severities at which it applies: "all", or a list.
    boxes: Annotated[dict[Label, list[Label] | Label], Field(min_length=1, max_length=100)]


class WrittenChecklist(Request):
    sections: Annotated[list[WrittenSection], Field(min_length=1, max_length=10)]


class Answer(Request):
    condition: ConditionCode
    ticks: BoxIds = Field([], description="Ids from the vocabulary: signs, differentials and management.")
    notes: Prose = ""


class Marking(Request):
    key: BoxIds | None = Field(None, description="The boxes that apply. By default, the sheet's.")
    ticks: BoxIds | None = Field(None, description="What the resident named. By default, the sheet's.")
    accept_diagnosis: bool = Field(False, description="Accept the resident's diagnosis as an alternative.")
    feedback: Prose = ""
    suggestion: Prose = ""
    revision: int = Field(0, description="The sheet's revision. Marking again needs it, so none is overwritten unseen.")


class SignedMarking(BaseModel):
    marking: Marking
    marker_id: str


class RemarkingRequest(Request):
    reason: Annotated[Prose, Field(min_length=1)]


class HandingBack(Request):
    reason: Annotated[Prose, Field(min_length=1, description="Kept for the director. Do not name the patient.")]


class Reassignment(HandingBack):
    to_resident_id: Label | None = Field(None, description="By default, whoever the rules choose among the others.")


class Release(Reassignment):
    by_id: str


class Released(Release):
    encounter_id: str
    resident_id: str
    at: datetime


class Releases(BaseModel):
    releases: list[Released]


class Mark(BaseModel):
    diagnosis_correct: bool
    points: int
    out_of: int
    score: int
    level: Level
    grade: int
    competent: bool
    checklist_version: int
    checklist_draft: bool
    feedback: str
    suggestion: str
    marker_id: str
    marked_at: datetime


class Sheet(BaseModel):
    """The checklist as it was marked, or as the attending first sees it."""

    checklist: Checklist
    key: list[str]
    ticks: list[str]
    # What the resident named that this checklist does not list.
    other_boxes: list[Box]
    revision: int


class State(StrEnum):
    OPEN = "open"
    TO_MARK = "to-mark"
    MARKED = "marked"
    # Answered, and outside the 19 conditions, so never graded.
    SEEN = "seen"


class Encounter(BaseModel):
    id: str
    resident_id: str
    case_id: str
    kind: AssignmentKind
    day: date
    state: State
    reason: str
    condition: str
    also_seen: list[str]
    level: Level | None
    diagnosis_revision: int
    answer: Answer | None
    remarking_reason: str | None
    mark: Mark | None
    # Only when one encounter is asked for.
    sheet: Sheet | None = None


class Encounters(BaseModel):
    encounters: list[Encounter]


class FiledGrade(BaseModel):
    encounter_id: str
    day: date
    grade: int
    score: int
    level: Level
    checklist_draft: bool


class TeachingFile(BaseModel):
    condition: str
    name: str
    topic: str | None
    count: int
    grades: list[FiledGrade]
    mean_grade: float | None
    last_seen: date | None
    days_since_seen: int | None
    competent: bool


class Goals(BaseModel):
    """How many of the conditions have reached each goal."""

    seen_once: int
    seen_three: int
    competent: int
    out_of: int


class Portfolio(BaseModel):
    resident_id: str
    goals: Goals
    files: list[TeachingFile]
    # Conditions outside the curriculum that the resident has seen.
    rare_files: list[TeachingFile]
