from tests.support.clinic import ok
from tests.support.photographs import black, photograph, read_table


def approve(clinic, case_id, **body):
    return clinic.attending.post(f"/api/v1/cases/{case_id}/library-approval", json={"basis": "Consent form"} | body)


def test_an_empty_library_says_where_to_get_a_set(clinic):
    for url in ("/api/v1/library", "/library", "/programme"):
        assert "10.5281/zenodo.7505822" in clinic.director.get(url).text
    clinic.shelve("C0")
    assert "zenodo" not in clinic.director.get("/programme").text


def test_a_case_joins_only_by_a_separate_approval_with_a_basis(clinic):
    case_id = clinic.patient()
    assert approve(clinic, case_id).status_code == 409
    clinic.validate(case_id, "DR", severity="mild")
    assert approve(clinic, case_id, basis=" ").status_code == 422
    assert clinic.library() == []
    ok(approve(clinic, case_id)), ok(approve(clinic, case_id))
    (shelved,) = clinic.library()
    assert [shelved[key] for key in ("condition", "level", "severity", "basis")] == [
        "DR",
        "medium",
        "mild",
        "Consent form",
    ]


def test_only_gradable_photographs_of_the_affected_eye_join(clinic):
    case_id = ok(clinic.send(photograph(1), photograph(2), black(), eye=["left", "right", "left"]))["results"][0][
        "case_id"
    ]
    right = clinic.validate(case_id, "C11", eye="left")["photographs"][0]
    assert approve(clinic, case_id, photograph_ids=[right["id"]]).status_code == 422
    assert [one["eye"] for one in ok(approve(clinic, case_id))["photographs"]] == ["left"]


def test_a_visits_correction_reaches_its_library_copy(clinic):
    case_id = ok(clinic.send(photograph(1), photograph(2), eye=["left", "right"]))["results"][0]["case_id"]
    clinic.validate(case_id, "DR", eye="left")
    ok(approve(clinic, case_id))
    clinic.validate(case_id, "C7", eye="left")
    assert [case["condition"] for case in clinic.library()] == ["C7"]
    clinic.validate(case_id, "C7", eye="right")
    assert clinic.library() == []
    assert [one["eye"] for one in ok(approve(clinic, case_id))["photographs"]] == ["right"]
    clinic.settle()


def test_a_withdrawn_case_is_neither_shown_nor_handed_out(clinic):
    clinic.resident()
    case_id = clinic.shelve("DR")
    url = clinic.library()[0]["photographs"][0]["url"]
    ok(clinic.director.delete(f"/api/v1/library/{case_id}"))
    clinic.later(hours=6)
    assert (clinic.library(), clinic.encounters(), clinic.director.get(url).status_code) == ([], [], 404)


def test_the_nearest_library_case_is_the_look_alike_and_never_the_case_itself(clinic, data):
    rows = [row for row in read_table(data / "resident/labels.csv") if row["split"] == "train"]
    for condition in ("C8", "C25", "C32"):
        row = next(row for row in rows if row["conditions"] == condition)
        clinic.shelve(condition, content=(data / "resident" / row["file"]).read_bytes())
    look_alike, case_id = clinic.shelve("C0", content=photograph(4)), clinic.patient(photograph(0))
    clinic.validate(case_id, "C0")
    ok(approve(clinic, case_id))
    clinic.settle()
    similar = ok(clinic.attending.get(f"/api/v1/cases/{case_id}/similar"))["cases"]
    assert (len(similar), similar[0]["library_case_id"]) == (4, look_alike)
    assert [one["similarity"] for one in similar] == sorted((one["similarity"] for one in similar), reverse=True)
