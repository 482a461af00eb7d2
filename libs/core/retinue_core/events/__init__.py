"""The events, generated from `proto/` by `make proto`, and the subject that each travels on."""

from retinue_core.events.v1.events_pb2 import (
    CaseAssigned,
    CaseDiagnosed,
    CaseRated,
    CaseReceived,
    CaseValidated,
    Diagnosis,
    Difficulty,
    EncounterGraded,
    Grade,
    LibraryChanged,
    PersonChanged,
    Photograph,
    Rating,
    Reading,
    Release,
)

__all__ = [
    "EVENTS",
    "PUBLISHERS",
    "SUBJECTS",
    "CaseAssigned",
    "CaseDiagnosed",
    "CaseRated",
    "CaseReceived",
    "CaseValidated",
    "Diagnosis",
    "Difficulty",
    "EncounterGraded",
    "Event",
    "Grade",
    "LibraryChanged",
    "PersonChanged",
    "Photograph",
    "Rating",
    "Reading",
    "Release",
]

Event = (
    CaseReceived
    | CaseDiagnosed
    | CaseRated
    | CaseValidated
    | CaseAssigned
    | EncounterGraded
    | LibraryChanged
    | PersonChanged
)

EVENTS: dict[str, type[Event]] = {
    "case.received": CaseReceived,
    "case.diagnosed": CaseDiagnosed,
    "case.rated": CaseRated,
    "case.validated": CaseValidated,
    "case.assigned": CaseAssigned,
    "encounter.graded": EncounterGraded,
    "library.changed": LibraryChanged,
    "person.changed": PersonChanged,
}
PUBLISHERS = dict.fromkeys(EVENTS, "gateway") | {
    "case.diagnosed": "inference",
    "case.rated": "difficulty",
    "case.assigned": "allocator",
    "encounter.graded": "portfolio",
}
SUBJECTS = {kind: subject for subject, kind in EVENTS.items()}
