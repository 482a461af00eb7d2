"""A service's own database: a SQLite file, or a schema in PostgreSQL."""

import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection as SQLiteConnection
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.orm import Session

from retinue_core.errors import Refusal
from retinue_core.events import EVENTS
from retinue_core.settings import Settings


class Database:
    """Brought up to date on opening."""

    def __init__(self, settings: Settings, service: str, migrations: Path) -> None:
        self.migrations, self.is_shared = migrations, settings.database_url is not None
        self.engine = _postgresql(settings, service) if self.is_shared else _sqlite(settings, service)
        # A reader sees one moment. A writer holds the lock, and must see all that committed while it waited.
        self._reader = (
            self.engine.execution_options(isolation_level="REPEATABLE READ") if self.is_shared else self.engine
        )
        self._writer = self.engine.execution_options(writes=True)
        # SQLite's own wait for its lock sleeps and polls, and PostgreSQL's holds a connection; threads queue here.
        self._turn = threading.Lock()
        # One for each subject, rung when an event on it commits.
        self.bells = {subject: threading.Event() for subject in EVENTS}
        try:
            with self._writer.begin() as connection:
                if self.is_shared and not connection.dialect.has_schema(connection, service):
                    connection.exec_driver_sql(f"CREATE SCHEMA {service}")
                command.upgrade(self.alembic(connection), "head")
        except CommandError as error:
            raise Refusal(
                f"The {service} database was written by a newer Retinue. Upgrade Retinue to open it."
            ) from error

    def alembic(self, connection: Connection) -> Config:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(__file__).with_name("alembic")).replace("%", "%%"))
        config.set_main_option("path_separator", "newline")
        config.set_main_option("version_locations", str(self.migrations).replace("%", "%%"))
        return config

    def reading(self) -> Session:
        return Session(self._reader)

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One writer at a time, across processes too: what it read still holds when it commits."""
        with self._turn, Session(self._writer, expire_on_commit=False) as session, session.begin():
            session.connection()
            yield session
        for subject in session.info.get("published", ()):
            self.bells[subject].set()

    def scrub(self) -> None:
        """Empties SQLite's write-ahead log, where deleted values would linger. PostgreSQL vacuums by itself."""
        if not self.is_shared:
            with self._turn, self.engine.connect() as connection:
                connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()


def _sqlite(settings: Settings, service: str) -> Engine:
    url = URL.create("sqlite", database=str(settings.data_dir / f"{service}.sqlite"))
    # Parameters may be patient identifiers, and errors get logged.
    engine = create_engine(url, hide_parameters=True, pool_size=8, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def configure(connection: SQLiteConnection, _: object) -> None:
        connection.isolation_level = None
        for pragma in (
            "busy_timeout=30000",
            "journal_mode=WAL",
            "synchronous=FULL",
            "foreign_keys=ON",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")

    return engine


def _postgresql(settings: Settings, service: str) -> Engine:
    assert settings.database_url
    url = make_url(settings.database_url.get_secret_value()).set(drivername="postgresql+psycopg")
    arguments: dict[str, Any] = {
        # A replica that vanishes with the write lock must not keep it.
        "options": f"-c search_path={service} -c idle_in_transaction_session_timeout=120s",
        "client_encoding": "utf8",
        "connect_timeout": 5,
        "tcp_user_timeout": 20_000,
        "application_name": f"retinue-{service}",
    }
    if settings.database_password:
        arguments["password"] = settings.database_password.get_secret_value()
    engine = create_engine(url, connect_args=arguments, hide_parameters=True, pool_pre_ping=True, max_overflow=15)
    lock = f"SELECT pg_advisory_xact_lock({zlib.crc32(f'retinue {service}'.encode())})"

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        if connection.get_execution_options().get("writes"):
            connection.exec_driver_sql(lock)

    return engine
