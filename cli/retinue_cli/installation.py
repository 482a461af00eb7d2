"""Wires the services together: all five in one process, or one of them in a cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from importlib import import_module

from anyio.from_thread import start_blocking_portal

from retinue_cli.options import open_models
from retinue_core.bus import Bus
from retinue_core.calls import Peer
from retinue_core.clock import Clock
from retinue_core.errors import Refusal
from retinue_core.promotions import Promotions
from retinue_core.relay import Relay
from retinue_core.service import Service
from retinue_core.settings import Settings
from retinue_gateway.clinic import Clinic, Peers

INTERNAL = [field.name for field in fields(Peers)]
NEEDED_IN_A_CLUSTER = ("database_url", "s3_bucket", "nats_urls", "service_token")


@dataclass(frozen=True)
class Installation:
    clinic: Clinic
    peers: Peers
    services: dict[str, Service]
    bus: Bus


@contextmanager
def embedded(settings: Settings) -> Iterator[Installation]:
    if settings.nats_urls:
        raise Refusal(
            "These are a cluster's settings or folder. Start it with `retinue cluster`, or each `retinue service`."
        )
    clock, models = Clock(settings.time_zone), open_models(settings)
    clinic, services = Clinic(settings, clock), [_internal(name, settings, clock, models) for name in INTERNAL]
    with start_blocking_portal() as portal:
        peers = Peers(**{service.name: Peer.in_process(service.name, service.app, portal) for service in services})
        # Last to hear each event, so that a page told to refetch finds the others up to date.
        services.append(_gateway(clinic, peers))
        try:
            yield Installation(clinic, peers, {service.name: service for service in services}, Bus(services))
        finally:
            for service in services:
                service.database.close()


@contextmanager
def replica(name: str, settings: Settings) -> Iterator[tuple[Service, Relay]]:
    if missing := [f"RETINUE_{setting.upper()}" for setting in NEEDED_IN_A_CLUSTER if not getattr(settings, setting)]:
        raise Refusal(f"A service of a cluster needs {', '.join(missing)}.")
    from retinue_core.jetstream import JetStreamBus

    assert settings.service_token
    clock, token = Clock(settings.time_zone), settings.service_token.get_secret_value()
    with start_blocking_portal() as portal:
        if name == "gateway":
            clinic = Clinic(settings, clock)
            service = _gateway(
                clinic, Peers(*(Peer.over_http(peer, getattr(settings, f"{peer}_url"), token) for peer in INTERNAL))
            )
            bus = JetStreamBus(service, settings, portal)
            clinic.tell_replicas, bus.on_refetch = bus.tell_pages, clinic.hear_of_change
        else:
            service = _internal(name, settings, clock, open_models(settings))
            bus = JetStreamBus(service, settings, portal)
        try:
            yield service, bus
        finally:
            service.database.close()


def _internal(name: str, settings: Settings, clock: Clock, models: Promotions) -> Service:
    """Imported only now, so that a replica does not load the other four."""
    create = import_module(f"retinue_{name}.service").create
    service: Service = (
        create(settings, clock, models) if name in ("inference", "difficulty") else create(settings, clock)
    )
    return service


def _gateway(clinic: Clinic, peers: Peers) -> Service:
    from retinue_gateway.service import create

    return create(clinic, peers)
