"""The clinic's own tests again, with every service's tables in PostgreSQL."""
# ruff: noqa: F403

from itertools import count

import psycopg
import pytest

from retinue_cli.cluster.processes import free_ports
from retinue_cli.cluster.servers import USER, postgresql
from tests.allocator.test_rota import *
from tests.gateway.test_library import *
from tests.gateway.test_markers import *
from tests.gateway.test_programme import *
from tests.gateway.test_validation import *
from tests.portfolio.test_marking import *
from tests.support.clinic import open_clinic
from tests.support.servers import cluster_folder, need_cluster

NUMBERS = count()


@pytest.fixture(scope="module")
def server_url():
    need_cluster()
    (port,) = free_ports(1)
    with cluster_folder() as folder:
        server = postgresql(folder / "postgresql", folder, port, "password")
        server.command += ["-c", "fsync=off"]
        server.start()
        try:
            server.wait_until_ready()
            yield f"postgresql://{USER}:password@127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.fixture
def clinic(server_url, tmp_path):
    name = f"test{next(NUMBERS)}"
    with psycopg.connect(f"{server_url}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    with open_clinic(tmp_path / "data", database_url=f"{server_url}/{name}") as opened:
        yield opened
