"""Every answer has a named marker. While they are away, their cover has it."""

import hashlib
from collections.abc import Sequence

from pydantic import BaseModel, Field
from sqlalchemy import select

from retinue_core.contracts.portfolio import Encounter
from retinue_core.vocabulary import TEACHERS, AssignmentKind, Role
from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import Case, Person

# Of an answer from before there were markers, or from a programme with no teacher.
NOBODY = ""


class MarkerView(BaseModel):
    id: str
    name: str
    covering_for: str | None = Field(description="The name of the marker who is away.")


class Markers:
    def __init__(self, clinic: Clinic) -> None:
        self._clinic, today = clinic, clinic.clock.today()
        # With those who once were teachers, and may still be named on an answer.
        with clinic.database.reading() as session:
            staff = session.scalars(select(Person).where(Person.role != Role.PACS, Person.role != Role.RESIDENT))
            self._staff = {one.id: one for one in staff}
        self.teachers = [one for one in self._staff.values() if one.active and one.role in TEACHERS]
        self._present = [one for one in self.teachers if not (one.away_until and today <= one.away_until)]

    def choose(self, encounter: Encounter) -> str:
        """A patient's own attending, who saw the eye; else the resident's supervisor; else the attendings in turn."""
        with self._clinic.database.reading() as session:
            attending = session.scalar(select(Case.validated_by).filter_by(id=encounter.case_id))
            supervisor = session.scalar(select(Person.supervisor_id).filter_by(id=encounter.resident_id))
        wanted = (attending if encounter.kind is AssignmentKind.REAL else None, supervisor)
        named = next((name for name in wanted if self._staff.get(name or NOBODY) in self.teachers), None)
        drawn = _drawn(self._present or self.teachers, encounter.id)
        return named or (drawn.id if drawn else NOBODY)

    def on_duty_for(self, marker_id: str) -> Person | None:
        person, passed = self._staff.get(marker_id), set()
        while person and person not in self._present and person.id not in passed:
            passed.add(person.id)
            person = self._staff.get(person.cover_id or NOBODY)
        return person if person in self._present else _drawn(self._present or self.teachers, marker_id)

    def marked_by(self, teacher_id: str) -> list[str]:
        """The named markers whose answers are this teacher's today."""
        return [name for name in (NOBODY, *self._staff) if (one := self.on_duty_for(name)) and one.id == teacher_id]

    def view(self, encounter: Encounter) -> MarkerView | None:
        named = self._staff.get(encounter.marker_id or NOBODY)
        done = encounter.mark and not encounter.remarking_reason
        marker = named if done else self.on_duty_for(encounter.marker_id or NOBODY)
        if marker is None or encounter.answer is None or not (encounter.level or encounter.mark):
            return None
        return MarkerView(
            id=marker.id, name=marker.name, covering_for=named.name if named and named is not marker else None
        )


def _drawn(teachers: Sequence[Person], seed: str) -> Person | None:
    """The same one each time. People before machines, and attendings before directors."""

    def rank(one: Person) -> tuple[bool, bool, bytes]:
        return one.machine, one.role is not Role.ATTENDING, hashlib.sha256(f"{seed} {one.id}".encode()).digest()

    return min(teachers, key=rank, default=None)
