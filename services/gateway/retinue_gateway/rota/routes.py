"""The rota, the policy, and where they lead."""

from typing import Annotated

from fastapi import APIRouter, Form, UploadFile

from retinue_core.contracts.allocator import Outlook, Policy
from retinue_core.contracts.rota import Attendance, HolidayChange, RotaChange, RotaChanges, Rotas
from retinue_core.contracts.simulation import Trial
from retinue_core.errors import NotFound
from retinue_core.vocabulary import Role
from retinue_gateway.access import Clinician, Director, RosterKeeper, Teacher
from retinue_gateway.accounts import people
from retinue_gateway.clinic import TheClinic, ThePeers
from retinue_gateway.rota import importing
from retinue_gateway.rota.dates import DateOrder
from retinue_gateway.rota.importing import Imported

router = APIRouter(prefix="/api/v1", tags=["Rota and allocation"])


@router.get("/rota")
def get_rota(caller: RosterKeeper, peers: ThePeers) -> Rotas:
    """Every resident's rota, where they are today, and the holidays."""
    return peers.allocator.get(Rotas, "/rotas")


@router.patch("/residents/{resident_id}/rota", status_code=204)
def change_rota(caller: RosterKeeper, resident_id: str, body: RotaChange, clinic: TheClinic, peers: ThePeers) -> None:
    resident = people.active_resident(clinic, resident_id)
    peers.allocator.post("/rotas", RotaChanges(changes={resident.id: body}))
    clinic.audit_now(caller.username, "changed a rota", resident.username)


@router.patch("/holidays", status_code=204)
def change_holidays(caller: RosterKeeper, body: HolidayChange, clinic: TheClinic, peers: ThePeers) -> None:
    peers.allocator.post("/holidays", body)
    clinic.audit_now(caller.username, "changed the holidays")


@router.put("/residents/{resident_id}/attendance", status_code=204)
def record_attendance(
    caller: Clinician, resident_id: str, body: Attendance, clinic: TheClinic, peers: ThePeers
) -> None:
    """Check in or out. A resident may only for themselves."""
    if caller.role is Role.RESIDENT and resident_id != caller.id:
        raise NotFound("No such resident.")
    resident = people.active_resident(clinic, resident_id)
    peers.allocator.post(f"/residents/{resident.id}/attendance", body)
    clinic.audit_now(caller.username, "checked in" if body.here else "checked out", resident.username)


@router.post("/rota/imports/roster")
def import_roster(
    caller: RosterKeeper,
    file: UploadFile,
    clinic: TheClinic,
    peers: ThePeers,
    dates: Annotated[DateOrder | None, Form(description="Needed only when the file does not show it.")] = None,
    dry_run: Annotated[bool, Form()] = False,
) -> Imported:
    """CSV, TSV, XLSX, XLS or ODS. One fault refuses the whole file."""
    name, content = file.filename or "roster.csv", file.file.read()
    return importing.import_roster(clinic, peers, caller.username, name, content, dates, dry_run=dry_run)


@router.post("/rota/imports/calendar")
def import_calendar(
    caller: RosterKeeper,
    file: UploadFile,
    clinic: TheClinic,
    peers: ThePeers,
    whose: Annotated[
        str | None, Form(description="A resident's id, or 'holidays'. By default, events name them.")
    ] = None,
) -> Imported:
    """Leave or holidays, from iCalendar."""
    return importing.import_calendar(clinic, peers, caller.username, file.file.read(), whose)


@router.get("/outlook")
def get_outlook(caller: Teacher, peers: ThePeers) -> Outlook:
    """Each resident's forecast date of completion, and the conditions that the library is short of."""
    return peers.allocator.get(Outlook, "/outlook")


@router.get("/policy")
def get_policy(caller: Teacher, peers: ThePeers) -> Policy:
    return peers.allocator.get(Policy, "/policy")


@router.put("/policy", status_code=204)
def set_policy(caller: Director, body: Policy, clinic: TheClinic, peers: ThePeers) -> None:
    """From the next decision on. What is left out takes its default."""
    peers.allocator.post("/policy", body)
    clinic.audit_now(caller.username, "changed the allocation policy", body.model_dump_json())


@router.post("/policy/trial")
def try_policy(caller: Director, body: Policy, peers: ThePeers) -> Trial:
    """Simulates the current policy and this one on the programme's own history. It changes nothing, and is slow."""
    return peers.allocator.ask(Trial, "/policy/trial", body)
