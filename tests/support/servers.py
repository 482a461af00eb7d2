"""The real servers: on PATH, or where `.ci/servers` puts them."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from retinue_cli.cluster.processes import listens
from tests.support.needs import need
from tests.support.processes import eventually

ROOT = Path(__file__).parents[2]
SERVERS = ROOT / ".cache/servers"
# Last, so that their own Pythons come after the system's.
os.environ["PATH"] = os.pathsep.join(
    [os.environ["PATH"], "/usr/sbin", *(str(SERVERS / name / "bin") for name in ("conda", "triton", "oidc"))]
)


def need_programs(*names):
    for name in names:
        need(shutil.which(name), f"{name}: run .ci/servers")


def node_module(name):
    need((SERVERS / "node/node_modules" / name).exists(), f"the npm package {name}: run .ci/servers")
    return SERVERS / "node/node_modules" / name


def need_cluster():
    need_programs("nats-server", "minio", "tritonserver")
    need(shutil.which("initdb") or any(Path("/usr/lib/postgresql").glob("*/bin/initdb")), "PostgreSQL: run .ci/servers")


@contextmanager
def cluster_folder():
    """Not under pytest's own, which PostgreSQL's user could not enter."""
    with tempfile.TemporaryDirectory(prefix="retinue-cluster-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextmanager
def running(command, port, log, **options):
    with (
        log.open("w") as output,
        subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, **options) as process,
    ):
        try:
            eventually(lambda: process.poll() is not None or listens(port)())
            assert process.poll() is None, log.read_text()
            yield process
        finally:
            process.kill()
