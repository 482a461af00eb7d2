"""The library cases nearest to a case."""

import threading
from collections.abc import Sequence

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core.bundle import Vector
from retinue_core.contracts.difficulty import SimilarCase, SimilarCases
from retinue_core.database import Database
from retinue_difficulty.equations import NEIGHBOURS
from retinue_difficulty.tables import Embedding, LibraryCase


class Shelf:
    """One encoder's library vectors in memory. Only the cases stamped since the last search are read again."""

    def __init__(self, encoder: str, size: int) -> None:
        self.encoder, self._stamp = encoder, -1
        self._vectors, self._conditions = np.empty((0, size), np.float32), np.empty(0, np.int32)
        self._entries: list[tuple[str, str, str]] = []
        # Of a library case, and of the visit that it came from.
        self._rows: dict[str, list[int]] = {}
        self._codes = {"": 0}

    def refresh(self, session: Session) -> None:
        its_vectors = (Embedding.case_id == LibraryCase.id) & (Embedding.model == self.encoder) & ~LibraryCase.withdrawn
        changed = select(LibraryCase.__table__, Embedding.photograph_id, Embedding.vector).outerjoin(
            Embedding, its_vectors
        )
        rows = session.connection().execute(changed.where(LibraryCase.stamp > self._stamp)).all()
        for row in rows:
            self._stamp, gone = max(self._stamp, row.stamp), self._rows.pop(row.id, [])
            self._rows.pop(row.source_case_id, None)
            self._vectors[gone], self._conditions[gone] = 0, 0
        if added := [row for row in rows if row.vector]:
            start, end = len(self._entries), len(self._entries) + len(added)
            if end > len(self._vectors):
                room = end + end // 8 - len(self._vectors)
                self._vectors, self._conditions = (
                    np.pad(self._vectors, ((0, room), (0, 0))),
                    np.pad(self._conditions, (0, room)),
                )
            self._vectors[start:end] = matrix([row.vector for row in added])
            self._conditions[start:end] = [self._codes.setdefault(row.condition, len(self._codes)) for row in added]
            for number, row in enumerate(added, start):
                self._entries.append((row.id, row.photograph_id, row.condition))
                for name in filter(None, (row.id, row.source_case_id)):
                    self._rows.setdefault(name, []).append(number)

    def nearest(self, case_id: str, own: Vector, only: str | None, other_than: str | None) -> list[SimilarCase]:
        similarity = np.max([np.einsum("ij,j->i", self._vectors, vector) for vector in own[:4]], axis=0)
        barred = (self._conditions == 0) | (self._conditions == self._codes.get(other_than or "", 0))
        barred |= self._conditions != self._codes.get(only, -1) if only else False
        barred[self._rows.get(case_id, [])] = True
        similarity[barred] = -np.inf
        # More than are wanted, since a case may have several photographs.
        best = (
            np.argpartition(-similarity, min(8 * NEIGHBOURS, len(similarity) - 1))[: 8 * NEIGHBOURS]
            if len(similarity)
            else np.empty(0, np.intp)
        )
        nearest: dict[str, SimilarCase] = {}
        for row in sorted((row for row in best if not barred[row]), key=lambda row: -similarity[row]):
            library_case_id, photograph_id, condition = self._entries[row]
            found = SimilarCase(
                library_case_id=library_case_id,
                photograph_id=photograph_id,
                condition=condition,
                similarity=round(float(similarity[row]), 3),
            )
            nearest.setdefault(library_case_id, found)
        return list(nearest.values())[:NEIGHBOURS]


class Librarian:
    def __init__(self, database: Database) -> None:
        self._database, self._searching = database, threading.Lock()
        self._shelf: Shelf | None = None

    def similar_cases(self, case_id: str, only: str | None = None, other_than: str | None = None) -> SimilarCases:
        with self._searching, self._database.reading() as session:
            own = session.scalars(select(Embedding).filter_by(case_id=case_id)).all()
            if not own:
                return SimilarCases(cases=[])
            vectors = matrix([embedding.vector for embedding in own])
            if self._shelf is None or self._shelf.encoder != own[0].model:
                self._shelf = Shelf(own[0].model, vectors.shape[1])
            self._shelf.refresh(session)
            return SimilarCases(cases=self._shelf.nearest(case_id, vectors, only, other_than))


def pack(embedding: Sequence[float]) -> bytes:
    return np.array(embedding, "<f4").tobytes()


def matrix(vectors: list[bytes]) -> Vector:
    return np.frombuffer(b"".join(vectors), "<f4").reshape(len(vectors), -1)
