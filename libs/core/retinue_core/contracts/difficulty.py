"""The difficulty service's answers."""

from pydantic import BaseModel, Field

from retinue_core.contracts.requests import Label, Request


class SimilarCase(BaseModel):
    library_case_id: str
    photograph_id: str
    condition: str
    similarity: float


class SimilarCases(BaseModel):
    cases: list[SimilarCase]


class Estimate(BaseModel):
    """Cross-validated: each example is scored by a detector that had not seen its patient."""

    auc: float
    recognised: int
    out_of: int
    false_in_100: float = Field(description="Ordinary photographs for which it would be suggested.")
    against_own_eyes: bool = Field(description="If not, a high figure may only mean that it knows the camera.")


class RareCondition(BaseModel):
    condition: str
    on: bool
    examples: int
    corrections: int = Field(description="Photographs for which it was suggested and the attending said otherwise.")
    estimate: Estimate | None = Field(description="Null until the model has read five examples.")


class RareConditions(BaseModel):
    conditions: list[RareCondition]


class Teaching(Request):
    on: bool | None = None
    library_case_ids: list[Label] = Field([], max_length=60, description="More examples, picked from the library.")
