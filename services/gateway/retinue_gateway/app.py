"""The public app: its routes, and how it refuses."""

import logging
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from retinue_core.errors import NotSignedIn, Throttled, Unavailable
from retinue_core.service import NO_FASTAPI_TELEMETRY, TOLD, as_refusal
from retinue_gateway import pages
from retinue_gateway.accounts import routes as accounts
from retinue_gateway.accounts.oidc import Provider
from retinue_gateway.cases import routes as cases
from retinue_gateway.clinic import Clinic, Peers
from retinue_gateway.curriculum import routes as curriculum
from retinue_gateway.encounters import routes as encounters
from retinue_gateway.envelope import Envelope
from retinue_gateway.intake import routes as intake
from retinue_gateway.library import routes as library
from retinue_gateway.operations import routes as operations
from retinue_gateway.pages import administrator, attending, director, entrance, learning
from retinue_gateway.pages import rota as rota_pages
from retinue_gateway.pages.language import Language
from retinue_gateway.pages.rendering import error_page, templates_in
from retinue_gateway.programme import routes as programme
from retinue_gateway.rop import routes as rop
from retinue_gateway.rota import routes as rota
from retinue_gateway.self_test import routes as self_test

log = logging.getLogger(__name__)

FEATURES = (intake, cases, rop, encounters, library, self_test, curriculum, programme, accounts, rota, operations)
PAGES = (entrance, attending, learning, director, administrator, rota_pages)


def create_app(clinic: Clinic, peers: Peers) -> FastAPI:
    app = FastAPI(title="Retinue", version=version("retinue"), openapi_url=None, telemetry=NO_FASTAPI_TELEMETRY)
    app.state.clinic, app.state.peers, app.state.stopping = clinic, peers, False
    app.state.language = Language(clinic.settings.translation)
    app.state.templates = templates_in(app.state.language, clinic.clock)
    app.state.provider = Provider(clinic.settings) if clinic.settings.oidc_issuer else None
    for part in (*FEATURES, *PAGES):
        app.include_router(part.router)
    app.mount("/static", StaticFiles(directory=Path(pages.__file__).with_name("static")))
    app.add_middleware(Envelope, clinic=clinic)
    for kind in (*TOLD, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    return app


def _refuse(request: Request, error: Exception) -> Response:
    headers: dict[str, str] = {}
    match error:
        case HTTPException():
            status, detail, headers = error.status_code, error.detail, dict(error.headers or {})
        case RequestValidationError():
            # Without the values, which may be passwords.
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:10])
            status, detail = 422, "; ".join(faults).encode(errors="replace").decode()
        case ClientDisconnect():
            status, detail = 400, "The request was cut off."
        case _:
            error = as_refusal(error)
            status, detail = error.status, request.app.state.language.gettext(str(error))
    if isinstance(error, Unavailable):
        log.warning("%s", error)
        headers["Retry-After"] = "5"
    path = request.url.path
    if request.method == "GET" and not path.startswith(("/api/", "/metrics", "/openapi", "/readyz", "/static/")):
        if isinstance(error, NotSignedIn):
            return RedirectResponse("/sign-in" if path == "/" else f"/sign-in?{urlencode({'next': path})}", 303)
        return error_page(request, status, detail)
    if isinstance(error, NotSignedIn):
        headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, Throttled):
        headers["Retry-After"] = str(error.retry_after)
    return JSONResponse({"detail": detail}, status, headers)
