"""Severity by rule: the paper's label (section 2.2) and the ETROP type."""

from collections.abc import Iterable
from enum import StrEnum
from itertools import product

from pydantic import BaseModel, Field

UNDETERMINED = "undetermined"
# 0 is retina that is not yet vascularised, with no ROP.
STAGES = range(6)


class Zone(StrEnum):
    """Most posterior first."""

    ONE = "I"
    POSTERIOR_TWO = "posterior II"
    TWO = "II"
    THREE = "III"


class PlusGrade(StrEnum):
    NONE = "none"
    PRE_PLUS = "pre-plus"
    PLUS = "plus"


class Label(StrEnum):
    NO_ROP = "no ROP"
    MILD = "mild"
    SEVERE = "severe"


class EtropType(StrEnum):
    """Least severe first."""

    NO_ROP = "no ROP"
    BELOW_TYPE_2 = "below type 2"
    TYPE_2 = "type 2"
    TYPE_1 = "type 1"
    DETACHMENT = "detachment"


class Severity(BaseModel):
    label: str = Field(description="The paper's, or 'undetermined'.")
    etrop: str = Field(description="The ETROP type, or 'undetermined'.")
    possible_labels: list[Label]
    possible_types: list[EtropType]


def etrop_type(zone: Zone, stage: int, *, plus: bool, aggressive: bool) -> EtropType:
    if stage >= 4:
        return EtropType.DETACHMENT
    if aggressive:  # ICROP3's aggressive ROP is treated as type 1 is.
        return EtropType.TYPE_1
    if stage == 0:
        return EtropType.NO_ROP
    if zone is Zone.ONE:
        return EtropType.TYPE_1 if plus or stage == 3 else EtropType.TYPE_2
    if zone is not Zone.THREE and plus and stage >= 2:
        return EtropType.TYPE_1
    return EtropType.TYPE_2 if zone is not Zone.THREE and stage == 3 else EtropType.BELOW_TYPE_2


def label_of(kind: EtropType) -> Label:
    """The paper's "severe" is types 1 and 2 and detachment together."""
    return {EtropType.NO_ROP: Label.NO_ROP, EtropType.BELOW_TYPE_2: Label.MILD}.get(kind, Label.SEVERE)


def severity(zones: Iterable[Zone], stages: Iterable[int], pluses: Iterable[bool], *, aggressive: bool) -> Severity:
    """Over every combination that is still possible."""
    found = {
        etrop_type(zone, stage, plus=plus, aggressive=aggressive)
        for zone, stage, plus in product(zones, stages, pluses)
    }
    types = [kind for kind in EtropType if kind in found]
    labels = list(dict.fromkeys(map(label_of, types)))
    return Severity(
        label=labels[0] if len(labels) == 1 else UNDETERMINED,
        etrop=types[0] if len(types) == 1 else UNDETERMINED,
        possible_labels=labels,
        possible_types=types,
    )
