"""Every answered case, with no patient in it."""

from collections.abc import Iterator

from retinue_core.contracts.portfolio import CaseLog, LogEntry
from retinue_core.vocabulary import AssignmentKind
from retinue_gateway.accounts import people
from retinue_gateway.clinic import Clinic, Peers
from retinue_gateway.spreadsheets import Cell

COLUMNS = (
    "Answered on", "Resident", "Case", "Code", "Condition", "Answer", "Level", "Score", "Grade", "Competent",
    "Checklist", "Marker", "Feedback", "Suggestion",
)  # fmt: skip
PART = 5000


def entries(peers: Peers, resident_id: str | None) -> Iterator[LogEntry]:
    after = ""
    while part := peers.portfolio.get(CaseLog, "/case-log", resident_id=resident_id, after=after, limit=PART).entries:
        yield from part
        after = part[-1].encounter_id


def rows(clinic: Clinic, peers: Peers, resident_id: str | None) -> list[tuple[Cell, ...]]:
    """Earliest first."""
    names, curriculum = people.names(clinic), clinic.curriculum()
    found = [
        (
            one.day,
            names[one.resident_id],
            "real" if one.kind is AssignmentKind.REAL else "virtual",
            one.condition,
            curriculum[one.condition].name,
            curriculum[one.answer].name,
            one.level and one.level.value,
            one.score,
            one.grade,
            "yes" if one.competent else "no" if one.marker_id else None,
            "model-written draft" if one.checklist_draft else "approved" if one.marker_id else None,
            names.get(one.marker_id or ""),
            one.feedback,
            one.suggestion,
        )
        for one in entries(peers, resident_id)
    ]
    return sorted(found, key=lambda row: row[:2])
