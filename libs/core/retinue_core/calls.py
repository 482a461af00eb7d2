"""Calls from one service to another's app, over HTTP's semantics whether or not a network lies between."""

import hmac
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
from anyio.from_thread import BlockingPortal
from fastapi import FastAPI
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.types import ASGIApp, Receive, Scope, Send

from retinue_core.errors import Conflict, NotFound, Refusal, Unavailable

Reply = TypeVar("Reply", bound=BaseModel)

_REFUSALS = {kind.status: kind for kind in (NotFound, Conflict, Unavailable)}


class InProcess(httpx.BaseTransport):
    """Runs the app on the portal's own event loop and threads, so callers that fill theirs cannot starve it."""

    def __init__(self, app: FastAPI, portal: BlockingPortal) -> None:
        self._app = httpx.ASGITransport(app)
        self._portal = portal

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        return self._portal.call(self._send, request)

    async def _send(self, request: httpx.Request) -> httpx.Response:
        response = await self._app.handle_async_request(request)
        return httpx.Response(response.status_code, headers=response.headers, content=await response.aread())


class Peer:
    """Another service. Its refusals are raised here as they were there."""

    def __init__(self, name: str, client: httpx.Client) -> None:
        self.name, self._client = name, client

    @classmethod
    def in_process(cls, name: str, app: FastAPI, portal: BlockingPortal) -> "Peer":
        return cls(name, httpx.Client(base_url=f"http://{name}", transport=InProcess(app, portal)))

    @classmethod
    def over_http(cls, name: str, url: str, token: str) -> "Peer":
        # A trial of a policy takes a minute. A hospital's proxy settings are for the world outside.
        timeout, headers = httpx.Timeout(180, connect=3), {"Authorization": f"Bearer {token}"}
        return cls(name, httpx.Client(base_url=url, headers=headers, timeout=timeout, trust_env=False))

    def get(self, reply: type[Reply], path: str, **query: Any) -> Reply:
        given = {name: value for name, value in query.items() if value is not None}
        return reply.model_validate_json(self._send("GET", path, params=given))

    def post(self, path: str, body: BaseModel | None = None) -> None:
        self._send("POST", path, json=body and body.model_dump(mode="json"))

    def ask(self, reply: type[Reply], path: str, body: BaseModel) -> Reply:
        return reply.model_validate_json(self._send("POST", path, json=body.model_dump(mode="json")))

    def _send(self, method: str, path: str, **parts: Any) -> bytes:
        try:
            response = self._client.request(method, path, **parts)
        except httpx.TransportError as error:
            raise Unavailable(f"The {self.name} service is out of reach.") from error
        if response.is_client_error or response.status_code == Unavailable.status:
            raise _REFUSALS.get(response.status_code, Refusal)(response.json()["detail"])
        return response.raise_for_status().content


class TokenRequired:
    """Wraps a service's app on a network. Only the probes are open."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._expected = app, f"Bearer {token}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and scope["path"] not in ("/healthz", "/readyz"):
            given = dict(scope["headers"]).get(b"authorization", b"")
            if not hmac.compare_digest(given, self._expected):
                app = JSONResponse({"detail": "The services do not share one RETINUE_SERVICE_TOKEN."}, 401)
        await app(scope, receive, send)


def segment(text: str) -> str:
    """A caller's text as one segment of a peer's path, whatever it holds."""
    return quote(text, safe="").replace(".", "%2E").replace("%2F", "%252F")
