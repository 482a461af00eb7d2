"""What every service tells an administrator."""

from pydantic import BaseModel


class ParkedEvent(BaseModel):
    id: int
    subject: str
    error: str


class ServiceStatus(BaseModel):
    name: str
    unsent: int
    retrying: int
    parked: list[ParkedEvent]
