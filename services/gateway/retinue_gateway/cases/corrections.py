"""How often attendings correct the model, for each camera. A rise may mean a dirty lens or an unfamiliar camera."""

from collections import Counter, defaultdict
from datetime import timedelta
from math import comb

from pydantic import BaseModel, Field
from sqlalchemy import case, func, select

from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import Case, CaseStatus

RECENT_DAYS, EARLIER_DAYS = 30, 180
FEWEST_CASES = 10
SMALLEST_RISE = 0.1
CHANCE = 0.005


class Corrections(BaseModel):
    cases: int = 0
    corrected: int = 0

    @property
    def share(self) -> float:
        return self.corrected / self.cases if self.cases else 0


class Camera(BaseModel):
    name: str = Field(description="Empty for photographs that name no camera.")
    recent: Corrections = Field(description=f"In the last {RECENT_DAYS} days.")
    usual: Corrections = Field(description=f"In the {EARLIER_DAYS} days before; for a new camera, on the others.")
    new: bool
    rising: bool


class Cameras(BaseModel):
    cameras: list[Camera]


class Proposed(Corrections):
    condition: str
    most_often_to: str | None


class ByCondition(BaseModel):
    proposals: list[Proposed] = Field(description=f"Of the last {RECENT_DAYS} days.")


def by_camera(clinic: Clinic) -> Cameras:
    lately = clinic.clock.today() - timedelta(RECENT_DAYS)
    is_recent = (Case.day > lately).label("recent")
    counts = (
        select(Case.camera, is_recent, func.count(), func.count(case((Case.condition != Case.proposed, 1))))
        .where(Case.status == CaseStatus.VALIDATED, Case.day > lately - timedelta(EARLIER_DAYS))
        .where(Case.proposed.is_not(None))
        .group_by(Case.camera, is_recent)
    )
    with clinic.database.reading() as session:
        found = {
            (name or "", recent): Corrections(cases=cases, corrected=corrected)
            for name, recent, cases, corrected in session.execute(counts)
        }
    cameras = []
    for name in sorted(name for name, recent in found if recent):
        recent, usual = found[name, True], found.get((name, False), Corrections())
        if new := usual.cases < FEWEST_CASES:
            others = [one for (other, _), one in found.items() if other != name]
            usual = Corrections(cases=sum(one.cases for one in others), corrected=sum(one.corrected for one in others))
        cameras.append(Camera(name=name, recent=recent, usual=usual, new=new, rising=has_risen(recent, usual)))
    return Cameras(cameras=cameras)


def by_condition(clinic: Clinic) -> ByCondition:
    pairs = (
        select(Case.proposed, Case.condition, func.count())
        .where(Case.status == CaseStatus.VALIDATED, Case.day > clinic.clock.today() - timedelta(RECENT_DAYS))
        .where(Case.proposed.is_not(None))
        .group_by(Case.proposed, Case.condition)
    )
    found: dict[str, Counter[str]] = defaultdict(Counter)
    with clinic.database.reading() as session:
        for proposed, final, count in session.execute(pairs):
            found[str(proposed)][str(final)] = count
    proposals = [
        Proposed(
            condition=code,
            cases=finals.total(),
            corrected=finals.total() - finals.pop(code, 0),
            most_often_to=max(finals, key=finals.__getitem__, default=None),
        )
        for code, finals in found.items()
    ]
    return ByCondition(proposals=sorted(proposals, key=lambda one: (-one.corrected, one.condition)))


def has_risen(recent: Corrections, usual: Corrections) -> bool:
    """By a margin that matters, and by Fisher's exact test."""
    if min(recent.cases, usual.cases) < FEWEST_CASES or recent.share - usual.share < SMALLEST_RISE:
        return False
    cases, corrected = recent.cases + usual.cases, recent.corrected + usual.corrected
    as_many = range(recent.corrected, min(recent.cases, corrected) + 1)
    ways = sum(comb(corrected, count) * comb(cases - corrected, recent.cases - count) for count in as_many)
    return ways / comb(cases, recent.cases) < CHANCE
