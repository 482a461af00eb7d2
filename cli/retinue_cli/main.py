"""Commands and their options."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from retinue_cli import lowshot_commands, model_commands, operating_commands, rop_commands
from retinue_cli.options import (
    FOLDER,
    data_dir_option,
    host_option,
    model_option,
    open_bundle,
    open_clinic,
    open_settings,
    port_option,
    read_settings,
)
from retinue_core.errors import Refusal
from retinue_core.vocabulary import Role

role_option = click.option("--role", type=click.Choice([role.value for role in Role]), required=True)


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        os.umask(0o077)  # What Retinue writes holds patients' data.
        try:
            return super().invoke(context)
        except (Refusal, PermissionError) as refusal:
            raise click.ClickException(str(refusal)) from None


@click.group(
    cls=Commands,
    commands=[
        model_commands.dataset,
        model_commands.train,
        model_commands.evaluate,
        model_commands.retrain,
        model_commands.model,
        model_commands.adapt,
        lowshot_commands.lowshot,
        rop_commands.rop,
        *operating_commands.COMMANDS,
    ],
)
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
        run_demo(open_settings(Path(folder)), photos, port)


@retinue.command()
@data_dir_option
@port_option
@host_option
def serve(data_dir: Path | None, port: int, host: str) -> None:
    """Run all five services in one process."""
    from retinue_cli.serving import run_server

    run_server(open_settings(data_dir), host, port)


@retinue.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object on a line for each file.")
@click.option("--evidence", type=FOLDER, help="Write each file's heat maps and outlined signs here.")
@model_option
def diagnose(paths: tuple[Path, ...], as_json: bool, evidence: Path | None, model: Path | None) -> None:
    """Propose a diagnosis and a difficulty for files or folders. Needs no server."""
    from retinue_cli.diagnosing import print_diagnoses

    sys.exit(0 if print_diagnoses(paths, open_bundle(model), as_json, evidence, read_settings().device) else 1)


@retinue.command()
@click.option("--policy", type=click.Choice(["adaptive", "paper", "random"]), default="adaptive", show_default=True)
@click.option("--preset", type=click.Choice(["paper", "busy", "blocks"]), default="paper", show_default=True)
@click.option(
    "--learner", type=click.Choice(["spaced", "power-law", "all-or-none"]), default="spaced", show_default=True
)
@click.option("--seed", type=int, default=0, show_default=True, help="Of the first year. Each year takes the next.")
@click.option("--years", type=click.IntRange(1, 1000), default=1, show_default=True)
@click.option("--mix", type=click.IntRange(0), nargs=3, help="Easy, medium and difficult.  [default: the model's]")
@click.option(
    "--plots", type=click.Path(dir_okay=False, path_type=Path), help="Draw them in this SVG, PNG or PDF file."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def simulate(
    policy: str,
    preset: str,
    learner: str,
    seed: int,
    years: int,
    mix: tuple[int, int, int] | None,
    plots: Path | None,
    as_json: bool,
) -> None:
    """Play whole years through the real rules, with made-up residents."""
    from retinue_cli.simulating import print_simulation

    if mix and not any(mix):
        raise click.BadParameter("give one level a share.", param_hint="--mix")
    if plots and (plots.suffix.lower() not in (".svg", ".png", ".pdf") or not plots.parent.is_dir()):
        raise click.BadParameter("name a .svg, .png or .pdf file in a folder that exists.", param_hint="--plots")
    levels = open_bundle(None).manifest.levels
    shares = {code: list(mix or counts) for code, counts in levels.items()}
    print_simulation(policy, preset, learner, shares, range(seed, seed + years), as_json, plots)


@retinue.command()
def translation() -> None:
    """Print the gettext template of the pages, to translate and name in RETINUE_TRANSLATION."""
    from retinue_gateway.pages.catalogue import template

    click.echo(template(), nl=False)


@retinue.command()
def conditions() -> None:
    """List the paper's conditions and their codes."""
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

    sys.exit(0 if import_library(open_clinic(data_dir), path, basis) else 1)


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

    click.echo(people.add_token(open_clinic(data_dir), COMMAND_LINE, name, Role(role))[1])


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
    people.add(open_clinic(data_dir), COMMAND_LINE, username, name or username, Role(role), password, start)
    click.echo(password)


@account.command("reset")
@click.argument("username")
@data_dir_option
def reset_account(username: str, data_dir: Path | None) -> None:
    """Print a new password for an account, and end its sessions."""
    from retinue_gateway.accounts import passwords, people
    from retinue_gateway.clinic import COMMAND_LINE

    clinic, password = open_clinic(data_dir), passwords.generate()
    people.set_password(clinic, COMMAND_LINE, people.named(clinic, username).id, password)
    click.echo(password)
