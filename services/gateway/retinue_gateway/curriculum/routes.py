"""Conditions, checklists, and conditions learned from few examples."""

from fastapi import APIRouter, Request

from retinue_core.contracts import portfolio
from retinue_core.contracts.difficulty import RareConditions, Teaching
from retinue_core.contracts.portfolio import Checklist, ChecklistRevision, WrittenChecklist
from retinue_core.curriculum import Condition, ConditionCode
from retinue_gateway.access import AnyPerson, Clinician, Director, Teacher
from retinue_gateway.clinic import TheClinic, ThePeers
from retinue_gateway.curriculum import editing, examples
from retinue_gateway.intake.routes import form_body

router = APIRouter(prefix="/api/v1", tags=["Curriculum"])


@router.get("/conditions")
def list_conditions(caller: AnyPerson, clinic: TheClinic) -> list[Condition]:
    return list(clinic.curriculum().conditions.values())


@router.post("/conditions", status_code=201)
def add_condition(caller: Director, body: editing.NewCondition, clinic: TheClinic) -> Condition:
    return editing.add(clinic, caller.username, body)


@router.put("/conditions/{condition}")
def change_condition(
    caller: Director, condition: ConditionCode, body: editing.ConditionChange, clinic: TheClinic, peers: ThePeers
) -> Condition:
    """Rename it, make it urgent, or bring it into the curriculum or out. Grades that were given stand."""
    return editing.change(clinic, peers, caller.username, condition, body)


@router.get("/rare-conditions")
def list_rare_conditions(caller: Teacher, peers: ThePeers) -> RareConditions:
    """Those learned from few examples, and how well each is recognised."""
    return peers.difficulty.get(RareConditions, "/rare-conditions")


@router.post("/rare-conditions/{condition}/examples", openapi_extra=form_body({"basis": {"type": "string"}}))
async def give_examples(
    caller: Director, condition: ConditionCode, request: Request, clinic: TheClinic, peers: ThePeers
) -> examples.Given:
    """Five to twenty photographs. They join the library under the condition."""
    return await examples.take_examples(request, clinic, peers, caller.username, condition)


@router.patch("/rare-conditions/{condition}", status_code=204)
def teach_condition(
    caller: Director, condition: ConditionCode, body: Teaching, clinic: TheClinic, peers: ThePeers
) -> None:
    """Add examples from the library, switch its suggestions on, or withdraw it."""
    examples.teach(clinic, peers, caller.username, condition, body)


@router.get("/vocabulary")
def get_vocabulary(caller: Clinician, peers: ThePeers) -> portfolio.Vocabulary:
    return peers.portfolio.get(portfolio.Vocabulary, "/vocabulary")


@router.get("/checklists")
def list_checklists(caller: Clinician, peers: ThePeers) -> portfolio.Checklists:
    """Of the graded conditions."""
    return peers.portfolio.get(portfolio.Checklists, "/checklists")


@router.get("/checklists/{condition}")
def get_checklist(caller: Clinician, condition: ConditionCode, peers: ThePeers) -> Checklist:
    return peers.portfolio.get(Checklist, f"/checklists/{condition}")


@router.post("/checklists/{condition}/versions", status_code=201)
def revise_checklist(
    caller: Director, condition: ConditionCode, body: WrittenChecklist, clinic: TheClinic, peers: ThePeers
) -> Checklist:
    """Publish the next version, or the first. Grades keep the version that they were given on."""
    revision = ChecklistRevision(written=body, severities=clinic.curriculum()[condition].severities)
    peers.portfolio.post(f"/checklists/{condition}/versions", revision)
    clinic.audit_now(caller.username, "revised a checklist", condition)
    return get_checklist(caller, condition, peers)


@router.post("/checklists/{condition}/approval")
def approve_checklist(caller: Director, condition: ConditionCode, clinic: TheClinic, peers: ThePeers) -> Checklist:
    """Adopt a model-written draft as it stands."""
    peers.portfolio.post(f"/checklists/{condition}/approval")
    clinic.audit_now(caller.username, "approved a checklist", condition)
    return get_checklist(caller, condition, peers)
