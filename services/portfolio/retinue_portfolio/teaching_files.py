"""A resident's teaching files, their trend, and the log of their cases."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import groupby
from statistics import fmean
from typing import Any

from sqlalchemy import Row, Select, and_, select
from sqlalchemy.orm import Session

from retinue_core.contracts.portfolio import CaseLog, FiledGrade, Goals, LogEntry, Month, Portfolio, TeachingFile
from retinue_core.curriculum import Condition
from retinue_core.curriculum_copy import curriculum_in
from retinue_portfolio.tables import ChecklistVersion, Encounter, Mark

MONTHS_SHOWN = 12


def _answered() -> Select[*tuple[Any, ...]]:
    its_checklist = and_(
        ChecklistVersion.condition == Mark.condition, ChecklistVersion.version == Mark.checklist_version
    )
    filed = (Encounter.condition, Encounter.level, Encounter.grade, Encounter.score, Encounter.competent)
    return (
        select(Encounter.id.label("encounter_id"), Encounter.answered_on.label("day"), *filed)
        .add_columns(ChecklistVersion.draft.label("checklist_draft"))
        .outerjoin(Mark, Mark.id == Encounter.mark_id)
        .outerjoin(ChecklistVersion, its_checklist)
        .where(Encounter.condition.is_not(None))
    )


def portfolio(session: Session, resident_id: str, today: date) -> Portfolio:
    theirs = _answered().where(Encounter.resident_id == resident_id).order_by(Encounter.answered_on, Encounter.id)
    rows, curriculum = session.connection().execute(theirs).all(), curriculum_in(session)
    filed = defaultdict(list)
    for row in rows:
        filed[row.condition].append(row)
    files = [
        _file(one, filed[code], today) for code, one in curriculum.conditions.items() if one.graded or code in filed
    ]
    counts, competent = Counter(row.condition for row in rows), {row.condition for row in rows if row.competent}
    return Portfolio(
        resident_id=resident_id,
        goals=Goals.reached(curriculum.graded, counts, competent),
        files=[file for file in files if file.topic],
        rare_files=[file for file in files if not file.topic],
        months=_months(rows, curriculum.graded)[-MONTHS_SHOWN:],
    )


def case_log(session: Session, resident_id: str | None, after: str, limit: int) -> CaseLog:
    """In the order of ids, so that a long log can be read in parts while it grows."""
    more = (Encounter.resident_id, Encounter.kind, Encounter.answer, Mark.marker_id, Mark.feedback, Mark.suggestion)
    entries = _answered().add_columns(*more).where(Encounter.id > after).order_by(Encounter.id).limit(limit)
    if resident_id:
        entries = entries.where(Encounter.resident_id == resident_id)
    rows = session.connection().execute(entries)
    return CaseLog(entries=[LogEntry(**row._asdict() | {"answer": row.answer["condition"]}) for row in rows])


def _file(condition: Condition, rows: Sequence[Row[Any]], today: date) -> TeachingFile:
    grades = [FiledGrade.model_validate(row._mapping) for row in rows if row.grade is not None]
    last_seen = rows[-1].day if rows else None
    return TeachingFile(
        condition=condition.code,
        name=condition.name,
        topic=condition.topic,
        count=len(rows),
        grades=grades,
        mean_grade=round(fmean(entry.grade for entry in grades), 2) if grades else None,
        last_seen=last_seen,
        days_since_seen=(today - last_seen).days if last_seen else None,
        competent=any(row.competent for row in rows),
    )


def _months(rows: Sequence[Row[Any]], graded: Sequence[str]) -> list[Month]:
    months, counts, competent = [], Counter[str](), set[str]()
    for first_day, group in groupby(rows, lambda row: row.day.replace(day=1)):
        answered = list(group)
        counts.update(row.condition for row in answered)
        competent.update(row.condition for row in answered if row.competent)
        scores = [row.score for row in answered if row.score is not None]
        months.append(
            Month(
                first_day=first_day,
                cases=len(answered),
                mean_score=round(fmean(scores), 2) if scores else None,
                goals=Goals.reached(graded, counts, competent),
            )
        )
    return months
