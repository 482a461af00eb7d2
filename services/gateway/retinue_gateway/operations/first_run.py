"""How far a new installation has come."""

from pydantic import BaseModel
from sqlalchemy import select

from retinue_core.vocabulary import TEACHERS, Role
from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import LibraryCase, Person, Photograph, Simulation


class FirstRun(BaseModel):
    has_teacher: bool
    has_resident: bool
    has_library: bool
    has_pacs: bool
    has_photograph: bool


def first_run(clinic: Clinic) -> FirstRun:
    wanted = {
        "has_teacher": select(Person.id).where(Person.role.in_(TEACHERS)),
        "has_resident": select(Person.id).filter_by(role=Role.RESIDENT),
        "has_library": select(LibraryCase.id),
        "has_pacs": select(Person.id).filter_by(role=Role.PACS),
        "has_photograph": select(Photograph.id),
    }
    with clinic.database.reading() as session:
        return FirstRun(**{name: session.scalar(query.limit(1)) is not None for name, query in wanted.items()})


def is_simulated(clinic: Clinic) -> bool:
    with clinic.database.reading() as session:
        return session.scalar(select(Simulation.started_at)) is not None
