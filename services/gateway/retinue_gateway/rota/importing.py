"""Applies a roster or a calendar to the rota."""

from pydantic import BaseModel, Field

from retinue_core.contracts import rota
from retinue_core.contracts.rota import DatedShift, Duty, Holiday, HolidayChange, Replaced, RotaChange, RotaChanges
from retinue_core.errors import Refusal
from retinue_core.vocabulary import Role
from retinue_gateway.accounts import people
from retinue_gateway.clinic import Clinic, Peers
from retinue_gateway.rota.calendars import horizon, read_calendar
from retinue_gateway.rota.dates import DateOrder
from retinue_gateway.rota.names import Names
from retinue_gateway.rota.spreadsheets import Entry, read_roster
from retinue_gateway.tables import Person

MAX_FILE_BYTES = 2**21
HOLIDAYS = "holidays"


class Imported(BaseModel):
    summary: list[str] = Field(description="What the file was taken to say.")


def import_roster(
    clinic: Clinic, peers: Peers, actor: str, name: str, content: bytes, order: DateOrder | None, *, dry_run: bool
) -> Imported:
    residents = _residents(clinic)
    sites = {site for one in peers.allocator.get(rota.Rotas, "/rotas").residents for site in one.rota.sites()}
    entries = read_roster(name, content, Names(list(residents.values())), sites, clinic.clock.today(), order)
    if not any(map(_in_words, entries.values())):
        raise Refusal("The file names residents, but has no column for their dates, days, site, cohort or share.")
    if not dry_run:
        peers.allocator.post("/rotas", RotaChanges(changes={who: entry.change for who, entry in entries.items()}))
        for who, entry in entries.items():
            if entry.started_on:
                people.set_roster(clinic, actor, who, entry.started_on, residents[who].away_until)
        clinic.audit_now(actor, "imported a roster", *(residents[who].username for who in entries))
    lines = [f"{residents[who].name}: {_in_words(entry) or 'nothing'}." for who, entry in entries.items()]
    return Imported(summary=["Nothing was changed. The file says:" if dry_run else "Imported.", *lines])


def import_calendar(clinic: Clinic, peers: Peers, actor: str, content: bytes, whose: str | None) -> Imported:
    """A calendar replaces the leave that earlier ones gave the same residents, so a cancelled week goes."""
    today, residents = clinic.clock.today(), _residents(clinic)
    events = read_calendar(content, today, clinic.clock.zone)
    if whose == HOLIDAYS:
        holidays = [Holiday(**dict(event.days), name=event.summary) for event in events]
        peers.allocator.post("/holidays", HolidayChange(add=holidays))
        clinic.audit_now(actor, "imported holidays")
        return Imported(summary=[f"Holidays imported: {len(holidays)}."])
    owners, names = [people.active_resident(clinic, whose)] if whose else [], Names(list(residents.values()))
    leave: dict[str, list[DatedShift]] = {person.id: [] for person in owners}
    unnamed = []
    for event in events:
        away = owners or names.mentioned(event.words)
        unnamed += [event.summary] * (not away)
        for person in away:
            leave.setdefault(person.id, []).append(DatedShift(**dict(event.days), duty=Duty.LEAVE, source="calendar"))
    if not leave:
        raise Refusal("No coming day-long event names a resident. Say whose calendar it is.")
    replaced = Replaced(**dict(horizon(today)), source="calendar")
    changes = {who: RotaChange(replaces=replaced, add_dated=spans) for who, spans in leave.items()}
    peers.allocator.post("/rotas", RotaChanges(changes=changes))
    clinic.audit_now(actor, "imported leave", *(residents[who].username for who in leave))
    lines = [f"{residents[who].name}: {_days(spans) or 'no leave'}." for who, spans in leave.items()]
    if unnamed:
        lines.append(f"Left out, for naming no resident: {'; '.join(list(dict.fromkeys(unnamed))[:20])}.")
    return Imported(summary=["Imported.", *lines])


def _residents(clinic: Clinic) -> dict[str, Person]:
    return {person.id: person for person in people.everyone(clinic, Role.RESIDENT) if person.active}


def _in_words(entry: Entry) -> str:
    change = entry.change
    parts = [
        entry.started_on and f"starts on {entry.started_on}",
        change.cohort and f"cohort {change.cohort}",
        change.site and f"at {change.site}",
        change.full_time_share and f"{change.full_time_share:.0%} of full time",
        change.week
        and ", ".join(f"{day.capitalize()} {shift.site or shift.duty}" for day, shift in change.week.items()),
        *(f"a block from {block.first} to {block.last}" for block in change.blocks or ()),
        change.replaces
        and f"from {change.replaces.first} to {change.replaces.last}, {_days(change.add_dated) or 'as usual'}",
    ]
    return "; ".join(str(part) for part in parts if part)


def _days(spans: list[DatedShift]) -> str:
    counts = {duty: sum((one.last - one.first).days + 1 for one in spans if one.duty is duty) for duty in Duty}
    return ", ".join(f"{duty} on {count} day{'s' * (count > 1)}" for duty, count in counts.items() if count)
