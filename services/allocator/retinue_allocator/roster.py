"""The programme as it stands today: its policy, who is where, and what the library holds."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import String, bindparam, case, func, select
from sqlalchemy.orm import Session

from retinue_allocator.questions import Programme
from retinue_allocator.records import Shelves, read_progress, recent_patients
from retinue_allocator.rota import Placement, plain_site
from retinue_allocator.standing import Standing
from retinue_allocator.tables import Assignment, Case, Resident, ResidentRota, Share, Terms
from retinue_core.contracts.allocator import Policy
from retinue_core.contracts.rota import Absence, Attendance, Holiday, Rota
from retinue_core.curriculum_copy import curriculum_in
from retinue_core.settings import Settings
from retinue_core.vocabulary import AssignmentKind


@dataclass(frozen=True)
class Place:
    placement: Placement
    months: int
    absence: Absence | None
    site: str


class Day:
    """What changes only with the date or with a revision of the terms."""

    def __init__(self, session: Session, settings: Settings, today: date) -> None:
        stored = terms(session)
        self.today, self.revision = today, stored.revision
        self.programme = Programme(
            settings, Policy.model_validate(stored.policy), recent_patients(session, today), curriculum_in(session)
        )
        self.holidays = [Holiday.model_validate(holiday) for holiday in stored.holidays]
        self.places: dict[str, Place] = {}
        enrolled = (
            select(Resident, ResidentRota)
            .outerjoin(ResidentRota, ResidentRota.resident_id == Resident.id)
            .where(Resident.enrolled)
            .order_by(Resident.id)
        )
        for resident, kept in session.execute(enrolled):
            placement = Placement(
                resident.started_on, Rota.model_validate(kept.rota if kept else {}), resident.away_until
            )
            attendance = Attendance.model_validate(kept.attendance) if kept and kept.attendance_on == today else None
            absence, site = placement.whereabouts(today, self.holidays, attendance)
            if self.programme.policy.check_in_required and not attendance:
                absence = absence or Absence.NOT_CHECKED_IN
            self.places[resident.id] = Place(placement, placement.months(today, settings), absence, site)
        self._sites = {
            plain_site(site) for one in self.places.values() for site in (one.site, *one.placement.rota.sites())
        }
        # Those who left long ago are no part of a decision, or it would slow with every year.
        self.recent = [name for name, place in self.places.items() if place.months <= settings.module_months]

    def site_of(self, visit: Case) -> str:
        """A name that no rota uses, such as a camera's idea of the hospital, restricts nobody."""
        return visit.site if plain_site(visit.site) in self._sites else ""

    def standings(self, session: Session, resident_ids: list[str]) -> list[Standing]:
        connection, roster = session.connection(), {}
        session.flush()
        for name, progress, share in connection.execute(_RESIDENTS, {"residents": resident_ids}).all():
            place = self.places[name]
            roster[name] = Standing(
                name,
                self.today,
                place.months,
                read_progress(progress, self.programme.curriculum),
                place.absence,
                place.site,
                fair_share=share,
            )
        for name, *counts in connection.execute(_TODAY, {"day": self.today, "residents": resident_ids}).all():
            standing = roster[name]
            standing.today, standing.patients_today, standing.graded_today = counts
        return list(roster.values())


_ASKED_ABOUT = bindparam("residents", expanding=True, type_=String)
_RESIDENTS = select(Resident.id, Resident.progress, Share.patients).join(Share).where(Resident.id.in_(_ASKED_ABOUT))
_REVISIONS = select(Terms.revision, Terms.library_revision)
_TODAY = (
    select(
        Assignment.resident_id,
        func.count(case((Assignment.kind.in_([AssignmentKind.REAL, AssignmentKind.VIRTUAL]), 1))),
        func.count(case((Assignment.kind == AssignmentKind.REAL, 1))),
        func.count(Case.level),
    )
    .join(Case, Case.id == Assignment.case_id)
    .where(Assignment.day == bindparam("day"), Assignment.withdrawn.is_(False), Case.condition.is_not(None))
    .where(Assignment.resident_id.in_(_ASKED_ABOUT))
    .group_by(Assignment.resident_id)
)


class Roster:
    """Keeps the day and the shelves between decisions. Their revisions are stored, so every replica follows."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._day: Day | None = None
        self._shelves: tuple[str, Shelves] | None = None

    def day(self, session: Session, today: date) -> Day:
        day = self._day
        if day is None or (day.today, day.revision) != (today, session.connection().execute(_REVISIONS).one().revision):
            day = self._day = Day(session, self._settings, today)
        return day

    def shelves(self, session: Session) -> Shelves:
        kept, revision = self._shelves, session.connection().execute(_REVISIONS).one().library_revision
        if kept is None or kept[0] != revision:
            kept = self._shelves = revision, Shelves(session)
        return kept[1]


def terms(session: Session) -> Terms:
    return session.scalars(select(Terms)).one()
