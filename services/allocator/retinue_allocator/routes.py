"""What the gateway may ask of the allocator. The gateway decides who may."""

from datetime import timedelta

from fastapi import APIRouter
from sqlalchemy import select

from retinue_allocator import planning
from retinue_allocator.allocator import Allocator
from retinue_allocator.decisions import replay
from retinue_allocator.outlook import outlook
from retinue_allocator.roster import terms
from retinue_allocator.simulation.own_history import trial
from retinue_allocator.tables import Round
from retinue_core.contracts import rota
from retinue_core.contracts.allocator import Decision, EmptyShelf, EmptyShelves, Outlook, Pace, Paces, Policy
from retinue_core.contracts.simulation import Trial
from retinue_core.vocabulary import AssignmentKind


def router(allocator: Allocator) -> APIRouter:
    routes, database = APIRouter(), allocator.database

    @routes.get("/assignments/{assignment_id}/decision")
    def get_decision(assignment_id: str) -> Decision:
        with database.reading() as session:
            return replay(session, assignment_id)

    @routes.get("/empty-shelves")
    def list_empty_shelves() -> EmptyShelves:
        recent = select(Round).where(Round.day > allocator.clock.today() - timedelta(7)).order_by(Round.day.desc())
        with database.reading() as session:
            return EmptyShelves(
                shelves=[
                    EmptyShelf(resident_id=row.resident_id, day=row.day, kind=AssignmentKind(kind), conditions=wanted)
                    for row in session.scalars(recent)
                    for kind, wanted in row.empty_shelves.items()
                ]
            )

    @routes.get("/outlook")
    def get_outlook() -> Outlook:
        with database.reading() as session:
            return outlook(session, allocator.today(session), allocator.roster.shelves(session))

    @routes.get("/paces")
    def list_paces() -> Paces:
        with database.reading() as session:
            day = allocator.today(session)
            paces = [Pace.model_validate(one, from_attributes=True) for one in day.standings(session, day.recent)]
        return Paces(residents=paces, catch_up_months=day.programme.catch_up_months)

    @routes.get("/policy")
    def get_policy() -> Policy:
        with database.reading() as session:
            return allocator.today(session).programme.policy

    @routes.post("/policy")
    def set_policy(body: Policy) -> None:
        with database.writing() as session:
            terms(session).policy = body.model_dump(mode="json")
            allocator.reconsider(session)

    @routes.post("/policy/trial")
    def try_policy(body: Policy) -> Trial:
        return trial(allocator, body)

    @routes.get("/rotas")
    def list_rotas() -> rota.Rotas:
        with database.reading() as session:
            return planning.rotas(allocator.today(session))

    @routes.get("/residents/{resident_id}/whereabouts")
    def get_whereabouts(resident_id: str) -> rota.Whereabouts:
        with database.reading() as session:
            return planning.whereabouts(allocator.today(session), resident_id)

    @routes.post("/rotas")
    def change_rotas(body: rota.RotaChanges) -> None:
        with database.writing() as session:
            for resident_id, change in body.changes.items():
                planning.change_rota(session, resident_id, change)
            allocator.reconsider(session)

    @routes.post("/holidays")
    def change_holidays(body: rota.HolidayChange) -> None:
        with database.writing() as session:
            planning.change_holidays(session, body)
            allocator.reconsider(session)

    @routes.post("/residents/{resident_id}/attendance")
    def record_attendance(resident_id: str, body: rota.Attendance) -> None:
        with database.writing() as session:
            planning.record_attendance(session, resident_id, body, allocator.clock.today())
            allocator.reconsider(session)

    return routes
