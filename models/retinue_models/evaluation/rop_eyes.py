"""The paper's metrics (section 2.4), on eyes whose stage, zone and plus disease doctors have labelled."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np
from pydantic import BaseModel

from retinue_core.errors import Refusal
from retinue_core.rop.findings import Findings
from retinue_core.rop.review import Review, assess
from retinue_core.rop.severity import UNDETERMINED, Label, PlusGrade, Zone, etrop_type, label_of
from retinue_core.sheets import Row, first, plain, read_rows
from retinue_core.vocabulary import Eye
from retinue_imaging.reading import read_file
from retinue_models.datasets.collection import Collection
from retinue_models.datasets.own_sets import FILE_COLUMNS, picture_in
from retinue_models.evaluation.metrics import auc
from retinue_models.examiner import Examiner

_ZONES = {
    "1": Zone.ONE,
    "i": Zone.ONE,
    "2": Zone.TWO,
    "ii": Zone.TWO,
    "posteriorii": Zone.TWO,
    "3": Zone.THREE,
    "iii": Zone.THREE,
}
_PLUS = {"plus": True, "yes": True, "true": True, "1": True} | dict.fromkeys(
    ("none", "no", "false", "0", "preplus", "normal"), False
)


class Agreeing(BaseModel):
    """An eye that was left undetermined counts as wrong."""

    eyes: int
    undetermined: int
    accuracy: float
    kappa: float | None


class Calling(Agreeing):
    sensitivity: float | None
    specificity: float | None
    f1: float | None
    auc: float | None


class EyeFigures(BaseModel):
    stage: Agreeing
    zone: Agreeing | None
    plus: Calling
    severity: Calling


@dataclass(frozen=True)
class Truth:
    stage: int
    zone: Zone | None
    plus: bool

    @property
    def severe(self) -> bool:
        return (
            label_of(etrop_type(self.zone or Zone.THREE, self.stage, plus=self.plus, aggressive=False)) is Label.SEVERE
        )


def measure_eyes(examiner: Examiner, table: Path) -> EyeFigures:
    """With no doctor: the stage is the detector's, and plus is called at the other eyes' best threshold."""
    labelled = _read(table)
    truths, findings = [truth for truth, _ in labelled], [examiner(files, Eye.UNKNOWN)[0] for _, files in labelled]
    indices, pluses = (
        np.array([one.plus.index if one.plus else 0 for one in findings]),
        np.array([one.plus for one in truths]),
    )
    called = [
        bool(index >= _threshold(np.delete(indices, row), np.delete(pluses, row))) for row, index in enumerate(indices)
    ]
    stages, zones, severe, scores = zip(
        *(_unaided(one, plus=plus) for one, plus in zip(findings, called, strict=True)), strict=True
    )
    zoned = [(truth.zone, zone) for truth, zone in zip(truths, zones, strict=True) if truth.zone]
    return EyeFigures(
        stage=agreeing([one.stage for one in truths], stages),
        zone=agreeing(*zip(*zoned, strict=True)) if zoned else None,
        plus=calling(pluses.tolist(), called, indices.tolist()),
        severity=calling([one.severe for one in truths], severe, scores),
    )


def agreeing(truths: Sequence[object], answers: Sequence[object]) -> Agreeing:
    truth, answer = (np.array(list(map(str, column))) for column in (truths, answers))
    observed, chance = float((truth == answer).mean()), float((truth[:, None] == answer).mean())
    kappa = round((observed - chance) / (1 - chance), 3) if chance < 1 else None
    return Agreeing(
        eyes=len(truth), undetermined=int((answer == UNDETERMINED).sum()), accuracy=round(observed, 3), kappa=kappa
    )


def calling(truths: Sequence[bool], answers: Sequence[object], scores: Sequence[float]) -> Calling:
    truth, yes, no = np.array(truths), *(np.array([answer is value for answer in answers]) for value in (True, False))

    def share(count: float, out_of: float) -> float | None:
        return round(float(count / out_of), 3) if out_of else None

    area = auc(np.ones((1, len(truth))), truth, np.array(scores))[0] if 0 < truth.sum() < len(truth) else None
    return Calling(
        **dict(agreeing(truths, answers)),
        sensitivity=share((yes & truth).sum(), truth.sum()),
        specificity=share((no & ~truth).sum(), (~truth).sum()),
        f1=share(2 * (yes & truth).sum(), truth.sum() + (~no & ~truth).sum() + (yes & truth).sum()),
        auc=None if area is None else round(float(area), 3),
    )


def _unaided(findings: Findings, *, plus: bool) -> tuple[object, str, object, float]:
    """The stage, the zone, whether it is severe, and the share of what is still possible that is."""
    stages = {one.id: one.proposed_stage for one in findings.lesions if one.proposed_stage}
    zone = assess(findings, Review()).zone
    review = Review(
        stages=stages,
        plus=PlusGrade.PLUS if plus else PlusGrade.NONE,
        zone=None if zone == UNDETERMINED else Zone(zone),
        no_rop=not findings.lesions,
    )
    found = assess(findings, review)
    severe = [label_of(kind) is Label.SEVERE for kind in found.possible.possible_types]
    return (
        found.stage,
        zone.replace("posterior ", ""),
        severe[0] if len(set(severe)) == 1 else UNDETERMINED,
        float(np.mean(severe)),
    )


def _threshold(indices: np.ndarray, pluses: np.ndarray) -> float:
    candidates = np.append(np.unique(indices), np.inf)
    return float(candidates[((indices >= candidates[:, None]) == pluses).sum(axis=1).argmax()])


def _read(table: Path) -> list[tuple[Truth, list[Path]]]:
    def is_header(header: set[str]) -> bool:
        return (
            {"stage", "zone", "plus"} <= header
            and not header.isdisjoint(FILE_COLUMNS)
            and not header.isdisjoint(("group", "eyeid"))
        )

    files, truths = defaultdict(list), dict[str, Truth]()
    with Collection(table.parent) as collection:
        for row in read_rows(PurePosixPath(table.name), read_file(table), is_header):
            try:
                eye, truth = first(row.cells, ("group", "eyeid")).casefold(), _truth(row)
                if not eye or truths.setdefault(eye, truth) != truth:
                    raise Refusal("Each row needs its eye's group, and the rows of one eye must agree.")
                path = picture_in(collection, PurePosixPath(table.resolve().parent.name, table.name), row.cells)
            except Refusal as refusal:
                raise Refusal(f"{row.place}: {refusal}") from None
            files[eye].append(table.parent.joinpath(*path.parts[1:]))
    if len(truths) < 2:
        raise Refusal(f"{table} needs two eyes or more, under the columns 'file', 'group', 'stage', 'zone' and 'plus'.")
    return [(truth, files[eye]) for eye, truth in truths.items()]


def _truth(row: Row) -> Truth:
    stage, zone, plus = (plain(row.cells.get(name, "")) for name in ("stage", "zone", "plus"))
    stage, zone = stage.removeprefix("stage"), zone.removeprefix("zone")
    if stage[:1] not in (*"012345",) or plus not in _PLUS or not (zone in _ZONES or (not zone and stage == "0")):
        raise Refusal("The stage must be 0 to 5, the zone I, II or III, and plus 'plus', 'pre-plus' or 'none'.")
    return Truth(int(stage[0]), _ZONES.get(zone), _PLUS[plus])
