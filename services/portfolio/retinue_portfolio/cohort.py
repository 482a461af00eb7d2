"""All the residents, and all the markers, side by side."""

from collections import defaultdict
from statistics import fmean

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from retinue_core.contracts.portfolio import Cohort, CohortMember, Goals, Leniencies, Leniency
from retinue_core.curriculum_copy import curriculum_in
from retinue_core.vocabulary import Level
from retinue_portfolio.tables import ChecklistVersion, Encounter, Mark, Tally

LATEST_MARKS = 3000


def cohort(session: Session, resident_ids: list[str]) -> Cohort:
    graded, tallies = curriculum_in(session).graded, defaultdict(list)
    for row in session.connection().execute(select(Tally.__table__).where(Tally.resident_id.in_(resident_ids))):
        tallies[row.resident_id].append(row)
    members = []
    for resident_id in resident_ids:
        rows = tallies[resident_id]
        counts, competent = {row.condition: row.cases for row in rows}, {row.condition for row in rows if row.competent}
        marks = sum(row.marks for row in rows)
        members.append(
            CohortMember(
                resident_id=resident_id,
                goals=Goals.reached(graded, counts, competent),
                cases=counts,
                competent=sorted(competent),
                patients=sum(row.patients for row in rows),
                levels={level: sum(getattr(row, level) for row in rows) for level in Level},
                mean_score=round(sum(row.scores for row in rows) / marks, 2) if marks else None,
            )
        )
    drafts = select(ChecklistVersion.condition).where(ChecklistVersion.draft)
    on_drafts = select(Tally.condition).where(Tally.condition.in_(drafts), Tally.marks > 0).limit(1)
    return Cohort(members=members, rests_on_drafts=session.scalar(on_drafts) is not None)


def leniencies(session: Session) -> Leniencies:
    """Against other markers' scores for the same residents. A wrong diagnosis is 0 whoever marks it, so is left out."""
    latest = select(Mark.marker_id, Mark.encounter_id, Mark.id, Mark.score).order_by(Mark.id.desc()).limit(LATEST_MARKS)
    marks = latest.subquery()
    totals = (
        select(Encounter.resident_id, marks.c.marker_id, func.count(), func.sum(marks.c.score))
        .join(marks, Encounter.id == marks.c.encounter_id)
        .where(Encounter.mark_id == marks.c.id, marks.c.score > 0)
        .group_by(Encounter.resident_id, marks.c.marker_id)
    )
    given, by_resident = defaultdict(list), defaultdict[str, tuple[int, int]](lambda: (0, 0))
    for resident_id, marker_id, count, scores in session.execute(totals):
        given[marker_id].append((resident_id, count, scores))
        by_resident[resident_id] = by_resident[resident_id][0] + count, by_resident[resident_id][1] + scores
    markers = []
    for marker_id, rows in given.items():
        gaps, weights = [], []
        for resident_id, count, scores in rows:
            if others := by_resident[resident_id][0] - count:
                gaps.append(scores / count - (by_resident[resident_id][1] - scores) / others)
                weights.append(count * others / (count + others))
        count = sum(row[1] for row in rows)
        markers.append(
            Leniency(
                marker_id=marker_id,
                marks=count,
                mean_score=round(sum(row[2] for row in rows) / count, 2),
                above_others=round(fmean(gaps, weights), 2) if gaps else None,
            )
        )
    return Leniencies(markers=sorted(markers, key=lambda one: -one.marks))
