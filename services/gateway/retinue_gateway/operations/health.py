"""Each service's events and the clinic's counts, for an administrator and for Prometheus."""

from collections.abc import Callable, Iterator

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from pydantic import BaseModel
from sqlalchemy import func, select

from retinue_core.calls import Peer
from retinue_core.contracts.operations import ServiceStatus
from retinue_core.errors import Unavailable
from retinue_core.service import Service
from retinue_gateway.clinic import Clinic, Peers
from retinue_gateway.tables import Case, Discard


class Services(BaseModel):
    services: list[ServiceStatus]
    discarded: dict[str, int]


def services(gateway: Service, clinic: Clinic, peers: Peers) -> Services:
    with clinic.database.reading() as session:
        discarded = {
            row.reason: row.count for row in session.scalars(select(Discard).order_by(Discard.count.desc()).limit(50))
        }
    return Services(services=[gateway.status(), *map(_status, vars(peers).values())], discarded=discarded)


def _status(peer: Peer) -> ServiceStatus:
    try:
        return peer.get(ServiceStatus, "/status")
    except Unavailable:
        return ServiceStatus(name=peer.name, reachable=False)


class ClinicCollector(Collector):
    def __init__(self, clinic: Clinic, look: Callable[[], Services]) -> None:
        self._clinic, self._look = clinic, look

    def describe(self) -> list[GaugeMetricFamily]:
        """Nothing, or registering it would call every service."""
        return []

    def collect(self) -> Iterator[GaugeMetricFamily]:
        found = self._look()
        up = GaugeMetricFamily("retinue_service_up", "The gateway reaches it, and it its database.", labels=["service"])
        events = GaugeMetricFamily("retinue_events", "Events not yet handled.", labels=["service", "state"])
        for one in found.services:
            up.add_metric([one.name], one.reachable)
            for state, count in (("unsent", one.unsent), ("retrying", one.retrying), ("parked", one.parked_in_all)):
                events.add_metric([one.name, state], count)
        cases = GaugeMetricFamily("retinue_cases", "Visits.", labels=["status"])
        with self._clinic.database.reading() as session:
            for status, count in session.execute(
                select(Case.status, func.count()).filter_by(empty=False).group_by(Case.status)
            ):
                cases.add_metric([status], count)
        yield from (up, events, cases)
        yield GaugeMetricFamily(
            "retinue_discarded_instances", "Instances that were not photographs.", sum(found.discarded.values())
        )
