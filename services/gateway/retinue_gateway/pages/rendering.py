"""Templates, and what all of them are given."""

from operator import contains
from pathlib import Path
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context

from retinue_core.clock import Clock
from retinue_core.curriculum import PAPERS
from retinue_core.grading import CASES_GOAL
from retinue_core.vocabulary import Eye, Level, Role
from retinue_gateway.access import Caller
from retinue_gateway.clinic import Clinic
from retinue_gateway.operations.first_run import is_simulated
from retinue_gateway.pages.language import Language, translatable

THEME_COOKIE = "retinue_theme"
_PAGES = {
    "/queue": translatable("Clinic"),
    "/programme": translatable("Programme"),
    "/allocation": translatable("Allocation"),
    "/rota": translatable("Rota"),
    "/library": translatable("Library"),
    "/upload": translatable("Photographs"),
    "/curriculum": translatable("Curriculum"),
    "/today": translatable("My cases"),
    "/portfolio": translatable("Portfolio"),
    "/self-test": translatable("Self-test"),
    "/study": translatable("Study"),
    "/people": translatable("People"),
    "/operations": translatable("Operations"),
    "/audit": translatable("Audit log"),
    "/erasure": translatable("Erasure"),
    "/start": translatable("Set-up"),
}
# Each role's pages. The first is its home.
NAVIGATION = {
    role: {path: _PAGES[path] for path in paths.split()}
    for role, paths in {
        Role.RESIDENT: "/today /portfolio /self-test /study /library",
        Role.ATTENDING: "/queue /programme /rota /library /study /upload",
        Role.TECHNICIAN: "/upload",
        Role.DIRECTOR: "/programme /allocation /rota /queue /library /curriculum",
        Role.ADMINISTRATOR: "/people /rota /operations /audit /erasure /start",
    }.items()
}
_EYES = {
    Eye.RIGHT: translatable("Right eye"),
    Eye.LEFT: translatable("Left eye"),
    Eye.UNKNOWN: translatable("Side unknown"),
}


def templates_in(language: Language, clock: Clock) -> Environment:
    @pass_context
    def named(context: Context, code: str) -> str:
        return language.gettext(context["conditions"][code].name)

    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.install_gettext_translations(language.translations, newstyle=True)  # type: ignore[attr-defined]
    templates.globals.update(locale=language.locale, levels=list(Level), eyes=list(Eye), cases_goal=CASES_GOAL)
    templates.filters.update(
        named=named,
        # For text that a person may have written: unlike `_`, it is escaped.
        said=language.gettext,
        word=language.word,
        eye=lambda eye: language.gettext(_EYES[eye]),
        day=language.day,
        month=language.month,
        local=lambda moment: moment.astimezone(clock.zone),
        percent=lambda share: f"{share:.0%}",
        points=lambda line: " ".join(f"{x:g},{y:g}" for x, y in line),
        named_in=lambda rows, names: sorted(rows, key=lambda row: names[row.resident_id].casefold()),
    )
    templates.tests["holding"] = contains
    return templates


def render(request: Request, caller: Caller | None, template: str, **values: Any) -> HTMLResponse:
    clinic: Clinic = request.app.state.clinic
    return _page(
        request,
        caller,
        template,
        200,
        {"simulated": is_simulated(clinic), "conditions": clinic.curriculum().conditions} | values,
    )


def error_page(request: Request, status: int, detail: str) -> HTMLResponse:
    """With no database, which may be what is wrong."""
    values = {"simulated": False, "conditions": PAPERS.conditions, "detail": detail, "status": status}
    return _page(request, getattr(request.state, "caller", None), "error", status, values)


def _page(request: Request, caller: Caller | None, template: str, status: int, values: dict[str, Any]) -> HTMLResponse:
    clinic: Clinic = request.app.state.clinic
    page = request.app.state.templates.get_template(f"{template}.html").render(
        me=caller,
        navigation=NAVIGATION.get(caller.role, {}) if caller else {},
        path=request.url.path,
        today=clinic.clock.today(),
        theme={"light": "light", "dark": "dark"}.get(request.cookies.get(THEME_COOKIE, ""), ""),
        idle_minutes=clinic.settings.idle_minutes,
        **values,
    )
    return HTMLResponse(page, status)
