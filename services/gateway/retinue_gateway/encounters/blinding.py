"""Until a resident commits an answer, nothing that they can reach reveals the diagnosis.

What an open encounter shows is listed here field by field, so that a new field stays hidden until someone adds it.
"""

from collections.abc import Sequence
from datetime import date
from typing import Annotated

from fastapi import Depends
from pydantic import BaseModel, Field

from retinue_core.contracts.portfolio import Draft, Encounter, EncounterQuery, Encounters, State
from retinue_core.errors import NotAllowed
from retinue_core.vocabulary import AssignmentKind, Role
from retinue_gateway.access import Caller, Clinician
from retinue_gateway.cases.schemas import Patient
from retinue_gateway.clinic import Peers, ThePeers
from retinue_gateway.encounters.markers import MarkerView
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
    draft: Draft | None = Field(description="The resident's answer so far. Only they see it.")
    marker: MarkerView | None = Field(description="Once it is answered.")
    details: Encounter | None = Field(description="Null for the resident until they have answered.")


class EncounterViews(BaseModel):
    encounters: list[EncounterView]


def is_blind(caller: Caller, encounter: Encounter) -> bool:
    return caller.role is Role.RESIDENT and encounter.state is State.OPEN


def blinded(
    encounter: Encounter,
    caller: Caller,
    resident_name: str,
    patient: Patient | None,
    photographs: list[Picture],
    marker: MarkerView | None,
) -> EncounterView:
    return EncounterView(
        id=encounter.id,
        resident_id=encounter.resident_id,
        resident_name=resident_name,
        day=encounter.day,
        state=encounter.state,
        virtual=encounter.kind is not AssignmentKind.REAL,
        patient=patient,
        photographs=photographs,
        draft=encounter.draft if caller.id == encounter.resident_id else None,
        marker=marker,
        details=None if is_blind(caller, encounter) else encounter.model_copy(update={"draft": None}),
    )


def may_see_patient(caller: Caller, encounter: Encounter) -> bool:
    """A resident needs the name only to find the patient. Later, it would give away a returning patient's diagnosis."""
    waiting = encounter.kind is AssignmentKind.REAL and encounter.state is State.OPEN
    return caller.role is not Role.RESIDENT or waiting


def sealed(caller: Caller, peers: Peers, encounters: Sequence[Encounter]) -> set[str]:
    """Those whose photographs are put away. An open virtual case may repeat any earlier one, so all of those are."""
    earlier = {one.id for one in encounters if one.kind is not AssignmentKind.REAL and one.state is not State.OPEN}
    if earlier and any(one.kind is not AssignmentKind.REAL for one in _unanswered(caller, peers)):
        return earlier
    return set()


def library_is_open(caller: Caller, peers: Peers) -> bool:
    return not _unanswered(caller, peers)


def _library_reader(caller: Clinician, peers: ThePeers) -> Caller:
    # The whole library closes: hiding only the open case would show which shelf it is missing from.
    if not library_is_open(caller, peers):
        raise NotAllowed("The library opens again once you have answered your open cases.")
    return caller


def _unanswered(caller: Caller, peers: Peers) -> list[Encounter]:
    if caller.role is not Role.RESIDENT:
        return []
    return peers.portfolio.ask(
        Encounters, "/encounters/search", EncounterQuery(resident_id=caller.id, state=State.OPEN)
    ).encounters


LibraryReader = Annotated[Caller, Depends(_library_reader)]
