"""Against two real providers: oidc-provider-mock for people, and node-oidc-provider for a PACS."""

import os

import httpx
import pytest

from retinue_cli.cluster.processes import free_ports
from tests.support.clinic import ok, open_clinic
from tests.support.photographs import photograph
from tests.support.servers import need_programs, node_module, running

PROVIDER = """
import Provider from "oidc-provider";
const client = (id) => ({client_id: id, client_secret: "secret",
  grant_types: ["client_credentials"], redirect_uris: [], response_types: []});
const resourceIndicators = {enabled: true,
  getResourceServerInfo: (_, audience) => ({scope: "retinue-pacs other", audience, accessTokenFormat: "jwt"})};
new Provider(`http://127.0.0.1:${process.env.PORT}`,
  {clients: [client("eye-pacs")], features: {clientCredentials: {enabled: true}, resourceIndicators}})
  .listen(Number(process.env.PORT), "127.0.0.1");
"""


@pytest.fixture(scope="module")
def for_people(tmp_path_factory):
    need_programs("oidc-provider-mock")
    (port,) = free_ports(1)
    with (
        running(
            ["oidc-provider-mock", "--host", "127.0.0.1", "--port", port],
            port,
            tmp_path_factory.mktemp("people") / "log",
        ),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as provider,
    ):
        yield provider


@pytest.fixture
def clinic(for_people, tmp_path):
    roles = "EyeResidents=resident, EyeStaff=attending"
    with open_clinic(
        tmp_path,
        oidc_issuer=str(for_people.base_url),
        oidc_client_secret="secret",
        oidc_roles_claim="realm.roles",
        oidc_roles=roles,
    ) as opened:
        yield opened


def way_back(provider, browser, subject, roles, username="someone", start="/sign-in/oidc?next=/library"):
    provider.put(
        f"/users/{subject}", json={"preferred_username": username, "name": "<b>Someone", "realm": {"roles": roles}}
    )
    return provider.post(browser.get(start).headers["location"], data={"sub": subject}).headers["location"]


def test_a_person_gets_an_account_whose_role_follows_the_claims(clinic, for_people):
    seen = []
    for roles in (["EyeStaff", "EyeResidents"], ["Nurses", "EyeStaff"]):
        browser = clinic.stranger()
        assert browser.get(way_back(for_people, browser, "a", roles)).headers["location"] == "/library"
        seen.append(ok(browser.get("/api/v1/me")))
    assert ([one["role"] for one in seen], seen[0]["id"]) == (["resident", "attending"], seen[1]["id"])
    ok(clinic.administrator.patch(f"/api/v1/people/{seen[0]['id']}", json={"active": False}))
    assert browser.get(way_back(for_people, browser, "a", ["EyeStaff"])).status_code == 403


def test_a_person_with_no_role_or_another_browsers_code_stays_out(clinic, for_people):
    browser, other = clinic.stranger(), clinic.stranger()
    assert "no role" in browser.get(way_back(for_people, browser, "b", ["Nurses"])).text
    other.get("/sign-in/oidc")
    assert other.get(way_back(for_people, browser, "b", ["EyeStaff"])).status_code == 403
    assert [one.get("/api/v1/me").status_code for one in (browser, other)] == [401, 401]


def test_a_like_name_never_takes_an_account_over_but_its_owner_can_link_the_two(clinic, for_people):
    person = {"username": "local", "password": "a long enough phrase"}
    ok(clinic.administrator.post("/api/v1/people", json=person | {"role": "attending"}))
    owner, namesake, later = (clinic.stranger() for _ in range(3))
    own_id = ok(owner.post("/api/v1/sessions", json=person))["person"]["id"]
    namesake.get(way_back(for_people, namesake, "c", ["EyeStaff"], "local"))
    assert ok(namesake.get("/api/v1/me"))["id"] != own_id
    link = owner.get("/account").text.partition('href="/sign-in/oidc')[2].partition('"')[0].replace("&amp;", "&")
    owner.get(way_back(for_people, owner, "d", ["EyeStaff"], start=f"/sign-in/oidc{link}"))
    later.get(way_back(for_people, later, "d", ["EyeStaff"]))
    assert ok(later.get("/api/v1/me"))["id"] == own_id


def test_a_pacs_sends_with_client_credentials_for_retinue_alone(tmp_path):
    (port,) = free_ports(1)
    issuer, options = (
        f"http://127.0.0.1:{port}",
        {"cwd": node_module("oidc-provider").parents[1], "env": os.environ | {"PORT": str(port)}},
    )
    with (
        running(["node", "--input-type=module", "--eval", PROVIDER], port, tmp_path / "log", **options),
        open_clinic(tmp_path / "data", oidc_issuer=issuer, oidc_audience="urn:retinue") as clinic,
    ):

        def pacs(scope="retinue-pacs", resource="urn:retinue", spoil=lambda token: token):
            form = {"grant_type": "client_credentials", "scope": scope, "resource": resource}
            token = ok(httpx.post(f"{issuer}/token", data=form, auth=("eye-pacs", "secret"), trust_env=False))[
                "access_token"
            ]
            return clinic.stranger(Authorization=f"Bearer {spoil(token)}")

        senders = (
            pacs(),
            pacs(scope="other"),
            pacs(resource="urn:billing"),
            pacs(spoil=lambda token: token[:-8] + "A" * 8),
        )
        assert [one.post("/api/v1/cases", files={"files": photograph()}).status_code for one in senders] == [
            201,
            403,
            401,
            401,
        ]
        assert (len(clinic.cases()), pacs().get("/api/v1/cases").status_code) == (1, 403)
