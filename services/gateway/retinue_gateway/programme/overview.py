"""The cohort at a glance: who is falling behind and in what, and how evenly cases are spread."""

from statistics import median

from pydantic import BaseModel, Field

from retinue_core.contracts.allocator import Pace, Paces
from retinue_core.contracts.portfolio import Cohort, CohortMember, Leniencies, Leniency, Residents
from retinue_core.grading import CASES_GOAL
from retinue_core.vocabulary import Level
from retinue_gateway.accounts import people
from retinue_gateway.clinic import Clinic, Peers

# A resident is behind their peers with under this share of the median's competences, once that median is this many.
SHARE_OF_PEERS, PEERS_MEDIAN_FROM = 0.6, 4


class Lack(BaseModel):
    goal: str = Field(description="seen_once, seen_three or competent.")
    conditions: list[str]
    overdue: bool = Field(description="Past the month by which the goal is due. If not, they are behind their peers.")


class ResidentStanding(CohortMember):
    name: str
    months: int = Field(description="In the module.")
    fair_share: float = Field(description="Their equal part of the patients who came while they were there.")
    hard_share: float | None = Field(description="Of their graded cases: medium or difficult.")
    behind: Lack | None


class Overview(BaseModel):
    residents: list[ResidentStanding] = Field(description="Those in the module, by name.")
    rests_on_drafts: bool = Field(description="Some grades were given on model-written draft checklists.")


class NamedLeniency(Leniency):
    name: str


class MarkersLeniency(BaseModel):
    markers: list[NamedLeniency]


def overview(clinic: Clinic, peers: Peers) -> Overview:
    paces, names, graded = peers.allocator.get(Paces, "/paces"), people.names(clinic), clinic.curriculum().graded
    cohort = peers.portfolio.ask(
        Cohort, "/cohort", Residents(resident_ids=[one.resident_id for one in paces.residents])
    )
    pairs, residents = list(zip(cohort.members, paces.residents, strict=True)), []
    for member, pace in pairs:
        peers_competent = [
            other.goals.competent for other, its in pairs if other is not member and abs(its.months - pace.months) <= 1
        ]
        levelled = sum(member.levels.values())
        residents.append(
            ResidentStanding(
                **dict(member),
                name=names[member.resident_id],
                months=pace.months,
                fair_share=round(pace.fair_share, 1),
                hard_share=round(1 - member.levels[Level.EASY] / levelled, 2) if levelled else None,
                behind=_behind(member, pace, paces.catch_up_months, graded, peers_competent),
            )
        )
    return Overview(
        residents=sorted(residents, key=lambda one: one.name.casefold()), rests_on_drafts=cohort.rests_on_drafts
    )


def _behind(
    member: CohortMember, pace: Pace, due: tuple[int, int, int], graded: tuple[str, ...], peers: list[int]
) -> Lack | None:
    lacking = {
        "seen_once": [code for code in graded if not member.cases.get(code)],
        "seen_three": [code for code in graded if member.cases.get(code, 0) < CASES_GOAL],
        "competent": [code for code in graded if code not in member.competent],
    }
    for (goal, conditions), month in zip(lacking.items(), due, strict=True):
        if conditions and pace.months >= month:
            return Lack(goal=goal, conditions=conditions, overdue=True)
    if (
        len(peers) >= 2
        and median(peers) >= PEERS_MEDIAN_FROM
        and member.goals.competent < SHARE_OF_PEERS * median(peers)
    ):
        tried_most = sorted(lacking["competent"], key=lambda code: -member.cases.get(code, 0))
        return Lack(goal="competent", conditions=tried_most, overdue=False)
    return None


def leniencies(clinic: Clinic, peers: Peers) -> MarkersLeniency:
    names, markers = people.names(clinic), peers.portfolio.get(Leniencies, "/leniencies").markers
    return MarkersLeniency(markers=[NamedLeniency(**dict(one), name=names[one.marker_id]) for one in markers])
