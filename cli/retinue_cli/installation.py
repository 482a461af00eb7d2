"""The embedded shape: five services in one process."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from anyio.from_thread import start_blocking_portal

from retinue_allocator import service as allocator
from retinue_cli.options import open_models
from retinue_core.bus import Bus
from retinue_core.calls import InProcess, Peer
from retinue_core.clock import Clock
from retinue_core.service import Service
from retinue_core.settings import Settings
from retinue_difficulty import service as difficulty
from retinue_gateway import service as gateway
from retinue_gateway.clinic import Clinic, Peers
from retinue_inference import service as inference
from retinue_portfolio import service as portfolio


@dataclass(frozen=True)
class Installation:
    clinic: Clinic
    peers: Peers
    services: dict[str, Service]
    bus: Bus


@contextmanager
def embedded(settings: Settings) -> Iterator[Installation]:
    clock, models = Clock(settings.time_zone), open_models(settings)
    clinic = Clinic(settings, clock)
    services = [
        inference.create(settings, clock, models),
        difficulty.create(settings, clock, models),
        allocator.create(settings, clock),
        portfolio.create(settings, clock),
    ]
    with start_blocking_portal() as portal:
        peers = Peers(**{service.name: Peer(service.name, InProcess(service.app, portal)) for service in services})
        # Last to hear each event, so that a page told to refetch finds the others up to date.
        services.append(gateway.create(clinic, peers))
        try:
            yield Installation(clinic, peers, {service.name: service for service in services}, Bus(services))
        finally:
            for service in services:
                service.database.close()
