"""What hospital IT watches."""

from collections.abc import AsyncIterator
from functools import partial
from typing import Annotated

import anyio
from fastapi import APIRouter, Path, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, generate_latest

from retinue_core.errors import NotFound
from retinue_core.service import healthz
from retinue_gateway.access import Administrator, Anyone, AnyPerson
from retinue_gateway.clinic import Peers, TheClinic, ThePeers
from retinue_gateway.operations import audit, first_run, health
from retinue_gateway.paging import ThePage
from retinue_gateway.spreadsheets import spreadsheet

router = APIRouter(tags=["Operations"])
router.get("/healthz")(healthz)

# A page then reconnects, which checks its session again.
STREAM_SECONDS = 60


@router.get("/readyz")
def readyz(request: Request) -> dict[str, str]:
    """Ready to take photographs. The clinic never waits for the model, so neither does this."""
    return dict(request.app.state.service.readyz())


@router.get("/openapi.json", include_in_schema=False)
def openapi(caller: Anyone, request: Request) -> JSONResponse:
    return JSONResponse(request.app.openapi())


@router.get("/api/v1/first-run")
def get_first_run(caller: Administrator, clinic: TheClinic) -> first_run.FirstRun:
    """Which steps of setting up are done."""
    return first_run.first_run(clinic)


@router.get("/api/v1/services")
def list_services(caller: Administrator, request: Request, clinic: TheClinic, peers: ThePeers) -> health.Services:
    """Each service's undelivered and parked events, and what intake has discarded."""
    return health.services(request.app.state.service, clinic, peers)


@router.post("/api/v1/services/{name}/parked/replay", status_code=204)
def replay_all_events(caller: Administrator, name: str, request: Request, clinic: TheClinic, peers: ThePeers) -> None:
    _replay(request, peers, name, None)
    clinic.audit_now(caller.username, "replayed all parked events", name)


@router.post("/api/v1/services/{name}/parked/{event_id}/replay", status_code=204)
def replay_event(
    caller: Administrator,
    name: str,
    event_id: Annotated[int, Path(ge=0, lt=2**31)],
    request: Request,
    clinic: TheClinic,
    peers: ThePeers,
) -> None:
    _replay(request, peers, name, event_id)
    clinic.audit_now(caller.username, "replayed an event", name, str(event_id))


def _replay(request: Request, peers: Peers, name: str, event_id: int | None) -> None:
    if name in vars(peers):
        vars(peers)[name].post("/parked/replay" if event_id is None else f"/parked/{event_id}/replay")
    elif name != "gateway":
        raise NotFound("No such service.")
    elif event_id is None:
        request.app.state.service.replay_all()
    else:
        request.app.state.service.replay(event_id)


@router.get("/metrics")
def metrics(caller: Administrator, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    collector = health.ClinicCollector(clinic, partial(list_services, caller, request, clinic, peers))
    return Response(generate_latest(REGISTRY) + generate_latest(collector), media_type=CONTENT_TYPE_LATEST)


@router.get("/api/v1/audit")
def read_audit_log(caller: Administrator, clinic: TheClinic, search: audit.TheSearch, page: ThePage) -> audit.AuditLog:
    """Latest first."""
    return audit.read(clinic, search, page)


@router.get("/api/v1/audit.csv", response_class=Response)
def export_audit_log(caller: Administrator, clinic: TheClinic, search: audit.TheSearch) -> Response:
    clinic.audit_now(caller.username, "exported the audit log")
    return spreadsheet(
        f"audit-{clinic.clock.today()}", "csv", ("When", "Who", "What", "Of"), audit.rows(clinic, search)
    )


@router.get("/api/v1/changes")
async def follow_changes(caller: AnyPerson, request: Request, clinic: TheClinic) -> StreamingResponse:
    """Server-sent events that say only "refetch"."""

    async def refetches() -> AsyncIterator[str]:
        told, deadline = None, anyio.current_time() + STREAM_SECONDS
        while anyio.current_time() < deadline and not request.app.state.stopping:
            if told != clinic.changes:
                told = clinic.changes
                yield "retry: 1000\ndata: refetch\n\n"
            await anyio.sleep(0.05)

    return StreamingResponse(refetches(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
