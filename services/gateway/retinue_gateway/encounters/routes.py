"""Answering, marking and portfolios."""

from fastapi import APIRouter, Response

from retinue_core.contracts import portfolio
from retinue_core.contracts.allocator import Decision, EmptyShelves
from retinue_core.contracts.portfolio import AddressedAnswer, Answer, Marking, SignedMarking, State
from retinue_core.errors import Conflict
from retinue_core.vocabulary import AssignmentKind
from retinue_gateway.access import Clinician, Resident, Teacher
from retinue_gateway.accounts import people
from retinue_gateway.cases.visits import flag_urgent
from retinue_gateway.clinic import TheClinic, ThePeers
from retinue_gateway.encounters import views
from retinue_gateway.encounters.blinding import EncounterView, EncounterViews, LibraryReader
from retinue_gateway.encounters.markers import Markers
from retinue_gateway.paging import ThePage
from retinue_gateway.pictures import Jpeg, Png, TheWidth, jpeg, png

router = APIRouter(prefix="/api/v1", tags=["Teaching"])


@router.get("/encounters")
def list_encounters(
    caller: Clinician,
    clinic: TheClinic,
    peers: ThePeers,
    page: ThePage,
    state: State | None = None,
    resident_id: str | None = None,
) -> EncounterViews:
    """Latest day first. A resident gets their own."""
    return EncounterViews(encounters=views.list_encounters(clinic, peers, caller, page, state, resident_id))


@router.get("/me/to-mark")
def list_answers_to_mark(caller: Teacher, clinic: TheClinic, peers: ThePeers, page: ThePage) -> EncounterViews:
    """The caller's own, and those of anyone that they cover. The longest waiting first."""
    return EncounterViews(encounters=views.search(clinic, peers, caller, views.to_mark(clinic, caller.id, page)))


@router.get("/me/to-answer")
def count_cases_to_answer(caller: Resident, peers: ThePeers) -> portfolio.Count:
    return portfolio.Count(count=views.count(peers, portfolio.EncounterQuery(resident_id=caller.id, state=State.OPEN)))


@router.get("/encounters/{encounter_id}")
def get_encounter(caller: Clinician, encounter_id: str, clinic: TheClinic, peers: ThePeers) -> EncounterView:
    return views.get_encounter(clinic, peers, caller, encounter_id)


@router.get("/encounters/{encounter_id}/photographs/{number}", response_class=Jpeg)
def get_encounter_photograph(
    caller: Clinician, encounter_id: str, number: int, width: TheWidth, clinic: TheClinic, peers: ThePeers
) -> Response:
    return jpeg(views.picture(clinic, peers, caller, encounter_id, number), width)


@router.get("/encounters/{encounter_id}/photographs/{number}/signs", response_class=Png)
def get_encounter_signs(
    caller: Clinician, encounter_id: str, number: int, clinic: TheClinic, peers: ThePeers
) -> Response:
    """For the resident, once they have answered."""
    return png(views.signs(clinic, peers, caller, encounter_id, number))


@router.get("/encounters/{encounter_id}/look-alikes")
def list_look_alikes(caller: LibraryReader, encounter_id: str, clinic: TheClinic, peers: ThePeers) -> views.LookAlikes:
    """Library cases to compare it with. For a resident, once they have no case open."""
    return views.look_alikes(peers, views.fetch(clinic, peers, caller, encounter_id))


@router.put("/encounters/{encounter_id}/draft", status_code=204)
def save_draft(caller: Resident, encounter_id: str, body: portfolio.Draft, clinic: TheClinic, peers: ThePeers) -> None:
    """The answer so far. It reveals nothing, and counts for nothing."""
    peers.portfolio.post(f"/encounters/{views.fetch(clinic, peers, caller, encounter_id).id}/draft", body)


@router.post("/encounters/{encounter_id}/answer")
def answer(caller: Resident, encounter_id: str, body: Answer, clinic: TheClinic, peers: ThePeers) -> EncounterView:
    """An answer is final, and reveals the diagnosis."""
    encounter = views.fetch(clinic, peers, caller, encounter_id)
    clinic.curriculum()[body.condition]
    addressed = AddressedAnswer(answer=body, marker_id=Markers(clinic).choose(encounter))
    peers.portfolio.post(f"/encounters/{encounter.id}/answer", addressed)
    clinic.audit_now(caller.username, "answered", encounter.id)
    return views.get_encounter(clinic, peers, caller, encounter.id)


@router.post("/encounters/{encounter_id}/mark")
def mark(caller: Teacher, encounter_id: str, body: Marking, clinic: TheClinic, peers: ThePeers) -> EncounterView:
    encounter = views.fetch(clinic, peers, caller, encounter_id)
    peers.portfolio.post(f"/encounters/{encounter.id}/mark", SignedMarking(marking=body, marker_id=caller.id))
    clinic.audit_now(caller.username, "marked", encounter.id)
    return views.get_encounter(clinic, peers, caller, encounter.id)


@router.post("/encounters/{encounter_id}/mark/preview")
def preview_mark(
    caller: Teacher, encounter_id: str, body: Marking, clinic: TheClinic, peers: ThePeers
) -> portfolio.Preview:
    """What the marking would come to. It changes nothing."""
    encounter = views.fetch(clinic, peers, caller, encounter_id)
    return peers.portfolio.ask(portfolio.Preview, f"/encounters/{encounter.id}/preview", body)


@router.put("/encounters/{encounter_id}/marker", status_code=204)
def name_marker(caller: Teacher, encounter_id: str, body: portfolio.Marker, clinic: TheClinic, peers: ThePeers) -> None:
    """Pass the answer to another attending or director."""
    encounter = views.fetch(clinic, peers, caller, encounter_id)
    if encounter.state is State.MARKED:
        raise Conflict("The answer is already marked.")
    with clinic.database.reading() as session:
        people.teacher(session, body.marker_id)
    peers.portfolio.post(f"/encounters/{encounter.id}/marker", body)
    clinic.audit_now(caller.username, "named a marker", encounter.id)


@router.post("/encounters/{encounter_id}/remarking", status_code=204)
def ask_for_remarking(
    caller: Resident, encounter_id: str, body: portfolio.RemarkingRequest, clinic: TheClinic, peers: ThePeers
) -> None:
    """The grade stands until the answer is marked again."""
    encounter = views.fetch(clinic, peers, caller, encounter_id)
    peers.portfolio.post(f"/encounters/{encounter.id}/remarking", body)
    clinic.audit_now(caller.username, "asked for re-marking", encounter.id)


@router.post("/encounters/{encounter_id}/urgency", status_code=204)
def flag_patient_as_urgent(caller: Resident, encounter_id: str, clinic: TheClinic, peers: ThePeers) -> None:
    encounter = views.fetch(clinic, peers, caller, encounter_id)
    if encounter.kind is not AssignmentKind.REAL:
        raise Conflict("A virtual case has no waiting patient.")
    flag_urgent(clinic, caller.username, encounter.case_id, urgent=True)


@router.post("/encounters/{encounter_id}/hand-back", status_code=204)
def hand_back(
    caller: Resident, encounter_id: str, body: portfolio.HandingBack, clinic: TheClinic, peers: ThePeers
) -> None:
    """Until it is answered. A patient then goes to another resident."""
    encounter = views.fetch(clinic, peers, caller, encounter_id)
    peers.portfolio.post(f"/encounters/{encounter.id}/release", portfolio.Release(reason=body.reason, by_id=caller.id))
    clinic.audit_now(caller.username, "handed a case back", encounter.id)


@router.post("/encounters/{encounter_id}/reassignment", status_code=204)
def reassign(
    caller: Teacher, encounter_id: str, body: portfolio.Reassignment, clinic: TheClinic, peers: ThePeers
) -> None:
    """Until it is answered. The next resident gets a new encounter."""
    encounter = views.fetch(clinic, peers, caller, encounter_id)
    if body.to_resident_id:
        people.active_resident(clinic, body.to_resident_id)
    peers.portfolio.post(f"/encounters/{encounter.id}/release", portfolio.Release(**dict(body), by_id=caller.id))
    clinic.audit_now(caller.username, "reassigned a case", encounter.id)


@router.get("/handovers")
def list_handovers(caller: Teacher, peers: ThePeers, page: ThePage) -> portfolio.Releases:
    """Cases that were handed back or reassigned, with the reasons. Latest first."""
    return peers.portfolio.get(portfolio.Releases, "/releases", limit=page.limit, offset=page.offset)


@router.get("/encounters/{encounter_id}/decision")
def get_decision(caller: Teacher, encounter_id: str, clinic: TheClinic, peers: ThePeers) -> Decision:
    """The allocator's inputs, its rule trace, why each other candidate lost, and what a replay chooses."""
    encounter = views.fetch(clinic, peers, caller, encounter_id)
    return peers.allocator.get(Decision, f"/assignments/{encounter.id}/decision")


@router.get("/residents/{resident_id}/portfolio")
def get_portfolio(caller: Clinician, resident_id: str, clinic: TheClinic, peers: ThePeers) -> portfolio.Portfolio:
    """A teaching file for each condition. A case counts once it is answered."""
    return views.get_portfolio(clinic, peers, caller, resident_id)


@router.get("/empty-shelves")
def list_empty_shelves(caller: Teacher, peers: ThePeers) -> EmptyShelves:
    """Virtual cases that were due in the past week, and that the library could not supply."""
    return peers.allocator.get(EmptyShelves, "/empty-shelves")
