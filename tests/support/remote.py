"""A running installation of either shape, used over HTTP as its people and its PACS would."""

import time
from datetime import UTC, datetime, timedelta

import httpx

from tests.support.clinic import ok
from tests.support.processes import eventually, retinue


class Insistent(httpx.HTTPTransport):
    """Sends again after an outage, as a PACS does, and as a person would."""

    def __init__(self, seconds):
        super().__init__()
        self._seconds = seconds

    def handle_request(self, request):
        request.read()
        deadline = time.monotonic() + self._seconds
        while True:
            try:
                response = super().handle_request(request)
                response.read()
                if response.status_code != 503 or time.monotonic() > deadline:
                    return response
            except httpx.TransportError:
                if time.monotonic() > deadline:
                    raise
            time.sleep(0.3)


class Remote:
    def __init__(self, url, token, insist_seconds=0):
        self.url, self._insist_seconds, self.residents = url, insist_seconds, {}
        self.administrator = self.client(token)
        self.attending, self.director, self.pacs = (
            self.account(role, role) for role in ("attending", "director", "pacs")
        )

    @classmethod
    def at(cls, url, folder, **options):
        return cls(
            url,
            retinue("token", "create", "it", "--role", "administrator", "--data-dir", folder).stdout.strip(),
            **options,
        )

    def client(self, token):
        headers = {"Authorization": f"Bearer {token}"}
        return httpx.Client(
            base_url=self.url, headers=headers, transport=Insistent(self._insist_seconds), timeout=90, trust_env=False
        )

    def account(self, name, role):
        made = ok(self.administrator.post("/api/v1/tokens", json={"name": name, "role": role}))
        client = self.client(made["token"])
        client.id = made["person"]["id"]
        return client

    def resident(self):
        client = self.account(f"resident{len(self.residents) + 1}", "resident")
        ok(
            self.director.put(
                f"/api/v1/people/{client.id}/roster",
                json={"started_on": str(datetime.now(UTC).date() - timedelta(100))},
            )
        )
        self.residents[client.id] = client
        return client

    def send(self, content, **fields):
        return ok(self.pacs.post("/api/v1/cases", files={"files": content}, data=fields))["results"][0]

    def case(self, case_id, once_it_has=None, seconds=120):
        def look():
            case = ok(self.attending.get(f"/api/v1/cases/{case_id}"))
            return case if not once_it_has or case[once_it_has] else None

        return eventually(look, seconds)

    def validate(self, case_id, condition):
        ok(self.attending.post(f"/api/v1/cases/{case_id}/validation", json={"condition": condition, "level": "medium"}))

    def grade(self, case_id, condition, seconds=120):
        """Once it is assigned: answered and marked. Gives the encounter and its grade."""
        assignment = self.case(case_id, "assignment", seconds)["assignment"]
        url, resident = f"/api/v1/encounters/{assignment['encounter_id']}", self.residents[assignment["resident_id"]]
        key = eventually(
            lambda: (sent := resident.post(f"{url}/answer", json={"condition": condition})).is_success and sent.json(),
            seconds,
        )["details"]["sheet"]["key"]
        marked = ok(self.attending.post(f"{url}/mark", json={"ticks": key[: 1 + int(case_id[0], 16)]}))
        return assignment["encounter_id"], marked["details"]["mark"]["grade"]

    def quiet(self):
        services = ok(self.administrator.get("/api/v1/services"))["services"]
        return all(one["reachable"] and not (one["unsent"] or one["retrying"]) for one in services)
