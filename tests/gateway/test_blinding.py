"""Two clinics that differ only in an open case's diagnosis must look the same to the resident, on every route."""

import io
import re

import pytest
from pypdf import PdfReader

from tests.gateway.test_access import TABLE
from tests.support.clinic import ok, open_clinic
from tests.support.photographs import letter, photograph

TRUTHS = [("DR", "easy"), ("C32", "difficult"), ("C33", None)]


def real_case(clinic, condition, level):
    case_id = clinic.patient(photograph(), patient_id="P-1")
    clinic.patient(letter() + condition.encode(), patient_id="P-1")
    encounter = clinic.assigned(condition, level, case_id)
    ok(clinic.attending.post(f"/api/v1/cases/{case_id}/library-approval", json={"basis": "Consent form"}))
    return encounter


def virtual_case(clinic, condition, level):
    clinic.later(days=1)
    if level:
        clinic.shelve(condition, level, photograph())
    else:  # Only another resident's patient makes a virtual case outside the curriculum.
        case_id = clinic.patient(photograph(), taken_on="2026-05-01")
        clinic.validate(case_id, condition)
        ok(clinic.attending.post(f"/api/v1/cases/{case_id}/library-approval", json={"basis": "Consent form"}))
    clinic.later(hours=6)
    (encounter,) = clinic.encounters(state="open")
    return encounter


def all_that_the_resident_sees(folder, give, condition, level):
    with open_clinic(folder) as clinic:
        clinic.installation.services["gateway"].app.state.stopping = True
        resident = clinic.resident()
        clinic.ace(clinic.assigned("C0"))
        encounter = give(clinic, condition, level)
        clinic.settle()
        assert encounter["condition"] == condition
        (shelved,) = clinic.library()
        photographs = [shelved["photographs"][0]["url"].rpartition("/")[2]]
        photographs += [one["id"] for case in clinic.cases() for one in case["photographs"]][:1] or photographs
        seen = {}
        for number, photograph_id in enumerate(photographs, 1):
            ids = {
                "encounter_id": encounter["id"],
                "case_id": encounter["case_id"],
                "resident_id": resident.id,
                "photograph_id": photograph_id,
                "number": number,
                "condition": "DR",
                "library_case_id": shelved["id"],
                "eye": "left",
                "kind": "csv",
            }
            for path in (path for method, path in TABLE if method == "GET"):
                response = resident.get(path.format_map(ids), params={"state": "open"} if number == 1 else None)
                body = re.sub(rb"[0-9a-f]{32,64}", b"ID", response.content)
                if path.endswith(".pdf"):  # It holds the time at which it was made.
                    body = [page.extract_text() for page in PdfReader(io.BytesIO(response.content)).pages]
                    del response.headers["Content-Length"]
                if path in ("/api/v1/encounters", "/residents/{resident_id}/cases"):  # Ids order one day's encounters.
                    body = sorted(body)
                seen[path, number] = (response.status_code, dict(response.headers), body)
        assert clinic.answer(encounter, "C0")["condition"] == condition
        assert resident.get("/api/v1/library").status_code == 200
        return seen


@pytest.mark.parametrize("give", [real_case, virtual_case])
def test_nothing_a_resident_can_reach_depends_on_the_diagnosis_until_they_answer(tmp_path, give):
    first, *others = (all_that_the_resident_sees(tmp_path / truth[0], give, *truth) for truth in TRUTHS)
    assert first["/api/v1/encounters/{encounter_id}/photographs/{number}", 1][0] == 200
    assert first["/encounters/{encounter_id}", 1][0] == 200
    for other in others:
        assert [route for route in first if first[route] != other[route]] == []


def test_a_refused_answer_reveals_nothing(clinic):
    resident, replies = clinic.resident(), set()
    for condition, level in TRUTHS:
        url = f"/api/v1/encounters/{clinic.assigned(condition, level)['id']}"
        answer = resident.post(f"{url}/answer", json={"condition": "DR", "ticks": ["signs/microaneurysms", "no"]})
        remarking = resident.post(f"{url}/remarking", json={"reason": "Why?"})
        replies.add((answer.status_code, answer.text, remarking.status_code, remarking.text))
    assert [(reply[0], reply[2]) for reply in replies] == [(422, 409)]


def test_a_repeated_photograph_cannot_be_looked_up_among_earlier_answers(clinic):
    resident = clinic.resident()
    clinic.shelve("C8")
    for hours in (6, 24):
        clinic.later(hours=hours)
        clinic.ace(clinic.encounters(state="open")[0])
    clinic.later(days=1)
    repeat, *earlier = clinic.encounters()

    def shown():
        listed = ok(resident.get("/api/v1/encounters"))["encounters"]
        fetched = [resident.get(f"/api/v1/encounters/{one['id']}/photographs/1").is_success for one in listed]
        assert fetched == [bool(one["photographs"]) for one in listed]
        return fetched

    assert repeat["case_id"] in [one["case_id"] for one in earlier]
    assert shown() == [True, False, False]
    clinic.answer(repeat)
    assert shown() == [True, True, True]


def test_a_returning_patient_cannot_be_looked_up_by_name(clinic):
    resident = clinic.resident()
    for _ in range(2):
        clinic.later(days=1)
        clinic.assigned("DR", case_id=clinic.patient(patient_id="P-9"))
    clinic.answer(clinic.encounters()[1])
    listed = ok(resident.get("/api/v1/encounters"))["encounters"]
    assert [(one["state"], bool(one["patient"])) for one in listed] == [("open", True), ("to-mark", False)]
