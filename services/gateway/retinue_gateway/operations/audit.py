"""Searching the audit log."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Annotated

from fastapi import Depends
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from sqlalchemy import ColumnElement, Select, String, cast, select

from retinue_gateway.clinic import Clinic
from retinue_gateway.paging import Page
from retinue_gateway.spreadsheets import Cell
from retinue_gateway.tables import AuditEntry

# A form sends a field that was left empty.
Day = Annotated[
    Annotated[date, Field(gt=date(1970, 1, 1), lt=date(9000, 1, 1))] | None, BeforeValidator(lambda day: day or None)
]


class Search(BaseModel):
    actor: str = ""
    action: str = ""
    subject: str = Field("", description="A case's id or a username. It reads every entry of the days chosen.")
    first_day: Day = None
    last_day: Day = None


TheSearch = Annotated[Search, Depends()]


class AuditView(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    at: datetime
    actor: str
    action: str
    subjects: list[str]


class AuditLog(BaseModel):
    entries: list[AuditView]


def read(clinic: Clinic, search: Search, page: Page) -> AuditLog:
    with clinic.database.reading() as session:
        found = session.scalars(_matching(clinic, search).limit(page.limit).offset(page.offset))
        return AuditLog(entries=[AuditView.model_validate(entry) for entry in found])


def rows(clinic: Clinic, search: Search) -> Iterator[tuple[Cell, ...]]:
    """In parts, so that no transaction waits for a slow download."""
    part = _matching(clinic, search).order_by(None).order_by(AuditEntry.id).limit(5000)
    last = 0
    while True:
        with clinic.database.reading() as session:
            entries = session.scalars(part.where(AuditEntry.id > last)).all()
        if not entries:
            return
        last = entries[-1].id
        for one in entries:
            yield (
                one.at.astimezone(clinic.clock.zone).isoformat(timespec="seconds"),
                one.actor,
                one.action,
                " ".join(one.subjects),
            )


def _matching(clinic: Clinic, search: Search) -> Select[AuditEntry]:
    def midnight(day: date) -> datetime:
        return datetime.combine(day, time(), clinic.clock.zone)

    wanted = (
        search.actor.strip() and AuditEntry.actor == search.actor.strip().lower(),
        search.action.strip() and AuditEntry.action == search.action.strip(),
        search.subject.strip() and cast(AuditEntry.subjects, String).contains(search.subject.strip(), autoescape=True),
        search.first_day and AuditEntry.at >= midnight(search.first_day),
        search.last_day and AuditEntry.at < midnight(search.last_day + timedelta(1)),
    )
    given = (one for one in wanted if isinstance(one, ColumnElement))
    return select(AuditEntry).where(*given).order_by(AuditEntry.at.desc(), AuditEntry.id.desc())
