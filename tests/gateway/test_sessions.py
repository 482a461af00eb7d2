import pytest

from tests.support.clinic import ok

PASSWORD = "a long enough password"


def invited(clinic, username="new"):
    person = ok(
        clinic.administrator.post("/api/v1/people", json={"username": username, "role": "attending", "invite": True})
    )
    assert person["password"] is None
    return person


def accept(browser, link):
    return browser.post("/api/v1/invitations/acceptance", json={"secret": link.partition("#")[2], "password": PASSWORD})


def test_an_invitation_sets_a_password_once_and_signs_in(clinic):
    link, browser = invited(clinic)["link"], clinic.stranger()
    assert browser.post("/api/v1/sessions", json={"username": "new", "password": ""}).status_code == 401
    ok(accept(browser, link))
    assert ok(browser.get("/api/v1/me"))["username"] == "new"
    assert accept(clinic.stranger(), link).status_code == 404
    ok(clinic.stranger().post("/api/v1/sessions", json={"username": "new", "password": PASSWORD}))


@pytest.mark.parametrize("ending", ["a week", "a new link", "a closed account"])
def test_a_link_stops_working(clinic, ending):
    person = invited(clinic)
    if ending == "a week":
        clinic.later(days=7)
    elif ending == "a new link":
        ok(clinic.administrator.post(f"/api/v1/people/{person['id']}/invitation"))
    else:
        ok(clinic.administrator.patch(f"/api/v1/people/{person['id']}", json={"active": False}))
    assert accept(clinic.stranger(), person["link"]).status_code == 404


def test_a_reset_link_ends_the_earlier_sessions_once_it_is_used(clinic):
    person, earlier = invited(clinic), clinic.stranger()
    ok(accept(earlier, person["link"]))
    link = ok(clinic.administrator.post(f"/api/v1/people/{person['id']}/invitation"))["link"]
    assert earlier.get("/api/v1/me").status_code == 200
    ok(accept(clinic.stranger(), link))
    assert earlier.get("/api/v1/me").status_code == 401


def test_an_idle_browser_is_locked_however_much_its_pages_refetch_and_a_script_is_not(clinic):
    browser = clinic.stranger()
    ok(accept(browser, invited(clinic)["link"]))
    token = ok(clinic.stranger().post("/api/v1/sessions", json={"username": "new", "password": PASSWORD}))["token"]
    for _ in range(3):
        assert browser.get("/queue").status_code == 200
        clinic.later(minutes=10)
    assert browser.get("/queue", headers={"X-Retinue-Background": "1"}).status_code == 200
    assert browser.get("/api/v1/queue").status_code == 200
    clinic.later(minutes=6)
    assert browser.get("/queue").headers["Location"] == "/sign-in?next=%2Fqueue"
    assert clinic.stranger(Authorization=f"Bearer {token}").get("/api/v1/queue").status_code == 200


@pytest.mark.parametrize("elsewhere", ["//example.org", "https://example.org", "/\\example.org", "javascript:alert(1)"])
def test_signing_in_never_leads_to_another_site(clinic, elsewhere):
    assert (
        'data-api="POST /api/v1/sessions" data-next="/"'
        in clinic.stranger().get("/sign-in", params={"next": elsewhere}).text
    )


def test_the_first_run_guide_is_home_until_the_first_photograph(clinic):
    assert clinic.administrator.get("/").headers["Location"] == "/start"
    assert [name for name, done in ok(clinic.administrator.get("/api/v1/first-run")).items() if done] == [
        "has_teacher",
        "has_pacs",
    ]
    clinic.patient()
    assert clinic.administrator.get("/").headers["Location"] == "/people"
    assert "The first photograph has arrived" in clinic.administrator.get("/start").text


def test_the_audit_log_is_searched_by_person_subject_and_day_and_leaves_as_csv(clinic):
    first = clinic.patient()
    clinic.later(days=1)
    clinic.validate(clinic.patient(), "DR")

    def found(**search):
        return [
            (one["actor"], one["action"])
            for one in ok(clinic.administrator.get("/api/v1/audit", params=search))["entries"]
        ]

    assert (
        found(subject=first)
        == found(actor="Technician", last_day="2026-06-01", first_day="")
        == [("technician", "sent a photograph")]
    )
    assert (found(action="validated a case", first_day="2026-06-02"), found(subject="%")) == (
        [("attending", "validated a case")],
        [],
    )
    assert len(clinic.administrator.get("/api/v1/audit.csv", params={"actor": "technician"}).text.splitlines()) == 3
