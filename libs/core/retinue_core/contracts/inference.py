"""The inference service's answers."""

from pydantic import BaseModel


class Signs(BaseModel):
    # For each sign, closed lines of points in shares of the picture's width and height.
    outlines: dict[str, list[list[tuple[float, float]]]]
