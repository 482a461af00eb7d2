"""Makes assignments. Each is decided and stored under the database's write lock, so it sees all before it."""

from datetime import timedelta
from functools import partial

from sqlalchemy import bindparam, delete, insert, select, update
from sqlalchemy.orm import Session

from retinue_allocator.expert_system import Question, RuleSet, Verdict, rule_set
from retinue_allocator.learning import chance, hardness_of
from retinue_allocator.questions import Patient
from retinue_allocator.reasons import explain
from retinue_allocator.records import learned_hardness, recount, residents_of, unanswered, write_progress
from retinue_allocator.roster import Day, Roster
from retinue_allocator.standing import Standing
from retinue_allocator.tables import Assignment, Case, Decision, Resident, Round, Share, StoredRules, Terms
from retinue_core.clock import Clock
from retinue_core.columns import new_id
from retinue_core.database import Database
from retinue_core.events import CaseAssigned
from retinue_core.outbox import publish
from retinue_core.settings import Settings
from retinue_core.vocabulary import AssignmentKind

DAILY_KINDS = (AssignmentKind.VIRTUAL, AssignmentKind.CATCH_UP, AssignmentKind.SHARED, AssignmentKind.RARE)

# Today's patients, and any that an attending has named a resident for. None is asked about twice with nothing changed.
_OF_TODAY = select(Case.id).where(Case.in_library.is_(False), Case.day == bindparam("today"))
_WAITING = select(Case).where(
    Case.id.in_(_OF_TODAY.union_all(select(Case.id).where(Case.named > ""))),
    Case.condition.is_not(None),
    Case.unplaced_at.is_distinct_from(bindparam("revision")),
    ~select(Assignment.id).where(Assignment.slot == Case.id).exists(),
)
_DEALT = select(Assignment.kind).filter_by(resident_id=bindparam("resident"), day=bindparam("today"))
_SHARE = update(Share).where(Share.resident_id.in_(bindparam("residents", expanding=True)))
_SHARE = _SHARE.values(patients=Share.patients + bindparam("part"))
_PROGRESS = update(Resident).where(Resident.id == bindparam("resident"))
_GIVEN = ("id", "slot", "case_id", "resident_id", "kind", "day", "hardness", "expected")


class Allocator:
    def __init__(self, database: Database, settings: Settings, clock: Clock) -> None:
        self.database, self.settings, self.clock, self.roster = database, settings, clock, Roster(settings)
        with database.writing() as session:
            for rules in map(rule_set, ("paper", "adaptive")):
                session.merge(StoredRules(version=rules.version, text=rules.text))
            recount(session, session.scalars(select(Resident.id).where(Resident.progress.is_(None))).all())
            self.reconsider(session)  # The settings may have changed.

    def today(self, session: Session) -> Day:
        return self.roster.day(session, self.clock.today())

    def do_what_is_due(self) -> None:
        now = self.clock.now()
        dealing = self.settings.is_working_day(now.date()) and now.time() >= self.settings.virtual_cases_at
        with self.database.reading() as session:
            day = self.today(session)
            waiting = session.scalar(_WAITING, {"today": day.today, "revision": day.revision})
            dealt = set(session.scalars(select(Round.resident_id).where(Round.day == day.today)))
        if waiting:
            with self.database.writing() as session:
                self.assign_waiting_patients(session)
        for resident_id in day.recent if dealing else ():
            if resident_id not in dealt:
                self.deal(resident_id)

    def reconsider(self, session: Session) -> None:
        """After a change to who can take a case. Slots that are filled today stay filled."""
        session.execute(update(Terms).values(revision=new_id()))
        session.execute(delete(Round).where(Round.day == self.clock.today()))

    def restock(self, session: Session) -> None:
        session.execute(update(Terms).values(library_revision=new_id()))
        session.execute(delete(Round).where(Round.day == self.clock.today()))

    def assign_waiting_patients(self, session: Session) -> None:
        day = self.today(session)
        for visit in session.scalars(_WAITING, {"today": day.today, "revision": day.revision}).all():
            self._assign(session, day, visit)

    def withdraw(self, session: Session, assignment: Assignment, named: str | None) -> None:
        """A patient waits for another resident. A virtual case is not replaced today."""
        case = session.get_one(Case, assignment.case_id)
        assignment.withdrawn = True
        if assignment.kind is AssignmentKind.REAL:
            assignment.slot, case.named = f"withdrawn {assignment.id}", named
        if not case.in_library:
            case.unplaced_at = ""
        recount(session, [assignment.resident_id], [case.condition])
        _announce(session, assignment, session.get_one(Decision, assignment.id).reason)
        self.reconsider(session)
        self.assign_waiting_patients(session)

    def deal(self, resident_id: str) -> None:
        with self.database.writing() as session:
            day = self.today(session)
            if resident_id in day.places and session.get(Round, (day.today, resident_id)) is None:
                empty_shelves = self._deal(session, day, session.get_one(Resident, resident_id))
                session.add(Round(day=day.today, resident_id=resident_id, empty_shelves=empty_shelves))

    def _assign(self, session: Session, day: Day, visit: Case) -> None:
        patient = Patient(
            str(visit.condition),
            visit.level,
            day.site_of(visit),
            seen_by=residents_of(session, visit.earlier_case_ids),
            given_up_by=residents_of(session, [visit.id], withdrawn=True) if visit.unplaced_at is not None else (),
            named=visit.named,
        )
        named = [visit.named] if visit.named and visit.named in day.places else []
        roster = day.standings(session, [*day.recent, *named])
        question, rules = day.programme.who_gets(patient, roster, seed=visit.id), rule_set(day.programme.policy.rules)
        verdict = rules.decide(question) if named or visit.day == day.today else Verdict()
        visit.named, visit.unplaced_at = None, None if verdict.chosen else day.revision
        if verdict.chosen is None:
            return
        if not patient.given_up_by:
            sharing = [one.resident_id for one in day.programme.sharing(patient, roster)] or [verdict.chosen]
            session.connection().execute(_SHARE, {"residents": sharing, "part": 1 / len(sharing)})
        standing = next(one for one in roster if one.resident_id == verdict.chosen)
        _record(session, standing, visit, visit.id, hardness_of(visit.level), rules, question, verdict)

    def _deal(self, session: Session, day: Day, resident: Resident) -> dict[str, list[str]]:
        """Returns, for each kind of case that was due and could not be given, the conditions that would have served."""
        programme, shelves, empty_shelves = day.programme, self.roster.shelves(session), {}
        dealt = set(session.connection().scalars(_DEALT, {"resident": resident.id, "today": day.today}))
        (standing,), still_open = day.standings(session, [resident.id]), unanswered(session, resident.id)
        rules, learned = rule_set(programme.policy.rules), partial(learned_hardness, session, shelves.library)
        left_over_days = day.today - timedelta(self.settings.purge_after_days), day.today - timedelta(1)
        for kind in DAILY_KINDS:
            if kind in dealt or not (programme.may_be_due(kind, standing, still_open) and shelves.holds_any(kind)):
                continue
            slot, shelf = f"{resident.id} {day.today} {kind}", shelves.of(session, resident, kind, left_over_days)
            question = programme.which_condition(kind, standing, shelf.stock(), slot)
            verdict = rules.decide(question)
            if verdict.chosen:
                ability = standing.progress.ability(verdict.chosen)
                case_id, hardness = shelf.take(verdict, ability, learned, slot)
                case = session.get_one(Case, case_id)
                case.unplaced_at, still_open = None, still_open + 1
                _record(session, standing, case, slot, hardness, rules, question, verdict)
            elif "empty-shelf" in verdict.trace:
                empty_shelves[kind.value] = sorted(verdict.due or verdict.trace["empty-shelf"])
        return empty_shelves


def _record(
    session: Session,
    standing: Standing,
    case: Case,
    slot: str,
    hardness: float,
    rules: RuleSet,
    question: Question,
    verdict: Verdict,
) -> None:
    condition, chosen = str(case.condition), str(verdict.chosen)
    reason = explain(question, verdict, chosen, standing.progress.curriculum[condition])
    assignment = Assignment(
        id=new_id(),
        slot=slot,
        case_id=case.id,
        resident_id=standing.resident_id,
        kind=question.kind,
        day=standing.day,
        withdrawn=False,
        hardness=hardness,
        expected=chance(standing.progress.ability(condition), hardness_of(case.level)),
    )
    standing.give(question.kind, condition, case.level)
    connection, inputs = session.connection(), question.model_dump(mode="json")
    connection.execute(insert(Assignment), {name: getattr(assignment, name) for name in _GIVEN})
    decided = {
        "rule_set": rules.version,
        "question": inputs,
        "trace": verdict.trace,
        "chosen": chosen,
        "reason": reason,
    }
    connection.execute(insert(Decision), {"assignment_id": assignment.id, **decided})
    connection.execute(_PROGRESS, {"resident": standing.resident_id, "progress": write_progress(standing.progress)})
    _announce(session, assignment, reason)


def _announce(session: Session, assignment: Assignment, reason: str) -> None:
    event = CaseAssigned(
        id=assignment.id,
        revision=1 + assignment.withdrawn,
        case_id=assignment.case_id,
        resident_id=assignment.resident_id,
        kind=assignment.kind,
        day=assignment.day.isoformat(),
        reason=reason,
        withdrawn=assignment.withdrawn,
    )
    publish(session, event)
