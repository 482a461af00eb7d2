"""The technician's, the attending's and the resident's day in `retinue demo`."""

import re

from playwright.sync_api import expect

from tests.support.browser import PHONE, drop, enter, inspect, press, tour
from tests.support.infants import with_a_ridge
from tests.support.photographs import black, photograph


def arrive(page, patient_id, *contents, eye="left", name=""):
    page.get_by_label("Patient ID").fill(patient_id)
    page.get_by_label("Name").fill(name)
    page.locator("[name=eye]").select_option(eye)
    drop(page, *contents)
    expect(page.locator("output")).to_contain_text("Received")


def listed(attending, where, words):
    return attending.locator(where).get_by_role("link").filter(has_text=words)


def open_proposed(attending, patient_id):
    attending.goto("/queue")
    expect(listed(attending, "#waiting", patient_id)).to_contain_text("Proposed")
    listed(attending, "#waiting", patient_id).click()
    attending.wait_for_url("**/cases/*")


def resident_of(attending, patient_id):
    attending.goto("/queue")
    expect(listed(attending, "#decided", patient_id)).to_contain_text("Resident")
    return listed(attending, "#decided", patient_id).inner_text().partition("Resident ")[2][0]


def zoom(page):
    return float(re.search(r"scale\((.*?)\)", page.locator(".canvas").first.evaluate("one => one.style.transform"))[1])


def test_the_demo_opens_on_one_patient_and_invites_your_own(sign_in):
    attending = sign_in("attending")
    expect(attending.get_by_text("Simulated programme")).to_be_visible()
    expect(attending.locator("#waiting li")).to_have_count(1)
    expect(attending.locator("#waiting li")).to_contain_text("Normal fundus")
    expect(attending.get_by_text("Drop your own fundus photographs")).to_be_visible()
    history = attending.request.get("/api/v1/encounters?limit=1000").json()["encounters"]
    assert len(history) > 100
    assert not any(encounter["photographs"] for encounter in history)


def test_the_whole_loop(sign_in):
    attending, technician = sign_in("attending"), sign_in("technician")
    arrive(technician, "P-77", photograph(), name="<i>Test</i> Patient")
    expect(listed(attending, "#waiting", "<i>Test</i> Patient")).to_contain_text("Proposed: Normal fundus")
    inspect(attending, "queue")
    open_proposed(attending, "P-77")
    inspect(attending, "case")
    attending.keyboard.press("h")
    expect(attending.locator(".layer")).to_have_js_property("naturalWidth", 256)
    press(attending, "c", until="**/cases/*")

    resident = sign_in(f"resident{resident_of(attending, 'P-77')}")
    inspect(resident, "today")
    resident.goto("/portfolio")
    count = resident.locator("#C0 td").nth(1)
    seen_before = int(count.inner_text().split()[0])
    resident.get_by_role("link", name="My cases").click()
    resident.get_by_role("link").filter(has_text="P-77").click()
    resident.wait_for_url("**/encounters/*")
    resident.locator("[name=condition]").select_option("C0")
    for box in ("Sharp disc margins", "Normal macula", "Reassurance", "Hard exudates"):
        resident.get_by_role("searchbox").fill(box)
        resident.get_by_role("searchbox").press("Enter")
    with resident.expect_response(lambda response: "a reflex" in (response.request.post_data or "")):
        resident.get_by_label("Notes").fill("Perhaps a reflex")
    resident.reload()
    expect(resident.get_by_label("Notes")).to_have_value("Perhaps a reflex")
    expect(resident.locator("[data-chosen] .tag")).to_have_count(4)
    inspect(resident, "answer")
    resident.get_by_role("button", name="Commit answer").click()
    expect(resident.get_by_text("waiting to be marked")).to_be_visible()

    expect(attending.locator("#to-mark li")).to_have_count(1)
    press(attending, "m", until="**/encounters/*")
    expect(attending.get_by_label("Normal macula was named")).to_be_checked()
    attending.get_by_label("Clear view of the fundus was named").check()
    expect(attending.locator("[data-result]")).to_contain_text("3 of 10 points")
    expect(attending.get_by_label("What to study")).to_have_value(re.compile("^Review: "))
    attending.keyboard.press("e")
    attending.keyboard.type("Those are reflections, not exudates.")
    inspect(attending, "mark-sheet")
    press(attending, "Control+Enter", until="**/queue")
    expect(attending.get_by_text("No answers are waiting")).to_be_visible()

    expect(resident.get_by_text("3 of 10 points: score 2")).to_be_visible()
    expect(resident.get_by_text("Those are reflections")).to_be_visible()
    expect(resident.locator("li.bad")).to_have_text("Hard exudates")
    inspect(resident, "feedback")
    resident.goto("/portfolio")
    assert int(count.inner_text().split()[0]) == seen_before + 1
    with resident.expect_download() as download:
        resident.get_by_role("link", name="Portfolio as PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    tour(resident, "/portfolio", "/study", "/study/C6", "/questionnaire", "/account")

    listed(attending, "#decided", "P-77").click()
    attending.get_by_label("Basis of consent").fill("Public domain")
    attending.get_by_role("button", name="Approve for the library").click()
    expect(attending.get_by_text("This case is in the teaching library")).to_be_visible()
    attending.wait_for_load_state()
    attending.get_by_label("Primary condition").select_option("DR")
    attending.locator("[name=severity]:enabled").select_option("mild")
    attending.get_by_role("button", name="Save").click()
    expect(attending.locator("#to-mark")).to_contain_text("Diabetic retinopathy")
    tour(attending, "/marking", "/cases", "/library")
    attending.locator(".gallery a").first.click()
    inspect(attending, "library-case")

    resident.goto("/self-test")
    inspect(resident, "self-test")
    resident.get_by_label("Diagnosis").select_option("C6")
    resident.get_by_role("button", name="Show the answer").click()
    expect(resident.locator("#outcome h2")).to_have_text("Not this time Diabetic retinopathy", use_inner_text=True)


def test_an_attending_confirms_corrects_dismisses_and_undoes_each_by_keys_alone(sign_in):
    attending = sign_in("attending")
    arrive(attending, "P-KEYS", photograph(1))
    open_proposed(attending, "P-KEYS")
    url = attending.url
    for keys, decided in (("c", "C0"), ("xgl", "C6"), ("d", None)):
        press(attending, *keys, until=lambda address: address != url)
        case = attending.request.get(url.replace("/cases", "/api/v1/cases")).json()
        assert (case["status"], (case["diagnosis"] or {}).get("condition")) == (
            "validated" if decided else "dismissed",
            decided,
        )
        press(attending, "u", until=url)
        expect(attending.get_by_role("heading", name="Proposed diagnosis")).to_be_visible()
    attending.keyboard.press("x")
    inspect(attending, "chooser")
    attending.keyboard.press("Escape")
    press(attending, "q", until="**/queue")
    press(attending, "j", "Enter", until="**/cases/*")


def test_a_second_attending_is_told_that_the_first_has_decided(sign_in):
    first, second = sign_in("attending"), sign_in("director")
    arrive(first, "P-TWO", photograph(2))
    for page in (first, second):
        open_proposed(page, "P-TWO")
    url = first.url
    second.get_by_label("Primary condition").select_option("C6")
    press(first, "d", until=lambda address: address != url)
    second.get_by_role("button", name="Confirm").click()
    expect(second.locator("output .bad")).to_be_visible()
    assert first.request.get(url.replace("/cases", "/api/v1/cases")).json()["status"] == "dismissed"


def test_a_technician_sees_what_to_retake_and_mends_a_wrong_eye_and_patient(sign_in):
    technician = sign_in("technician", viewport=PHONE)
    drop(technician, black())
    expect(technician.locator("output")).to_contain_text("Retake it")
    inspect(technician, "upload")
    arrive(technician, "P-WRONG", photograph(3))
    technician.get_by_role("link", name="Wrong eye or patient?").click()
    technician.get_by_role("button", name="It is the right eye").click()
    expect(technician.get_by_role("heading", name="Right eye")).to_be_visible()
    technician.get_by_text("It is another patient's").click()
    technician.get_by_label("Their patient ID").fill("P-RIGHT")
    inspect(technician, "visit")
    technician.get_by_role("button", name="Move it").click()
    expect(technician.locator("h1")).to_contain_text("P-RIGHT")


def test_the_viewer_obeys_mouse_touch_and_keys(sign_in):
    attending = sign_in("attending", has_touch=True)
    press(attending, "n", until="**/cases/*")
    stage, picture = attending.locator(".stage").first, attending.locator(".photograph").first
    attending.keyboard.press("+")
    before = picture.bounding_box()["x"]
    attending.keyboard.press("ArrowRight")
    assert (zoom(attending), round(picture.bounding_box()["x"] - before)) == (1.5, -60)
    attending.keyboard.press("0")
    stage.dblclick()
    box = stage.bounding_box()
    x, y, before = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, picture.bounding_box()["x"]
    attending.mouse.down()
    attending.mouse.move(x + 40, y)
    attending.mouse.up()
    assert (zoom(attending), round(picture.bounding_box()["x"] - before)) == (3, 40)
    attending.keyboard.press("0")
    screen = attending.context.new_cdp_session(attending)
    for kind, apart in (("touchStart", 40), ("touchMove", 80), ("touchEnd", None)):
        fingers = [{"x": x + side * apart, "y": y, "id": side + 1} for side in (-1, 1)] if apart else []
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert round(zoom(attending), 1) == 2
    plain = stage.screenshot()
    for key in "rt":
        attending.keyboard.press(key)
        assert stage.screenshot() != plain
        attending.keyboard.press(key)
    attending.keyboard.press("f")
    expect(attending.locator("#viewer:fullscreen")).to_be_visible()


def test_a_resident_is_told_of_a_case_hands_it_back_and_the_attending_sees_why_it_went_on(sign_in):
    attending, residents = sign_in("attending"), {str(number): sign_in(f"resident{number}") for number in range(1, 5)}
    arrive(attending, "P-88", photograph(5))
    open_proposed(attending, "P-88")
    press(attending, "c", until=lambda _: True)
    resident = residents[number := resident_of(attending, "P-88")]
    expect(resident.get_by_text("A new case is waiting")).to_be_visible()
    resident.get_by_role("link").filter(has_text="P-88").click()
    resident.get_by_text("Hand this case back").click()
    resident.get_by_label("Why", exact=True).fill("Called to casualty")
    resident.get_by_role("button", name="Hand back").click()
    resident.wait_for_url("**/today")
    resident.get_by_role("button", name="Check out").click()
    expect(resident.get_by_text("Checked out")).to_be_visible()
    expect(listed(attending, "#decided", "P-88")).to_contain_text(re.compile(f"Resident [^{number}]"))
    listed(attending, "#decided", "P-88").click()
    attending.get_by_role("link", name="Why not another?").click()
    expect(attending.get_by_role("row").filter(has_text=f"Resident {number}")).to_contain_text(
        "already given this case up"
    )
    inspect(attending, "why")
    attending.goto("/rota")
    expect(attending.get_by_text("Called to casualty")).to_be_visible()


def test_an_infants_result_follows_the_doctors_every_change(sign_in, data):
    attending = sign_in("attending")
    arrive(attending, "P-INFANT", with_a_ridge(data)[0].read_bytes())
    expect(listed(attending, "#waiting", "P-INFANT")).to_contain_text("a ridge was found")
    listed(attending, "#waiting", "P-INFANT").click()
    attending.get_by_role("link", name="Review").click()
    attending.wait_for_url("**/rop/left")
    box, result = attending.locator("#panorama image").bounding_box(), attending.locator("#result")
    for landmark, across in (("disc", 0.02), ("fovea", 0.98)):
        attending.get_by_role("button", name=f"Place the {landmark}").click()
        with attending.expect_response(lambda response: response.request.method == "PUT"):
            attending.mouse.click(box["x"] + across * box["width"], box["y"] + box["height"] / 2)
    expect(result.locator("dd").first).to_have_text("I")
    for lesion in attending.locator("[data-found]").all():
        with attending.expect_response(lambda response: response.request.method == "PUT"):
            lesion.select_option("2")
    attending.get_by_label("Plus disease").select_option("plus")
    expect(result.locator("dd")).to_have_text(["I", "2", "Plus", "Type 1"])
    attending.locator("#fovea").hover()
    attending.mouse.down()
    attending.mouse.move(box["x"] + 0.1 * box["width"], box["y"] + box["height"] / 2)
    attending.mouse.up()
    expect(result.locator("dd").first).not_to_have_text("I")
    inspect(attending, "rop")


def test_an_idle_screen_locks_and_returns_to_where_it_was(sign_in, demo):
    attending = sign_in("attending")
    attending.clock.install()
    attending.goto("/cases")
    attending.clock.fast_forward("01:00:00")
    expect(attending.get_by_label("Password")).to_be_visible()
    inspect(attending, "sign-in")
    enter(attending, "attending", demo.printed("Password"))
    assert attending.url.endswith("/cases")
