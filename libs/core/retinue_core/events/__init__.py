"""The events, generated from `proto/` by `make proto`, and who sends and hears each."""

from retinue_core.events.v1.events_pb2 import (
    CaseAssigned,
    CaseDiagnosed,
    CaseRated,
    CaseReceived,
    CaseValidated,
    Condition,
    CurriculumChanged,
    Diagnosis,
    Difficulty,
    EncounterGraded,
    Grade,
    InfantAssessed,
    InfantReceived,
    LibraryChanged,
    PersonChanged,
    Photograph,
    Rating,
    Reading,
    Release,
)

__all__ = [
    "CONSUMERS",
    "EVENTS",
    "OF_PHOTOGRAPHS",
    "PUBLISHERS",
    "SUBJECTS",
    "CaseAssigned",
    "CaseDiagnosed",
    "CaseRated",
    "CaseReceived",
    "CaseValidated",
    "Condition",
    "CurriculumChanged",
    "Diagnosis",
    "Difficulty",
    "EncounterGraded",
    "Event",
    "Grade",
    "InfantAssessed",
    "InfantReceived",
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
    | CurriculumChanged
    | EncounterGraded
    | InfantReceived
    | InfantAssessed
    | LibraryChanged
    | PersonChanged
)

_ROUTES: dict[str, tuple[type[Event], str, tuple[str, ...]]] = {
    "curriculum.changed": (CurriculumChanged, "gateway", ("allocator", "portfolio")),
    "case.received": (CaseReceived, "gateway", ("inference",)),
    "case.diagnosed": (CaseDiagnosed, "inference", ("difficulty",)),
    "case.rated": (CaseRated, "difficulty", ("gateway",)),
    "case.validated": (CaseValidated, "gateway", ("allocator", "portfolio", "difficulty")),
    "case.assigned": (CaseAssigned, "allocator", ("portfolio", "gateway")),
    "encounter.graded": (EncounterGraded, "portfolio", ("allocator",)),
    "infant.received": (InfantReceived, "gateway", ("inference",)),
    "infant.assessed": (InfantAssessed, "inference", ("gateway",)),
    "library.changed": (LibraryChanged, "gateway", ("inference", "difficulty", "allocator", "portfolio")),
    "person.changed": (PersonChanged, "gateway", ("allocator",)),
}
EVENTS = {subject: kind for subject, (kind, _, _) in _ROUTES.items()}
PUBLISHERS = {subject: publisher for subject, (_, publisher, _) in _ROUTES.items()}
CONSUMERS = {subject: consumers for subject, (_, _, consumers) in _ROUTES.items()}
SUBJECTS = {kind: subject for subject, kind in EVENTS.items()}
# Those that say what a photograph looks like. Only the latest for each record is kept.
OF_PHOTOGRAPHS = (CaseDiagnosed, CaseRated, InfantReceived, InfantAssessed)
