"""What hospital IT watches."""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import Annotated

import anyio
from fastapi import APIRouter, Path, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest
from pydantic import BaseModel, ConfigDict
from sqlalchemy import func, select

from retinue_core.contracts.operations import ServiceStatus
from retinue_core.errors import NotFound
from retinue_gateway.access import Administrator, Anyone, AnyPerson
from retinue_gateway.clinic import TheClinic, ThePeers
from retinue_gateway.paging import ThePage
from retinue_gateway.tables import AuditEntry, Case, Discard

router = APIRouter(tags=["Operations"])

# A page then reconnects, which checks its session again.
STREAM_SECONDS = 60


class AuditView(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    at: datetime
    actor: str
    action: str
    subjects: list[str]


class AuditLog(BaseModel):
    entries: list[AuditView]


class Services(BaseModel):
    services: list[ServiceStatus]
    discarded: dict[str, int]


@router.get("/healthz")
async def healthz() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/readyz")
def readyz(clinic: TheClinic) -> dict[str, str]:
    """Ready to take photographs. The clinic never waits for the model, so neither does this."""
    with clinic.database.reading() as session:
        session.execute(select(Case.id).limit(1))
    return {"status": "ok"}


@router.get("/openapi.json", include_in_schema=False)
def openapi(caller: Anyone, request: Request) -> JSONResponse:
    return JSONResponse(request.app.openapi())


@router.get("/api/v1/services")
def list_services(caller: Administrator, request: Request, clinic: TheClinic, peers: ThePeers) -> Services:
    """Each service's undelivered and parked events, and what intake has discarded."""
    others = [peer.get(ServiceStatus, "/status") for peer in vars(peers).values()]
    with clinic.database.reading() as session:
        discarded = {row.reason: row.count for row in session.scalars(select(Discard))}
    return Services(services=[request.app.state.service.status(), *others], discarded=discarded)


@router.post("/api/v1/services/{name}/parked/{event_id}/replay", status_code=204)
def replay_event(
    caller: Administrator,
    name: str,
    event_id: Annotated[int, Path(ge=0, lt=2**63)],
    request: Request,
    clinic: TheClinic,
    peers: ThePeers,
) -> None:
    if name == "gateway":
        request.app.state.service.replay(event_id)
    elif name in vars(peers):
        vars(peers)[name].post(f"/parked/{event_id}/replay")
    else:
        raise NotFound("No such service.")
    clinic.audit_now(caller.username, "replayed an event", name, str(event_id))


@router.get("/metrics")
def metrics(caller: Administrator, request: Request, clinic: TheClinic, peers: ThePeers) -> Response:
    registry, status = CollectorRegistry(), list_services(caller, request, clinic, peers)
    events = Gauge("retinue_events", "Events not yet handled.", ["service", "state"], registry=registry)
    for one in status.services:
        for state, count in (("unsent", one.unsent), ("retrying", one.retrying), ("parked", len(one.parked))):
            events.labels(one.name, state).set(count)
    discarded = Gauge("retinue_discarded_instances", "Instances that were not photographs.", registry=registry)
    discarded.set(sum(status.discarded.values()))
    cases = Gauge("retinue_cases", "Visits.", ["status"], registry=registry)
    with clinic.database.reading() as session:
        for state, count in session.execute(
            select(Case.status, func.count()).filter_by(empty=False).group_by(Case.status)
        ):
            cases.labels(state).set(count)
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)


@router.get("/api/v1/audit")
def read_audit_log(caller: Administrator, clinic: TheClinic, page: ThePage) -> AuditLog:
    """Latest first."""
    latest = select(AuditEntry).order_by(AuditEntry.id.desc()).limit(page.limit).offset(page.offset)
    with clinic.database.reading() as session:
        return AuditLog(entries=[AuditView.model_validate(entry) for entry in session.scalars(latest)])


@router.get("/api/v1/changes")
async def follow_changes(caller: AnyPerson, request: Request, clinic: TheClinic) -> StreamingResponse:
    """Server-sent events that say only "refetch"."""

    async def refetches() -> AsyncIterator[str]:
        told, deadline = None, anyio.current_time() + STREAM_SECONDS
        while anyio.current_time() < deadline and not request.app.state.stopping:
            if told != clinic.changes:
                told = clinic.changes
                yield "retry: 1000\ndata: refetch\n\n"
            await anyio.sleep(0.1)

    return StreamingResponse(refetches(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
