"""The inference service's table."""

from sqlalchemy import Index
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from retinue_core.outbox import service_registry


class Base(DeclarativeBase):
    registry = service_registry()


class Case(Base):
    """A visit or a library case that the model has read."""

    __tablename__ = "cases"
    __table_args__ = (Index(None, "in_library", "encoder"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
    # The latest `case.diagnosed`, so that a new photograph does not cost a new look at the others.
    diagnosed: Mapped[bytes]
    encoder: Mapped[str] = mapped_column(default="")
    in_library: Mapped[bool]


class Infant(Base):
    """An infant's visit that has been examined."""

    __tablename__ = "infants"

    id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
