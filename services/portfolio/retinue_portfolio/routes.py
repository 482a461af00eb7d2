"""What the gateway may ask of the portfolio. The gateway decides who may see it."""

from fastapi import APIRouter

from retinue_core.clock import Clock
from retinue_core.contracts import portfolio as views
from retinue_core.contracts.portfolio import Answer, RemarkingRequest, SignedMarking, State, WrittenChecklist
from retinue_core.database import Database
from retinue_core.errors import Conflict
from retinue_portfolio import checklists, encounters, marking, releases
from retinue_portfolio.tables import Encounter
from retinue_portfolio.teaching_files import portfolio


def router(database: Database, clock: Clock) -> APIRouter:
    routes = APIRouter()

    @routes.get("/encounters")
    def list_encounters(
        limit: int, offset: int = 0, resident_id: str | None = None, state: State | None = None
    ) -> views.Encounters:
        query = encounters.standing().order_by(Encounter.day.desc(), Encounter.id).limit(limit).offset(offset)
        if resident_id:
            query = query.where(Encounter.resident_id == resident_id)
        if state:
            query = query.where(encounters.IN_STATE[state])
        with database.reading() as session:
            return views.Encounters(encounters=[encounters.view(row) for row in session.scalars(query)])

    @routes.get("/encounters/{encounter_id}")
    def get_encounter(encounter_id: str) -> views.Encounter:
        with database.reading() as session:
            encounter = encounters.find(session, encounter_id)
            return encounters.view(encounter, marking.sheet(session, encounter))

    @routes.post("/encounters/{encounter_id}/answer")
    def answer(encounter_id: str, body: Answer) -> None:
        with database.writing() as session:
            marking.commit_answer(session, encounters.find(session, encounter_id), body, clock.today())

    @routes.post("/encounters/{encounter_id}/mark")
    def mark(encounter_id: str, body: SignedMarking) -> None:
        with database.writing() as session:
            marking.record_mark(session, encounters.find(session, encounter_id), body, clock.now())

    @routes.post("/encounters/{encounter_id}/remarking")
    def ask_for_remarking(encounter_id: str, body: RemarkingRequest) -> None:
        with database.writing() as session:
            encounter = encounters.find(session, encounter_id)
            if encounter.mark is None:
                raise Conflict("Only a marked answer can be marked again.")
            encounter.remarking_reason = body.reason

    @routes.post("/encounters/{encounter_id}/release")
    def release(encounter_id: str, body: views.Release) -> None:
        with database.writing() as session:
            releases.release(session, encounters.find(session, encounter_id), body, clock.now())

    @routes.get("/releases")
    def list_releases(limit: int, offset: int = 0) -> views.Releases:
        with database.reading() as session:
            return releases.latest(session, limit, offset)

    @routes.get("/residents/{resident_id}/portfolio")
    def get_portfolio(resident_id: str) -> views.Portfolio:
        with database.reading() as session:
            theirs = session.scalars(encounters.standing().where(Encounter.resident_id == resident_id))
            return portfolio(resident_id, theirs, clock.today())

    @routes.get("/vocabulary")
    def vocabulary() -> views.Vocabulary:
        with database.reading() as session:
            return checklists.vocabulary(session)

    @routes.get("/checklists")
    def list_checklists() -> views.Checklists:
        with database.reading() as session:
            return views.Checklists(checklists=[checklists.compose(row) for row in checklists.all_latest(session)])

    @routes.get("/checklists/{condition}")
    def get_checklist(condition: str) -> views.Checklist:
        with database.reading() as session:
            return checklists.compose(checklists.latest(session, condition))

    @routes.post("/checklists/{condition}/versions")
    def revise_checklist(condition: str, body: WrittenChecklist) -> None:
        with database.writing() as session:
            checklists.revise(session, condition, body)

    @routes.post("/checklists/{condition}/approval")
    def approve_checklist(condition: str) -> None:
        with database.writing() as session:
            checklists.latest(session, condition).draft = False

    return routes
