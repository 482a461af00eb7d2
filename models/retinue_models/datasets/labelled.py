"""What an importer finds."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from retinue_core.vocabulary import Eye


@dataclass(frozen=True)
class Labelled:
    path: PurePosixPath
    # The primary condition first.
    conditions: tuple[str, ...]
    severity: str | None = None
    eye: Eye = Eye.UNKNOWN
    # The public set and its terms.
    credit: str | None = None
    source: str = "own"
    # Only ODIR says these.
    patient: str = ""
    age: str = ""
    sex: str = ""


@dataclass(frozen=True)
class Skipped:
    place: str
    reason: str


Finding = Labelled | Skipped
