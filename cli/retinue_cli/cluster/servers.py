"""How each of the four servers is started, on loopback."""

import os
import pwd
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx

from retinue_cli.cluster.processes import Process, listens, program
from retinue_core.errors import Refusal

USER = BUCKET = "retinue"


def postgresql(folder: Path, logs: Path, port: int, password: str) -> Process:
    # It refuses to run as root.
    user, data = pwd.getpwnam("postgres") if os.geteuid() == 0 else None, folder / "data"
    if not (data / "PG_VERSION").exists():
        folder.mkdir(exist_ok=True)
        if user:
            shutil.chown(folder, user.pw_uid, user.pw_gid)
            folder.parent.chmod(0o711)
            if closed := [parent for parent in folder.parents if not parent.stat().st_mode & 0o001]:
                raise Refusal(
                    f"As root, PostgreSQL runs as 'postgres', who cannot enter {closed[0]}. Use another --data-dir."
                )
        (secret := folder / "password").write_text(password)
        secret.chmod(0o644)
        command = [
            str(program("initdb")),
            f"--pgdata={data}",
            f"--username={USER}",
            "--auth=scram-sha-256",
            f"--pwfile={secret}",
            "--encoding=UTF8",
            "--locale=C",
        ]
        made = subprocess.run(command, user=user and user.pw_uid, cwd="/", capture_output=True, text=True)
        secret.unlink()
        if made.returncode:
            raise Refusal(f"PostgreSQL's initdb failed: {made.stderr}")
    settings = ["listen_addresses=127.0.0.1", f"port={port}", "unix_socket_directories=", "max_connections=400"]
    options = [word for setting in settings for word in ("-c", setting)]
    address = f"postgresql://{USER}@127.0.0.1:{port}/postgres"
    probe = [str(program("initdb").resolve().with_name("pg_isready")), "--quiet", f"--dbname={address}"]
    return Process(
        "postgresql",
        [str(program("postgres")), "-D", str(data), *options],
        logs / "postgresql.log",
        is_ready=lambda: subprocess.run(probe).returncode == 0,
        user=user,
        stop_signal=signal.SIGINT,
    )


def nats(folder: Path, logs: Path, ports: list[int], route_ports: list[int], password: str) -> list[Process]:
    """The password is in a file, and so off the command line."""
    routes, nodes = ", ".join(f'"nats://{USER}:{password}@127.0.0.1:{port}"' for port in route_ports), []
    folder.mkdir(exist_ok=True)
    for number, (port, route_port) in enumerate(zip(ports, route_ports, strict=True)):
        login = f'authorization {{ user: {USER}, password: "{password}" }}'
        lines = [
            f"server_name: nats-{number}",
            f"listen: 127.0.0.1:{port}",
            f'jetstream {{ store_dir: "{folder / str(number)}" }}',
            "max_payload: 8MB",
            login,
        ]
        if len(ports) > 1:
            meeting = f"name: {USER}, listen: 127.0.0.1:{route_port}, no_advertise: true, routes: [{routes}]"
            lines.append(f"cluster {{ {meeting}, {login} }}")
        (configuration := folder / f"{number}.conf").write_text("\n".join(lines))
        command = [str(program("nats-server")), "-c", str(configuration)]
        nodes.append(
            Process(
                f"nats-{number}",
                command,
                logs / f"nats-{number}.log",
                is_ready=listens(port),
                stop_signal=signal.SIGINT,
            )
        )
    return nodes


def minio(folder: Path, logs: Path, port: int, password: str) -> Process:
    (folder / BUCKET).mkdir(parents=True, exist_ok=True)
    return Process(
        "minio",
        [
            str(program("minio")),
            "server",
            str(folder),
            "--address",
            f"127.0.0.1:{port}",
            "--certs-dir",
            str(folder / ".certs"),
        ],
        logs / "minio.log",
        {"MINIO_ROOT_USER": USER, "MINIO_ROOT_PASSWORD": password, "MINIO_UPDATE": "off", "MINIO_BROWSER": "off"},
        is_ready=lambda: answers(f"http://127.0.0.1:{port}/minio/health/cluster"),
    )


def triton(repository: Path, logs: Path, port: int, http_port: int) -> Process:
    """As nvidia-pytriton installs it: `tritonserver` on PATH is a link in that environment's `bin`."""
    link = program("tritonserver")
    python = subprocess.run(
        [link.with_name("python"), "-c", "import sys; print(sys.base_prefix)"], capture_output=True, text=True
    )
    options = {
        "model-repository": repository,
        "backend-directory": link.resolve().parents[1] / "backends",
        "model-control-mode": "poll",
        "repository-poll-secs": 3,
        "grpc-address": "127.0.0.1",
        "grpc-port": port,
        "http-address": "127.0.0.1",
        "http-port": http_port,
        "allow-metrics": "false",
        "exit-timeout-secs": 5,
    }
    return Process(
        "triton",
        [str(link.resolve()), *(f"--{name}={value}" for name, value in options.items())],
        logs / "triton.log",
        {
            "PATH": f"{link.parent}{os.pathsep}{os.environ['PATH']}",
            "LD_LIBRARY_PATH": f"{python.stdout.strip()}/lib",
            # Or it would take its own cache for a change in the repository, and load everything again.
            "PYTHONDONTWRITEBYTECODE": "1",
        },
        is_ready=lambda: answers(f"http://127.0.0.1:{http_port}/v2/models/fundus/ready"),
    )


def answers(url: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False, verify=False).is_success
    return False
