"""Calls from one service to another's app, over HTTP's semantics whether or not a network lies between."""

from typing import Any, TypeVar
from urllib.parse import quote

import httpx
from anyio.from_thread import BlockingPortal
from fastapi import FastAPI
from pydantic import BaseModel

from retinue_core.errors import Conflict, NotFound, Refusal

Reply = TypeVar("Reply", bound=BaseModel)

_REFUSALS = {kind.status: kind for kind in (NotFound, Conflict)}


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

    def __init__(self, name: str, transport: httpx.BaseTransport) -> None:
        self._client = httpx.Client(base_url=f"http://{name}", transport=transport)

    def get(self, reply: type[Reply], path: str, **query: Any) -> Reply:
        given = {name: value for name, value in query.items() if value is not None}
        return reply.model_validate_json(self._content(self._client.get(path, params=given)))

    def post(self, path: str, body: BaseModel | None = None) -> None:
        self._content(self._client.post(path, json=body and body.model_dump(mode="json")))

    def ask(self, reply: type[Reply], path: str, body: BaseModel) -> Reply:
        return reply.model_validate_json(self._content(self._client.post(path, json=body.model_dump(mode="json"))))

    @staticmethod
    def _content(response: httpx.Response) -> bytes:
        if response.is_client_error:
            raise _REFUSALS.get(response.status_code, Refusal)(response.json()["detail"])
        return response.raise_for_status().content


def segment(text: str) -> str:
    """A caller's text as one segment of a peer's path, whatever it holds."""
    return quote(text, safe="").replace(".", "%2E").replace("%2F", "%252F")
