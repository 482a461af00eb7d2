import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.clinic import ok

PASSWORD = "a long enough phrase"


@pytest.fixture
def person(clinic):
    return ok(
        clinic.administrator.post(
            "/api/v1/people", json={"username": "Dr.A", "role": "attending", "password": PASSWORD}
        )
    )


def sign_in(browser, username="dr.a", password=PASSWORD):
    return browser.post("/api/v1/sessions", json={"username": username, "password": password})


def signed_in(clinic):
    browser = clinic.stranger()
    ok(sign_in(browser))
    browser.headers["X-CSRF-Token"] = re.search(r'csrf-token" content="(\w+)', browser.get("/account").text)[1]
    return browser


def test_only_argon2_hashes_and_token_digests_are_stored(clinic, person):
    token = ok(sign_in(clinic.stranger(), " DR.A "))["token"]
    sign_in(clinic.stranger(), username=PASSWORD)
    stored = b"".join(file.read_bytes() for file in clinic.folder.glob("gateway.sqlite*"))
    assert b"$argon2id$" in stored
    assert PASSWORD.encode() not in stored
    assert token.encode() not in stored


def test_a_wrong_password_and_an_unknown_account_get_the_same_answer(clinic, person):
    replies = [sign_in(clinic.stranger(), username, "wrong") for username in ("dr.a", "nobody", "pacs")]
    assert {(reply.status_code, reply.text) for reply in replies} == {(401, replies[0].text)}


def test_a_short_password_is_refused_without_being_echoed(clinic):
    for body in ({"role": "resident", "username": "b", "password": "hunter2"}, {"password": "hunter2"}):
        response = clinic.administrator.post("/api/v1/people", json=body)
        assert response.status_code == 422
        assert "hunter2" not in response.text


def test_guessing_is_throttled_even_in_parallel_and_the_lock_lifts(clinic, person):
    with ThreadPoolExecutor(12) as pool:
        guesses = list(pool.map(lambda n: sign_in(clinic.stranger(), password=str(n)).status_code, range(12)))
    assert sorted(guesses) == [401] * 5 + [429] * 7
    locked = sign_in(clinic.stranger())
    assert (locked.status_code, locked.headers["Retry-After"]) == (429, "901")
    clinic.later(minutes=15)
    assert sign_in(clinic.stranger()).status_code == 201


def test_the_cookie_is_out_of_scripts_reach_and_secure_over_tls(clinic, person):
    response = sign_in(clinic.stranger("https://retinue.test"))
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(response.headers["Set-Cookie"].split("; "))
    assert "Strict-Transport-Security" in response.headers


def test_a_cookie_alone_changes_nothing(clinic, person):
    browser, other, url = signed_in(clinic), signed_in(clinic), f"/api/v1/cases/{clinic.visit()}/dismissal"
    for forged in ("", other.headers["X-CSRF-Token"]):
        assert browser.post(url, headers={"X-CSRF-Token": forged}).status_code == 403
    assert browser.post(url).status_code == 200


def test_another_site_cannot_sign_a_browser_in(clinic, person):
    assert sign_in(clinic.stranger(**{"Sec-Fetch-Site": "cross-site"})).status_code == 403


@pytest.mark.parametrize("ending", ["sign out", "time", "revocation", "reset", "closing", "change elsewhere"])
def test_a_session_ends(clinic, person, ending):
    browser, url = signed_in(clinic), f"/api/v1/people/{person['id']}"
    copied = clinic.stranger(Authorization=f"Bearer {browser.cookies['retinue_session']}")
    assert copied.get("/api/v1/me").status_code == 200
    change = {"current_password": PASSWORD, "new_password": "another long phrase"}
    {
        "sign out": lambda: browser.delete("/api/v1/sessions/current"),
        "time": lambda: clinic.later(hours=12),
        "revocation": lambda: clinic.administrator.delete(f"{url}/sessions"),
        "reset": lambda: clinic.administrator.post(f"{url}/password-reset"),
        "closing": lambda: clinic.administrator.patch(url, json={"active": False}),
        "change elsewhere": lambda: signed_in(clinic).put("/api/v1/me/password", json=change),
    }[ending]()
    assert copied.get("/api/v1/me").status_code == 401


def test_a_token_works_until_it_is_revoked(clinic):
    created = ok(clinic.administrator.post("/api/v1/tokens", json={"name": "Main PACS"}))
    pacs = clinic.stranger(Authorization=f"Bearer {created['token']}")
    clinic.later(days=400)
    assert ok(pacs.get("/api/v1/me"))["role"] == "pacs"
    ok(clinic.administrator.delete(f"/api/v1/tokens/{created['id']}"))
    assert pacs.get("/api/v1/me").status_code == 401


def test_a_token_cannot_be_made_in_a_persons_name(clinic, person):
    assert clinic.administrator.post("/api/v1/tokens", json={"name": "dr.a", "role": "attending"}).status_code == 409


@pytest.mark.parametrize(
    ("body", "status"),
    [(b" " * 2**19, 413), (b"[" * 100_000, 400), (b'{"username":"\\ud800","password":"\\ud800"}', 422)],
    ids=["long", "deep", "surrogate"],
)
def test_outsized_or_odd_json_is_refused(clinic, body, status):
    response = clinic.stranger().post("/api/v1/sessions", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == status
