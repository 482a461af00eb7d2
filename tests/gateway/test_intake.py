from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.clinic import ok
from tests.support.photographs import black, instance, normal_eye, part10, photograph, read_table, saved


def statuses(response):
    return [result["status"] for result in response.json()["results"]]


def test_every_format_is_told_from_its_content(clinic):
    files = [saved(normal_eye(), kind) for kind in ("JPEG", "PNG", "TIFF", "WEBP")] + [part10(instance())]
    response = clinic.send(*files, patient_id="P-1")
    assert (response.status_code, statuses(response)) == (201, ["stored"] * 5)
    clinic.settle()
    (case,) = clinic.cases()
    assert [one["rating"]["conditions"][0] for one in case["photographs"]] == ["C0"] * 5


def test_every_awkward_file_does_as_expected(clinic, data):
    folder, ratings = data / "awkward", {}
    for row in read_table(folder / "expected.csv"):
        response = clinic.technician.post(
            "/api/v1/cases", files={"files": (row["file"], (folder / row["file"]).read_bytes())}
        )
        (result,) = response.json()["results"]
        clinic.settle()
        assert result["file"] == row["file"]
        if row["expect"] == "refused":
            assert (response.status_code, result["case_id"]) == (422, None)
            assert "truncated" in result["reason"]
            continue
        (kept,) = [one for one in clinic.case(result["case_id"])["photographs"] if one["id"] == result["photograph_id"]]
        if row["expect"] == "ungradable":
            assert (result["status"], kept["rating"], kept["ungradable_reason"]) == (
                "ungradable",
                None,
                result["reason"],
            )
        else:
            assert result["status"] == "stored"
            ratings.setdefault(row["expect"], []).append(kept["rating"])
    (clean,) = ratings["reference"]
    assert all(ratings["accepted"])
    for rating in ratings["same"]:
        assert rating["conditions"] == clean["conditions"]
        assert rating["probabilities"] == pytest.approx(clean["probabilities"], abs=0.1)


def test_one_request_with_no_patient_id_is_one_visit_and_its_resend_adds_nothing(clinic):
    first, again = (clinic.send(photograph(1), photograph(2), eye=["OD", "L"]) for _ in range(2))
    assert (first.status_code, again.status_code, statuses(again)) == (201, 200, ["duplicate"] * 2)
    (case,) = clinic.cases()
    assert [one["eye"] for one in case["photographs"]] == ["right", "left"]
    assert {result["case_id"] for result in again.json()["results"]} == {case["id"]}


def test_simultaneous_resends_make_one_photograph(clinic):
    with ThreadPoolExecutor(8) as pool:
        responses = list(pool.map(lambda _: clinic.send(photograph()), range(8)))
    assert sorted(status for response in responses for status in statuses(response)) == ["duplicate"] * 7 + ["stored"]
    assert len([path for path in (clinic.folder / "objects").rglob("*") if path.is_file()]) == 2


def test_one_bad_file_fails_alone(clinic):
    response = clinic.send(b"not a picture", photograph(), black())
    assert (response.status_code, statuses(response)) == (207, ["refused", "stored", "ungradable"])


def test_fields_may_follow_the_files(clinic):
    parts = [("files", ("a.jpg", photograph())), ("patient_name", (None, "Ștefan <b>")), ("patient_id", (None, "7"))]
    ok(clinic.technician.post("/api/v1/cases", files=parts))
    assert clinic.cases()[0]["patient"] == {"id": "7", "name": "Ștefan <b>"}
    assert "Ștefan &lt;b&gt;" in clinic.attending.get("/queue").text


@pytest.mark.parametrize(
    ("fields", "named"),
    [({"patientid": "7"}, "patientid"), ({"eye": "both"}, "eye"), ({"taken_on": "01/02/2026"}, "taken_on")],
)
def test_a_field_that_is_not_understood_is_named(clinic, fields, named):
    response = clinic.send(photograph(), **fields)
    assert response.status_code == 422
    assert named in response.json()["detail"]
    assert clinic.cases() == []


def test_the_same_patient_on_another_day_is_another_case(clinic):
    first = clinic.patient(patient_id="P-1")
    clinic.later(days=1)
    assert clinic.patient(patient_id="P-1") != first


@pytest.mark.parametrize(
    ("owner", "patients"), [("first-patient", ["A"]), ("new-patient", ["B"]), ("both", ["A", "B"])]
)
def test_a_known_uid_under_another_patient_is_held_for_a_technician(clinic, owner, patients):
    first, second = (instance(SOPInstanceUID="1.2.3", PatientID=patient) for patient in "AB")
    assert clinic.stow(first, second, second).status_code == 200
    assert [case["patient"]["id"] for case in clinic.cases()] == ["A"]
    (held,) = ok(clinic.technician.get("/api/v1/held-photographs"))["photographs"]
    assert (held["first_patient"]["id"], held["new_patient"]["id"]) == ("A", "B")
    assert held["id"] in clinic.technician.get("/upload").text

    ok(clinic.technician.post(f"/api/v1/held-photographs/{held['id']}/ruling", json={"belongs_to": owner}))
    clinic.stow(first, second)
    clinic.settle()
    assert sorted(case["patient"]["id"] for case in clinic.cases()) == patients
    assert all(case["proposal"] for case in clinic.cases())
    assert ok(clinic.technician.get("/api/v1/held-photographs"))["photographs"] == []
