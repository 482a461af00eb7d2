"""The difficulty service's answers."""

from pydantic import BaseModel


class SimilarCase(BaseModel):
    library_case_id: str
    photograph_id: str
    condition: str
    similarity: float


class SimilarCases(BaseModel):
    cases: list[SimilarCase]
