"""Walks every route with every role. A route that is missing from this table fails the test."""

import re

import pytest
from fastapi.routing import iter_route_contexts

ROLES = {
    "r": "resident",
    "a": "attending",
    "t": "technician",
    "d": "director",
    "s": "administrator",
    "p": "pacs",
    "-": "nobody",
}
OPEN_TO = """
ratdsp- GET /healthz
ratdsp- GET /readyz
ratdsp- GET /sign-in
ratdsp- GET /sign-in/oidc
ratdsp- GET /sign-in/oidc/callback
ratdsp- GET /invitation
ratdsp- POST /api/v1/sessions
ratdsp- POST /api/v1/invitations/acceptance
ratds POST /api/v1/sessions/current/activity
ratdsp GET /openapi.json
ratdsp GET /api/v1/me
ratds PUT /api/v1/me/password
ratds DELETE /api/v1/sessions/current
ratds GET /api/v1/changes
ratds GET /api/v1/conditions
atdp POST /dicomweb/studies
atdp POST /dicomweb/studies/{study}
atdp POST /api/v1/cases
atd GET /api/v1/cases
atd GET /api/v1/queue
atd GET /api/v1/cases/{case_id}
atd PUT /api/v1/cases/{case_id}/urgency
atd GET /api/v1/photographs/{photograph_id}
atd GET /api/v1/photographs/{photograph_id}/heat-maps/{condition}
atd GET /api/v1/photographs/{photograph_id}/signs
ad GET /api/v1/cameras
atd GET /api/v1/held-photographs
atd POST /api/v1/held-photographs/{photograph_id}/ruling
ad POST /api/v1/cases/{case_id}/validation
ad POST /api/v1/cases/{case_id}/dismissal
ad POST /api/v1/cases/{case_id}/reopening
ad GET /api/v1/cases/{case_id}/similar
ad POST /api/v1/cases/{case_id}/library-approval
rad GET /api/v1/encounters
rad GET /api/v1/encounters/{encounter_id}
rad GET /api/v1/encounters/{encounter_id}/photographs/{number}
rad GET /api/v1/encounters/{encounter_id}/photographs/{number}/signs
r POST /api/v1/encounters/{encounter_id}/answer
r POST /api/v1/encounters/{encounter_id}/remarking
r POST /api/v1/encounters/{encounter_id}/urgency
ad POST /api/v1/encounters/{encounter_id}/mark
ad GET /api/v1/encounters/{encounter_id}/decision
rad GET /api/v1/residents/{resident_id}/portfolio
ad GET /api/v1/empty-shelves
r POST /api/v1/encounters/{encounter_id}/hand-back
ad POST /api/v1/encounters/{encounter_id}/reassignment
ad GET /api/v1/handovers
ads GET /api/v1/rota
ads PATCH /api/v1/residents/{resident_id}/rota
ads PATCH /api/v1/holidays
rad PUT /api/v1/residents/{resident_id}/attendance
ads POST /api/v1/rota/imports/roster
ads POST /api/v1/rota/imports/calendar
ad GET /api/v1/outlook
ad GET /api/v1/policy
d PUT /api/v1/policy
d POST /api/v1/policy/trial
rad GET /api/v1/vocabulary
rad GET /api/v1/checklists
rad GET /api/v1/checklists/{condition}
d POST /api/v1/checklists/{condition}/versions
d POST /api/v1/checklists/{condition}/approval
rad GET /api/v1/library
rad GET /api/v1/library/photographs/{photograph_id}
ad POST /api/v1/library/{library_case_id}/correction
ad DELETE /api/v1/library/{library_case_id}
ads GET /api/v1/people
ads PUT /api/v1/people/{person_id}/roster
s POST /api/v1/people
s PATCH /api/v1/people/{person_id}
s POST /api/v1/people/{person_id}/password-reset
s DELETE /api/v1/people/{person_id}/sessions
s GET /api/v1/tokens
s POST /api/v1/tokens
s DELETE /api/v1/tokens/{token_id}
s GET /api/v1/services
s POST /api/v1/services/{name}/parked/{event_id}/replay
s GET /api/v1/audit
s GET /api/v1/audit.csv
s GET /api/v1/first-run
s POST /api/v1/services/{name}/parked/replay
s POST /api/v1/erasures
s POST /api/v1/people/{person_id}/invitation
ads PUT /api/v1/people/{person_id}/supervisor
ads PUT /api/v1/people/{person_id}/cover
ad POST /api/v1/cases/{case_id}/undo
atd PATCH /api/v1/photographs/{photograph_id}
atd DELETE /api/v1/photographs/{photograph_id}
ad GET /api/v1/corrections
ad GET /api/v1/cases/{case_id}/rop/{eye}
ad PUT /api/v1/cases/{case_id}/rop/{eye}
ad POST /api/v1/cases/{case_id}/rop/{eye}/restart
ad GET /api/v1/cases/{case_id}/rop/{eye}/panorama
ad GET /api/v1/cases/{case_id}/rop/{eye}/history
d GET /api/v1/rop/training-data.zip
ad GET /api/v1/me/to-mark
r GET /api/v1/me/to-answer
rad GET /api/v1/encounters/{encounter_id}/look-alikes
r PUT /api/v1/encounters/{encounter_id}/draft
ad POST /api/v1/encounters/{encounter_id}/mark/preview
ad PUT /api/v1/encounters/{encounter_id}/marker
rad GET /api/v1/self-test
rad POST /api/v1/self-test/{library_case_id}
d POST /api/v1/conditions
d PUT /api/v1/conditions/{condition}
ad GET /api/v1/rare-conditions
d POST /api/v1/rare-conditions/{condition}/examples
d PATCH /api/v1/rare-conditions/{condition}
ad GET /api/v1/cohort
d GET /api/v1/markers
rad GET /api/v1/residents/{resident_id}/portfolio.pdf
rad GET /api/v1/case-log.{kind}
r GET /api/v1/questionnaire
r POST /api/v1/questionnaire
d GET /api/v1/questionnaire/results
s GET /metrics
ratds GET /
ratds GET /account
ad GET /queue
ad GET /cases/{case_id}
atd GET /upload
r GET /today
r GET /portfolio
rad GET /encounters/{encounter_id}
rad GET /residents/{resident_id}
ad GET /programme
ad GET /allocation
ad GET /encounters/{encounter_id}/why
ads GET /rota
ads GET /rota/{resident_id}
rad GET /library
rad GET /library/{library_case_id}
rad GET /self-test
rad GET /study
rad GET /study/{condition}
r GET /questionnaire
rad GET /residents/{resident_id}/cases
ad GET /queue/next
ad GET /cases
ad GET /cases/{case_id}/rop/{eye}
ad GET /marking
ad GET /marking/next
atd GET /visits/{case_id}
ad GET /programme/balance
ad GET /programme/model
d GET /programme/questionnaire
d GET /curriculum
d GET /curriculum/{condition}
d GET /curriculum/{condition}/examples
ratds GET /api-reference
s GET /start
s GET /audit
s GET /erasure
s GET /people
s GET /operations
"""
TABLE = {(method, path): letters for letters, method, path in map(str.split, OPEN_TO.strip().splitlines())}


def every_route(app):
    return {(method, route.path) for route in iter_route_contexts(app.routes) for method in route.methods or ()}


def test_the_table_lists_every_route(clinic):
    assert every_route(clinic.installation.services["gateway"].app) == set(TABLE)


@pytest.mark.parametrize("letter", ROLES, ids=ROLES.get)
def test_each_role_reaches_its_own_routes_and_no_others(clinic, letter):
    clinic.installation.services["gateway"].app.state.stopping = True  # Or the event stream would not end.
    for (method, path), letters in TABLE.items():
        client = clinic.stranger() if letter == "-" else clinic.account("walker", ROLES[letter])
        response = client.request(method, re.sub(r"\{\w+\}", "1", path), json={})
        sent_to_sign_in = response.headers.get("Location", "").startswith("/sign-in")
        status = 401 if sent_to_sign_in else response.status_code
        if letter in letters:
            assert status not in (401, 403), (method, path)
            assert status < 500
        else:
            assert status == (401 if letter == "-" else 403), (method, path)


def test_a_resident_reaches_no_other_residents_work(clinic):
    owner = clinic.resident()
    encounter = clinic.assigned("DR", case_id=clinic.patient())
    other = clinic.resident()
    api = f"/api/v1/encounters/{encounter['id']}"
    urls = [api, f"{api}/photographs/1", f"/encounters/{encounter['id']}"]
    urls += [f"/api/v1/residents/{owner.id}/portfolio", f"/residents/{owner.id}"]
    assert [(owner.get(url).status_code, other.get(url).status_code) for url in urls] == [(200, 404)] * len(urls)
    for action, body in (("answer", {"condition": "DR"}), ("remarking", {"reason": "Why?"}), ("urgency", None)):
        assert other.post(f"{api}/{action}", json=body).status_code == 404
    assert other.get("/api/v1/encounters", params={"resident_id": owner.id}).json() == {"encounters": []}


@pytest.mark.parametrize("odd", ["%2E%2E", "a%3Fb", "a%23b", "a%252Fb", "%00", "%C4%83"])
def test_an_odd_id_is_simply_not_found(clinic, odd):
    assert clinic.attending.get(f"/api/v1/encounters/{odd}").status_code == 404


def test_the_api_describes_itself(clinic):
    description = clinic.pacs.get("/openapi.json")
    schemas = description.json()["components"]["schemas"]
    assert set(re.findall(r"#/components/schemas/([\w-]+)", description.text)) <= set(schemas)
