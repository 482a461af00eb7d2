"""Photographs from which the model is to learn a rare condition. They join the library, like any other."""

from anyio import to_thread
from fastapi import Request
from pydantic import BaseModel

from retinue_core.contracts.difficulty import Teaching
from retinue_core.curriculum import GRADED, OTHER, ROP
from retinue_core.errors import Conflict, Refusal, TooLarge, Unavailable
from retinue_core.vocabulary import Eye
from retinue_gateway.clinic import Clinic, Peers
from retinue_gateway.intake.form import MAX_FIELD_BYTES, form_parts
from retinue_gateway.intake.multipart import Part
from retinue_gateway.intake.receiving import DECODERS
from retinue_gateway.library import views
from retinue_gateway.library.shelving import import_photograph
from retinue_imaging.pixels import check_bytes

MOST_AT_ONCE = 40


class Given(BaseModel):
    added: int
    summary: list[str]


def teach(clinic: Clinic, peers: Peers, actor: str, code: str, teaching: Teaching) -> None:
    _require_teachable(clinic, code)
    for case_id in teaching.library_case_ids:
        views.get_case(clinic, case_id)
    peers.difficulty.post(f"/rare-conditions/{code}", teaching)
    action = {True: "switched on", False: "withdrew", None: "gave examples of"}[teaching.on]
    clinic.audit_now(actor, f"{action} a rare condition", code)


async def take_examples(request: Request, clinic: Clinic, peers: Peers, actor: str, code: str) -> Given:
    await to_thread.run_sync(_require_teachable, clinic, code)
    async with form_parts(request, clinic) as (files, fields):
        if len(files) > MOST_AT_ONCE:
            raise TooLarge(f"Give {MOST_AT_ONCE} photographs at most. Ten is usually enough.")
        bases = (part.read() for part in fields if part.disposition("name") == "basis" and part.size <= MAX_FIELD_BYTES)
        if not (basis := next(bases, b"").decode(errors="replace").strip()[:200]):
            raise Refusal("Give the basis of consent, or the source and its terms, in the field 'basis'.")

        def shelve(part: Part) -> str | None:
            try:
                check_bytes(part.size)
                case_id, _ = import_photograph(clinic, part.read(), [code], None, Eye.UNKNOWN, basis)
            except Unavailable:
                raise
            except Refusal as refusal:
                return f"{part.disposition('filename')}: {refusal}"
            shelved.append(case_id)
            return None

        shelved: list[str] = []
        faults = [fault for part in files if (fault := await to_thread.run_sync(shelve, part, limiter=DECODERS))]
    if not shelved:
        raise Refusal(faults[0])
    await to_thread.run_sync(teach, clinic, peers, actor, code, Teaching(library_case_ids=shelved))
    return Given(added=len(set(shelved)), summary=[f"{len(set(shelved))} photographs are being read.", *faults])


def _require_teachable(clinic: Clinic, code: str) -> None:
    if clinic.curriculum()[code].code in (*GRADED, OTHER, ROP):
        raise Conflict("That is not a rare condition of adults that the model lacks.")
