"""The director's and the administrator's day in `retinue demo`."""

import httpx
from playwright.sync_api import expect

from tests.support.browser import inspect, tour
from tests.support.photographs import photograph


def test_a_director_looks_over_the_programme_and_marks_a_resident_away(sign_in):
    director = sign_in("director")
    tour(director, "/programme/balance", "/programme/model", "/programme/questionnaire", "/programme")
    expect(director.locator(".cohort tr")).to_have_count(6)
    with director.expect_download() as download:
        director.get_by_role("link", name="As CSV").click()
    assert len(download.value.path().read_text().splitlines()) > 100
    director.locator(".cohort").get_by_role("link", name="Resident 4").click()
    director.get_by_role("link", name="Their rota and leave").click()
    director.get_by_label("Away through").fill("2099-01-01")
    director.get_by_role("button", name="Save dates").click()
    expect(director.get_by_role("row").filter(has_text="Resident 4")).to_contain_text("On leave")


def test_a_director_approves_a_checklist_and_adds_a_condition_with_its_own(sign_in):
    director = sign_in("director")
    tour(director, "/curriculum/C33", "/curriculum/C33/examples", "/curriculum/C6")
    with director.expect_navigation():
        director.get_by_role("button", name="Approve it as it stands").click()
    tour(director, "/curriculum")
    expect(director.locator("#C6")).to_contain_text("Version")
    director.get_by_label("Name").fill("Angioid streaks")
    director.get_by_role("button", name="Add condition").click()
    for words in ("Radiating streaks", "Peau d'orange"):
        director.locator("[data-section=signs]").get_by_role("button", name="Add a box").click()
        director.keyboard.type(words)
    director.get_by_role("button", name="Publish the checklist").click()
    expect(director.get_by_text("Version 1")).to_be_visible()
    director.get_by_label("Topic").fill("Degenerations")
    director.get_by_role("button", name="Save condition").click()
    director.wait_for_url("**/curriculum")
    director.goto("/study")
    director.get_by_role("link", name="Angioid streaks").click()
    expect(director.get_by_text("Peau d'orange")).to_be_visible()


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
    inspect(director, "rota")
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
    inspect(director, "resident-rota")

    tour(director, "/allocation")
    director.get_by_label("Graded cases a day").fill("9")
    director.get_by_role("button", name="Try on our history").click()
    expect(director.get_by_text("These are simulations")).to_be_visible(timeout=120_000)
    assert director.request.get("/api/v1/policy").json()["daily_cap"] is None
    director.get_by_role("button", name="Save policy").click()
    expect(director.get_by_text("It applies from the next case")).to_be_visible()
    assert director.request.get("/api/v1/policy").json()["daily_cap"] == 9


def test_an_administrator_sets_up_until_a_photograph_arrives_and_then_erases_its_patient(sign_in, new_page, demo):
    administrator = sign_in("administrator")
    tour(administrator, "/start")
    step = administrator.locator("li:has(#has_resident)")
    step.get_by_label("Name", exact=True).fill("Resident 5")
    step.get_by_label("Username").fill("resident5")
    step.get_by_role("button", name="Create an invitation").click()
    resident = new_page()
    resident.goto(step.locator("output code").inner_text())
    inspect(resident, "invitation")
    resident.get_by_label("Choose a password").fill("a long enough password")
    resident.get_by_role("button", name="Set it and sign in").click()
    resident.get_by_role("link", name="My cases").click()
    expect(resident.get_by_text("Your cases start on")).to_be_visible()

    administrator.get_by_label("Name of the PACS").fill("Eye PACS")
    administrator.get_by_role("button", name="Create token").click()
    token = administrator.locator("li:has(#has_pacs) output code").inner_text()
    with httpx.Client(base_url=demo.url, headers={"Authorization": f"Bearer {token}"}, trust_env=False) as pacs:
        assert pacs.post("/api/v1/cases", files={"files": photograph(40)}, data={"patient_id": "P-40"}).is_success
        expect(administrator.get_by_text("The first photograph has arrived")).to_be_visible()
        tour(administrator, "/people")
        administrator.locator(".person").filter(has_text="Eye PACS").get_by_role("button", name="Revoke").click()
        expect(administrator.locator("#tokens")).not_to_contain_text("Eye PACS")
        assert pacs.post("/api/v1/cases", files={"files": photograph(41)}).status_code == 401

    administrator.locator(".person").filter(has_text="resident5").get_by_role("button", name="End sessions").click()
    expect(administrator.get_by_text("Done")).to_be_visible()
    expect(resident.get_by_role("button", name="Sign in")).to_be_visible()

    tour(administrator, "/operations", "/api-reference", "/erasure")
    administrator.get_by_label("Patient ID").fill("P-40")
    for button, said in (("See what there is", "Found."), ("Erase", "Erased.")):
        administrator.get_by_role("button", name=button).click()
        expect(administrator.locator("output")).to_contain_text(f"{said} Visits: 1. Photographs: 1.")
    tour(administrator, "/audit")
    expect(administrator.locator("main")).to_contain_text("erased")
    expect(administrator.locator("main")).not_to_contain_text("P-40")
    assert administrator.goto("/cases/none").status == 403
    inspect(administrator, "error")
    administrator.get_by_role("button", name="Sign out").click()
    expect(administrator.get_by_role("button", name="Sign in")).to_be_visible()
