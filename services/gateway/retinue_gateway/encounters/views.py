"""Joins the portfolio's encounters to the gateway's patients and photographs."""

import time
from collections.abc import Sequence

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core.calls import segment
from retinue_core.contracts.difficulty import SimilarCase, SimilarCases
from retinue_core.contracts.portfolio import Count, Encounter, EncounterQuery, Encounters, Portfolio, State
from retinue_core.errors import Conflict, NotFound
from retinue_core.objects import fundus_key
from retinue_core.vocabulary import Role
from retinue_gateway.access import Caller
from retinue_gateway.accounts import people
from retinue_gateway.cases.evidence import outlined_signs
from retinue_gateway.cases.proposal import AnyPhotograph
from retinue_gateway.cases.views import audit_sight, in_viewing_order, patient_of
from retinue_gateway.clinic import Clinic, Peers
from retinue_gateway.encounters.blinding import EncounterView, blinded, is_blind, may_see_patient, sealed
from retinue_gateway.encounters.markers import Markers
from retinue_gateway.library.schemas import Picture
from retinue_gateway.paging import Page
from retinue_gateway.tables import Case, LibraryCase, Person
from retinue_imaging.layers import Layer

CATCH_UP_SECONDS = 3
LOOK_ALIKES = 4


class LookAlikes(BaseModel):
    same: list[SimilarCase] = Field(description="The nearest library cases of the same condition.")
    answered: list[SimilarCase] = Field(description="After a wrong answer, the nearest of the condition that it named.")
    others: list[SimilarCase] = Field(description="The nearest of any other condition.")


def fetch(clinic: Clinic, peers: Peers, caller: Caller, encounter_id: str, *, with_sheet: bool = False) -> Encounter:
    """Waits for the portfolio to hear of the latest correction, so that nobody marks on the old checklist."""
    deadline = time.monotonic() + CATCH_UP_SECONDS
    while True:
        encounter = peers.portfolio.get(Encounter, f"/encounters/{segment(encounter_id)}", with_sheet=with_sheet)
        if caller.role is Role.RESIDENT and encounter.resident_id != caller.id:
            raise NotFound("No such encounter.")
        with clinic.database.reading() as session:
            revisions = (
                session.scalar(select(kind.revision).filter_by(id=encounter.case_id)) for kind in (Case, LibraryCase)
            )
            if encounter.diagnosis_revision >= next(filter(None, revisions), 0):
                return encounter
        if time.monotonic() > deadline:
            raise Conflict("The case is being updated. Try again in a moment.")
        time.sleep(0.02)


def get_encounter(clinic: Clinic, peers: Peers, caller: Caller, encounter_id: str) -> EncounterView:
    return _present(clinic, peers, caller, [fetch(clinic, peers, caller, encounter_id, with_sheet=True)])[0]


def list_encounters(
    clinic: Clinic, peers: Peers, caller: Caller, page: Page, state: State | None, resident_id: str | None = None
) -> list[EncounterView]:
    resident_id = caller.id if caller.role is Role.RESIDENT else resident_id
    return search(
        clinic,
        peers,
        caller,
        EncounterQuery(resident_id=resident_id, state=state, limit=page.limit, offset=page.offset),
    )


def search(clinic: Clinic, peers: Peers, caller: Caller, query: EncounterQuery) -> list[EncounterView]:
    return _present(clinic, peers, caller, peers.portfolio.ask(Encounters, "/encounters/search", query).encounters)


def count(peers: Peers, query: EncounterQuery) -> int:
    return peers.portfolio.ask(Count, "/encounters/count", query).count


def to_mark(clinic: Clinic, teacher_id: str | None, page: Page) -> EncounterQuery:
    """A teacher's own with those that they cover, or everyone's."""
    marker_ids = Markers(clinic).marked_by(teacher_id) if teacher_id else None
    return EncounterQuery(
        state=State.TO_MARK, marker_ids=marker_ids, longest_waiting_first=True, limit=page.limit, offset=page.offset
    )


def look_alikes(peers: Peers, encounter: Encounter) -> LookAlikes:
    def nearest(**among: str) -> list[SimilarCase]:
        return peers.difficulty.get(SimilarCases, f"/cases/{encounter.case_id}/similar", **among).cases

    named = encounter.answer.condition if encounter.answer else encounter.condition
    return LookAlikes(
        same=nearest(only=encounter.condition)[:LOOK_ALIKES],
        answered=nearest(only=named)[:LOOK_ALIKES] if named != encounter.condition else [],
        others=[one for one in nearest(other_than=encounter.condition) if one.condition != named][:LOOK_ALIKES],
    )


def resident_for(clinic: Clinic, caller: Caller, resident_id: str) -> Person:
    theirs_to_see = caller.role is not Role.RESIDENT or resident_id == caller.id
    if not theirs_to_see or (resident := people.get(clinic, resident_id)).role is not Role.RESIDENT:
        raise NotFound("No such resident.")
    return resident


def get_portfolio(clinic: Clinic, peers: Peers, caller: Caller, resident_id: str) -> Portfolio:
    return peers.portfolio.get(Portfolio, f"/residents/{resident_for(clinic, caller, resident_id).id}/portfolio")


def picture(clinic: Clinic, peers: Peers, caller: Caller, encounter_id: str, number: int) -> bytes:
    photograph = _numbered(clinic, peers, caller, fetch(clinic, peers, caller, encounter_id), number)
    return clinic.objects.get(fundus_key(photograph.id))


def signs(clinic: Clinic, peers: Peers, caller: Caller, encounter_id: str, number: int) -> Layer:
    encounter = fetch(clinic, peers, caller, encounter_id)
    photograph = _numbered(clinic, peers, caller, encounter, number)
    if not _shows_signs(caller, encounter, photograph):
        raise NotFound("Signs are outlined on adults' photographs, once the case is answered.")
    return outlined_signs(peers, photograph.id)


def _shows_signs(caller: Caller, encounter: Encounter, photograph: AnyPhotograph) -> bool:
    return not (is_blind(caller, encounter) or photograph.infant)


def _numbered(clinic: Clinic, peers: Peers, caller: Caller, encounter: Encounter, number: int) -> AnyPhotograph:
    with clinic.database.reading() as session:
        pictures = _pictures(_cases(session, [encounter])[encounter.case_id])
    if not 1 <= number <= len(pictures) or sealed(caller, peers, [encounter]):
        raise NotFound("No such photograph.")
    return pictures[number - 1]


def _cases(session: Session, encounters: Sequence[Encounter]) -> dict[str, Case | LibraryCase]:
    ids = {encounter.case_id for encounter in encounters}
    visits = session.scalars(select(Case).where(Case.id.in_(ids)))
    shelved = session.scalars(select(LibraryCase).where(LibraryCase.id.in_(ids)))
    return {**{case.id: case for case in visits}, **{case.id: case for case in shelved}}


def _pictures(case: Case | LibraryCase) -> Sequence[AnyPhotograph]:
    if isinstance(case, LibraryCase):
        return case.photographs
    # An ungradable picture may be a referral letter that names the diagnosis.
    return [one for one in in_viewing_order(case.photographs) if not one.ungradable_reason]


def _present(clinic: Clinic, peers: Peers, caller: Caller, encounters: Sequence[Encounter]) -> list[EncounterView]:
    if not encounters:
        return []
    views, named, put_away, markers = [], [], sealed(caller, peers, encounters), Markers(clinic)
    with clinic.database.reading() as session:
        cases = _cases(session, encounters)
        names = dict(
            session.execute(
                select(Person.id, Person.name).where(Person.id.in_({one.resident_id for one in encounters}))
            ).all()
        )
        for encounter in encounters:
            case = cases[encounter.case_id]
            patient = patient_of(case) if isinstance(case, Case) and may_see_patient(caller, encounter) else None
            if patient:
                named.append(case.id)
            # Numbered within the encounter: a library id could be recognised from earlier browsing.
            pictures = []
            for number, one in enumerate(() if encounter.id in put_away else _pictures(case), 1):
                url = f"/api/v1/encounters/{encounter.id}/photographs/{number}"
                signs_url = f"{url}/signs" if _shows_signs(caller, encounter, one) else None
                pictures.append(Picture(eye=one.eye, url=url, signs_url=signs_url))
            views.append(
                blinded(encounter, caller, names[encounter.resident_id], patient, pictures, markers.view(encounter))
            )
    audit_sight(clinic, caller.username, named)
    return views
