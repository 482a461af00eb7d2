"""Makes assignments. Each is decided and stored under the database's write lock, so it sees all before it."""

from datetime import date, timedelta

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from retinue_allocator import tables
from retinue_allocator.expert_system import Question, RuleSet, Verdict
from retinue_allocator.reasons import explain
from retinue_allocator.records import Shelf, enrolled, standings
from retinue_allocator.standing import which_condition_next, who_gets_the_patient
from retinue_allocator.tables import Assignment, Case, Resident, Round, StoredRules
from retinue_core.clock import Clock
from retinue_core.columns import new_id
from retinue_core.contracts.allocator import Decision, EmptyShelf, EmptyShelves, Step
from retinue_core.database import Database
from retinue_core.errors import NotFound
from retinue_core.events import CaseAssigned
from retinue_core.outbox import publish
from retinue_core.settings import Settings
from retinue_core.vocabulary import AssignmentKind

DAILY_KINDS = (AssignmentKind.VIRTUAL, AssignmentKind.CATCH_UP, AssignmentKind.SHARED, AssignmentKind.RARE)


class Allocator:
    def __init__(self, database: Database, rules: RuleSet, settings: Settings, clock: Clock) -> None:
        self._database, self._rules, self._settings, self._clock = database, rules, settings, clock
        with database.writing() as session:
            session.merge(StoredRules(version=rules.version, text=rules.text))

    def do_what_is_due(self) -> None:
        now = self._clock.now()
        today = now.date()
        dealing = self._settings.is_working_day(today) and now.time() >= self._settings.virtual_cases_at
        with self._database.reading() as session:
            waiting = session.scalar(_waiting_patients(today).limit(1))
            undealt = session.scalars(_undealt_residents(today)).all() if dealing else ()
        if waiting:
            with self._database.writing() as session:
                self.assign_waiting_patients(session)
        for resident_id in undealt:
            with self._database.writing() as session:
                if session.get(Round, (today, resident_id)) is None:
                    self._deal(session, session.get_one(Resident, resident_id), today)

    def assign_waiting_patients(self, session: Session) -> None:
        today = self._clock.today()
        for case in session.scalars(_waiting_patients(today)).all():
            condition, roster = str(case.condition), standings(session, enrolled(session), today)
            question = who_gets_the_patient(condition, roster, self._settings, seed=case.id)
            verdict = self._rules.decide(question)
            if verdict.chosen is None:
                return  # Nobody is present, so the rest wait too.
            assignment = Assignment(slot=case.id, case_id=case.id, resident_id=verdict.chosen, day=today)
            self._record(session, assignment, question, verdict, condition)

    def deal_again(self, session: Session) -> None:
        """After a change to the library or the roster. Slots that are filled today stay filled."""
        session.execute(delete(Round).where(Round.day == self._clock.today()))

    def decision(self, assignment_id: str) -> Decision:
        with self._database.reading() as session:
            stored = session.get(tables.Decision, assignment_id)
            if stored is None:
                raise NotFound("No such assignment.")
            text = session.get_one(StoredRules, stored.rule_set).text
        rules = self._rules if text == self._rules.text else RuleSet(text)
        return Decision(
            assignment_id=assignment_id,
            reason=stored.reason,
            rule_set=stored.rule_set,
            inputs=stored.question,
            trace=[Step(rule=rule, passed_over=names) for rule, names in stored.trace.items()],
            chosen=stored.chosen,
            replayed=rules.decide(Question.model_validate(stored.question)).chosen,
        )

    def empty_shelves(self) -> EmptyShelves:
        """Those of the past week."""
        with self._database.reading() as session:
            recent = select(Round).where(Round.day > self._clock.today() - timedelta(7)).order_by(Round.day.desc())
            return EmptyShelves(
                shelves=[
                    EmptyShelf(resident_id=row.resident_id, day=row.day, kind=AssignmentKind(kind), conditions=wanted)
                    for row in session.scalars(recent)
                    for kind, wanted in row.empty_shelves.items()
                ]
            )

    def _deal(self, session: Session, resident: Resident, today: date) -> None:
        empty_shelves = {}
        dealt = set(session.scalars(select(Assignment.kind).filter_by(resident_id=resident.id, day=today)))
        (standing,) = standings(session, [resident], today)
        for kind in (kind for kind in DAILY_KINDS if kind not in dealt):
            slot, shelf = f"{resident.id} {today} {kind}", Shelf(session, resident, kind)
            question = which_condition_next(kind, standing, shelf.stock(), self._settings, seed=slot)
            verdict = self._rules.decide(question)
            if condition := verdict.chosen:
                case_id = shelf.take(condition, slot, hard=verdict.due.get(condition) == "r5s-competent-in-each")
                assignment = Assignment(slot=slot, case_id=case_id, resident_id=resident.id, day=today)
                self._record(session, assignment, question, verdict, condition)
                (standing,) = standings(session, [resident], today)
            elif "empty-shelf" in verdict.trace:
                empty_shelves[kind.value] = sorted(verdict.trace["empty-shelf"])
        session.add(Round(day=today, resident_id=resident.id, empty_shelves=empty_shelves))

    def _record(
        self, session: Session, assignment: Assignment, question: Question, verdict: Verdict, condition: str
    ) -> None:
        chosen = str(verdict.chosen)
        reason = explain(question, verdict, chosen, condition)
        assignment.id, assignment.kind = new_id(), question.kind
        session.add(assignment)
        session.flush()
        session.add(
            tables.Decision(
                assignment_id=assignment.id,
                rule_set=self._rules.version,
                question=question.model_dump(mode="json"),
                trace=verdict.trace,
                chosen=chosen,
                reason=reason,
            )
        )
        event = CaseAssigned(
            id=assignment.id,
            revision=1,
            case_id=assignment.case_id,
            resident_id=assignment.resident_id,
            kind=assignment.kind,
            day=assignment.day.isoformat(),
            reason=reason,
        )
        publish(session, event)


def _waiting_patients(today: date) -> Select[Case]:
    # A study from an earlier day is not a waiting patient.
    assigned = select(Assignment.id).where(Assignment.slot == Case.id).exists()
    return select(Case).where(Case.in_library.is_(False), Case.day == today, Case.condition.is_not(None), ~assigned)


def _undealt_residents(today: date) -> Select[str]:
    dealt = select(Round.resident_id).where(Round.day == today)
    return select(Resident.id).where(Resident.enrolled, Resident.id.not_in(dealt)).order_by(Resident.id)
