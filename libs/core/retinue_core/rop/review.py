"""The doctor's word on one eye, and the assessment that follows from it and the findings."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from retinue_core.contracts.requests import Label, Request
from retinue_core.errors import Refusal
from retinue_core.rop.findings import Findings, Point
from retinue_core.rop.severity import STAGES, UNDETERMINED, EtropType, PlusGrade, Severity, Zone, severity
from retinue_core.rop.zones import Zones, clock_hours

Stage = Annotated[int, Field(ge=0, le=5, description="0 is a vascular border with no ROP.")]


class DrawnLesion(Request):
    line: Annotated[list[Point], Field(min_length=1, max_length=100)]
    stage: Stage | None = None


class Review(Request):
    disc: Point | None = None
    fovea: Point | None = None
    stages: dict[Label, Stage] = Field({}, description="By the id of a lesion that was found.")
    rejected: list[Label] = Field([], description="The ids of those that are no lesion.")
    drawn: Annotated[list[DrawnLesion], Field(max_length=24)] = Field([], description="Those that were missed.")
    plus: PlusGrade | None = None
    zone: Zone | None = Field(None, description="Overrides the measured zone. Only a doctor sets zone III.")
    no_rop: bool = Field(False, description="The doctor examined the eye and found none.")
    aggressive: bool = False
    course: Literal["regression", "reactivation"] | None = None


class AssessedLesion(BaseModel):
    id: str
    line: list[Point]
    zone: str
    clock_hours: list[int]
    stage: int | None
    stage_confirmed: bool
    confidence: float | None = Field(description="Null for one that the doctor drew.")
    views: list[str]


class Assessment(BaseModel):
    lesions: list[AssessedLesion]
    zone: str = Field(description="Of the most posterior lesion or vascular border, or 'undetermined'.")
    stage: int | Literal["undetermined"]
    plus: str = Field(description="'undetermined' until a doctor grades it.")
    severity: str = Field(description="The paper's label, or 'undetermined'.")
    etrop: str
    possible: Severity
    clock_hours: list[int]
    hours_unseen: list[int] = Field(description="Where no view reaches the rim of zone I.")
    disc: Point | None
    fovea: Point | None
    zone_radii: tuple[float, float] | None = Field(description="Of zone I and of posterior zone II.")
    urgent: bool = Field(description="False does not mean that the infant can wait.")


def assess(findings: Findings, review: Review) -> Assessment:
    _check(findings, review)
    disc, fovea = review.disc or findings.disc, review.fovea or findings.fovea
    zones = Zones(disc, fovea, findings.disc_diameter) if disc and fovea else None
    lesions = list(_lesions(findings, review, disc, zones))
    if review.no_rop and (review.aggressive or any(one.stage != 0 for one in lesions)):
        raise Refusal("An eye with a lesion cannot be free of ROP. Reject the lesion, or untick 'No ROP'.")
    fields = [view.outline for view in findings.views if view.outline]
    unseen = zones.hours_unseen(fields) if zones else list(range(1, 13))

    measured = min((Zone(one.zone) for one in lesions if one.zone != UNDETERMINED), key=list(Zone).index, default=None)
    if review.zone or measured is None:
        possible_zones = [review.zone] if review.zone else list(Zone)
    else:  # What was not seen, or not placed, may be more posterior.
        whole = not unseen and all(one.line for one in lesions)
        possible_zones = [measured] if whole else list(Zone)[: list(Zone).index(measured) + 1]

    stages = _possible_stages(lesions, review)
    pluses = [review.plus is PlusGrade.PLUS] if review.plus else [False, True]
    possible = severity(possible_zones, stages, pluses, aggressive=review.aggressive)
    at_least_type_1 = possible.possible_types[0] in (EtropType.TYPE_1, EtropType.DETACHMENT)
    return Assessment(
        lesions=lesions,
        zone=review.zone or measured or UNDETERMINED,
        stage=stages[0] if len(stages) == 1 else "undetermined",
        plus=review.plus or UNDETERMINED,
        severity=possible.label,
        etrop=possible.etrop,
        possible=possible,
        clock_hours=sorted({hour for one in lesions if one.stage != 0 for hour in one.clock_hours}),
        hours_unseen=unseen,
        disc=disc,
        fovea=fovea,
        zone_radii=zones.radii if zones else None,
        urgent=review.plus is PlusGrade.PLUS or at_least_type_1 or any((one.stage or 0) >= 4 for one in lesions),
    )


def _possible_stages(lesions: list[AssessedLesion], review: Review) -> list[int]:
    """No ridge found never means no ROP, and a ridge that nobody has confirmed may be none."""
    confirmed = max((one.stage or 0 for one in lesions if one.stage_confirmed), default=0)
    settled = review.no_rop or (confirmed and all(one.stage_confirmed for one in lesions))
    return [confirmed] if settled else list(STAGES[confirmed:])


def _lesions(findings: Findings, review: Review, disc: Point | None, zones: Zones | None) -> Iterator[AssessedLesion]:
    def placed(name: str, line: list[Point], stage: int | None, **more: object) -> AssessedLesion:
        zone = zones.zone_of(line) if zones and line else UNDETERMINED
        hours = clock_hours(disc, line) if disc and line else []
        return AssessedLesion.model_validate(
            {"id": name, "line": line, "zone": zone, "clock_hours": hours, "stage": stage} | more
        )

    for one in findings.lesions:
        if one.id not in review.rejected:
            stage, confirmed = review.stages.get(one.id, one.proposed_stage), one.id in review.stages
            yield placed(
                one.id, one.line, stage, stage_confirmed=confirmed, confidence=one.confidence, views=list(one.boxes)
            )
    for number, drawn in enumerate(review.drawn, 1):
        yield placed(
            f"D{number}", drawn.line, drawn.stage, stage_confirmed=drawn.stage is not None, confidence=None, views=[]
        )


def _check(findings: Findings, review: Review) -> None:
    if unknown := {*review.stages, *review.rejected} - {one.id for one in findings.lesions}:
        raise Refusal(f"No lesion is named {min(unknown)}.")
    points = [*filter(None, (review.disc, review.fovea)), *(point for one in review.drawn for point in one.line)]
    # The disc may lie outside every view.
    if any(
        not -side <= value <= 2 * side for point in points for value, side in zip(point, findings.size, strict=True)
    ):
        raise Refusal("A point lies far outside the panorama.")
    disc, fovea = review.disc or findings.disc, review.fovea or findings.fovea
    if disc and fovea and abs(complex(*disc) - complex(*fovea)) < findings.disc_diameter:
        raise Refusal("The fovea cannot lie within a disc diameter of the disc.")
