"""What every service tells an administrator."""

from pydantic import BaseModel, Field


class ParkedEvent(BaseModel):
    id: int
    subject: str
    error: str


class ServiceStatus(BaseModel):
    name: str
    reachable: bool = True
    unsent: int = 0
    retrying: int = 0
    parked: list[ParkedEvent] = Field([], description="The first hundred.")
    parked_in_all: int = 0
