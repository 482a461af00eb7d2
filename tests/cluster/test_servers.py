"""Where the servers' own documents say that they behave otherwise than one would assume."""

import os
import time
from contextlib import closing, contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from nats.aio.client import Client
from sqlalchemy import select

from retinue_cli.cluster.local import LocalCluster
from retinue_cli.cluster.processes import free_ports
from retinue_cli.databases import open_database
from retinue_cli.doctor import examine
from retinue_core.clock import Clock
from retinue_core.errors import Refusal, Unavailable
from retinue_core.events import CaseValidated, InfantAssessed
from retinue_core.jetstream import JetStreamBus
from retinue_core.objects import Objects
from retinue_core.outbox import outbox, publish
from retinue_core.service import internal_service
from retinue_core.settings import Settings
from tests.support.kubernetes import run
from tests.support.processes import eventually
from tests.support.servers import cluster_folder, need_cluster, need_programs


def servers_in(folder):
    need_cluster()
    return LocalCluster(folder, "127.0.0.1", *free_ports(1), replicas=0)


@pytest.fixture(scope="module")
def servers():
    with cluster_folder() as folder, servers_in(folder) as running:
        yield running


@pytest.fixture
def settings(servers, monkeypatch):
    for name, value in servers.environment.items():
        monkeypatch.setenv(name, value)
    return Settings()


@contextmanager
def on_the_bus(settings, name, handlers):
    with start_blocking_portal() as portal, closing(open_database(settings, name)) as database:
        bus = JetStreamBus(internal_service(name, database, Clock(settings.time_zone), handlers), settings, portal)
        with bus.running():
            yield bus, database


def test_an_event_too_large_for_nats_holds_up_no_other_and_is_sent_once_it_fits(settings, monkeypatch):
    received = []
    with (
        on_the_bus(settings, "gateway", {InfantAssessed: lambda event: received.append(event.id)}),
        on_the_bus(settings, "inference", {}) as (_, database),
    ):
        with monkeypatch.context() as before_it_is_raised:
            before_it_is_raised.setattr(Client, "max_payload", 3 * 2**20)
            with database.writing() as session:
                for megabytes in (9, 4, 2):
                    publish(session, InfantAssessed(id=f"{megabytes} MB", findings={"left": "x" * megabytes * 2**20}))
            eventually(lambda: received)
        eventually(lambda: received[1:])
    with closing(open_database(settings, "inference")) as database, database.reading() as session:
        waiting = session.scalars(select(outbox.c.record_id).where(outbox.c.sent.is_(False))).all()
    assert (received, waiting) == (["2 MB", "4 MB"], ["9 MB"])


@pytest.mark.parametrize("service", ["portfolio", "allocator", "difficulty"])
def test_pages_are_told_once_a_slow_service_has_the_case(settings, service):
    order = []

    def file(event):
        time.sleep(0.3)
        order.append(event.id)

    with (
        on_the_bus(settings, "gateway", {}) as (bus, database),
        on_the_bus(settings, service, {CaseValidated: file}),
    ):
        bus.on_refetch = lambda: order.append("refetch")
        with database.writing() as session:
            publish(session, CaseValidated(id=service))
        eventually(lambda: service in order[:-1])
    assert order[-2:] == [service, "refetch"]


def test_keys_that_s3_refuses_are_an_outage_and_so_park_no_event(settings, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "expired-and-not-renewed")
    for call in (lambda store: store.get("key"), lambda store: store.put("key", b""), lambda store: [*store.keys()]):
        with pytest.raises(Unavailable):
            call(Objects(settings))


def test_the_doctor_finds_a_bucket_that_would_keep_erased_photographs(settings):
    need_programs("curl")

    def finding():
        return next(found for name, _, found in examine(settings) if name == "photograph store")

    assert finding() == "written, read and deleted"
    versioning = "<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>"
    signed = ["--aws-sigv4", "aws:amz:us-east-1:s3", "--user", f"retinue:{os.environ['AWS_SECRET_ACCESS_KEY']}"]
    signed += ["--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD", "--noproxy", "*"]
    run("curl", "--fail", *signed, "-X", "PUT", "-d", versioning, f"{os.environ['AWS_ENDPOINT']}/retinue?versioning=")
    assert "Turn versioning off" in finding()


def test_a_folder_runs_one_cluster_at_a_time(servers):
    with pytest.raises(Refusal, match="already running"), servers_in(servers.folder):
        pass


def test_the_stream_is_kept_after_a_stop_and_begun_anew_after_a_power_cut():
    with cluster_folder() as folder:
        (kept := folder / "nats/0/jetstream/kept").mkdir(parents=True)
        with servers_in(folder):
            assert kept.exists()
        (folder / "running").touch(exist_ok=False)
        with servers_in(folder):
            assert not kept.exists()
