"""Backup and restore, in either shape. A backup is an embedded installation's folder, so any such folder restores."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from retinue_cli.databases import open_database, tables_of
from retinue_cli.options import SERVICES
from retinue_core.errors import Refusal
from retinue_core.objects import Objects
from retinue_core.outbox import outbox, stream
from retinue_core.settings import Settings
from retinue_gateway.clinic import KEY_FILE, keep_key, kept_key
from retinue_gateway.tables import Case, LibraryCase, Person

PARTS = ("objects", "models")
UNFINISHED = "unfinished"
ROWS_AT_ONCE, COPIERS = 2000, 8


def back_up(settings: Settings, out: Path) -> int:
    """While it runs. Returns how many objects were copied."""
    if out.exists() and any(out.iterdir()):
        raise Refusal(f"{out} is not empty. Each backup needs a folder of its own.")
    if kept_key(settings) is None:
        raise Refusal(f"There is no installation in {settings.s3_bucket or settings.data_dir}.")
    out.mkdir(parents=True, exist_ok=True)
    (out / UNFINISHED).touch()
    copied = _copy(settings, _folder(out))
    (out / UNFINISHED).unlink()
    return copied


def restore(settings: Settings, backup: Path) -> int:
    if (backup / UNFINISHED).exists() or not all(
        (backup / name).exists() for name in (KEY_FILE, *(f"{one}.sqlite" for one in SERVICES))
    ):
        raise Refusal(f"{backup} is not a finished backup, or the folder of an embedded installation.")
    with closing(open_database(settings, "gateway")) as database, database.reading() as session:
        if any(session.scalar(select(table.id).limit(1)) for table in (Person, Case, LibraryCase)):
            raise Refusal("The installation to restore into has accounts or cases. Restore into a new one.")
    # Opening a database may migrate it, and the backup is to stay as it is.
    with TemporaryDirectory(dir=settings.data_dir) as scratch:
        for file in (backup / KEY_FILE, *backup.glob("*.sqlite"), *backup.glob("*.sqlite-wal")):
            shutil.copyfile(file, Path(scratch, file.name))
        for part in PARTS:
            if (backup / part).exists():
                Path(scratch, part).symlink_to((backup / part).resolve())
        return _copy(_folder(Path(scratch)), settings)


def _folder(path: Path) -> Settings:
    return Settings.model_construct(data_dir=path)


def _copy(source: Settings, target: Settings) -> int:
    with ExitStack() as stack:
        sources, targets = (
            {name: stack.enter_context(closing(open_database(one, name))) for name in SERVICES}
            for one in (source, target)
        )
        # Every writer waits while the five snapshots begin, so that they are of one moment.
        with ExitStack() as locks:
            for database in sources.values():
                locks.enter_context(database.writing())
            snapshots = {name: stack.enter_context(database.reading()) for name, database in sources.items()}
            for snapshot in snapshots.values():
                if source.database_url:
                    snapshot.connection().exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
                snapshot.scalar(select(stream))
        # Photographs first and the gateway last, so that a restore that fails can simply be run again.
        copied = sum(_copy_objects(Objects(source, part), Objects(target, part)) for part in PARTS)
        keep_key(target, kept_key(source) or b"")
        for name in reversed(SERVICES):
            with targets[name].writing() as session:
                _copy_rows(name, snapshots[name], session)
    return copied


def _copy_rows(service: str, source: Session, target: Session) -> None:
    tables = tables_of(service).sorted_tables
    for table in reversed(tables):
        target.execute(table.delete())
    for table in tables:
        for rows in source.execute(select(table).execution_options(yield_per=ROWS_AT_ONCE)).mappings().partitions():
            target.execute(table.insert(), list(map(dict, rows)))
        if (counter := table.autoincrement_column) is not None and target.get_bind().dialect.name == "postgresql":
            target.execute(
                select(func.setval(func.pg_get_serial_sequence(table.name, counter.name), func.max(counter)))
            )
    # What a cluster had sent may still have been in its stream.
    if target.scalar(select(stream)):
        target.execute(stream.delete())
        target.execute(outbox.update().values(sent=False))


def _copy_objects(source: Objects, target: Objects) -> int:
    def copy(key: str) -> bool:
        if (content := source.find(key)) is not None:  # Or it has been purged meanwhile.
            target.put(key, content)
        return content is not None

    with ThreadPoolExecutor(COPIERS) as pool:
        return sum(pool.map(copy, source.keys(), chunksize=100))
