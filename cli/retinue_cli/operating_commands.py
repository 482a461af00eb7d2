"""The commands that run a cluster, and keep an installation well."""

import sys
import time
from importlib.util import find_spec
from pathlib import Path

import click

from retinue_cli.options import (
    EXISTING_FOLDER,
    FOLDER,
    SERVICES,
    data_dir_option,
    host_option,
    open_models,
    open_settings,
    port_option,
)
from retinue_core.errors import Refusal

FOLLOW_SECONDS = 5


def _require_cluster_extra() -> None:
    if not all(map(find_spec, ("nats", "psycopg", "tritonclient"))):
        raise Refusal('This needs the `cluster` extra. In a clone, run: pip install ".[cluster]"')


@click.command()
@data_dir_option
@port_option
@host_option
@click.option("--replicas", type=click.IntRange(1, 8), default=1, show_default=True, help="Of each service.")
@click.option("--servers-only", is_flag=True, help="Start no service, as for a restore.")
def cluster(data_dir: Path | None, port: int, host: str, replicas: int, servers_only: bool) -> None:
    """Run the cluster shape on this Linux machine: PostgreSQL, NATS, MinIO, Triton and the five services."""
    from retinue_cli.cluster.local import run_cluster

    _require_cluster_extra()
    run_cluster(open_settings(data_dir), host, port, 0 if servers_only else replicas)


@click.command()
@click.argument("name", type=click.Choice(SERVICES))
@port_option
@host_option
def service(name: str, port: int, host: str) -> None:
    """Run one replica of one service of a cluster."""
    from retinue_cli.serving import run_replica

    _require_cluster_extra()
    run_replica(name, open_settings(None), host, port)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(SERVICES))
@click.option("--wait", type=click.IntRange(0), default=0, help="Seconds to wait for the database.")
@data_dir_option
def migrate(names: tuple[str, ...], wait: int, data_dir: Path | None) -> None:
    """Bring the databases up to date, as each service also does when it starts."""
    from retinue_cli.databases import open_database
    from retinue_core.service import OUTAGES

    settings, deadline = open_settings(data_dir), time.monotonic() + wait
    for name in names or SERVICES:
        while True:
            try:
                open_database(settings, name).close()
                break
            except OUTAGES as outage:
                if time.monotonic() > deadline:
                    raise Refusal(f"The database is out of reach: {str(outage).splitlines()[0]}") from None
                time.sleep(2)


@click.command("triton-repository")
@click.argument("folder", type=FOLDER)
@click.option(
    "--profile", type=click.Choice(["gpu", "cpu"]), required=True, help="ONNX Runtime's backend, or Python's."
)
@click.option("--follow", is_flag=True, help="Keep it up with promotions and rollbacks.")
@data_dir_option
def triton_repository(folder: Path, profile: str, follow: bool, data_dir: Path | None) -> None:
    """Write Triton's model repository from the model bundle."""
    import signal

    from retinue_core.bundle import NETWORK
    from retinue_core.errors import Unavailable
    from retinue_imaging.rop.landmarks import LANDMARKS_NETWORK
    from retinue_imaging.signs import SIGNS_NETWORK
    from retinue_inference.triton_repository import write_repository

    settings = open_settings(data_dir)
    models, fixed = open_models(settings), list(filter(None, (SIGNS_NETWORK, LANDMARKS_NETWORK, settings.rop_stager)))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    while True:
        try:
            # With the one before, so that a rollback finds it loaded.
            write_repository(folder, [*(bundle.folder / NETWORK for bundle in models.history()[-2:]), *fixed], profile)
        except Unavailable as outage:
            if not follow:
                raise
            click.echo(outage, err=True)
        if not follow:
            return
        time.sleep(FOLLOW_SECONDS)


@click.command()
@data_dir_option
def doctor(data_dir: Path | None) -> None:
    """Try the databases, the photograph store, the model and every server. Fails if any does."""
    from retinue_cli.doctor import examine

    all_well = True
    for name, well, found in examine(open_settings(data_dir)):
        click.echo(f"{'ok' if well else 'FAILED':7}{name}: {found}")
        all_well &= well
    sys.exit(0 if all_well else 1)


@click.command()
@click.argument("out", type=FOLDER)
@data_dir_option
def backup(out: Path, data_dir: Path | None) -> None:
    """Copy the whole installation into the new folder OUT, while it runs. Date codes such as %F are filled in."""
    from retinue_cli.backup import back_up

    out = Path(time.strftime(str(out)))
    click.echo(f"Backed up the databases and {back_up(open_settings(data_dir), out)} files to {out}")


@click.command()
@click.argument("folder", metavar="BACKUP", type=EXISTING_FOLDER)
@data_dir_option
def restore(folder: Path, data_dir: Path | None) -> None:
    """Fill a new installation of either shape from BACKUP or an embedded one's folder. Stop its services first."""
    from retinue_cli.backup import restore as fill

    click.echo(f"Restored the databases and {fill(open_settings(data_dir), folder)} files.")


COMMANDS = (cluster, service, migrate, triton_repository, doctor, backup, restore)
