"""Takes in one photograph: stores it, and files it under its visit exactly once."""

import hashlib
import os
from dataclasses import dataclass, fields, replace
from enum import StrEnum

import anyio
from sqlalchemy import select
from sqlalchemy.orm import Session

from retinue_core.columns import new_id
from retinue_core.errors import Refusal, TooLarge, Unavailable
from retinue_core.metrics import PHOTOGRAPHS
from retinue_core.objects import fundus_key
from retinue_gateway.cases.visits import name_patient, open_visit, photographs_changed, storable
from retinue_gateway.clinic import Clinic
from retinue_gateway.intake.purge import original_key
from retinue_gateway.tables import Custody, Discard, Photograph, Tombstone
from retinue_imaging.dicom import Identity, Instance, is_dicom
from retinue_imaging.fundus import KEPT_SIDE, Ungradable, crop_fundus
from retinue_imaging.pixels import NotAPhotograph, check_bytes
from retinue_imaging.raster import decode_raster, encode_jpeg, shrunk
from retinue_imaging.screening import INFANT_NOTE, Sight, screen

MAX_PHOTOGRAPHS_A_VISIT = 256
HELD_REASON = "This photograph is already filed under another patient. A technician will decide."

# Decoding takes a core and up to a gigabyte, so uploads take turns.
DECODERS = anyio.CapacityLimiter(min(4, os.cpu_count() or 1))


class Outcome(StrEnum):
    STORED = "stored"
    UNGRADABLE = "ungradable"
    DUPLICATE = "duplicate"
    HELD = "held"
    DISCARDED = "discarded"
    REFUSED = "refused"


@dataclass
class Receipt:
    outcome: Outcome
    reason: str | None = None
    case_id: str | None = None
    photograph_id: str | None = None
    refusal: Refusal | None = None
    sop_class: str = ""
    sop_instance: str = ""

    @classmethod
    def of(cls, refusal: Refusal) -> "Receipt":
        # A copy with no traceback, which would keep the file's content alive until the request ends.
        return cls(Outcome.REFUSED, str(refusal), refusal=type(refusal)(str(refusal)))


class WrongStudy(Refusal):
    pass


def receive(
    clinic: Clinic, actor: str, content: bytes, size: int, stated: Identity | None, only_study: str | None = None
) -> Receipt:
    """`stated` is what the sender says of the file; without it, only DICOM is taken. A refusal is a receipt too."""
    instance = None
    try:
        identity = stated or Identity()
        if stated is None or is_dicom(content):
            instance = Instance(content)
            identity = _completed(instance.photograph_header(), identity)
            if only_study and identity.study_uid != only_study:
                raise WrongStudy("The instance belongs to another study than the URL names.")
        check_bytes(size)
        receipt = _keep(clinic, actor, content, instance, identity)
    except NotAPhotograph as other:
        _count_discard(clinic, str(other))
        receipt = Receipt(Outcome.DISCARDED, str(other))
    except Unavailable:  # No fault of the file's: the sender must try the whole request again.
        raise
    except Refusal as refusal:
        receipt = Receipt.of(refusal)
    PHOTOGRAPHS.labels(receipt.outcome).inc()
    if instance:
        receipt.sop_class, receipt.sop_instance = instance.sop_class, instance.sop_instance
    return receipt


def _completed(tags: Identity, stated: Identity) -> Identity:
    """The instance's own tags outrank the sender's form."""
    blank = Identity()
    missing = [field.name for field in fields(tags) if getattr(tags, field.name) == getattr(blank, field.name)]
    return replace(tags, **{name: getattr(stated, name) for name in missing})


def _keep(clinic: Clinic, actor: str, content: bytes, instance: Instance | None, identity: Identity) -> Receipt:
    photograph = Photograph(
        id=new_id(),
        source=clinic.pseudonym("source", identity.instance_uid or hashlib.sha256(content).hexdigest()),
        patient=clinic.pseudonym("patient", identity.issuer, identity.patient_id) if identity.patient_id else "",
        eye=identity.eye,
        camera=storable(identity.camera),
        infant=False,
        received_at=clinic.clock.now(),
    )
    with clinic.database.reading() as session:
        _refuse_the_erased(clinic, session, photograph, identity)
        if receipt := _as_duplicate(_known(session, photograph), photograph):
            return receipt

    original = original_key(photograph)
    pixels = instance.pixels(KEPT_SIDE) if instance else decode_raster(content, KEPT_SIDE)
    has_a_field = False
    try:
        picture, key, has_a_field = crop_fundus(pixels, KEPT_SIDE), fundus_key(photograph.id), True
        photograph.infant = identity.is_an_infants(clinic.clock.today()) or screen(picture) is Sight.INFANT
    except Ungradable as ungradable:
        # Screening can be wrong, so nothing is discarded on its word.
        if instance and not (has_a_field or instance.worth_a_retake(ungradable)):
            raise NotAPhotograph("A secondary capture that shows no fundus is not a fundus photograph.") from None
        # With no fundus to mask around, the picture may show a name: it is kept, and purged, with the original.
        picture, key = shrunk(pixels, KEPT_SIDE), f"{original}.jpg"
        photograph.ungradable_reason = str(ungradable)
    photograph.picture = key
    clinic.objects.put(original, content)
    clinic.objects.put(key, encode_jpeg(picture))

    # After any other error the files stay: a commit whose reply was lost may have filed them.
    unwanted = False
    try:
        with clinic.database.writing() as session:
            receipt = _file(clinic, session, actor, photograph, identity)
        unwanted = receipt.photograph_id != photograph.id
        return receipt
    except Refusal:
        unwanted = True
        raise
    finally:
        if unwanted:
            clinic.objects.delete(original)
            clinic.objects.delete(key)


def _file(clinic: Clinic, session: Session, actor: str, photograph: Photograph, identity: Identity) -> Receipt:
    _refuse_the_erased(clinic, session, photograph, identity)
    known = _known(session, photograph)
    if receipt := _as_duplicate(known, photograph):  # Its twin won a race.
        return receipt
    today = clinic.clock.today()
    day = min(identity.day or today, today)  # A camera's clock may run ahead.
    case = open_visit(clinic, session, photograph.patient or identity.study_uid or photograph.source, day)
    if len(case.all_photographs) >= MAX_PHOTOGRAPHS_A_VISIT:
        raise TooLarge(f"The visit is at the limit of {MAX_PHOTOGRAPHS_A_VISIT} photographs.")
    case.site = case.site or storable(identity.site)
    name_patient(session, case, identity)
    photograph.custody = Custody.HELD if known else Custody.FILED
    case.all_photographs.append(photograph)
    clinic.audit(session, actor, "sent a photograph", case.id)
    if known:
        case.empty = not case.photographs
        return Receipt(Outcome.HELD, HELD_REASON, photograph_id=photograph.id)
    photographs_changed(session, case)
    outcome = Outcome.UNGRADABLE if photograph.ungradable_reason else Outcome.STORED
    return Receipt(outcome, INFANT_NOTE if photograph.infant else photograph.ungradable_reason, case.id, photograph.id)


def _refuse_the_erased(clinic: Clinic, session: Session, photograph: Photograph, identity: Identity) -> None:
    """Their later visits are new, and are taken."""
    patient, today = session.get(Tombstone, photograph.patient), clinic.clock.today()
    if session.get(Tombstone, photograph.source) or (patient and min(identity.day or today, today) <= patient.day):
        raise NotAPhotograph("The patient's photographs up to this date were erased on request.")


def _known(session: Session, photograph: Photograph) -> list[Photograph]:
    return list(session.scalars(select(Photograph).filter_by(source=photograph.source).order_by(Photograph.custody)))


def _as_duplicate(known: list[Photograph], photograph: Photograph) -> Receipt | None:
    for earlier in known:
        if photograph.patient in ("", earlier.patient):
            if earlier.custody is Custody.HELD:
                return Receipt(Outcome.HELD, HELD_REASON, photograph_id=earlier.id)
            case_id = earlier.case_id if earlier.custody is Custody.FILED else None
            return Receipt(Outcome.DUPLICATE, earlier.ungradable_reason, case_id, earlier.id)
    return None


def _count_discard(clinic: Clinic, reason: str) -> None:
    with clinic.database.writing() as session:
        discard = session.get(Discard, reason) or Discard(reason=reason, count=0)
        discard.count += 1
        session.add(discard)
