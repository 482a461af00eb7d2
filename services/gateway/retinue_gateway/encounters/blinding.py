"""Until a resident commits an answer, nothing that they can reach reveals the diagnosis.

What an open encounter shows is listed here field by field, so that a new field stays hidden until someone adds it.
"""

from datetime import date
from typing import Annotated

from fastapi import Depends
from pydantic import BaseModel, Field

from retinue_core.contracts.portfolio import Encounter, Encounters, State
from retinue_core.errors import NotAllowed
from retinue_core.vocabulary import AssignmentKind, Role
from retinue_gateway.access import Caller, Clinician
from retinue_gateway.cases.schemas import Patient
from retinue_gateway.clinic import ThePeers
from retinue_gateway.library.schemas import Picture


class EncounterView(BaseModel):
    id: str
    resident_id: str
    resident_name: str
    day: date
    state: State
    # Not which kind of virtual case: a catch-up or a rare class would narrow the diagnosis.
    virtual: bool
    patient: Patient | None
    photographs: list[Picture]
    details: Encounter | None = Field(description="Null for the resident until they have answered.")


class EncounterViews(BaseModel):
    encounters: list[EncounterView]


def blinded(
    encounter: Encounter, caller: Caller, resident_name: str, patient: Patient | None, photographs: list[Picture]
) -> EncounterView:
    hidden = caller.role is Role.RESIDENT and encounter.state is State.OPEN
    return EncounterView(
        id=encounter.id,
        resident_id=encounter.resident_id,
        resident_name=resident_name,
        day=encounter.day,
        state=encounter.state,
        virtual=encounter.kind is not AssignmentKind.REAL,
        patient=patient,
        photographs=photographs,
        details=None if hidden else encounter,
    )


def _library_reader(caller: Clinician, peers: ThePeers) -> Caller:
    # The whole library closes: hiding only the open case would show which shelf it is missing from.
    if caller.role is Role.RESIDENT:
        unanswered = peers.portfolio.get(Encounters, "/encounters", resident_id=caller.id, state=State.OPEN, limit=1)
        if unanswered.encounters:
            raise NotAllowed("The library opens again once you have answered your open cases.")
    return caller


LibraryReader = Annotated[Caller, Depends(_library_reader)]
