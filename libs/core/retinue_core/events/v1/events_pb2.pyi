from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Photograph(_message.Message):
    __slots__ = ("id", "eye")
    ID_FIELD_NUMBER: _ClassVar[int]
    EYE_FIELD_NUMBER: _ClassVar[int]
    id: str
    eye: str
    def __init__(self, id: _Optional[str] = ..., eye: _Optional[str] = ...) -> None: ...

class Diagnosis(_message.Message):
    __slots__ = ("condition", "also_seen", "level", "severity")
    CONDITION_FIELD_NUMBER: _ClassVar[int]
    ALSO_SEEN_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    SEVERITY_FIELD_NUMBER: _ClassVar[int]
    condition: str
    also_seen: _containers.RepeatedScalarFieldContainer[str]
    level: str
    severity: str
    def __init__(self, condition: _Optional[str] = ..., also_seen: _Optional[_Iterable[str]] = ..., level: _Optional[str] = ..., severity: _Optional[str] = ...) -> None: ...

class CaseReceived(_message.Message):
    __slots__ = ("id", "revision", "photographs")
    ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    PHOTOGRAPHS_FIELD_NUMBER: _ClassVar[int]
    id: str
    revision: int
    photographs: _containers.RepeatedCompositeFieldContainer[Photograph]
    def __init__(self, id: _Optional[str] = ..., revision: _Optional[int] = ..., photographs: _Optional[_Iterable[_Union[Photograph, _Mapping]]] = ...) -> None: ...

class Reading(_message.Message):
    __slots__ = ("photograph", "probabilities", "conditions", "embedding", "heat_maps", "fingerprint")
    class ProbabilitiesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class HeatMapsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: bytes
        def __init__(self, key: _Optional[str] = ..., value: _Optional[bytes] = ...) -> None: ...
    PHOTOGRAPH_FIELD_NUMBER: _ClassVar[int]
    PROBABILITIES_FIELD_NUMBER: _ClassVar[int]
    CONDITIONS_FIELD_NUMBER: _ClassVar[int]
    EMBEDDING_FIELD_NUMBER: _ClassVar[int]
    HEAT_MAPS_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    photograph: Photograph
    probabilities: _containers.ScalarMap[str, float]
    conditions: _containers.RepeatedScalarFieldContainer[str]
    embedding: _containers.RepeatedScalarFieldContainer[float]
    heat_maps: _containers.ScalarMap[str, bytes]
    fingerprint: bytes
    def __init__(self, photograph: _Optional[_Union[Photograph, _Mapping]] = ..., probabilities: _Optional[_Mapping[str, float]] = ..., conditions: _Optional[_Iterable[str]] = ..., embedding: _Optional[_Iterable[float]] = ..., heat_maps: _Optional[_Mapping[str, bytes]] = ..., fingerprint: _Optional[bytes] = ...) -> None: ...

class CaseDiagnosed(_message.Message):
    __slots__ = ("id", "revision", "model", "readings", "in_library", "encoder")
    ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    READINGS_FIELD_NUMBER: _ClassVar[int]
    IN_LIBRARY_FIELD_NUMBER: _ClassVar[int]
    ENCODER_FIELD_NUMBER: _ClassVar[int]
    id: str
    revision: int
    model: str
    readings: _containers.RepeatedCompositeFieldContainer[Reading]
    in_library: bool
    encoder: str
    def __init__(self, id: _Optional[str] = ..., revision: _Optional[int] = ..., model: _Optional[str] = ..., readings: _Optional[_Iterable[_Union[Reading, _Mapping]]] = ..., in_library: _Optional[bool] = ..., encoder: _Optional[str] = ...) -> None: ...

class Difficulty(_message.Message):
    __slots__ = ("value", "level")
    VALUE_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    value: float
    level: str
    def __init__(self, value: _Optional[float] = ..., level: _Optional[str] = ...) -> None: ...

class Rating(_message.Message):
    __slots__ = ("reading", "difficulties", "suggestions", "unfamiliar")
    class DifficultiesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Difficulty
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Difficulty, _Mapping]] = ...) -> None: ...
    READING_FIELD_NUMBER: _ClassVar[int]
    DIFFICULTIES_FIELD_NUMBER: _ClassVar[int]
    SUGGESTIONS_FIELD_NUMBER: _ClassVar[int]
    UNFAMILIAR_FIELD_NUMBER: _ClassVar[int]
    reading: Reading
    difficulties: _containers.MessageMap[str, Difficulty]
    suggestions: _containers.RepeatedScalarFieldContainer[str]
    unfamiliar: bool
    def __init__(self, reading: _Optional[_Union[Reading, _Mapping]] = ..., difficulties: _Optional[_Mapping[str, Difficulty]] = ..., suggestions: _Optional[_Iterable[str]] = ..., unfamiliar: _Optional[bool] = ...) -> None: ...

class CaseRated(_message.Message):
    __slots__ = ("id", "revision", "model", "ratings", "in_library")
    ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    RATINGS_FIELD_NUMBER: _ClassVar[int]
    IN_LIBRARY_FIELD_NUMBER: _ClassVar[int]
    id: str
    revision: int
    model: str
    ratings: _containers.RepeatedCompositeFieldContainer[Rating]
    in_library: bool
    def __init__(self, id: _Optional[str] = ..., revision: _Optional[int] = ..., model: _Optional[str] = ..., ratings: _Optional[_Iterable[_Union[Rating, _Mapping]]] = ..., in_library: _Optional[bool] = ...) -> None: ...

class CaseValidated(_message.Message):
    __slots__ = ("id", "revision", "day", "diagnosis", "site", "earlier_case_ids", "photograph_ids")
    ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    DAY_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSIS_FIELD_NUMBER: _ClassVar[int]
    SITE_FIELD_NUMBER: _ClassVar[int]
    EARLIER_CASE_IDS_FIELD_NUMBER: _ClassVar[int]
    PHOTOGRAPH_IDS_FIELD_NUMBER: _ClassVar[int]
    id: str
    revision: int
    day: str
    diagnosis: Diagnosis
    site: str
    earlier_case_ids: _containers.RepeatedScalarFieldContainer[str]
    photograph_ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., revision: _Optional[int] = ..., day: _Optional[str] = ..., diagnosis: _Optional[_Union[Diagnosis, _Mapping]] = ..., site: _Optional[str] = ..., earlier_case_ids: _Optional[_Iterable[str]] = ..., photograph_ids: _Optional[_Iterable[str]] = ...) -> None: ...

class LibraryChanged(_message.Message):
    __slots__ = ("id", "revision", "diagnosis", "photographs", "source_case_id", "added_on", "withdrawn")
    ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSIS_FIELD_NUMBER: _ClassVar[int]
    PHOTOGRAPHS_FIELD_NUMBER: _ClassVar[int]
    SOURCE_CASE_ID_FIELD_NUMBER: _ClassVar[int]
    ADDED_ON_FIELD_NUMBER: _ClassVar[int]
    WITHDRAWN_FIELD_NUMBER: _ClassVar[int]
    id: str
    revision: int
    diagnosis: Diagnosis
    photographs: _containers.RepeatedCompositeFieldContainer[Photograph]
    source_case_id: str
    added_on: str
    withdrawn: bool
    def __init__(self, id: _Optional[str] = ..., revision: _Optional[int] = ..., diagnosis: _Optional[_Union[Diagnosis, _Mapping]] = ..., photographs: _Optional[_Iterable[_Union[Photograph, _Mapping]]] = ..., source_case_id: _Optional[str] = ..., added_on: _Optional[str] = ..., withdrawn: _Optional[bool] = ...) -> None: ...

class Condition(_message.Message):
    __slots__ = ("code", "name", "topic", "urgent", "severities")
    CODE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TOPIC_FIELD_NUMBER: _ClassVar[int]
    URGENT_FIELD_NUMBER: _ClassVar[int]
    SEVERITIES_FIELD_NUMBER: _ClassVar[int]
    code: str
    name: str
    topic: str
    urgent: bool
    severities: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, code: _Optional[str] = ..., name: _Optional[str] = ..., topic: _Optional[str] = ..., urgent: _Optional[bool] = ..., severities: _Optional[_Iterable[str]] = ...) -> None: ...

class CurriculumChanged(_message.Message):
    __slots__ = ("id", "revision", "conditions")
    ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    CONDITIONS_FIELD_NUMBER: _ClassVar[int]
    id: str
    revision: int
    conditions: _containers.RepeatedCompositeFieldContainer[Condition]
    def __init__(self, id: _Optional[str] = ..., revision: _Optional[int] = ..., conditions: _Optional[_Iterable[_Union[Condition, _Mapping]]] = ...) -> None: ...

class InfantReceived(_message.Message):
    __slots__ = ("id", "revision", "photographs")
    ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    PHOTOGRAPHS_FIELD_NUMBER: _ClassVar[int]
    id: str
    revision: int
    photographs: _containers.RepeatedCompositeFieldContainer[Photograph]
    def __init__(self, id: _Optional[str] = ..., revision: _Optional[int] = ..., photographs: _Optional[_Iterable[_Union[Photograph, _Mapping]]] = ...) -> None: ...

class InfantAssessed(_message.Message):
    __slots__ = ("id", "revision", "findings")
    class FindingsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    id: str
    revision: int
    findings: _containers.ScalarMap[str, str]
    def __init__(self, id: _Optional[str] = ..., revision: _Optional[int] = ..., findings: _Optional[_Mapping[str, str]] = ...) -> None: ...

class PersonChanged(_message.Message):
    __slots__ = ("id", "revision", "role", "active", "started_on", "away_until")
    ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_FIELD_NUMBER: _ClassVar[int]
    STARTED_ON_FIELD_NUMBER: _ClassVar[int]
    AWAY_UNTIL_FIELD_NUMBER: _ClassVar[int]
    id: str
    revision: int
    role: str
    active: bool
    started_on: str
    away_until: str
    def __init__(self, id: _Optional[str] = ..., revision: _Optional[int] = ..., role: _Optional[str] = ..., active: _Optional[bool] = ..., started_on: _Optional[str] = ..., away_until: _Optional[str] = ...) -> None: ...

class CaseAssigned(_message.Message):
    __slots__ = ("id", "revision", "case_id", "resident_id", "kind", "day", "reason", "withdrawn")
    ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    CASE_ID_FIELD_NUMBER: _ClassVar[int]
    RESIDENT_ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    DAY_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    WITHDRAWN_FIELD_NUMBER: _ClassVar[int]
    id: str
    revision: int
    case_id: str
    resident_id: str
    kind: str
    day: str
    reason: str
    withdrawn: bool
    def __init__(self, id: _Optional[str] = ..., revision: _Optional[int] = ..., case_id: _Optional[str] = ..., resident_id: _Optional[str] = ..., kind: _Optional[str] = ..., day: _Optional[str] = ..., reason: _Optional[str] = ..., withdrawn: _Optional[bool] = ...) -> None: ...

class Grade(_message.Message):
    __slots__ = ("condition", "score", "value")
    CONDITION_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    condition: str
    score: int
    value: int
    def __init__(self, condition: _Optional[str] = ..., score: _Optional[int] = ..., value: _Optional[int] = ...) -> None: ...

class Release(_message.Message):
    __slots__ = ("to_resident_id",)
    TO_RESIDENT_ID_FIELD_NUMBER: _ClassVar[int]
    to_resident_id: str
    def __init__(self, to_resident_id: _Optional[str] = ...) -> None: ...

class EncounterGraded(_message.Message):
    __slots__ = ("id", "revision", "grade", "answer", "release")
    ID_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    GRADE_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    RELEASE_FIELD_NUMBER: _ClassVar[int]
    id: str
    revision: int
    grade: Grade
    answer: str
    release: Release
    def __init__(self, id: _Optional[str] = ..., revision: _Optional[int] = ..., grade: _Optional[_Union[Grade, _Mapping]] = ..., answer: _Optional[str] = ..., release: _Optional[_Union[Release, _Mapping]] = ...) -> None: ...
