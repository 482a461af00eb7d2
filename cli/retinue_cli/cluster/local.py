"""`retinue cluster`: the four servers and the five services, restarted when they die."""

import fcntl
import json
import secrets
import shutil
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self

import click

from retinue_cli.cluster import servers
from retinue_cli.cluster.processes import Process, free_ports
from retinue_cli.options import CLUSTER_FILE, SERVICES
from retinue_cli.serving import bind
from retinue_core.errors import Refusal
from retinue_core.settings import Settings

RETINUE = [sys.executable, "-m", "retinue_cli"]
NATS_NODES = 3
PORTS = (
    "postgresql",
    "minio",
    "triton",
    "triton-http",
    *SERVICES[1:],
    *(f"{kind}-{node}" for kind in ("nats", "route") for node in range(NATS_NODES)),
)


class LocalCluster:
    def __init__(
        self, folder: Path, host: str, port: int, replicas: int, reach: Callable[[int], int] = lambda port: port
    ) -> None:
        """`reach` gives the port through which the services get to a server's, so that a fault run can cut it."""
        if (folder / "gateway.sqlite").exists():
            raise Refusal(
                f"{folder} holds an embedded installation. "
                "Give the cluster another folder, and `retinue restore` into it."
            )
        self.folder, logs = folder.resolve(), folder.resolve() / "logs"
        logs.mkdir(parents=True, exist_ok=True)
        self.ports, self._passwords = _kept(self.folder / "servers.json")
        ports, passwords, nodes = self.ports, self._passwords, range(NATS_NODES)
        self.environment = self._environment(lambda port: port)
        follow = [*RETINUE, "triton-repository", str(self.folder / "triton"), "--profile", "cpu", "--follow"]
        self._logs, self._running = logs, self.folder / "running"
        self.stores = [
            servers.postgresql(self.folder / "postgresql", logs, ports["postgresql"], passwords["postgresql"]),
            servers.minio(self.folder / "minio", logs, ports["minio"], passwords["minio"]),
            *servers.nats(
                self.folder / "nats",
                logs,
                [ports[f"nats-{n}"] for n in nodes],
                [ports[f"route-{n}"] for n in nodes],
                passwords["nats"],
            ),
        ]
        self.triton = servers.triton(self.folder / "triton", logs, ports["triton"], ports["triton-http"])
        self._follower = Process("models", follow, logs / "models.log", self.environment)
        self._follower.is_ready = lambda: any((self.folder / "triton" / "signs").glob("[0-9]*"))
        through = self._environment(reach)
        self.services = [
            self._service(name, number, *((host, port) if name == "gateway" else ("127.0.0.1", ports[name])), through)
            for name in SERVICES
            for number in range(replicas)
        ]

    @property
    def processes(self) -> list[Process]:
        return [*self.stores, self._follower, self.triton, *self.services]

    def __enter__(self) -> Self:
        self._lock = (self.folder / "servers.json").open()
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal(f"A cluster is already running in {self.folder}.") from None
        (self.folder / CLUSTER_FILE).write_text(json.dumps(self.environment, indent=2))
        if self._running.exists():
            # After a power cut NATS may lack events that it acknowledged. A new stream is refilled from the outboxes.
            for store in (self.folder / "nats").glob("*/jetstream"):
                shutil.rmtree(store)
        self._running.touch()
        try:
            for stage in (self.stores, [self._follower], [self.triton, *self.services]):
                for process in stage:
                    process.start()
                for process in stage:
                    process.wait_until_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for stage in (self.services, [self._follower, self.triton, *self.stores]):
            for process in stage:
                process.ask_to_stop()
            for process in stage:
                process.wait_until_stopped()
        self._running.unlink(missing_ok=True)
        self._lock.close()

    def _environment(self, reach: Callable[[int], int]) -> dict[str, str]:
        def at(server: str) -> str:
            return f"127.0.0.1:{reach(self.ports[server])}"

        return {
            "RETINUE_DATA_DIR": str(self.folder),
            "RETINUE_DATABASE_URL": f"postgresql://{servers.USER}@{at('postgresql')}/postgres",
            "RETINUE_DATABASE_PASSWORD": self._passwords["postgresql"],
            "RETINUE_NATS_URLS": ",".join(f"nats://{at(f'nats-{node}')}" for node in range(NATS_NODES)),
            "RETINUE_NATS_USER": servers.USER,
            "RETINUE_NATS_PASSWORD": self._passwords["nats"],
            "RETINUE_NATS_REPLICAS": str(NATS_NODES),
            "RETINUE_S3_BUCKET": servers.BUCKET,
            "AWS_ENDPOINT": f"http://{at('minio')}",
            "AWS_ALLOW_HTTP": "true",
            "AWS_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": servers.USER,
            "AWS_SECRET_ACCESS_KEY": self._passwords["minio"],
            "RETINUE_TRITON_URL": at("triton"),
            "RETINUE_SERVICE_TOKEN": self._passwords["services"],
            **{f"RETINUE_{name.upper()}_URL": f"http://{at(name)}" for name in SERVICES[1:]},
        }

    def _service(self, name: str, number: int, host: str, port: int, environment: dict[str, str]) -> Process:
        log = self._logs / f"{name}-{number}.log"
        # Each has a folder of its own for scratch, as a pod does.
        own = environment | {"RETINUE_DATA_DIR": str(self.folder / "scratch" / log.stem), "RETINUE_METRICS_PORT": ""}
        process = Process(log.stem, [*RETINUE, "service", name, "--host", host, "--port", str(port)], log, own)
        # Replicas share a port, so only its log tells of this one.
        process.is_ready = lambda: f"The {name} is at" in process.output()
        return process


def _kept(file: Path) -> tuple[dict[str, int], dict[str, str]]:
    if not file.exists():
        passwords = {name: secrets.token_hex(24) for name in ("postgresql", "minio", "nats", "services")}
        file.write_text(json.dumps([dict(zip(PORTS, free_ports(len(PORTS)), strict=True)), passwords]))
    ports, passwords = json.loads(file.read_bytes())
    return ports, passwords


def run_cluster(settings: Settings, host: str, port: int, replicas: int) -> None:
    with bind(settings, host, port) as probe:
        port = probe.getsockname()[1]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), LocalCluster(settings.data_dir, host, port, replicas) as cluster:
        click.echo(
            f"Retinue is at {'https' if settings.tls_certificate else 'http'}://{host}:{port}"
            if replicas
            else "The servers are up."
        )
        click.echo(
            f'Its data and logs are in {cluster.folder}. Other commands reach it with --data-dir "{cluster.folder}".'
        )
        while True:
            time.sleep(2)
            for process in cluster.processes:
                if not process.alive:
                    click.echo(f"{process.name} stopped, and is being started again.", err=True)
                    process.start()
