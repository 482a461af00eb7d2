"""The library cases nearest to a visit."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import select

from retinue_core.bundle import Vector
from retinue_core.contracts.difficulty import SimilarCase, SimilarCases
from retinue_core.database import Database
from retinue_difficulty.equations import NEIGHBOURS
from retinue_difficulty.tables import Embedding, LibraryCase


def similar_cases(database: Database, case_id: str) -> SimilarCases:
    with database.reading() as session:
        own = session.scalars(select(Embedding).filter_by(case_id=case_id)).all()
        if not own:
            return SimilarCases(cases=[])
        model = own[0].model
        shelf = session.execute(
            select(LibraryCase.id, Embedding.photograph_id, LibraryCase.condition, Embedding.vector)
            .join(Embedding, Embedding.case_id == LibraryCase.id)
            .where(
                Embedding.model == model, ~LibraryCase.withdrawn, LibraryCase.source_case_id.is_distinct_from(case_id)
            )
        ).all()
    if not shelf:
        return SimilarCases(cases=[])
    visit = _matrix([embedding.vector for embedding in own if embedding.model == model])
    similarity = (_matrix([row.vector for row in shelf]) @ visit.T).max(axis=1)
    nearest: dict[str, SimilarCase] = {}
    for index in np.argsort(-similarity):
        library_case_id, photograph_id, condition, _ = shelf[index]
        nearest.setdefault(
            library_case_id,
            SimilarCase(
                library_case_id=library_case_id,
                photograph_id=photograph_id,
                condition=condition,
                similarity=round(float(similarity[index]), 3),
            ),
        )
        if len(nearest) == NEIGHBOURS:
            break
    return SimilarCases(cases=list(nearest.values()))


def pack(embedding: Sequence[float]) -> bytes:
    return np.array(embedding, "<f4").tobytes()


def _matrix(vectors: list[bytes]) -> Vector:
    return np.frombuffer(b"".join(vectors), "<f4").reshape(len(vectors), -1)
