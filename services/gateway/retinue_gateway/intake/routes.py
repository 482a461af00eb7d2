"""Where photographs come in."""

from typing import Any

from fastapi import APIRouter, Request, Response

from retinue_gateway.access import Sender, Staff
from retinue_gateway.clinic import TheClinic
from retinue_gateway.intake import held, stow
from retinue_gateway.intake.form import FileResults, VisitForm, take_form

router = APIRouter(tags=["Intake"])

# These bodies are streamed, so FastAPI cannot describe them by itself.
_FILES = {"files": {"type": "array", "items": {"type": "string", "format": "binary"}}}
_FIELDS = VisitForm.model_json_schema(ref_template="#/components/schemas/{model}")["properties"]
_RELATED = {"requestBody": {"required": True, "content": {"multipart/related": {}}}}


def form_body(fields: dict[str, Any]) -> dict[str, Any]:
    schema = {"type": "object", "required": ["files"], "properties": _FILES | fields}
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}


@router.post("/dicomweb/studies", openapi_extra=_RELATED)
async def store_instances(caller: Sender, request: Request, clinic: TheClinic) -> Response:
    """STOW-RS."""
    return await stow.store(request, clinic, caller.username, study=None)


@router.post("/dicomweb/studies/{study}", openapi_extra=_RELATED)
async def store_instances_of_study(caller: Sender, study: str, request: Request, clinic: TheClinic) -> Response:
    """STOW-RS. A photograph of another study fails."""
    return await stow.store(request, clinic, caller.username, study)


@router.post("/api/v1/cases", status_code=201, openapi_extra=form_body(_FIELDS))
async def send_photographs(caller: Sender, request: Request, response: Response, clinic: TheClinic) -> FileResults:
    """JPEG, PNG, TIFF, WebP or DICOM. 201: something new; 200: nothing new; 207: some refused; 4xx: all refused."""
    response.status_code, results = await take_form(request, clinic, caller.username)
    return results


@router.get("/api/v1/held-photographs")
def list_held_photographs(caller: Staff, clinic: TheClinic) -> held.HeldPhotographs:
    return held.list_held(clinic, caller.username)


@router.post("/api/v1/held-photographs/{photograph_id}/ruling", status_code=204)
def rule_on_held_photograph(caller: Staff, photograph_id: str, body: held.Ruling, clinic: TheClinic) -> None:
    held.rule(clinic, caller.username, photograph_id, body.belongs_to)
