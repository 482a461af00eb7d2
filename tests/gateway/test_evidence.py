"""Heat maps, signs, infants, and the watch on each camera."""

import io

import numpy as np
import pytest
from PIL import Image
from pydicom import uid
from scipy.stats import fisher_exact

from retinue_gateway.cases.corrections import CHANCE, Corrections, has_risen
from retinue_gateway.library.lessons import lessons
from retinue_gateway.tables import Case
from tests.support.clinic import ok
from tests.support.photographs import instance, normal_eye, photograph, saved, split_of


def opacity(response):
    assert response.headers["Content-Type"] == "image/png"
    return np.asarray(Image.open(io.BytesIO(response.content)).getchannel("A"))


def test_each_condition_of_the_differential_has_a_heat_map_and_signs_show_only_where_they_are(clinic, data):
    sick, well = clinic.patient((data / "awkward/clean.jpg").read_bytes()), clinic.patient()
    clinic.settle()
    (shown,), (healthy,) = (clinic.case(case_id)["photographs"] for case_id in (sick, well))
    differential = shown["rating"]["differential"]
    assert (differential[0], len(differential)) == ("DR", 3)
    for code in differential:
        heat = opacity(clinic.attending.get(f"{shown['url']}/heat-maps/{code}"))
        assert (heat.max() > 150, np.median(heat)) == (True, 0)
    absent = next(code for code in shown["rating"]["probabilities"] if code not in differential)
    assert clinic.attending.get(f"{shown['url']}/heat-maps/{absent}").status_code == 404
    outlined, clear = (np.count_nonzero(opacity(clinic.attending.get(one["signs_url"]))) for one in (shown, healthy))
    assert outlined > 10 * clear


def test_a_resident_sees_the_signs_once_they_have_answered(clinic):
    resident = clinic.resident()
    encounter = clinic.assigned("DR", case_id=clinic.patient())
    url = f"/api/v1/encounters/{encounter['id']}"
    assert resident.get(f"{url}/photographs/1/signs").status_code == 404
    clinic.answer(encounter)
    assert resident.get(ok(resident.get(url))["photographs"][0]["signs_url"]).status_code == 200


def test_an_infant_gets_no_proposal_and_no_retake_and_is_taught_by_hand(clinic, data):
    resident = clinic.resident()
    (result,) = ok(clinic.send(split_of(data / "infant", "test")[0]["path"].read_bytes(), patient_id="B"))["results"]
    assert result["status"] == "stored"
    assert "infant" in result["reason"]
    assert "retake" not in result["reason"].lower()
    clinic.patient(patient_id="B")  # A view that screening takes for an adult's.
    clinic.settle()
    case = clinic.case(result["case_id"])
    assert (case["proposal"], [one["infant"] for one in case["photographs"]]) == (None, [True, True])
    assert "An infant: choose the diagnosis" in clinic.attending.get("/queue").text

    encounter = clinic.assigned("C22", "difficult", case["id"], eye="left")
    assert resident.get(f"/api/v1/encounters/{encounter['id']}/photographs/1").status_code == 200
    assert clinic.ace(encounter)["grade"] == 10
    ok(clinic.attending.post(f"/api/v1/cases/{case['id']}/library-approval", json={"basis": "Consent form"}))
    assert (clinic.library()[0]["level"], lessons(clinic.gateway)) == ("difficult", [])


@pytest.mark.parametrize(
    ("tags", "infant"),
    [
        ({"PatientBirthDate": "20260301"}, True),
        ({"PatientAge": "007W"}, True),
        ({"PatientAge": "011M"}, True),
        ({"PatientAge": "012M"}, False),
        ({"PatientAge": "000Y", "PatientBirthDate": "20260601"}, False),
        ({"PatientBirthDate": "19500101", "PatientAge": "076Y"}, False),
    ],
)
def test_the_patients_age_tells_an_infant_whatever_the_picture(clinic, tags, infant):
    ok(clinic.stow(instance(**tags)))
    clinic.settle()
    (case,) = clinic.cases()
    assert (case["photographs"][0]["infant"], case["proposal"] is None) == (infant, infant)


def test_a_form_can_give_the_birth_date_and_it_is_not_kept(clinic):
    assert clinic.case(clinic.patient(born_on="2026-04-17"))["photographs"][0]["infant"]
    assert not any(b"2026-04-17" in file.read_bytes() for file in clinic.folder.glob("*.sqlite*"))


def test_a_washed_out_photograph_is_sent_back_at_once(clinic):
    (result,) = ok(clinic.send(saved(normal_eye().point(lambda value: value * 4))))["results"]
    assert (result["status"], "Lower the flash" in result["reason"]) == ("ungradable", True)


def test_a_secondary_capture_that_screening_faults_is_kept(clinic):
    washed_out = saved(normal_eye().point(lambda value: value * 4))
    assert (
        clinic.stow(instance(washed_out, SOPClassUID=uid.SecondaryCaptureImageStorage, Modality="OT")).status_code
        == 200
    )
    assert "Lower the flash" in clinic.cases()[0]["photographs"][0]["ungradable_reason"]


def test_the_director_is_told_of_the_one_camera_whose_corrections_rose(clinic):
    def validated(camera, cases, corrected):
        for number in range(cases):
            case_id = clinic.visit()
            with clinic.gateway.database.writing() as session:
                case = session.get_one(Case, case_id)
                case.proposed, case.camera = "C0", camera
            body = {"condition": "DR" if number < corrected else "C0", "level": "easy"}
            ok(clinic.attending.post(f"/api/v1/cases/{case_id}/validation", json=body))

    validated("Room 1", 12, 1), validated("<b>Room 2</b>", 12, 1)
    clinic.later(days=40)
    validated("Room 1", 10, 2), validated("<b>Room 2</b>", 10, 8)
    cameras = ok(clinic.director.get("/api/v1/cameras"))["cameras"]
    assert {one["name"]: one["rising"] for one in cameras} == {"Room 1": False, "<b>Room 2</b>": True}
    assert "Corrections have risen for &lt;b&gt;Room 2&lt;/b&gt;: 80%" in clinic.director.get("/programme").text


def test_a_correction_is_counted_under_the_camera_that_the_tags_name(clinic):
    ok(clinic.stow(instance(photograph(), Manufacturer="Acme", ManufacturerModelName="F1", StationName="ROOM3")))
    clinic.settle()
    clinic.validate(clinic.cases()[0]["id"], "C14")
    (camera,) = ok(clinic.director.get("/api/v1/cameras"))["cameras"]
    assert (camera["name"], camera["recent"]) == ("Acme F1 ROOM3", {"cases": 1, "corrected": 1})


@pytest.mark.parametrize("corrected", range(10, 24, 2))
def test_a_rise_is_judged_by_fishers_exact_test(corrected):
    chance = fisher_exact([[corrected, 40 - corrected], [30, 170]], alternative="greater").pvalue
    assert has_risen(Corrections(cases=40, corrected=corrected), Corrections(cases=200, corrected=30)) == (
        chance < CHANCE
    )
