"""Joins the portfolio's encounters to the gateway's patients and photographs."""

import time
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core.calls import segment
from retinue_core.contracts.portfolio import Encounter, Encounters, Portfolio, State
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
from retinue_gateway.library.schemas import Picture
from retinue_gateway.paging import Page
from retinue_gateway.tables import Case, LibraryCase, Person
from retinue_imaging.layers import Layer

CATCH_UP_SECONDS = 3


def fetch(clinic: Clinic, peers: Peers, caller: Caller, encounter_id: str) -> Encounter:
    """Waits for the portfolio to hear of the latest correction, so that nobody marks on the old checklist."""
    deadline = time.monotonic() + CATCH_UP_SECONDS
    while True:
        encounter = peers.portfolio.get(Encounter, f"/encounters/{segment(encounter_id)}")
        if caller.role is Role.RESIDENT and encounter.resident_id != caller.id:
            raise NotFound("No such encounter.")
        with clinic.database.reading() as session:
            if encounter.diagnosis_revision >= _cases(session, [encounter])[encounter.case_id].revision:
                return encounter
        if time.monotonic() > deadline:
            raise Conflict("The case is being updated. Try again in a moment.")
        time.sleep(0.02)


def get_encounter(clinic: Clinic, peers: Peers, caller: Caller, encounter_id: str) -> EncounterView:
    return _present(clinic, peers, caller, [fetch(clinic, peers, caller, encounter_id)])[0]


def list_encounters(
    clinic: Clinic, peers: Peers, caller: Caller, page: Page, state: State | None, resident_id: str | None = None
) -> list[EncounterView]:
    resident_id = caller.id if caller.role is Role.RESIDENT else resident_id
    found = peers.portfolio.get(
        Encounters, "/encounters", resident_id=resident_id, state=state, limit=page.limit, offset=page.offset
    )
    return _present(clinic, peers, caller, found.encounters)


def get_portfolio(clinic: Clinic, peers: Peers, caller: Caller, resident_id: str) -> Portfolio:
    theirs_to_see = caller.role is not Role.RESIDENT or resident_id == caller.id
    if not theirs_to_see or people.get(clinic, resident_id).role is not Role.RESIDENT:
        raise NotFound("No such resident.")
    return peers.portfolio.get(Portfolio, f"/residents/{resident_id}/portfolio")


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
    views, named, put_away = [], [], sealed(caller, peers, encounters)
    with clinic.database.reading() as session:
        cases = _cases(session, encounters)
        names = dict(session.execute(select(Person.id, Person.name)).all())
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
            views.append(blinded(encounter, caller, names[encounter.resident_id], patient, pictures))
    audit_sight(clinic, caller.username, named)
    return views
