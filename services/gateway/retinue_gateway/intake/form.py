"""`POST /api/v1/cases`: picture files in a form."""

import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import date

from anyio import to_thread
from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from retinue_core.errors import Refusal, TooLarge, UnsupportedMedia
from retinue_core.vocabulary import Eye
from retinue_gateway.clinic import Clinic
from retinue_gateway.intake.multipart import Part, Upload, parsed_header
from retinue_gateway.intake.receiving import DECODERS, Outcome, Receipt, receive
from retinue_imaging.dicom import Identity

MAX_FIELD_BYTES = 1000


class VisitForm(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    patient_id: str = Field("", description="Without one, the files of this request make one visit.")
    issuer: str = Field("", description="Who issued the patient ID.")
    patient_name: str = ""
    taken_on: date | None = Field(None, description="By default, today.")
    born_on: date | None = Field(None, description="Tells an infant from an adult, and is not kept.")
    camera: str = Field("", description="Any name for it, by which corrections of the model are counted.")
    site: str = Field("", description="As the rota names it. The case then goes to a resident who is there.")
    eye: list[Eye] = Field([], description="Once for all the files, or once for each in their order.")


class FileResult(BaseModel):
    file: str
    status: Outcome
    reason: str | None
    case_id: str | None
    photograph_id: str | None


class FileResults(BaseModel):
    results: list[FileResult]


@asynccontextmanager
async def form_parts(request: Request, clinic: Clinic) -> AsyncIterator[tuple[list[Part], list[Part]]]:
    """The photographs, and the other fields. Those may follow the files, so nothing is given before the body ends."""
    if parsed_header(request.headers.get("Content-Type", "")).get_content_type() != "multipart/form-data":
        raise UnsupportedMedia("Send multipart/form-data, with the photographs in the field 'files'.")
    with Upload(request, clinic.settings.data_dir) as upload:
        parts = [part async for part in upload.parts()]
        files = [part for part in parts if part.disposition("name") == "files"]
        if not files:
            raise Refusal("Send at least one photograph in the field 'files'.")
        yield files, [part for part in parts if part.disposition("name") != "files"]


async def take_form(request: Request, clinic: Clinic, actor: str) -> tuple[int, FileResults]:
    async with form_parts(request, clinic) as (files, fields):
        form = _read_fields(fields)
        if len(form.eye) not in (0, 1, len(files)):
            raise Refusal("Give 'eye' once for all the files, or once for each.")
        eyes = form.eye if len(form.eye) == len(files) else (form.eye or [Eye.UNKNOWN]) * len(files)
        # Named by its content, so that a resend after a crash completes the same visit.
        study = "" if form.patient_id else await to_thread.run_sync(_digest, files, limiter=DECODERS)

        def take(part: Part, eye: Eye) -> Receipt:
            stated = Identity(form.patient_id, form.issuer, form.patient_name, study, day=form.taken_on, eye=eye)
            stated = replace(stated, born_on=form.born_on, camera=form.camera, site=form.site)
            return receive(clinic, actor, part.read(), part.size, stated)

        receipts = [
            await to_thread.run_sync(take, part, eye, limiter=DECODERS) for part, eye in zip(files, eyes, strict=True)
        ]
    results = [
        FileResult(
            file=part.disposition("filename") or "",
            status=receipt.outcome,
            reason=receipt.reason,
            case_id=receipt.case_id,
            photograph_id=receipt.photograph_id,
        )
        for part, receipt in zip(files, receipts, strict=True)
    ]
    return _status(receipts), FileResults(results=results)


def _read_fields(parts: list[Part]) -> VisitForm:
    if any(part.size > MAX_FIELD_BYTES for part in parts):
        raise TooLarge(f"A field is over the limit of {MAX_FIELD_BYTES} bytes. Photographs go in the field 'files'.")
    given = [(part.disposition("name") or "", part.read().decode(errors="replace").strip()) for part in parts]
    eyes = [Eye.written(value) for name, value in given if name == "eye"]
    try:
        return VisitForm.model_validate({name: value for name, value in given if value} | {"eye": eyes})
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None


def _digest(files: list[Part]) -> str:
    return hashlib.sha256(b"".join(sorted(hashlib.sha256(part.read()).digest() for part in files))).hexdigest()


def _status(receipts: list[Receipt]) -> int:
    refusals = [receipt.refusal for receipt in receipts if receipt.refusal]
    if len(refusals) == len(receipts):
        return refusals[0].status
    if refusals:
        return 207
    return 201 if any(receipt.outcome in (Outcome.STORED, Outcome.UNGRADABLE) for receipt in receipts) else 200
