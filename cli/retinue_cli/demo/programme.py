"""Plays some months of a programme through the real services, with a clock set by hand."""

import random
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from importlib.resources import files
from itertools import count
from pathlib import PurePosixPath

from dateutil.relativedelta import relativedelta

from retinue_allocator.questions import TABLE_3
from retinue_cli.importing import shelve
from retinue_cli.installation import Installation
from retinue_core.contracts.portfolio import (
    AddressedAnswer,
    Answer,
    Checklists,
    EncounterQuery,
    Encounters,
    Marking,
    SignedMarking,
    State,
)
from retinue_core.curriculum import CONDITIONS, GRADED
from retinue_core.errors import Refusal
from retinue_core.vocabulary import Eye, Level, Role
from retinue_gateway.accounts import people
from retinue_gateway.cases.schemas import Validation
from retinue_gateway.cases.validation import validate
from retinue_gateway.cases.visits import open_visit
from retinue_gateway.clinic import COMMAND_LINE
from retinue_gateway.intake.receiving import Outcome, Receipt, receive
from retinue_imaging.dicom import Identity, is_dicom
from retinue_imaging.fundus import KEPT_SIDE
from retinue_imaging.raster import encode_jpeg
from retinue_imaging.reading import decode
from retinue_models.datasets.collection import Collection
from retinue_models.datasets.importing import Unlabelled, read_labels
from retinue_models.datasets.labelled import Labelled

ACCOUNTS = {
    **{role.value: role for role in (Role.ATTENDING, Role.TECHNICIAN, Role.DIRECTOR, Role.ADMINISTRATOR)},
    **{f"resident{number}": Role.RESIDENT for number in range(1, 5)},
}
MONTHS_GRADED = 2
PATIENTS_A_DAY = (2, 3, 3, 4)
PATIENTS_TODAY = 8
SHELVED_OF_EACH = 2
# How often each condition walks in: the square roots of Table 3's counts, so that the rare ones appear at all.
PREVALENCE = {code: round(TABLE_3[code] ** 0.5) for code in GRADED}
# A normal left eye by Mikael Häggström, CC0, as scikit-image ships it.
PUBLIC_DOMAIN_PHOTOGRAPH = "normal-left-eye.jpg"


class Programme:
    def __init__(self, installation: Installation, photographs: Collection | None) -> None:
        self._installation, self._clinic, self._photographs = installation, installation.clinic, photographs
        self._portfolio = installation.peers.portfolio
        self._checklists = {one.condition: one for one in self._portfolio.get(Checklists, "/checklists").checklists}
        self._random, self._patients = random.Random(0), count(1)
        # A photograph is used once, and only under its own label.
        self._unused: list[Labelled] = []
        if photographs:
            with suppress(Unlabelled):
                self._unused = read_labels(photographs)[0]
        self._random.shuffle(self._unused)

    def play(self, password: str) -> None:
        clock = self._clinic.clock
        today = clock.today()
        first_day = today - relativedelta(months=MONTHS_GRADED)
        self._set_clock(first_day, time(7))
        started_on = first_day - relativedelta(months=self._clinic.settings.initiation_months)
        for username, role in ACCOUNTS.items():
            name = username.replace("resident", "resident ").capitalize()
            people.add(self._clinic, COMMAND_LINE, username, name, role, password, started_on)
        waiting = self._set_aside_for_today()
        self._stock_library()
        for day in (first_day + timedelta(days) for days in range((today - first_day).days)):
            if self._clinic.settings.is_working_day(day):
                self._play_day(day)
        clock.resume()
        receipts = [self._admit(self._read(path), eye) for path, eye in waiting]
        if not any(receipt.case_id for receipt in receipts):
            self._admit(files(__package__).joinpath(PUBLIC_DOMAIN_PHOTOGRAPH).read_bytes(), Eye.LEFT)
        self._installation.bus.settle()

    def _set_aside_for_today(self) -> list[tuple[PurePosixPath, Eye]]:
        if not self._unused:
            unlabelled = self._photographs.pictures if self._photographs else []
            return [(path, Eye.UNKNOWN) for path in unlabelled[:PATIENTS_TODAY]]
        spare = min(PATIENTS_TODAY, 1 + len(self._unused) // 4)
        return [(one.path, one.eye) for one in (self._unused.pop() for _ in range(spare))]

    def _stock_library(self) -> None:
        for code in GRADED * SHELVED_OF_EACH:
            if self._photographs and (one := self._take(code)):
                shelve(self._clinic, self._photographs, None, one)

    def _play_day(self, day: date) -> None:
        self._set_clock(day, time(9))
        for _ in range(self._random.choice(PATIENTS_A_DAY)):
            self._see_patient(day, self._random.choices(GRADED, list(PREVALENCE.values()))[0])
        self._installation.bus.settle()
        self._set_clock(day, time(23))
        self._installation.services["allocator"].job()
        self._installation.bus.settle()
        marker = people.named(self._clinic, Role.ATTENDING).id
        for encounter in self._portfolio.ask(
            Encounters, "/encounters/search", EncounterQuery(state=State.OPEN)
        ).encounters:
            self._portfolio.post(
                f"/encounters/{encounter.id}/answer",
                AddressedAnswer(answer=self._answer(encounter.condition), marker_id=marker),
            )
            if encounter.condition in GRADED:
                marking = SignedMarking(marking=Marking(feedback="Simulated feedback."), marker_id=marker)
                self._portfolio.post(f"/encounters/{encounter.id}/mark", marking)

    def _see_patient(self, day: date, condition: str) -> None:
        one = self._take(condition)
        receipt = self._admit(self._read(one.path), one.eye, day) if one else None
        if receipt and receipt.case_id and receipt.outcome is Outcome.STORED:
            case_id = receipt.case_id
        else:
            with self._clinic.database.writing() as session:
                case_id = open_visit(self._clinic, session, f"simulated {next(self._patients)}", day).id
        level = self._random.choices(list(Level), (3, 5, 2))[0]
        validate(self._clinic, Role.ATTENDING, case_id, Validation(condition=condition, level=level))

    def _admit(self, content: bytes, eye: Eye, day: date | None = None) -> Receipt:
        number = next(self._patients)
        patient = Identity(f"SIM-{number:04}", patient_name=f"Simulated patient {number}", day=day, eye=eye)
        return receive(self._clinic, Role.TECHNICIAN, content, len(content), patient)

    def _answer(self, condition: str) -> Answer:
        checklist, skill = self._checklists.get(condition), self._random.uniform(0.5, 1)
        key = checklist.preset_key() if checklist else []
        named = condition if self._random.random() < 0.85 else self._random.choice(list(CONDITIONS))
        return Answer(condition=named, ticks=[box for box in key if self._random.random() < skill])

    def _take(self, condition: str) -> Labelled | None:
        one = next((one for one in self._unused if one.conditions[0] == condition), None)
        if one:
            self._unused.remove(one)
        return one

    def _read(self, path: PurePosixPath) -> bytes:
        with suppress(Refusal):
            if self._photographs:
                content = self._photographs.read(path)
                # Only an instance's pixels: its own patient and date have no place in a made-up clinic.
                return encode_jpeg(decode(content, KEPT_SIDE)) if is_dicom(content) else content
        return b""

    def _set_clock(self, day: date, hour: time) -> None:
        self._clinic.clock.stop_at(datetime.combine(day, hour, self._clinic.clock.zone))
