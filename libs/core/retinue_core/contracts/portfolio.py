"""Checklists, encounters and teaching files."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime
from enum import StrEnum
from typing import Annotated

from pydantic import BaseModel, Field

from retinue_core.contracts.requests import Label, Prose, Request
from retinue_core.curriculum import ConditionCode
from retinue_core.grading import CASES_GOAL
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
    group: Group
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
    follows: int | None = Field(None, description="The version that it was edited from, so none is overwritten unseen.")


class ChecklistRevision(BaseModel):
    written: WrittenChecklist
    severities: tuple[str, ...]


class Draft(Request):
    """An answer so far."""

    condition: ConditionCode | None = None
    ticks: BoxIds = Field([], description="Ids from the vocabulary: signs, differentials and management.")
    notes: Prose = ""


class Answer(Draft):
    condition: ConditionCode


class Marker(Request):
    marker_id: Label


class AddressedAnswer(BaseModel):
    answer: Answer
    marker_id: str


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


class Result(BaseModel):
    diagnosis_correct: bool
    points: int
    out_of: int
    score: int
    level: Level
    grade: int
    competent: bool


class Preview(Result):
    missed: list[str] = Field(description="The labels of the boxes that apply and were not named.")


class Mark(Result):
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
    # Answered, and outside the curriculum, so never graded.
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
    draft: Draft | None
    answer: Answer | None
    # Who is to mark it, before any cover.
    marker_id: str | None
    remarking_reason: str | None
    mark: Mark | None
    # Only when one encounter is asked for.
    sheet: Sheet | None = None


class EncounterQuery(BaseModel):
    resident_id: str | None = None
    state: State | None = None
    marker_ids: list[str] | None = None
    case_ids: list[str] | None = None
    longest_waiting_first: bool = False
    limit: int = 1000
    offset: int = 0


class Count(BaseModel):
    count: int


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

    @classmethod
    def reached(cls, graded: Sequence[str], cases: Mapping[str, int], competent: Collection[str]) -> "Goals":
        return cls(
            seen_once=sum(cases.get(code, 0) >= 1 for code in graded),
            seen_three=sum(cases.get(code, 0) >= CASES_GOAL for code in graded),
            competent=sum(code in competent for code in graded),
            out_of=len(graded),
        )


class Month(BaseModel):
    first_day: date
    cases: int
    mean_score: float | None
    goals: Goals = Field(description="As they stood at its end.")


class Portfolio(BaseModel):
    resident_id: str
    goals: Goals
    files: list[TeachingFile]
    # Conditions outside the curriculum that the resident has seen.
    rare_files: list[TeachingFile]
    months: list[Month] = Field(description="The last twelve in which they answered a case.")


class LogEntry(BaseModel):
    encounter_id: str
    resident_id: str
    day: date
    kind: AssignmentKind
    condition: str
    answer: str
    level: Level | None
    score: int | None
    grade: int | None
    competent: bool
    checklist_draft: bool | None
    marker_id: str | None
    feedback: str | None
    suggestion: str | None


class CaseLog(BaseModel):
    entries: list[LogEntry]


class Residents(BaseModel):
    resident_ids: list[str]


class CohortMember(BaseModel):
    resident_id: str
    goals: Goals
    cases: dict[str, int] = Field(description="Answered, by condition.")
    competent: list[str]
    patients: int = Field(description="How many of the cases were real.")
    levels: dict[Level, int]
    mean_score: float | None


class Cohort(BaseModel):
    members: list[CohortMember]
    rests_on_drafts: bool


class Leniency(BaseModel):
    marker_id: str
    marks: int
    mean_score: float
    above_others: float | None = Field(description="In points of score, against others' marks of the same residents.")


class Leniencies(BaseModel):
    markers: list[Leniency]
