import pytest

from tests.support.clinic import ok
from tests.support.photographs import split_of

CHECKLIST = {"sections": [{"group": "signs", "boxes": {"Angioid streaks": "all", "Subretinal fluid": ["complicated"]}}]}
# It would end a CLIPS fact, a format string and an HTML tag.
AWKWARD = 'Grönblad") (assert (x)) {0} <b>streaks'


def add(clinic, name=AWKWARD, **more):
    return ok(clinic.director.post("/api/v1/conditions", json={"name": name} | more))["code"]


def goals(resident):
    return ok(resident.get(f"/api/v1/residents/{resident.id}/portfolio"))["goals"]


@pytest.mark.parametrize("rules", ["adaptive", "paper"])
def test_a_new_condition_is_seen_until_it_has_a_checklist_and_a_topic_and_is_then_dealt_and_graded(clinic, rules):
    ok(clinic.director.put("/api/v1/policy", json={"rules": rules}))
    resident, code = clinic.resident(), add(clinic, severities=["simple", "complicated"], urgent=True)
    seen = clinic.answer(clinic.assigned(code))
    assert (seen["state"], seen["level"], clinic.case(seen["case_id"])["urgent"]) == ("seen", None, True)

    graded = {"name": AWKWARD, "topic": "Degenerations"}
    assert clinic.director.put(f"/api/v1/conditions/{code}", json=graded).status_code == 409
    ok(clinic.director.post(f"/api/v1/checklists/{code}/versions", json=CHECKLIST))
    clinic.shelve(code, level=None)
    ok(clinic.director.put(f"/api/v1/conditions/{code}", json=graded))
    clinic.later(days=1, hours=6)
    (dealt,) = clinic.encounters(state="open")
    assert (dealt["condition"], dealt["level"], AWKWARD in dealt["reason"]) == (code, "medium", True)
    assert clinic.ace(dealt)["competent"]
    assert goals(resident) == {"seen_once": 1, "seen_three": 0, "competent": 1, "out_of": 20}
    assert clinic.encounter(seen["id"])["state"] == "seen"
    for page in (
        "/programme",
        "/allocation",
        "/curriculum",
        f"/curriculum/{code}",
        f"/study/{code}",
        f"/encounters/{dealt['id']}",
    ):
        assert "<b>streaks" not in ok_page(clinic.director, page)


def ok_page(client, path):
    response = client.get(path)
    assert response.status_code == 200, path
    return response.text


def test_a_condition_that_leaves_the_curriculum_keeps_its_grades_and_its_unmarked_answers(clinic):
    resident = clinic.resident()
    clinic.ace(clinic.assigned("C29"))
    waiting = clinic.answer(clinic.assigned("C29"))
    ok(clinic.director.put("/api/v1/conditions/C29", json={"name": "Laser scars"}))
    clinic.settle()
    clinic.mark(waiting)
    file = clinic.files(resident)["C29"]
    assert (file["name"], file["topic"], len(file["grades"]), goals(resident)["out_of"]) == ("Laser scars", None, 2, 18)


def test_an_unknown_code_and_a_name_that_is_taken_are_refused(clinic):
    resident = clinic.resident()
    assert (
        clinic.attending.post(f"/api/v1/cases/{clinic.visit()}/validation", json={"condition": "N9"}).status_code == 422
    )
    assert (
        resident.post(f"/api/v1/encounters/{clinic.assigned('DR')['id']}/answer", json={"condition": "N9"}).status_code
        == 422
    )
    assert clinic.director.post("/api/v1/conditions", json={"name": "glaucoma "}).status_code == 409


def test_two_directors_never_overwrite_each_others_checklist(clinic):
    edited = {"sections": [{"group": "signs", "boxes": {"Notch": "all"}}], "follows": 1}
    assert [clinic.director.post("/api/v1/checklists/C6/versions", json=edited).status_code for _ in range(2)] == [
        201,
        409,
    ]


def test_a_condition_is_taught_from_ten_photographs_suggested_corrected_and_withdrawn(clinic, data):
    """One of the paper's rare classes, withdrawn, stands in for a condition that nobody has named yet."""
    rows = [row for row in split_of(data / "resident", "train") if row["rare"] == "C33" and not row["conditions"]]
    ok(clinic.director.patch("/api/v1/rare-conditions/C33", json={"on": False}))
    examples, later = rows[:10], rows[10:18]
    code = add(clinic, "A new condition")
    url = f"/api/v1/rare-conditions/{code}"

    def taught():
        clinic.settle()
        return next(
            one for one in ok(clinic.director.get("/api/v1/rare-conditions"))["conditions"] if one["condition"] == code
        )

    def suggested(row):
        case_id = clinic.patient(row["path"].read_bytes())
        clinic.settle()
        return case_id if code in clinic.case(case_id)["proposal"]["suggestions"] else None

    files = [("files", (row["path"].name, row["path"].read_bytes())) for row in examples]
    given = ok(
        clinic.director.post(
            f"{url}/examples", files=[*files, ("files", ("notes.txt", b"no"))], data={"basis": "A public set"}
        )
    )
    assert (given["added"], given["summary"][1].startswith("notes.txt")) == (10, True)
    assert clinic.director.patch(url, json={"on": True}).status_code == 409, "none has been read yet"
    estimate = taught()["estimate"]
    assert (estimate["out_of"], estimate["auc"] > 0.95, estimate["false_in_100"] <= 2.6, taught()["on"]) == (
        10,
        True,
        True,
        False,
    )
    assert suggested(later[0]) is None

    ok(clinic.director.patch(url, json={"on": True}))
    right, wrong, *_ = filter(None, map(suggested, later[1:7]))
    assert "Learned from few examples" in ok_page(clinic.attending, f"/cases/{right}")
    clinic.validate(right, code), clinic.validate(wrong, "C11")
    assert (taught()["examples"], taught()["corrections"]) == (11, 1)
    ok(clinic.administrator.post("/api/v1/erasures", json={"case_id": right}))
    assert taught()["examples"] == 10
    ok(clinic.director.patch(url, json={"on": False}))
    assert suggested(later[7]) is None


def test_the_papers_rare_classes_ship_switched_on_and_a_strange_eye_gets_no_proposal_to_confirm(clinic, data):
    listed = ok(clinic.director.get("/api/v1/rare-conditions"))["conditions"]
    assert sum(one["on"] for one in listed) == 17
    rows = [row for row in split_of(data / "resident", "test") if row["rare"] == "C33" and not row["conditions"]]
    cases = [clinic.patient(row["path"].read_bytes()) for row in rows[:3]]
    clinic.settle()
    proposals = {case_id: clinic.case(case_id)["proposal"] for case_id in cases}
    assert sum("C33" in one["suggestions"] for one in proposals.values()) >= 2
    strange = next(case_id for case_id, one in proposals.items() if one["unfamiliar"])
    assert 'data-key="c"' not in ok_page(clinic.attending, f"/cases/{strange}")
