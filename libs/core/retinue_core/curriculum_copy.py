"""A service's copy of the programme's curriculum: the latest `curriculum.changed`, kept whole."""

from functools import lru_cache

from sqlalchemy import Column, Integer, LargeBinary, MetaData, Table, select
from sqlalchemy.orm import Session

from retinue_core.columns import CONSTRAINT_NAMES
from retinue_core.curriculum import PAPERS, Condition, Curriculum
from retinue_core.events import CurriculumChanged

curriculum_table = Table(
    "curriculum",
    MetaData(naming_convention=CONSTRAINT_NAMES),
    Column("revision", Integer, primary_key=True, autoincrement=False),
    Column("changed", LargeBinary, nullable=False),
)
_STORED = select(curriculum_table.c.changed)


def last_change(session: Session) -> CurriculumChanged:
    return CurriculumChanged.FromString(session.connection().scalar(_STORED) or b"")


def curriculum_in(session: Session) -> Curriculum:
    return _read(session.connection().scalar(_STORED) or b"")


def keep_curriculum(session: Session, event: CurriculumChanged) -> bool:
    """False if the event is old news."""
    if news := event.revision > last_change(session).revision:
        session.execute(curriculum_table.delete())
        session.execute(curriculum_table.insert(), {"revision": event.revision, "changed": event.SerializeToString()})
    return news


@lru_cache(8)
def _read(stored: bytes) -> Curriculum:
    changes = [
        Condition(one.code, one.name, one.topic or None, one.urgent, severities=tuple(one.severities))
        for one in CurriculumChanged.FromString(stored).conditions
    ]
    return PAPERS.changed(changes) if changes else PAPERS
