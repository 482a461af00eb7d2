"""Chromium goes round the whole loop in `retinue demo`."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.needs import need
from tests.support.photographs import black, photograph
from tests.support.processes import Server

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("demo") / "log", "demo", "--data-dir", "data", "--port", 0) as server:
        yield server
        assert "Traceback" not in server.output


@pytest.fixture
def sign_in(demo):
    chromium = need(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium on PATH")
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])

        def as_person(username, password=None, **options):
            page = browser.new_page(base_url=demo.url, **options)
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
            page.on("request", lambda request: request.url.startswith(demo.url) or faults.append(request.url))
            page.goto("/")
            page.get_by_label("Username").fill(username)
            page.get_by_label("Password").fill(password or demo.printed("Password"))
            page.get_by_role("button", name="Sign in").click()
            expect(page.get_by_role("button", name="Sign out")).to_be_visible()
            expect(page.get_by_text("Simulated programme")).to_be_visible()
            return page

        yield as_person
    assert faults == []


def drop(page, content):
    page.locator("[type=file]").set_input_files({"name": "eye.jpg", "mimeType": "image/jpeg", "buffer": content})


def test_the_demo_opens_on_one_patient_and_invites_your_own(sign_in):
    attending = sign_in("attending")
    expect(attending.locator("#waiting li")).to_have_count(1)
    expect(attending.locator("#waiting li")).to_contain_text("Normal fundus")
    expect(attending.get_by_text("Drop your own fundus photographs")).to_be_visible()
    history = attending.request.get("/api/v1/encounters?limit=1000").json()["encounters"]
    assert len(history) > 100
    assert not any(encounter["photographs"] for encounter in history)


def test_the_whole_loop(sign_in):
    attending, technician = sign_in("attending"), sign_in("technician")
    drop(technician, black())
    expect(technician.locator("output")).to_contain_text("Retake it")
    technician.get_by_label("Patient ID").fill("P-77")
    technician.get_by_label("Name").fill("<i>Test</i> Patient")
    technician.get_by_role("combobox").select_option("left")
    drop(technician, photograph())
    expect(technician.locator("output")).to_contain_text("Received")

    attending.get_by_role("link").filter(has_text="No gradable photograph").click()
    attending.wait_for_url("**/cases/*")
    attending.keyboard.press("d")
    waiting = attending.locator("#waiting").get_by_role("link").filter(has_text="<i>Test</i> Patient")
    expect(waiting).to_contain_text("Proposed: Normal fundus")
    waiting.click()
    attending.wait_for_url("**/cases/*")
    attending.get_by_role("button", name="Normal fundus").click()
    expect(attending.locator(".layer")).to_have_js_property("naturalWidth", 256)
    attending.keyboard.press("c")
    decided = attending.locator("#decided").get_by_role("link").filter(has_text="P-77")
    expect(decided).to_contain_text("Normal fundus · Resident")
    username = "resident" + decided.inner_text().partition("Resident ")[2][0]

    resident = sign_in(username, viewport={"width": 390, "height": 800})
    resident.goto("/portfolio")
    count = resident.locator("#C0 td").nth(1)
    seen_before = int(count.inner_text().split()[0])
    resident.get_by_role("link", name="My cases").click()
    resident.get_by_role("link").filter(has_text="P-77").click()
    resident.wait_for_url("**/encounters/*")
    assert resident.locator(".viewer img").first.evaluate("picture => picture.naturalWidth") > 300
    assert resident.evaluate("document.documentElement.scrollWidth") <= 390
    resident.locator("[name=condition]").select_option("C0")
    for box in ("Sharp disc margins", "Normal macula", "Reassurance", "Hard exudates"):
        resident.get_by_role("searchbox").fill(box)
        resident.get_by_role("searchbox").press("Enter")
        resident.get_by_label(box, exact=True).check()
    resident.get_by_role("button", name="Commit answer").click()
    expect(resident.get_by_text("waiting to be marked")).to_be_visible()

    attending.locator("#to-mark").get_by_role("link").click()
    attending.get_by_label("Clear view of the fundus was named").check()
    attending.get_by_label("Feedback").fill("Those are reflections, not exudates.")
    attending.get_by_role("button", name="Save mark").click()
    expect(attending.get_by_text("No answers are waiting")).to_be_visible()

    expect(resident.get_by_text("3 of 10 points: score 2")).to_be_visible()
    expect(resident.get_by_text("Those are reflections")).to_be_visible()
    resident.goto("/portfolio")
    assert int(count.inner_text().split()[0]) == seen_before + 1

    decided.click()
    attending.get_by_label("Basis of consent").fill("Public domain")
    attending.get_by_role("button", name="Approve for the library").click()
    expect(attending.get_by_text("This case is in the teaching library")).to_be_visible()
    attending.get_by_label("Primary condition").select_option("DR")
    attending.locator("[name=severity]:enabled").select_option("mild")
    attending.get_by_role("button", name="Save").click()
    expect(attending.locator("#to-mark")).to_contain_text("Diabetic retinopathy")


def test_a_director_approves_a_checklist_and_marks_a_resident_away(sign_in):
    director = sign_in("director")
    director.get_by_role("link", name="Resident 4").click()
    director.get_by_role("link", name="Their rota and leave").click()
    director.get_by_label("Away through").fill("2099-01-01")
    director.get_by_role("button", name="Save dates").click()
    expect(director.get_by_role("row").filter(has_text="Resident 4")).to_contain_text("On leave")
    director.goto("/checklists")
    director.locator("#C6 summary").click()
    director.get_by_role("button", name="Approve this checklist").click()
    expect(director.locator("#C6 summary")).not_to_contain_text("draft")


def test_a_director_keeps_the_rota_and_tries_a_policy_before_switching(sign_in):
    director = sign_in("director")
    director.goto("/rota")
    roster = b"Name;Cohort;Leave from;Leave to\nresident 3;Autumn;24.12.2098;31.12.2098\n"
    director.get_by_label("CSV or workbook").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": roster}
    )
    director.get_by_role("button", name="Preview").click()
    expect(director.get_by_text("Nothing was changed")).to_be_visible()
    director.get_by_role("button", name="Import roster").click()
    expect(director.locator("#residents")).to_contain_text("Autumn")
    director.get_by_role("link", name="Resident 3").click()
    director.locator("#dated").get_by_role("button", name="Remove").click()
    expect(director.locator("#dated")).to_contain_text("None is coming up")
    for label, day in (("First day", "2098-03-01"), ("Last day", "2098-03-02")):
        director.locator("#dated").get_by_label(label).fill(day)
    director.get_by_role("button", name="Add days").click()
    expect(director.locator("#dated")).to_contain_text("1 Mar 2098 to 2 Mar 2098")
    director.get_by_label("Share of full time").fill("0.9")
    director.get_by_role("button", name="Save the week").click()
    expect(director.get_by_text("Saved.")).to_be_visible()

    director.goto("/allocation")
    director.get_by_label("Graded cases a day").fill("9")
    director.get_by_role("button", name="Try on our history").click()
    expect(director.get_by_text("These are simulations")).to_be_visible(timeout=120_000)
    assert director.request.get("/api/v1/policy").json()["daily_cap"] is None
    director.get_by_role("button", name="Save policy").click()
    expect(director.get_by_text("It applies from the next case")).to_be_visible()
    assert director.request.get("/api/v1/policy").json()["daily_cap"] == 9


def test_a_resident_hands_a_patient_back_and_the_attending_sees_why_it_went_on(sign_in):
    attending = sign_in("attending")
    attending.get_by_label("Patient ID").fill("P-88")
    drop(attending, photograph(5))
    waiting = attending.locator("#waiting").get_by_role("link").filter(has_text="P-88")
    expect(waiting).to_contain_text("Proposed")
    waiting.click()
    attending.get_by_role("button", name="Confirm").click()
    decided = attending.locator("#decided").get_by_role("link").filter(has_text="P-88")
    expect(decided).to_contain_text("Resident")
    number = decided.inner_text().partition("Resident ")[2][0]

    resident = sign_in(f"resident{number}")
    resident.get_by_role("link").filter(has_text="P-88").click()
    resident.get_by_text("Hand this case back").click()
    resident.get_by_label("Why", exact=True).fill("Called to casualty")
    resident.get_by_role("button", name="Hand back").click()
    resident.get_by_role("button", name="Check out").click()
    expect(resident.get_by_text("Checked out")).to_be_visible()
    expect(decided).to_contain_text(re.compile(f"Resident [^{number}]"))
    decided.click()
    attending.get_by_role("link", name="Why not another?").click()
    expect(attending.get_by_role("row").filter(has_text=f"Resident {number}")).to_contain_text(
        "already given this case up"
    )
    attending.goto("/rota")
    expect(attending.get_by_text("Called to casualty")).to_be_visible()


def test_an_administrator_adds_a_resident_who_starts_with_the_initiation(sign_in):
    administrator = sign_in("administrator")
    administrator.get_by_label("Name", exact=True).fill("Resident 5")
    administrator.get_by_label("Username").fill("resident5")
    administrator.locator("[name=role]").select_option("resident")
    administrator.get_by_role("button", name="Add person").click()
    resident = sign_in("resident5", administrator.locator("output code").inner_text())
    expect(resident.get_by_text("Your cases start on")).to_be_visible()
    expect(administrator.locator("#people")).to_contain_text("resident5")
    resident.get_by_role("button", name="Sign out").click()
    expect(resident.get_by_role("button", name="Sign in")).to_be_visible()
