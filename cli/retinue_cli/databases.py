"""The five databases, without their services."""

from importlib import import_module
from importlib.resources import files
from pathlib import Path

from sqlalchemy import MetaData

from retinue_core.database import Database
from retinue_core.settings import Settings


def open_database(settings: Settings, service: str) -> Database:
    return Database(settings, service, Path(str(files(f"retinue_{service}") / "migrations")))


def tables_of(service: str) -> MetaData:
    metadata: MetaData = import_module(f"retinue_{service}.tables").Base.metadata
    return metadata
