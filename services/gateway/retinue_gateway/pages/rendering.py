"""Templates, and what all of them are given."""

from datetime import date, datetime
from pathlib import Path
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from sqlalchemy import select

from retinue_core.curriculum import CONDITIONS
from retinue_core.grading import CASES_GOAL
from retinue_core.vocabulary import Eye, Level, Role
from retinue_gateway.access import Caller
from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import Simulation

# Each role's pages. The first is its home.
NAVIGATION = {
    Role.ATTENDING: {
        "/queue": "Clinic",
        "/programme": "Programme",
        "/rota": "Rota",
        "/library": "Library",
        "/upload": "Photographs",
    },
    Role.DIRECTOR: {
        "/programme": "Programme",
        "/allocation": "Allocation",
        "/rota": "Rota",
        "/queue": "Clinic",
        "/library": "Library",
        "/checklists": "Checklists",
    },
    Role.RESIDENT: {
        "/today": "My cases",
        "/portfolio": "Portfolio",
        "/library": "Library",
        "/checklists": "Checklists",
    },
    Role.TECHNICIAN: {"/upload": "Photographs"},
    Role.ADMINISTRATOR: {"/people": "People", "/rota": "Rota", "/operations": "Operations"},
}

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(conditions=CONDITIONS, levels=list(Level), eyes=list(Eye), cases_goal=CASES_GOAL)
_templates.filters["named"] = lambda code: CONDITIONS[code].name
_templates.filters["eye"] = lambda eye: "Side unknown" if eye == Eye.UNKNOWN else f"{eye.capitalize()} eye"
_templates.filters["words"] = lambda word: word.replace("-", " ").capitalize()
_templates.filters["named_in"] = lambda rows, names: sorted(rows, key=lambda row: names[row.resident_id].casefold())
_templates.filters["percent"] = lambda share: f"{share:.0%}"
_templates.filters["day"] = lambda day: f"{day.day} {day:%b %Y}"


def render(request: Request, caller: Caller | None, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    clinic: Clinic = request.app.state.clinic
    with clinic.database.reading() as session:
        simulated = session.scalar(select(Simulation)) is not None

    def local(moment: datetime) -> datetime:
        return moment.astimezone(clinic.clock.zone)

    today: date = clinic.clock.today()
    page = _templates.get_template(f"{template}.html").render(
        me=caller,
        navigation=NAVIGATION.get(caller.role, {}) if caller else {},
        path=request.url.path,
        simulated=simulated,
        today=today,
        local=local,
        **values,
    )
    return HTMLResponse(page, status)


def error_page(request: Request, status: int, detail: str) -> HTMLResponse:
    return render(request, getattr(request.state, "caller", None), "error", status, detail=detail)
