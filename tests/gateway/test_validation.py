from retinue_inference.network import Network
from tests.support.clinic import ok
from tests.support.photographs import black, photograph


def decide(clinic, case_id, action="validation", by=None, **body):
    return (by or clinic.attending).post(f"/api/v1/cases/{case_id}/{action}", json=body)


def queue(clinic):
    return [case["id"] for case in ok(clinic.attending.get("/api/v1/queue"))["cases"]]


def test_a_correction_takes_the_corrected_conditions_level(clinic):
    case_id = clinic.patient(photograph())
    clinic.settle()
    proposal = clinic.case(case_id)["proposal"]
    assert (proposal["condition"], proposal["eye"]) == ("C0", "left")
    assert ok(decide(clinic, case_id, condition="C0"))["diagnosis"]["level"] == proposal["level"] != "difficult"
    assert ok(decide(clinic, case_id, condition="C11", revision=1))["diagnosis"]["level"] == "difficult"
    assert ok(decide(clinic, case_id, condition="C11", level="easy", revision=2))["diagnosis"]["level"] == "easy"


def test_the_clinic_never_waits_for_the_model(clinic, monkeypatch):
    def down(*_):
        raise RuntimeError("inference is down")

    monkeypatch.setattr(Network, "read", down)
    resident, case_id = clinic.resident(), clinic.patient()
    clinic.installation.bus.settle()
    assert "choose the level" in decide(clinic, case_id, condition="DR").json()["detail"]
    ok(decide(clinic, case_id, condition="DR", level="easy"))
    clinic.installation.bus.settle()
    assert clinic.case(case_id)["assignment"]["resident_id"] == resident.id


def test_an_ungradable_case_is_taught_by_hand(clinic):
    clinic.resident()
    assert clinic.assigned("C25", case_id=clinic.patient(black()))["condition"] == "C25"


def test_a_condition_outside_the_curriculum_has_no_level(clinic):
    assert clinic.validate(clinic.visit(), "C33", "easy")["diagnosis"]["level"] is None


def test_two_attendings_never_overwrite_each_other_but_a_retry_is_harmless(clinic):
    case_id = clinic.visit()
    for _ in range(2):
        assert ok(decide(clinic, case_id, condition="DR", level="easy"))["revision"] == 1
    assert decide(clinic, case_id, by=clinic.director, condition="C7", level="easy").status_code == 409
    assert decide(clinic, case_id, "dismissal", by=clinic.director).status_code == 409
    assert clinic.case(case_id)["diagnosis"]["condition"] == "DR"


def test_urgent_patients_head_the_queue_and_it_empties_overnight(clinic):
    first = clinic.visit()
    clinic.later(minutes=1)
    second = clinic.visit()
    assert queue(clinic) == [first, second]
    ok(clinic.technician.put(f"/api/v1/cases/{second}/urgency", json={"urgent": True}))
    assert queue(clinic) == [second, first]
    clinic.later(days=1)
    assert queue(clinic) == []


def test_an_urgent_condition_in_either_eye_makes_the_case_urgent(clinic):
    assert clinic.validate(clinic.visit(), "DR", eye="left", eyes={"right": ["C22"]})["urgent"]
    assert not clinic.validate(clinic.visit(), "DR")["urgent"]


def test_an_eye_cannot_be_normal_and_diseased(clinic):
    response = decide(clinic, clinic.visit(), condition="C0", level="easy", eye="left", eyes={"left": ["DR"]})
    assert response.status_code == 422


def test_a_photograph_after_validation_keeps_the_resident_and_flags_the_attending(clinic):
    clinic.resident(), clinic.resident()
    case_id = clinic.patient(patient_id="P-1")
    before = clinic.validate(case_id, "DR")
    assert clinic.patient(patient_id="P-1", eye="right") == case_id
    clinic.settle()
    assert queue(clinic) == [case_id]
    assert clinic.case(case_id)["needs_review"]
    assert clinic.validate(case_id, "DR", eye="left")["assignment"] == before["assignment"]
    assert queue(clinic) == []


def test_dismissing_takes_a_case_out_of_teaching_and_can_be_undone(clinic):
    resident = clinic.resident()
    encounter = clinic.assigned("DR")
    clinic.ace(encounter)
    ok(decide(clinic, encounter["case_id"], "dismissal", revision=1))
    clinic.settle()
    assert (clinic.encounters(), clinic.files(resident)["DR"]["count"]) == ([], 0)
    assert ok(decide(clinic, encounter["case_id"], "reopening", revision=2))["status"] == "waiting"
    assert clinic.assigned("DR", case_id=encounter["case_id"])["id"] == encounter["id"]
    assert clinic.files(resident)["DR"]["mean_grade"] == 8
