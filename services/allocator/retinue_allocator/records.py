"""What the tables say of residents' progress and of the library. Every count is derived from rows."""

import json
from collections.abc import Collection, Iterable
from datetime import date, timedelta
from functools import lru_cache

from sqlalchemy import and_, bindparam, case, func, select
from sqlalchemy.orm import Session, aliased

from retinue_allocator.learning import Exposure, Marked, hardness_of
from retinue_allocator.shelf import Library, Shelf
from retinue_allocator.standing import Progress
from retinue_allocator.tables import Assignment, Case, Grade, Resident
from retinue_core.curriculum import PAPERS, Curriculum
from retinue_core.curriculum_copy import curriculum_in
from retinue_core.grading import COMPETENT_SCORE
from retinue_core.vocabulary import AssignmentKind

# A grade counts only while the case is filed under its condition.
_ITS_GRADE = and_(Grade.id == Assignment.id, Grade.condition == Case.condition)
_STANDS = Assignment.withdrawn.is_(False)


@lru_cache(1024)
def read_progress(text: str | None, curriculum: Curriculum = PAPERS) -> Progress:
    rows = json.loads(text or "{}").items()
    return Progress(
        {code: Exposure(seen, date.fromordinal(day), *rest) for code, (seen, day, *rest) in rows}, curriculum
    )


def write_progress(progress: Progress) -> str:
    rows = {
        code: [one.seen, one.last_seen.toordinal(), *one[2:]]
        for code, one in progress.exposures.items()
        if one.last_seen
    }
    return json.dumps(rows, separators=(",", ":"))


def recount(session: Session, resident_ids: Iterable[str], conditions: Collection[str | None] | None = None) -> None:
    """Brings the summary that decisions read up to the rows, for some conditions or for all."""
    for resident_id in resident_ids:
        resident = session.get_one(Resident, resident_id)
        history = (
            select(Case.condition, Case.level, Assignment.day, Assignment.kind, Assignment.hardness)
            .add_columns(Grade.score, Grade.value, Grade.answer)
            .join(Case, Case.id == Assignment.case_id)
            .outerjoin(Grade, _ITS_GRADE)
            .where(Assignment.resident_id == resident_id, _STANDS, Case.condition.is_not(None))
            .order_by(Assignment.day, Assignment.id)
        )
        exposures = {}
        if conditions is not None:
            history = history.where(Case.condition.in_(conditions))
            exposures = {
                code: one for code, one in read_progress(resident.progress).exposures.items() if code not in conditions
            }
        for code, level, day, kind, hardness, score, value, answer in session.execute(history):
            exposure = exposures.get(code, Exposure()).given(day, level, real=kind is AssignmentKind.REAL)
            if score is not None:
                exposure = exposure.marked(Marked(score, value, answer), level, hardness)
            exposures[code] = exposure
        resident.progress = write_progress(Progress(exposures))


def residents_of(session: Session, case_ids: Collection[str], *, withdrawn: bool = False) -> set[str]:
    had = select(Assignment.resident_id).where(Assignment.case_id.in_(case_ids), Assignment.withdrawn.is_(withdrawn))
    return set(session.scalars(had)) if case_ids else set()


def recent_patients(session: Session, today: date) -> dict[str, int]:
    within_a_year = Case.in_library.is_(False), Case.day.between(today - timedelta(365), today - timedelta(1))
    counts = select(Case.condition, func.count()).where(*within_a_year).group_by(Case.condition)
    return {code: count for code, count in session.execute(counts) if code}


# Built once: building a statement takes longer than running it.
_RESULTS = (
    select(
        Assignment.case_id,
        func.sum(Assignment.expected),
        func.count(case((Grade.score >= COMPETENT_SCORE, 1))),
        func.count(),
    )
    .join(Case, Case.id == Assignment.case_id)
    .join(Grade, _ITS_GRADE)
    .where(Assignment.case_id.in_(bindparam("cases", expanding=True)), Assignment.expected.is_not(None))
    .group_by(Assignment.case_id)
)
_THEIRS = Assignment.resident_id == bindparam("resident")
_HAD = select(Assignment.case_id).where(_THEIRS).order_by(Assignment.day.desc())
_UNMARKED = select(Assignment.case_id).where(_THEIRS, Assignment.marked.is_(False), _STANDS)
_UNANSWERED = _UNMARKED.join(Case, Case.id == Assignment.case_id).where(
    Assignment.answered.is_(False), Assignment.kind != AssignmentKind.REAL, Case.condition.is_not(None)
)
_COPY = aliased(Case)
_LEFT_OVER = (
    select(Case.id, Case.condition, Case.level)
    .where(Case.in_library.is_(False), Case.day.between(bindparam("first"), bindparam("last")))
    .where(Case.unplaced_at.is_not(None), ~select(_COPY.id).where(_COPY.source_case_id == Case.id).exists())
    .order_by(Case.day)
)


def learned_hardness(session: Session, library: Library, case_ids: list[str]) -> list[float]:
    results = {name: rest for name, *rest in session.connection().execute(_RESULTS, {"cases": case_ids})}
    return [hardness_of(library.levels[name], *results.get(name, ())) for name in case_ids]


def unanswered(session: Session, resident_id: str) -> int:
    return len(session.connection().execute(_UNANSWERED, {"resident": resident_id}).all())


class Shelves:
    """The library as it stood at one revision."""

    def __init__(self, session: Session) -> None:
        shelved = select(Case.id, Case.condition, Case.level, Case.source_case_id, Case.day).where(Case.on_shelf)
        rows = session.execute(shelved.order_by(Case.id)).all()
        self.library = Library({row.id: (row.condition, row.level) for row in rows})
        self._graded = set(curriculum_in(session).graded)
        self._copies = {row.source_case_id: row.id for row in rows if row.source_case_id}
        self._shared = [row for row in rows if row.source_case_id and row.condition not in self._graded]

    def holds_any(self, kind: AssignmentKind) -> bool:
        if kind is AssignmentKind.RARE:
            return not set(self.library.of) <= self._graded
        return kind is not AssignmentKind.SHARED or bool(self._shared)

    def of(
        self, session: Session, resident: Resident, kind: AssignmentKind, left_over_days: tuple[date, date]
    ) -> Shelf:
        connection, theirs = session.connection(), {"resident": resident.id}
        had = dict.fromkeys(connection.scalars(_HAD, theirs).all())
        # Never a case that they still have open, nor their own patient: answering one would reveal the other.
        barred = set(connection.scalars(_UNMARKED, theirs))
        barred.update(self._copies[case_id] for case_id in self._copies.keys() & had)
        if kind is AssignmentKind.SHARED:
            shared = {row.id: (row.condition, row.level) for row in self._shared if row.day >= resident.started_on}
            return Shelf(Library(shared), (), {*had, *barred})
        left_over = connection.execute(_LEFT_OVER, {"first": left_over_days[0], "last": left_over_days[1]})
        waiting = {
            name: (str(code), level) for name, code, level in left_over if code in self._graded and name not in had
        }
        return Shelf(self.library, list(reversed(had)), barred, Library(waiting))
