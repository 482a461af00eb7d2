"""Identifiers and original files go after a set number of days. The PACS is the archive."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import select, update

from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import Case, Photograph

IDENTIFIED = "identified"


def identified_folder(received_at: datetime) -> str:
    """A folder an hour, so that the purge also finds files whose upload crashed before its row was written."""
    return f"{IDENTIFIED}/{received_at.astimezone(UTC):%Y-%m-%dT%H}"


def purge(clinic: Clinic) -> None:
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
