import io
import json
from zipfile import ZipFile

from retinue_models.datasets.coco import read_coco
from tests.support.clinic import ok
from tests.support.infants import overlapping, with_a_ridge


def examined(clinic, *files, patient_id="P-INFANT"):
    case_id = ok(clinic.send(*(file.read_bytes() for file in files), patient_id=patient_id, eye="left"))["results"][0][
        "case_id"
    ]
    clinic.settle()
    return case_id, f"/api/v1/cases/{case_id}/rop/left"


def test_a_visit_is_reviewed_taught_graded_exported_and_erased(clinic, data, tmp_path):
    resident = clinic.resident()
    case_id, url = examined(clinic, with_a_ridge(data)[0])
    eye, case = ok(clinic.attending.get(url)), clinic.case(case_id)
    assert (case["proposal"], case["photographs"][0]["rating"], case["urgent"], eye["assessment"]["stage"]) == (
        None,
        None,
        False,
        "undetermined",
    )
    assert resident.get(url).status_code == 403
    review = {"stages": {one["id"]: 3 for one in eye["findings"]["lesions"]}, "zone": "II", "plus": "plus"}
    assert ok(clinic.attending.put(url, json={"review": review}))["assessment"]["etrop"] == "type 1"
    assert clinic.director.put(url, json={"review": {"plus": "none"}}).status_code == 409
    assert clinic.case(case_id)["urgent"]

    ok(
        clinic.director.put(
            "/api/v1/conditions/ROP", json={"name": "Retinopathy of prematurity", "topic": "Paediatric retina"}
        )
    )
    assert clinic.ace(clinic.assigned("ROP", case_id=case_id))["competent"]
    assert clinic.files(resident)["ROP"]["count"] == 1

    assert clinic.director.get("/api/v1/rop/training-data.zip").status_code == 409, "no consent is recorded yet"
    ok(
        clinic.attending.post(
            f"/api/v1/cases/{case_id}/library-approval",
            json={"basis": "A public set", "photograph_ids": [case["photographs"][0]["id"]]},
        )
    )
    ZipFile(io.BytesIO(clinic.director.get("/api/v1/rop/training-data.zip").content)).extractall(tmp_path / "coco")
    (boxed,) = read_coco(tmp_path / "coco/annotations.json")
    assert boxed.stages.tolist() == [3] * len(review["stages"])
    assert "P-INFANT" not in json.dumps(json.loads((tmp_path / "coco/annotations.json").read_text()))

    ok(clinic.administrator.post("/api/v1/erasures", json={"patient_id": "P-INFANT"}))
    clinic.later(minutes=1)
    assert clinic.attending.get(eye["panorama_url"]).status_code == 404
    assert [file for file in (clinic.folder / "objects").rglob("*") if file.is_file()] == []


def test_a_late_view_never_replaces_a_review_unasked(clinic, data):
    first, second = overlapping(data)[5]
    _, url = examined(clinic, first)
    ok(clinic.attending.put(url, json={"review": {"plus": "pre-plus"}}))
    examined(clinic, second)
    eye = ok(clinic.attending.get(url))
    assert (eye["newer_views"], len(eye["findings"]["views"]), eye["review"]["plus"]) == (True, 1, "pre-plus")
    assert clinic.attending.get(eye["panorama_url"]).status_code == 200
    eye = ok(clinic.attending.post(f"{url}/restart", json={"revision": eye["revision"]}))
    assert (eye["newer_views"], len(eye["findings"]["views"]), eye["reviewed"]) == (False, 2, False)


def test_the_visits_of_one_eye_line_up_and_nobody_elses(clinic, data):
    first, second = overlapping(data)[5]
    earlier, _ = examined(clinic, first)
    examined(clinic, with_a_ridge(data)[0], patient_id="P-OTHER")
    clinic.later(days=7)
    later, url = examined(clinic, second)
    assert [visit["case_id"] for visit in ok(clinic.attending.get(f"{url}/history"))["visits"]] == [earlier, later]
    assert clinic.attending.get(url.removeprefix("/api/v1")).text.count('<g transform="') == 2
