"""A service's own database."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection as SQLiteConnection

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.orm import Session

from retinue_core.errors import Refusal
from retinue_core.events import EVENTS


class Database:
    """One SQLite file, brought up to date on opening."""

    def __init__(self, file: Path, migrations: Path) -> None:
        self.migrations = migrations
        # Parameters may be patient identifiers, and errors get logged.
        self.engine = create_engine(
            URL.create("sqlite", database=str(file)), hide_parameters=True, pool_size=8, max_overflow=-1
        )
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)
        self._writer = self.engine.execution_options(writes=True)
        # SQLite's own wait for its lock sleeps and polls; threads queue here instead.
        self._turn = threading.Lock()
        # One for each subject, rung when an event on it commits.
        self.bells = {subject: threading.Event() for subject in EVENTS}
        try:
            with self._writer.begin() as connection:
                command.upgrade(self.alembic(connection), "head")
        except CommandError as error:
            raise Refusal(f"{file} was written by a newer Retinue. Upgrade Retinue to open it.") from error

    def alembic(self, connection: Connection) -> Config:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(__file__).with_name("alembic")).replace("%", "%%"))
        config.set_main_option("path_separator", "newline")
        config.set_main_option("version_locations", str(self.migrations).replace("%", "%%"))
        return config

    def reading(self) -> Session:
        return Session(self.engine)

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One writer at a time, across processes too: what it read still holds when it commits."""
        with self._turn, Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session
        for subject in session.info.get("published", ()):
            self.bells[subject].set()

    def scrub(self) -> None:
        """Empties the write-ahead log, where deleted values would linger."""
        with self._turn, self.engine.connect() as connection:
            connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()


def _configure(connection: SQLiteConnection, _: object) -> None:
    connection.isolation_level = None
    for pragma in ("busy_timeout=30000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")
