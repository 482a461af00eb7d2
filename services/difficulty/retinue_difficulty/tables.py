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
    condition: Mapped[str]
    withdrawn: Mapped[bool]
    source_case_id: Mapped[str | None]
