"""Identifiers and original files go after a set number of days. The PACS is the archive."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import Case, Doomed, Photograph

IDENTIFIED = "identified"


def identified_folder(received_at: datetime) -> str:
    """A folder an hour, so that the purge also finds files whose upload crashed before its row was written."""
    return f"{IDENTIFIED}/{received_at.astimezone(UTC):%Y-%m-%dT%H}"


def original_key(photograph: Photograph) -> str:
    return f"{identified_folder(photograph.received_at)}/{photograph.id}"


def doom(session: Session, *keys: str) -> None:
    """A key that ends in a slash is a folder."""
    for key in keys:
        session.merge(Doomed(key=key))


def delete_doomed(clinic: Clinic) -> None:
    with clinic.database.reading() as session:
        keys = session.scalars(select(Doomed.key).limit(10_000)).all()
    for key in keys:
        (clinic.objects.delete_folder if key.endswith("/") else clinic.objects.delete)(key.rstrip("/"))
    if keys:
        with clinic.database.writing() as session:
            session.execute(delete(Doomed).where(Doomed.key.in_(keys)))


def purge(clinic: Clinic) -> None:
    delete_doomed(clinic)
    cutoff = clinic.clock.now() - timedelta(days=clinic.settings.purge_after_days)
    due = (Case.purged.is_(False), Case.received_at <= cutoff)
    with clinic.database.reading() as session:
        any_due = session.scalar(select(Case.id).where(*due).limit(1))
    if any_due:
        with clinic.database.writing() as session:
            forget = update(Case).where(*due).values(patient_id=None, patient_name=None, purged=True)
            clinic.audit(session, "(purge)", "purged identifiers", *session.scalars(forget.returning(Case.id)))
        clinic.database.scrub()

    for folder in clinic.objects.folders(IDENTIFIED):
        if folder > identified_folder(cutoff):
            break
        with clinic.database.writing() as session:
            session.execute(update(Photograph).where(Photograph.picture.startswith(folder)).values(picture=None))
        clinic.objects.delete_folder(folder)
