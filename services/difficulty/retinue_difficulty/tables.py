"""The difficulty service's tables."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from retinue_core.outbox import service_registry


class Base(DeclarativeBase):
    registry = service_registry()


class Embedding(Base):
    __tablename__ = "embeddings"

    photograph_id: Mapped[str] = mapped_column(primary_key=True)
    case_id: Mapped[str] = mapped_column(ForeignKey("cases.id"), index=True)
    # The encoder: vectors of different ones cannot be compared.
    model: Mapped[str]
    vector: Mapped[bytes]
    suggested: Mapped[list[str]] = mapped_column(default=list)


class Case(Base):
    """A visit or a library case that has been rated."""

    __tablename__ = "cases"

    id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]

    embeddings: Mapped[list[Embedding]] = relationship(cascade="all, delete-orphan")


class LibraryCase(Base):
    __tablename__ = "library_cases"

    id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
    condition: Mapped[str] = mapped_column(index=True)
    withdrawn: Mapped[bool]
    source_case_id: Mapped[str | None]
    # Of its latest change, or its embeddings'.
    stamp: Mapped[int] = mapped_column(default=0, index=True)


class Visit(Base):
    """The attending's word on a visit, which rare conditions learn from."""

    __tablename__ = "visits"

    id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[int]
    condition: Mapped[str | None] = mapped_column(index=True)
    also_seen: Mapped[list[str]]
    # Those that show the condition.
    photograph_ids: Mapped[list[str]]
    # In the order of their decisions.
    number: Mapped[int] = mapped_column(index=True)


class Taught(Base):
    """A director's choices for a condition learned from few examples. One that ships is on until it has a row."""

    __tablename__ = "taught"

    code: Mapped[str] = mapped_column(primary_key=True)
    on: Mapped[bool]
    # Library cases that are filed under another condition.
    picked: Mapped[list[str]]


class Stamps(Base):
    """The one row of counts that tell a replica when what it keeps in memory is out of date."""

    __tablename__ = "stamps"

    id: Mapped[int] = mapped_column(primary_key=True)
    library: Mapped[int]
    lessons: Mapped[int]
    validations: Mapped[int]
