"""What the gateway may ask of the portfolio. The gateway decides who may see it."""

from fastapi import APIRouter

from retinue_core.clock import Clock
from retinue_core.contracts import portfolio as views
from retinue_core.contracts.portfolio import EncounterQuery, RemarkingRequest, SignedMarking
from retinue_core.database import Database
from retinue_core.errors import Conflict
from retinue_portfolio import checklists, cohort, encounters, marking, releases, teaching_files
from retinue_portfolio.filing import refile


def router(database: Database, clock: Clock) -> APIRouter:
    routes = APIRouter()

    @routes.post("/encounters/search")
    def list_encounters(query: EncounterQuery) -> views.Encounters:
        with database.reading() as session:
            return encounters.search(session, query)

    @routes.post("/encounters/count")
    def count_encounters(query: EncounterQuery) -> views.Count:
        with database.reading() as session:
            return views.Count(count=encounters.count(session, query))

    @routes.get("/encounters/{encounter_id}")
    def get_encounter(encounter_id: str, with_sheet: bool = False) -> views.Encounter:
        with database.reading() as session:
            encounter = encounters.find(session, encounter_id)
            return encounters.view(encounter, marking.sheet(session, encounter) if with_sheet else None)

    @routes.post("/encounters/{encounter_id}/draft")
    def save_draft(encounter_id: str, body: views.Draft) -> None:
        with database.writing() as session:
            encounter = encounters.find(session, encounter_id)
            if encounter.answer:
                raise Conflict("This case has been answered, and an answer is final.")
            encounter.draft = body.model_dump()

    @routes.post("/encounters/{encounter_id}/answer")
    def answer(encounter_id: str, body: views.AddressedAnswer) -> None:
        with database.writing() as session:
            marking.commit_answer(session, encounters.find(session, encounter_id), body, clock.today())

    @routes.post("/encounters/{encounter_id}/marker")
    def name_marker(encounter_id: str, body: views.Marker) -> None:
        with database.writing() as session:
            encounters.find(session, encounter_id).marker_id = body.marker_id

    @routes.post("/encounters/{encounter_id}/mark")
    def mark(encounter_id: str, body: SignedMarking) -> None:
        with database.writing() as session:
            marking.record_mark(session, encounters.find(session, encounter_id), body, clock.now())

    @routes.post("/encounters/{encounter_id}/preview")
    def preview_mark(encounter_id: str, body: views.Marking) -> views.Preview:
        with database.reading() as session:
            return marking.preview(session, encounters.find(session, encounter_id), body)

    @routes.post("/encounters/{encounter_id}/remarking")
    def ask_for_remarking(encounter_id: str, body: RemarkingRequest) -> None:
        with database.writing() as session:
            encounter = encounters.find(session, encounter_id)
            if encounter.mark is None:
                raise Conflict("Only a marked answer can be marked again.")
            encounter.remarking_reason = body.reason
            refile(session, encounter)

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
            return teaching_files.portfolio(session, resident_id, clock.today())

    @routes.get("/case-log")
    def get_case_log(limit: int, after: str = "", resident_id: str | None = None) -> views.CaseLog:
        with database.reading() as session:
            return teaching_files.case_log(session, resident_id, after, limit)

    @routes.post("/cohort")
    def get_cohort(body: views.Residents) -> views.Cohort:
        with database.reading() as session:
            return cohort.cohort(session, body.resident_ids)

    @routes.get("/leniencies")
    def list_leniencies() -> views.Leniencies:
        with database.reading() as session:
            return cohort.leniencies(session)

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
    def revise_checklist(condition: str, body: views.ChecklistRevision) -> None:
        with database.writing() as session:
            checklists.revise(session, condition, body)

    @routes.post("/checklists/{condition}/approval")
    def approve_checklist(condition: str) -> None:
        with database.writing() as session:
            checklists.latest(session, condition).draft = False

    return routes
