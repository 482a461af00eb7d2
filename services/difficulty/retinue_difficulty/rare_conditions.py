"""The conditions that this programme has taught from few examples, and the examples that each has gathered since."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import Row, func, or_, select
from sqlalchemy.orm import Session

from retinue_core.bundle import Bundle
from retinue_core.contracts.difficulty import RareCondition, RareConditions, Teaching
from retinue_core.curriculum import GRADED
from retinue_core.database import Database
from retinue_core.errors import Conflict, NotFound
from retinue_difficulty.few_shot import FEWEST_EXAMPLES, Detector, Examples, Ordinary, Suggester, shipped_examples
from retinue_difficulty.similar import matrix
from retinue_difficulty.tables import Embedding, LibraryCase, Stamps, Taught, Visit

MOST_EXAMPLES, MOST_OWN = 60, 600
# The ordinary eyes are looked at again after this many more validations.
VALIDATIONS_A_REFIT = 25


@dataclass(frozen=True)
class Fitted:
    suggester: Suggester
    detectors: dict[str, Detector]
    examples: dict[str, Examples]
    switched_on: set[str]


class Teacher:
    """Keeps what it has fitted until a stamp in the database moves, so every replica follows."""

    def __init__(self, database: Database) -> None:
        self._database, self._fitting = database, threading.Lock()
        self._kept: tuple[object, Fitted] | None = None

    def fitted(self, bundle: Bundle) -> Fitted:
        with self._fitting, self._database.reading() as session:
            stamps = stamps_in(session)
            key = bundle.manifest.encoder, stamps.lessons, stamps.validations // VALIDATIONS_A_REFIT
            if self._kept is None or self._kept[0] != key:
                self._kept = key, _fit(session, bundle)
            return self._kept[1]

    def listed(self, bundle: Bundle) -> RareConditions:
        fitted = self.fitted(bundle)
        return RareConditions(
            conditions=[
                RareCondition(
                    condition=code,
                    on=code in fitted.switched_on,
                    examples=len(examples.embeddings),
                    corrections=len(examples.mistaken),
                    estimate=fitted.suggester.estimate(fitted.detectors[code]) if examples.enough else None,
                )
                for code, examples in fitted.examples.items()
            ]
        )

    def teach(self, code: str, teaching: Teaching, bundle: Bundle) -> None:
        if teaching.on:
            examples = self.fitted(bundle).examples.get(code)
            if examples is None:
                raise NotFound("That condition has not been given examples.")
            if not examples.enough:
                raise Conflict(
                    f"It needs {FEWEST_EXAMPLES} photographs that the model has read, of two patients or more."
                )
        with self._database.writing() as session:
            taught = session.get(Taught, code) or Taught(code=code, on=code in shipped_examples(bundle), picked=[])
            taught.on = taught.on if teaching.on is None else teaching.on
            taught.picked = list(dict.fromkeys([*teaching.library_case_ids, *taught.picked]))[:MOST_EXAMPLES]
            session.add(taught)
            stamps_in(session).lessons += 1


def stamps_in(session: Session) -> Stamps:
    return session.scalars(select(Stamps)).one()


def note_change(session: Session, case_id: str, *conditions: str | None) -> None:
    """After a change to a case, which may be or have been an example."""
    kept = session.get(Visit, case_id) or session.get(LibraryCase, case_id)
    if kept is None:
        return
    is_rare = any(code and code not in GRADED for code in (kept.condition, *conditions))
    suggested = any(session.scalars(select(Embedding.suggested).filter_by(case_id=case_id))) and isinstance(kept, Visit)
    if is_rare or suggested or any(case_id in picked for picked in session.scalars(select(Taught.picked))):
        stamps_in(session).lessons += 1


def _fit(session: Session, bundle: Bundle) -> Fitted:
    taught, shipped = {one.code: one for one in session.scalars(select(Taught))}, shipped_examples(bundle)
    vectors = select(Embedding.vector).where(Embedding.model == bundle.manifest.encoder)
    of_visits = vectors.join(Visit, Visit.id == Embedding.case_id).order_by(Visit.number.desc())
    of_library = vectors.join(LibraryCase, LibraryCase.id == Embedding.case_id).where(~LibraryCase.withdrawn)
    own = session.execute(
        of_visits.add_columns(Embedding.suggested, Visit.also_seen).where(Visit.condition.in_(GRADED)).limit(MOST_OWN)
    ).all()
    own = [row for row in own if set(row.also_seen) <= set(GRADED)]
    ordinary, size = (
        Ordinary(bundle, matrix([row.vector for row in own]) if own else None),
        bundle.references.embeddings.shape[1],
    )

    def rows_of(found: Sequence[Row[Any]]) -> np.ndarray:
        return matrix([row.vector for row in found]) if found else np.empty((0, size), np.float32)

    examples = {}
    for code in dict.fromkeys([*taught, *shipped]):
        picked = LibraryCase.id.in_(taught[code].picked if code in taught else [])
        patient = func.coalesce(LibraryCase.source_case_id, LibraryCase.id).label("patient")
        shelved = of_library.add_columns(patient).where(or_(LibraryCase.condition == code, picked))
        found = list(session.execute(shelved.order_by(LibraryCase.stamp.desc()).limit(MOST_EXAMPLES)))
        seen = of_visits.add_columns(Visit.id.label("patient"), Visit.photograph_ids, Embedding.photograph_id)
        in_the_library = {row.patient for row in found}
        for row in session.execute(seen.where(Visit.condition == code).limit(MOST_EXAMPLES)):
            if row.photograph_id in row.photograph_ids and row.patient not in in_the_library:
                found.append(row)
        given = shipped.get(code, Examples(rows_of([]), np.array([])))
        examples[code] = Examples(
            np.vstack([rows_of(found), given.embeddings]),
            np.array([*(row.patient for row in found), *map(str, given.patients)]),
            rows_of([row for row in own if code in row.suggested][:MOST_EXAMPLES]),
        )
    detectors = {code: ordinary.fit(one) for code, one in examples.items() if one.enough}
    on = {code for code in detectors if (taught[code].on if code in taught else True)}
    return Fitted(
        Suggester(ordinary, {code: one for code, one in detectors.items() if code in on}), detectors, examples, on
    )
