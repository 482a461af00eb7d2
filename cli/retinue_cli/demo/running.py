"""`retinue demo`."""

from contextlib import ExitStack
from pathlib import Path

import click
from sqlalchemy import select

from retinue_cli.demo.programme import ACCOUNTS, Programme
from retinue_cli.installation import embedded
from retinue_cli.serving import bind, serve
from retinue_core.errors import Refusal
from retinue_core.settings import Settings
from retinue_core.vocabulary import Role
from retinue_gateway.accounts import passwords, people
from retinue_gateway.clinic import COMMAND_LINE, Clinic
from retinue_gateway.tables import Case, Person, Simulation
from retinue_models.datasets.collection import Collection


def run_demo(settings: Settings, photos: Path | None, port: int) -> None:
    with bind(settings, "127.0.0.1", port) as listener, embedded(settings) as installation:
        clinic, password = installation.clinic, passwords.generate()
        if _begin_simulation(clinic):
            click.echo("Simulating the first months of a programme...", err=True)
            with ExitStack() as stack:
                Programme(installation, stack.enter_context(Collection(photos)) if photos else None).play(password)
        else:
            for person in people.everyone(clinic):
                if person.username in ACCOUNTS:
                    people.set_password(clinic, COMMAND_LINE, person.id, password)
        greeting = [
            "This is a simulated programme: its people, history and grades are made up.",
            f"  Usernames:  {', '.join(ACCOUNTS)}",
            f"  Password:   {password}",
            f"  PACS token: {people.add_token(clinic, COMMAND_LINE, 'demo-pacs', Role.PACS)[1]}",
            "Start as 'attending'. Press Ctrl+C to stop.",
        ]
        serve(installation, listener, greeting)


def _begin_simulation(clinic: Clinic) -> bool:
    """False if this folder holds a demo already."""
    with clinic.database.writing() as session:
        if session.scalar(select(Simulation)):
            return False
        if session.scalar(select(Case.id)) or session.scalar(select(Person).where(~Person.machine)):
            raise Refusal("That folder holds a real installation. Give the demo an empty one.")
        session.add(Simulation(started_at=clinic.clock.now()))
        return True
