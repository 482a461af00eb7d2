"""The library as labelled photographs, for the model to learn from."""

from dataclasses import dataclass

from sqlalchemy import select

from retinue_core.objects import fundus_key
from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import Case, LibraryCase, LibraryPhotograph


@dataclass(frozen=True)
class Lesson:
    # In the object store.
    key: str
    conditions: frozenset[str]
    # A pseudonym, the same across a patient's visits. An imported photograph is its own patient.
    patient: str


def lessons(clinic: Clinic) -> list[Lesson]:
    shelved = select(LibraryCase, Case).outerjoin(Case, Case.id == LibraryCase.source_case_id)
    with clinic.database.reading() as session:
        return [
            _lesson(case, photograph, visit)
            for case, visit in session.execute(shelved.where(~LibraryCase.withdrawn).order_by(LibraryCase.id))
            for photograph in case.photographs
            if not photograph.infant
        ]


def _lesson(case: LibraryCase, photograph: LibraryPhotograph, visit: Case | None) -> Lesson:
    also_seen, patient = set(case.also_seen), str(case.source_file)
    if visit:  # What was also seen may have been in the other eye.
        also_seen &= set(visit.eyes.get(photograph.eye, ()))
        patient = next((one.patient for one in visit.all_photographs if one.patient), visit.visit)
    return Lesson(fundus_key(photograph.id), frozenset({case.condition, *also_seen}), patient)
