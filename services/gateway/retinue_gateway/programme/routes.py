"""The cohort, the questionnaire, and exports."""

from fastapi import APIRouter, Request, Response

from retinue_core.vocabulary import Role
from retinue_gateway.access import Clinician, Director, Resident, Teacher
from retinue_gateway.accounts import people
from retinue_gateway.clinic import TheClinic, ThePeers
from retinue_gateway.encounters import views
from retinue_gateway.operations.first_run import is_simulated
from retinue_gateway.programme import case_log, overview, questionnaire
from retinue_gateway.spreadsheets import Kind, attachment, spreadsheet

router = APIRouter(prefix="/api/v1", tags=["Programme"])


class Pdf(Response):
    media_type = "application/pdf"


@router.get("/cohort")
def get_cohort(caller: Teacher, clinic: TheClinic, peers: ThePeers) -> overview.Overview:
    """Each resident against the conditions, their share of patients and of hard cases, and who is behind."""
    return overview.overview(clinic, peers)


@router.get("/markers")
def list_markers(caller: Director, clinic: TheClinic, peers: ThePeers) -> overview.MarkersLeniency:
    """Each marker's leniency, over the latest 3,000 marks."""
    return overview.leniencies(clinic, peers)


@router.get("/residents/{resident_id}/portfolio.pdf", response_class=Pdf)
def export_portfolio(
    caller: Clinician, resident_id: str, request: Request, clinic: TheClinic, peers: ThePeers
) -> Response:
    from retinue_gateway.programme.portfolio_pdf import write_pdf

    files, resident = views.get_portfolio(clinic, peers, caller, resident_id), people.get(clinic, resident_id)
    log, language = list(case_log.entries(peers, resident_id)), request.app.state.language
    content = write_pdf(
        resident, files, log, people.names(clinic), clinic.clock.today(), language, simulated=is_simulated(clinic)
    )
    clinic.audit_now(caller.username, "exported a portfolio", resident.username)
    return Pdf(content, headers=attachment(f"portfolio-{clinic.clock.today()}.pdf"))


@router.get("/case-log.{kind}", response_class=Response)
def export_case_log(
    caller: Clinician, kind: Kind, clinic: TheClinic, peers: ThePeers, resident_id: str | None = None
) -> Response:
    """Everyone's, or one resident's. A resident gets their own. In CSV, text that would start a formula gets a `'`."""
    rows = case_log.rows(clinic, peers, caller.id if caller.role is Role.RESIDENT else resident_id)
    clinic.audit_now(caller.username, "exported a case log")
    return spreadsheet(f"case-log-{clinic.clock.today()}", kind, case_log.COLUMNS, rows)


@router.get("/questionnaire")
def get_questionnaire(caller: Resident, clinic: TheClinic) -> questionnaire.Questionnaire:
    return questionnaire.due(clinic, caller.id)


@router.post("/questionnaire", status_code=204)
def answer_questionnaire(caller: Resident, body: questionnaire.Return, clinic: TheClinic) -> None:
    """The answers are added to the quarter's totals, and are not kept under a name."""
    questionnaire.hand_in(clinic, caller.id, body)


@router.get("/questionnaire/results")
def get_questionnaire_results(caller: Director, clinic: TheClinic) -> questionnaire.Results:
    return questionnaire.results(clinic)
