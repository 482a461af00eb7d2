"""A whole installation in the test's process, used through its public API. Time and events move only when told to."""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

import httpx
from anyio.from_thread import start_blocking_portal
from dateutil.relativedelta import relativedelta

from retinue_cli.installation import embedded
from retinue_core.calls import InProcess
from retinue_core.settings import Settings
from retinue_core.vocabulary import Eye, Role
from retinue_gateway.accounts import people
from retinue_gateway.cases.visits import open_visit
from retinue_gateway.library.shelving import import_photograph
from tests.support.photographs import photograph, related

MONDAY_MORNING = datetime(2026, 6, 1, 9, tzinfo=UTC)


def ok(response):
    assert response.is_success, response.text
    return response.json() if response.content else None


class Clinic:
    def __init__(self, installation, portal):
        self.installation, self.gateway = installation, installation.clinic
        self.clock, self.folder = self.gateway.clock, self.gateway.settings.data_dir
        self.clock.stop_at(MONDAY_MORNING)
        self._transport = InProcess(installation.services["gateway"].app, portal)
        self._numbers = count(1)
        self.residents = {}
        self.attending, self.technician, self.director, self.administrator, self.pacs = (
            self.account(role, role) for role in ("attending", "technician", "director", "administrator", "pacs")
        )

    def stranger(self, base_url="http://retinue.test", **headers):
        return httpx.Client(transport=self._transport, base_url=base_url, headers=headers)

    def account(self, name, role):
        credential, secret = people.add_token(self.gateway, "test", name, Role(role))
        client = self.stranger(Authorization=f"Bearer {secret}")
        client.id = credential.person_id
        return client

    def resident(self, months=3):
        client = self.account(f"resident{len(self.residents) + 1}", "resident")
        self.residents[client.id] = client
        started_on = self.clock.today() - relativedelta(months=months)
        ok(self.director.put(f"/api/v1/people/{client.id}/roster", json={"started_on": str(started_on)}))
        self.settle()
        return client

    def settle(self):
        self.installation.bus.settle()
        for service in self.installation.services.values():
            assert service.status().retrying == 0, f"{service.name} failed to handle an event"

    def later(self, **interval):
        """Moves the clock on, and runs what is then due."""
        self.clock.stop_at(self.clock.now() + timedelta(**interval))
        self.settle()
        for name in ("allocator", "gateway"):
            self.installation.services[name].job()
        self.settle()

    def send(self, *contents, **fields):
        files = [("files", (f"{number}.jpg", content)) for number, content in enumerate(contents)]
        return self.technician.post("/api/v1/cases", files=files, data=fields)

    def stow(self, *parts, url="/dicomweb/studies", root="application/dicom", **headers):
        body, content_type = related(*parts, root=root)
        return self.pacs.post(url, content=body, headers=content_type | headers)

    def patient(self, content=None, **fields):
        number = next(self._numbers)
        fields = {"patient_id": f"P-{number}", "eye": "left"} | fields
        return ok(self.send(content or photograph(number), **fields))["results"][0]["case_id"]

    def visit(self):
        """With no photograph, for tests that would only wait for the model."""
        with self.gateway.database.writing() as session:
            return open_visit(self.gateway, session, str(next(self._numbers)), self.clock.today()).id

    def case(self, case_id):
        return ok(self.attending.get(f"/api/v1/cases/{case_id}"))

    def cases(self):
        return ok(self.attending.get("/api/v1/cases"))["cases"]

    def validate(self, case_id, condition, level="medium", **more):
        body = {"condition": condition, "level": level, "revision": self.case(case_id)["revision"]} | more
        ok(self.attending.post(f"/api/v1/cases/{case_id}/validation", json=body))
        self.settle()
        return self.case(case_id)

    def assigned(self, condition, level="medium", case_id=None, **more):
        """A new patient's encounter."""
        assignment = self.validate(case_id or self.visit(), condition, level, **more)["assignment"]
        return self.encounter(assignment["encounter_id"])

    def encounter(self, encounter_id):
        return ok(self.attending.get(f"/api/v1/encounters/{encounter_id}"))["details"]

    def encounters(self, **query):
        listed = ok(self.attending.get("/api/v1/encounters", params={"limit": 1000} | query))["encounters"]
        return [encounter["details"] for encounter in listed]

    def answer(self, encounter, condition=None, ticks=()):
        body = {"condition": condition or encounter["condition"], "ticks": list(ticks)}
        url = f"/api/v1/encounters/{encounter['id']}/answer"
        return ok(self.residents[encounter["resident_id"]].post(url, json=body))["details"]

    def mark(self, encounter, **marking):
        marked = ok(self.attending.post(f"/api/v1/encounters/{encounter['id']}/mark", json=marking))
        self.settle()
        return marked["details"]["mark"]

    def ace(self, encounter):
        return self.mark(encounter, ticks=self.answer(encounter)["sheet"]["key"])

    def files(self, resident):
        portfolio = ok(resident.get(f"/api/v1/residents/{resident.id}/portfolio"))
        return {file["condition"]: file for file in portfolio["files"] + portfolio["rare_files"]}

    def library(self):
        return ok(self.attending.get("/api/v1/library", params={"limit": 1000}))["cases"]

    def shelve(self, condition, level="medium", content=None):
        before = {case["id"] for case in self.library()}
        content = content or photograph(next(self._numbers))
        import_photograph(self.gateway, content, [condition], None, Eye.LEFT, "A test's own")
        (case_id,) = {case["id"] for case in self.library()} - before
        ok(self.attending.post(f"/api/v1/library/{case_id}/correction", json={"condition": condition, "level": level}))
        self.settle()
        return case_id


@contextmanager
def open_clinic(folder, **settings):
    folder.mkdir(exist_ok=True)
    settings = Settings(data_dir=folder, **{"time_zone": ZoneInfo("UTC")} | settings)
    with embedded(settings) as installation, start_blocking_portal() as portal:
        yield Clinic(installation, portal)
