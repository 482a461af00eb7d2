import sqlite3
from contextlib import closing

from retinue_core.events import CaseDiagnosed
from tests.core.test_events import deliver, history
from tests.support.clinic import ok
from tests.support.photographs import instance, letter, photograph


def everything_stored(clinic):
    return b"".join(file.read_bytes() for file in clinic.folder.rglob("*") if file.is_file())


def pictures(clinic):
    return [file for file in (clinic.folder / "objects").rglob("*") if file.is_file()]


def erase(clinic, **who):
    erased = ok(clinic.administrator.post("/api/v1/erasures", json=who))
    clinic.settle()
    return erased


def test_erasure_reaches_every_copy_and_embedding_and_spares_the_grades_and_other_patients(clinic):
    resident = clinic.resident()
    case_id = clinic.patient(photograph(1), patient_id="ERASE-7731", patient_name="Tobe Forgotten", issuer="Main")
    clinic.patient(letter(), patient_id="ERASE-7731", issuer="Main")
    grade = clinic.ace(clinic.assigned("DR", case_id=case_id))["grade"]
    ok(clinic.attending.post(f"/api/v1/cases/{case_id}/library-approval", json={"basis": "Consent form"}))
    clinic.settle()
    with closing(sqlite3.connect(clinic.folder / "difficulty.sqlite")) as database:
        vectors = [vector for (vector,) in database.execute("SELECT vector FROM embeddings")]
    earlier_events, theirs = history(clinic), len(pictures(clinic))
    other = clinic.patient(photograph(90))
    clinic.settle()
    assert len(vectors) == 2
    assert vectors[0][:64] in everything_stored(clinic)

    assert erase(clinic, patient_id="ERASE-7731", dry_run=True) == {
        "visits": 1,
        "photographs": 2,
        "library_cases": 1,
        "done": False,
    }
    assert len(pictures(clinic)) == theirs + 2
    assert erase(clinic, patient_id="ERASE-7731")["done"]
    deliver(earlier_events, clinic.installation.services.values())
    clinic.settle()

    stored = everything_stored(clinic)
    assert not [
        secret
        for secret in (b"ERASE-7731", b"Tobe Forgotten", *(vector[:64] for vector in vectors))
        if secret in stored
    ]
    assert (len(pictures(clinic)), clinic.library(), [case["id"] for case in clinic.cases()]) == (2, [], [other])
    assert [one["grade"] for one in clinic.files(resident)["DR"]["grades"]] == [grade]
    assert resident.get(f"/encounters/{clinic.encounters()[0]['id']}").status_code == 200
    diagnosed = [
        CaseDiagnosed.FromString(payload) for subject, payload in history(clinic) if subject == "case.diagnosed"
    ]
    assert [one.id for one in diagnosed if one.readings] == [other]


def test_a_resend_is_acknowledged_and_not_kept_but_a_later_visit_is_new(clinic):
    sent = instance(PatientID="P-5")
    ok(clinic.stow(sent))
    erase(clinic, patient_id="P-5")
    clinic.later(days=3)
    assert clinic.stow(sent).status_code == 202
    assert clinic.stow(instance(photograph(2), PatientID="P-5", StudyDate="20260501")).status_code == 202
    assert (clinic.cases(), pictures(clinic)) == ([], [])
    assert clinic.stow(instance(photograph(3), PatientID="P-5")).status_code == 200


def test_nobody_is_left_with_an_open_case_that_has_no_photograph(clinic):
    clinic.resident(), clinic.resident()
    case_id = clinic.patient(patient_id="P-5")
    clinic.assigned("DR", case_id=case_id)
    ok(clinic.attending.post(f"/api/v1/cases/{case_id}/library-approval", json={"basis": "Consent form"}))
    clinic.later(hours=6)
    assert len(clinic.encounters(state="open")) == 2
    erase(clinic, case_id=case_id)
    clinic.later(minutes=1)
    assert clinic.encounters() == []


def test_an_id_that_two_issuers_use_erases_neither_until_one_is_named(clinic):
    _, kept = (clinic.patient(patient_id="77", issuer=issuer) for issuer in ("North", "South"))
    assert clinic.administrator.post("/api/v1/erasures", json={"patient_id": "77"}).status_code == 409
    assert clinic.administrator.post("/api/v1/erasures", json={"patient_id": "78"}).status_code == 404
    erase(clinic, patient_id="77", issuer="North")
    assert [case["id"] for case in clinic.cases()] == [kept]


def test_a_wrong_eye_is_mended_and_the_attending_looks_again(clinic):
    case_id = clinic.patient(eye="left")
    (picture,) = clinic.validate(case_id, "C0")["photographs"]
    for _ in range(2):  # The second changes nothing.
        case = ok(clinic.technician.patch(f"/api/v1/photographs/{picture['id']}", json={"eye": "right"}))
    assert (case["photographs"][0]["eye"], case["needs_review"]) == ("right", True)


def test_a_photograph_moves_to_the_right_patient_and_nothing_of_it_stays_with_the_wrong_one(clinic):
    clinic.resident()
    wrong = clinic.patient(photograph(), patient_id="WRONG", issuer="Main")
    right = clinic.patient(photograph(40), patient_id="RIGHT", issuer="Main", eye="right")
    (picture,) = clinic.validate(wrong, "DR")["photographs"]
    ok(clinic.attending.post(f"/api/v1/cases/{wrong}/library-approval", json={"basis": "The wrong patient's"}))
    assert (
        ok(clinic.technician.patch(f"/api/v1/photographs/{picture['id']}", json={"patient_id": "RIGHT"}))["id"] == right
    )
    clinic.settle()
    assert [[bool(one["rating"]) for one in case["photographs"]] for case in clinic.cases()] == [[True, True]]
    assert (clinic.library(), clinic.encounters(), len(pictures(clinic))) == ([], [], 4)
    assert ok(clinic.send(photograph(), patient_id="WRONG", issuer="Main"))["results"][0]["status"] == "duplicate"

    moved = clinic.case(right)["photographs"][1]
    assert (
        ok(clinic.technician.patch(f"/api/v1/photographs/{moved['id']}", json={"patient_id": "WRONG"}))["id"] == wrong
    )
    for patient_id in ("RIGHT", "WRONG"):
        erase(clinic, patient_id=patient_id)
    assert pictures(clinic) == []


def test_a_removed_photograph_is_gone_for_good(clinic):
    (picture,) = clinic.case(clinic.patient(photograph(), patient_id="P"))["photographs"]
    ok(clinic.technician.delete(f"/api/v1/photographs/{picture['id']}"))
    clinic.settle()
    ok(clinic.send(photograph(), patient_id="P"))
    assert (clinic.cases(), pictures(clinic)) == ([], [])
