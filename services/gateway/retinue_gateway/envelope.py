"""What every request and response passes through."""

import time

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from retinue_core.metrics import REQUESTS
from retinue_core.tracing import HEADER, span
from retinue_gateway.clinic import Clinic
from retinue_gateway.rota.importing import MAX_FILE_BYTES

MAX_JSON_BYTES = 2**18
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# They come many times a minute, and change nothing that another page shows.
QUIET = ("/draft", "/preview", "/activity")


class Envelope:
    """Caps bodies that are read into memory, adds security headers, measures, and tells live pages of changes."""

    def __init__(self, app: ASGIApp, clinic: Clinic) -> None:
        self._app, self._clinic = app, clinic

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path, method, began = scope["path"], scope["method"], time.monotonic()
        received, limit = 0, MAX_FILE_BYTES if path.startswith("/api/v1/rota/imports/") else MAX_JSON_BYTES

        async def receive_capped() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise HTTPException(413, f"The request is over the limit of {limit // 2**10} KiB.")
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if path.startswith("/static/"):
                    headers["Cache-Control"] = "no-cache"
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
                if scope["scheme"] == "https":
                    headers["Strict-Transport-Security"] = "max-age=31536000"
                if method not in ("GET", "HEAD") and message["status"] < 300 and not path.endswith(QUIET):
                    self._clinic.announce_change()
                # By its pattern: the path itself may hold a study's UID.
                route = scope.get("route")
                name = (
                    f"{method} {route.path}" if method in (getattr(route, "methods", None) or ()) and route else "other"
                )
                REQUESTS.labels(name, message["status"]).observe(time.monotonic() - began)
                traced.update_name(name)
                traced.set_attribute("http.response.status_code", message["status"])
            await send(message)

        streamed = path == "/api/v1/cases" or path.startswith("/dicomweb/") or path.endswith("/examples")
        with span("request", Headers(scope=scope).get(HEADER)) as traced:
            return await self._app(scope, receive if streamed else receive_capped, send_with_headers)
