"""The public app: its routes, how it refuses, and what every response carries."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from retinue_core.errors import NotSignedIn, Refusal, Throttled
from retinue_gateway.accounts import routes as accounts
from retinue_gateway.cases import routes as cases
from retinue_gateway.clinic import Clinic, Peers
from retinue_gateway.encounters import routes as encounters
from retinue_gateway.intake import routes as intake
from retinue_gateway.library import routes as library
from retinue_gateway.operations import routes as operations
from retinue_gateway.pages import rota as rota_pages
from retinue_gateway.pages import routes as pages
from retinue_gateway.pages.rendering import error_page
from retinue_gateway.rota import routes as rota
from retinue_gateway.rota.importing import MAX_FILE_BYTES

MAX_JSON_BYTES = 2**18
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(clinic: Clinic, peers: Peers) -> FastAPI:
    app = FastAPI(title="Retinue", version=version("retinue"), openapi_url=None)
    app.state.clinic, app.state.peers, app.state.stopping = clinic, peers, False
    for feature in (intake, cases, encounters, library, accounts, rota, operations, pages, rota_pages):
        app.include_router(feature.router)
    app.mount("/static", StaticFiles(directory=Path(pages.__file__).with_name("static")))
    app.add_middleware(Envelope, clinic=clinic)
    for kind in (Refusal, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    return app


def _refuse(request: Request, error: Exception) -> Response:
    headers: dict[str, str] = {}
    match error:
        case Refusal():
            status, detail = error.status, str(error)
        case HTTPException():
            status, detail, headers = error.status_code, error.detail, dict(error.headers or {})
        case RequestValidationError():
            # Without the values, which may be passwords.
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:10])
            status, detail = 422, "; ".join(faults).encode(errors="replace").decode()
        case _:
            status, detail = 400, "The request was cut off."
    if request.method == "GET" and not request.url.path.startswith(("/api/", "/metrics", "/openapi", "/static/")):
        signed_out = isinstance(error, NotSignedIn)
        return RedirectResponse("/sign-in", 303) if signed_out else error_page(request, status, detail)
    if isinstance(error, NotSignedIn):
        headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, Throttled):
        headers["Retry-After"] = str(error.retry_after)
    return JSONResponse({"detail": detail}, status, headers)


class Envelope:
    """Caps the bodies that are read into memory, adds the security headers, and tells live pages of changes."""

    def __init__(self, app: ASGIApp, clinic: Clinic) -> None:
        self._app, self._clinic = app, clinic

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received, limit = 0, MAX_FILE_BYTES if scope["path"].startswith("/api/v1/rota/imports/") else MAX_JSON_BYTES

        async def receive_capped() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise HTTPException(413, f"The request is over the limit of {limit // 2**10} KiB.")
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
                if scope["scheme"] == "https":
                    headers["Strict-Transport-Security"] = "max-age=31536000"
                if scope["method"] not in ("GET", "HEAD") and message["status"] < 300:
                    self._clinic.changes += 1
            await send(message)

        streamed = scope["path"] == "/api/v1/cases" or scope["path"].startswith("/dicomweb/")
        return await self._app(scope, receive if streamed else receive_capped, send_with_headers)
