"""A resident's teaching files, derived from the encounters each time so that they cannot drift."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from statistics import fmean

from retinue_core.contracts.portfolio import FiledGrade, Goals, Portfolio, TeachingFile
from retinue_core.curriculum import CONDITIONS, GRADED
from retinue_core.grading import CASES_GOAL, shows_competence
from retinue_portfolio.tables import Encounter


def portfolio(resident_id: str, encounters: Iterable[Encounter], today: date) -> Portfolio:
    filed: dict[str, list[tuple[date, Encounter]]] = defaultdict(list)
    for encounter in encounters:
        # Not before it is answered: a count that moved would give the diagnosis away.
        if encounter.answered_on:
            filed[str(encounter.case.condition)].append((encounter.answered_on, encounter))
    files = [_file(code, filed[code], today) for code in GRADED]
    return Portfolio(
        resident_id=resident_id,
        goals=Goals(
            seen_once=sum(file.count >= 1 for file in files),
            seen_three=sum(file.count >= CASES_GOAL for file in files),
            competent=sum(file.competent for file in files),
            out_of=len(files),
        ),
        files=files,
        rare_files=[_file(code, filed[code], today) for code in CONDITIONS if code in filed and code not in GRADED],
    )


def _file(code: str, encounters: list[tuple[date, Encounter]], today: date) -> TeachingFile:
    grades = [
        FiledGrade(
            encounter_id=encounter.id,
            day=day,
            grade=mark.grade,
            score=mark.score,
            level=mark.level,
            checklist_draft=mark.checklist.draft,
        )
        for day, encounter in sorted(encounters, key=lambda entry: entry[0])
        if (mark := encounter.mark)
    ]
    last_seen = max((day for day, _ in encounters), default=None)
    return TeachingFile(
        condition=code,
        name=CONDITIONS[code].name,
        topic=CONDITIONS[code].topic,
        count=len(encounters),
        grades=grades,
        mean_grade=round(fmean(entry.grade for entry in grades), 2) if grades else None,
        last_seen=last_seen,
        days_since_seen=(today - last_seen).days if last_seen else None,
        competent=any(shows_competence(entry.grade, entry.score) for entry in grades),
    )
