"""Pushes cases through a local cluster while its parts are killed in turn, and then checks that nothing was lost."""

import asyncio
import json
import os
import shutil
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from unittest.mock import patch

import anyio
from sqlalchemy import text

from retinue_cli.cluster.local import LocalCluster
from retinue_cli.cluster.processes import free_ports
from retinue_cli.databases import open_database
from retinue_cli.options import SERVICES
from retinue_core.jetstream import STREAM, connect
from retinue_core.objects import Objects, fundus_key
from retinue_core.settings import Settings
from tests.support.clinic import ok
from tests.support.photographs import normal_eye, saved
from tests.support.processes import eventually, noon_zone
from tests.support.remote import Remote

CONDITIONS = ("DR", "C0", "C6", "C11", "C25")
PATIENCE_SECONDS = 600


class Wires:
    """Every connection from a service to a server passes through here, so that all can be cut at once."""

    def __init__(self):
        self._loop, self._open = asyncio.new_event_loop(), set()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def reach(self, port):
        async def carry(reader, writer):
            self._open.add(writer)
            with suppress(OSError):
                while data := await reader.read(2**18):
                    writer.write(data)
                    await writer.drain()
            self._open.discard(writer)
            writer.close()

        async def accept(reader, writer):
            try:
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
            except OSError:
                writer.transport.abort()
                return
            await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

        (near,) = free_ports(1)
        asyncio.run_coroutine_threadsafe(asyncio.start_server(accept, "127.0.0.1", near), self._loop).result()
        return near

    def cut(self):
        self._loop.call_soon_threadsafe(lambda: [writer.transport.abort() for writer in list(self._open)])


@dataclass
class Acknowledged:
    photographs: dict = field(default_factory=dict)
    grades: dict = field(default_factory=dict)
    faults: list = field(default_factory=list)


@contextmanager
def cluster_under_test(folder, replicas=2):
    wires, (port,) = Wires(), free_ports(1)
    own = {"RETINUE_TIME_ZONE": noon_zone(), "RETINUE_VIRTUAL_CASES_AT": "23:59"}
    with patch.dict(os.environ, own), LocalCluster(folder, "127.0.0.1", port, replicas, wires.reach) as cluster:
        remote = Remote.at(f"http://127.0.0.1:{port}", folder, insist_seconds=PATIENCE_SECONDS)
        yield cluster, wires, remote


def settings_of(cluster):
    with patch.dict(os.environ, cluster.environment):
        return Settings(), Objects(Settings())


def faults_of(cluster, wires):
    def named(prefix):
        return [process for process in cluster.processes if process.name.startswith(prefix)]

    def kill(processes, meanwhile=lambda: time.sleep(1)):
        for process in processes:
            process.kill()
        meanwhile()
        for process in processes:
            process.start()
        for process in processes:
            # PostgreSQL does not start until its old backends have noticed that it has gone.
            eventually(lambda process=process: _comes_up(process) or process.start(), PATIENCE_SECONDS)

    async def leader():
        client = await connect(settings_of(cluster)[0])
        try:
            while True:
                with suppress(Exception):
                    if name := (await client.jetstream().stream_info(STREAM)).cluster.leader:
                        return name
                await anyio.sleep(0.5)
        finally:
            await client.close()

    def wipe():
        for node in range(3):
            shutil.rmtree(cluster.folder / "nats" / str(node))

    return {
        **{f"kill {name}": lambda name=name: kill(named(name)) for name in SERVICES},
        "kill the NATS leader": lambda: kill(named(anyio.run(leader))),
        "kill PostgreSQL": lambda: kill(named("postgresql")),
        "kill S3": lambda: kill(named("minio")),
        "kill Triton": lambda: kill(named("triton")),
        "cut every connection": wires.cut,
        "wipe the NATS store": lambda: kill(named("nats"), wipe),
    }


def _comes_up(process):
    with suppress(Exception):
        process.wait_until_ready()
        return True


def push(cluster, wires, remote, cases, rounds=1, workers=6, tell=lambda line: None):
    """The store is wiped once. Each other fault comes `rounds` times, evenly through the run."""
    for _ in range(10):
        remote.resident()
    acknowledged, faults = Acknowledged(), faults_of(cluster, wires)
    *repeated, wiping = faults
    plan = repeated * rounds
    plan.insert(len(plan) // 2 + 1, wiping)
    # The last cases wait for the last fault, so that each one strikes while there is work in flight.
    permitted = threading.Semaphore(0)

    def see_through(number):
        permitted.acquire()
        condition, content = (
            CONDITIONS[number % len(CONDITIONS)],
            saved(normal_eye(200).rotate(number % 360), comment=str(number)),
        )
        receipt = remote.send(content, patient_id=f"P-{number}", eye="left")
        acknowledged.photographs[receipt["photograph_id"]] = receipt["case_id"]
        remote.validate(receipt["case_id"], condition)
        encounter_id, grade = remote.grade(receipt["case_id"], condition, PATIENCE_SECONDS)
        acknowledged.grades[encounter_id] = grade

    with ThreadPoolExecutor(workers) as pool:
        running, allowed = [pool.submit(see_through, number) for number in range(cases)], 0
        try:
            for step, name in enumerate(plan, 1):
                due = cases * step // (len(plan) + 1)
                more = min(cases, due + min(workers, cases // (len(plan) + 1))) - allowed
                permitted.release(more)
                allowed += more
                eventually(
                    lambda due=due: (
                        len(acknowledged.photographs) >= due
                        or [one.result() for one in running if one.done() and one.exception()]
                    ),
                    PATIENCE_SECONDS,
                )
                tell(f"{len(acknowledged.grades):5} graded: {name}")
                faults[name]()
                acknowledged.faults.append(name)
        finally:
            permitted.release(cases)
        for one in running:
            one.result()
    with suppress(AssertionError):  # The checker says what is left.
        eventually(
            lambda: time.sleep(1) or (remote.quiet() and not check(cluster, remote, acknowledged, thorough=False)),
            120 + cases / 2,
        )
    return acknowledged


def check(cluster, remote, acknowledged, *, thorough=True):
    """What is wrong, in words."""
    settings, objects = settings_of(cluster)

    def rows(service, query):
        with closing(open_database(settings, service)) as database, database.reading() as session:
            return session.execute(text(query)).all()

    wrong = []
    rated = dict(rows("gateway", "SELECT id, rating IS NOT NULL FROM photographs WHERE custody = 'filed'"))
    wrong += [
        f"photograph lost: {one}"
        for one in acknowledged.photographs
        if one not in rated or (thorough and not objects.find(fundus_key(one)))
    ]
    wrong += [
        f"case stuck with no proposal: {case}"
        for one, case in acknowledged.photographs.items()
        if rated.get(one) is False
    ]
    if len(rated) > len(acknowledged.photographs):
        wrong.append("a photograph was filed twice")
    for service, query in (
        ("allocator", "SELECT case_id FROM assignments WHERE NOT withdrawn"),
        ("gateway", "SELECT case_id FROM assignments WHERE NOT withdrawn"),
        ("portfolio", "SELECT case_id FROM encounters WHERE state IS NOT NULL"),
    ):
        times = Counter(case_id for (case_id,) in rows(service, query))
        wrong += [
            f"case {'assigned twice' if times[case] else 'stuck unassigned'} in the {service}: {case}"
            for case in acknowledged.photographs.values()
            if times[case] != 1
        ]
    for service, query in (
        ("portfolio", "SELECT encounter_id, grade FROM marks"),
        ("allocator", "SELECT id, value FROM grades"),
    ):
        kept = dict(rows(service, query))
        wrong += [
            f"grade lost in the {service}: {one}"
            for one, grade in acknowledged.grades.items()
            if kept.get(one) != grade
        ]

    cohort = {one["resident_id"]: one["cases"] for one in ok(remote.director.get("/api/v1/cohort"))["residents"]}
    counted, filed = dict(rows("allocator", "SELECT id, progress FROM residents")), {}
    for resident_id in remote.residents:
        files = [
            one
            for one in ok(remote.director.get(f"/api/v1/residents/{resident_id}/portfolio"))["files"]
            if one["count"]
        ]
        filed |= {grade["encounter_id"]: grade["grade"] for one in files for grade in one["grades"]}
        seen = {code: exposure[0] for code, exposure in json.loads(counted[resident_id] or "{}").items()}
        if not {one["condition"]: one["count"] for one in files} == cohort[resident_id] == seen:
            wrong.append(f"counts differ between the teaching files, the cohort and the allocator: {resident_id}")
    if filed != acknowledged.grades:
        wrong.append("the teaching files are not equal to the grades")
    services = ok(remote.administrator.get("/api/v1/services"))["services"]
    return wrong + [f"events parked in the {one['name']}" for one in services if one["parked"]]
