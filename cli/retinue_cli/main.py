"""Commands and their options."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from retinue_core.errors import Refusal
from retinue_core.vocabulary import Role

if TYPE_CHECKING:
    from retinue_core.settings import Settings
    from retinue_gateway.clinic import Clinic

FOLDER = click.Path(file_okay=False, path_type=Path)
data_dir_option = click.option(
    "--data-dir", type=FOLDER, help="Where the installation is kept.  [env: RETINUE_DATA_DIR]"
)
port_option = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
role_option = click.option("--role", type=click.Choice([role.value for role in Role]), required=True)


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        os.umask(0o077)  # What Retinue writes holds patients' data.
        try:
            return super().invoke(context)
        except (Refusal, PermissionError) as refusal:
            raise click.ClickException(str(refusal)) from None


@click.group(cls=Commands)
@click.version_option(package_name="retinue")
def retinue() -> None:
    """Gives every ophthalmology resident the case they most need next."""


@retinue.command()
@click.option("--photos", type=click.Path(exists=True, path_type=Path), help="Photographs to use, labelled or not.")
@click.option("--data-dir", type=FOLDER, help="Keep the demo here.  [default: a temporary folder]")
@port_option
def demo(photos: Path | None, data_dir: Path | None, port: int) -> None:
    """Run a simulated programme with demo accounts, on loopback only."""
    from tempfile import TemporaryDirectory

    from retinue_cli.demo.running import run_demo

    with nullcontext(str(data_dir)) if data_dir else TemporaryDirectory(prefix="retinue-demo-") as folder:
        run_demo(_settings(Path(folder)), photos, port)


@retinue.command()
@data_dir_option
@port_option
@click.option("--host", default="127.0.0.1", show_default=True, help="Off loopback, TLS or a proxy must be set.")
def serve(data_dir: Path | None, port: int, host: str) -> None:
    """Run all five services in one process."""
    from retinue_cli.serving import run_server

    run_server(_settings(data_dir), host, port)


@retinue.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object on a line for each file.")
def diagnose(paths: tuple[Path, ...], as_json: bool) -> None:
    """Propose a diagnosis and a difficulty for files or folders. Needs no server."""
    from retinue_cli.diagnosing import print_diagnoses

    sys.exit(0 if print_diagnoses(paths, as_json) else 1)


@retinue.command()
def conditions() -> None:
    """List the conditions and their codes."""
    from retinue_core.curriculum import CONDITIONS

    for code, condition in CONDITIONS.items():
        click.echo(f"{code:6}{condition.name} ({condition.topic or 'not graded'})")


@retinue.group()
def library() -> None:
    """The teaching library."""


@library.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--basis", help="The consent or licence under which these photographs may be taught from.")
@data_dir_option
def import_set(path: Path, basis: str | None, data_dir: Path | None) -> None:
    """Add a folder or zip: with a label table, with a folder for each condition, or ODIR, RFMiD or JSIEC."""
    from retinue_cli.importing import import_library

    sys.exit(0 if import_library(_clinic(data_dir), path, basis) else 1)


@retinue.group()
def token() -> None:
    """Tokens for machines, such as a PACS."""


@token.command("create")
@click.argument("name")
@role_option
@data_dir_option
def create_token(name: str, role: str, data_dir: Path | None) -> None:
    """Print a new token, this once."""
    from retinue_gateway.accounts import people
    from retinue_gateway.clinic import COMMAND_LINE

    click.echo(people.add_token(_clinic(data_dir), COMMAND_LINE, name, Role(role))[1])


@retinue.group()
def account() -> None:
    """People's accounts. The first administrator is made here."""


@account.command("create")
@click.argument("username")
@role_option
@click.option("--name", help="The name to show.  [default: the username]")
@click.option("--started-on", type=click.DateTime(["%Y-%m-%d"]), help="A resident's first day.  [default: today]")
@data_dir_option
def create_account(username: str, role: str, name: str | None, started_on: Any, data_dir: Path | None) -> None:
    """Create an account and print its generated password, this once."""
    from retinue_gateway.accounts import passwords, people
    from retinue_gateway.clinic import COMMAND_LINE

    password, start = passwords.generate(), started_on and started_on.date()
    people.add(_clinic(data_dir), COMMAND_LINE, username, name or username, Role(role), password, start)
    click.echo(password)


@account.command("reset")
@click.argument("username")
@data_dir_option
def reset_account(username: str, data_dir: Path | None) -> None:
    """Print a new password for an account, and end its sessions."""
    from retinue_gateway.accounts import passwords, people
    from retinue_gateway.clinic import COMMAND_LINE

    clinic, password = _clinic(data_dir), passwords.generate()
    people.set_password(clinic, COMMAND_LINE, people.named(clinic, username).id, password)
    click.echo(password)


def _settings(data_dir: Path | None) -> "Settings":
    from pydantic import ValidationError

    from retinue_core.settings import Settings

    try:
        settings = Settings(data_dir=data_dir) if data_dir else Settings()
    except ValidationError as error:
        faults = (f"RETINUE_{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
        raise Refusal("; ".join(faults)) from None
    settings.data_dir.mkdir(parents=True, exist_ok=True)
    return settings


def _clinic(data_dir: Path | None) -> "Clinic":
    from retinue_core.clock import Clock
    from retinue_gateway.clinic import Clinic

    settings = _settings(data_dir)
    return Clinic(settings, Clock(settings.time_zone))
