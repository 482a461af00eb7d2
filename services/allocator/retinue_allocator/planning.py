"""Reading and changing the rota."""

from datetime import date
from typing import TypeVar

from sqlalchemy.orm import Session

from retinue_allocator.roster import Day, terms
from retinue_allocator.tables import ResidentRota
from retinue_core.contracts import rota as views
from retinue_core.contracts.rota import MOST_SPANS, Attendance, Holiday, HolidayChange, Rota, RotaChange, Span
from retinue_core.errors import Refusal

SpanT = TypeVar("SpanT", bound=Span)


def whereabouts(day: Day, resident_id: str) -> views.Whereabouts:
    if place := day.places.get(resident_id):
        return views.Whereabouts(
            in_module=day.programme.in_module(place.months), absence=place.absence, site=place.site
        )
    return views.Whereabouts()


def rotas(day: Day) -> views.Rotas:
    residents = [
        views.ResidentRota(resident_id=name, rota=place.placement.rota, **dict(whereabouts(day, name)))
        for name, place in day.places.items()
    ]
    return views.Rotas(residents=residents, holidays=day.holidays)


def change_rota(session: Session, resident_id: str, change: RotaChange) -> None:
    kept = _kept(session, resident_id)
    rota = Rota.model_validate(kept.rota)
    for name in ("cohort", "site", "full_time_share", "week", "blocks"):
        if (value := getattr(change, name)) is not None:
            setattr(rota, name, value)
    if replaced := change.replaces:
        rota.dated = [
            part for one in rota.dated for part in (one.outside(replaced) if one.source == replaced.source else [one])
        ]
    rota.blocks = _changed(rota.blocks, change.add_blocks, change.remove_blocks)
    rota.dated = _changed(rota.dated, change.add_dated, change.remove_dated)
    kept.rota = rota.model_dump(mode="json")


def change_holidays(session: Session, change: HolidayChange) -> None:
    stored = terms(session)
    holidays = _changed([Holiday.model_validate(one) for one in stored.holidays], change.add, change.remove)
    stored.holidays = [holiday.model_dump(mode="json") for holiday in sorted(holidays, key=lambda one: one.first)]


def record_attendance(session: Session, resident_id: str, attendance: Attendance, today: date) -> None:
    kept = _kept(session, resident_id)
    kept.attendance, kept.attendance_on = attendance.model_dump(), today


def _kept(session: Session, resident_id: str) -> ResidentRota:
    return session.get(ResidentRota, resident_id) or session.merge(ResidentRota(resident_id=resident_id, rota={}))


def _changed(spans: list[SpanT], added: list[SpanT], removed: list[SpanT]) -> list[SpanT]:
    """The latest added is last, so that it outranks the others."""
    gone = {one.model_dump_json() for one in (*added, *removed)}
    changed = [one for one in spans if one.model_dump_json() not in gone]
    changed += {one.model_dump_json(): one for one in added}.values()
    if len(changed) > MOST_SPANS:
        raise Refusal(f"That is over the limit of {MOST_SPANS} dated entries. Remove some old ones.")
    return changed
