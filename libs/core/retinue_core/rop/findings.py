"""What was measured in the views of one eye. Points are pixels of the panorama, from its top left."""

from pydantic import BaseModel, Field, FiniteFloat

Point = tuple[FiniteFloat, FiniteFloat]
# Left, top, width and height, in shares of a cropped view.
Box = tuple[float, float, float, float]


class View(BaseModel):
    id: str
    outline: list[Point] = Field(description="Its field on the panorama. Empty for a view that did not fit.")
    ridge_score: float = Field(description="From 0 to 1: the evidence of a ridge in this view.")


class Lesion(BaseModel):
    id: str
    line: list[Point] = Field(description="Along it. Empty if it lies in a view that did not fit.")
    confidence: float
    boxes: dict[str, Box] = Field(description="In each view that shows it.")
    proposed_stage: int | None = Field(None, description="By a stage detector, where the hospital has trained one.")


class Vessel(BaseModel):
    line: list[Point]
    tortuosity: float
    width: float = Field(description="In disc diameters.")
    share: float = Field(description="Of the plus index.")


class Plus(BaseModel):
    """A measurement. It has no threshold, so only a doctor says that there is plus disease."""

    index: float
    tortuosity: float
    width: float
    vessels: list[Vessel]


class Findings(BaseModel):
    size: tuple[int, int]
    # In the object store.
    panorama: str = ""
    views: list[View]
    disc: Point | None
    disc_diameter: float
    fovea: Point | None = Field(description="An estimate, from the vessels' arcades.")
    lesions: list[Lesion]
    plus: Plus | None
