import csv
import io

import openpyxl
import pytest
from pypdf import PdfReader

from retinue_gateway.programme.questionnaire import STATEMENTS
from tests.support.clinic import ok

FORMULAS = ['=HYPERLINK("http://example.org")', "+1", "-2+3", "@SUM(A1)", "0042", "Știință; =1+1, {=A1}"]


def cohort(clinic):
    return {one["resident_id"]: one for one in ok(clinic.director.get("/api/v1/cohort"))["residents"]}


def test_the_cohort_follows_each_answer_mark_and_correction(clinic):
    resident = clinic.resident()
    encounter = clinic.assigned("DR", "difficult")
    assert cohort(clinic)[resident.id]["cases"] == {}
    clinic.ace(encounter)
    standing = cohort(clinic)[resident.id]
    assert (standing["cases"], standing["competent"], standing["patients"], standing["hard_share"]) == (
        {"DR": 1},
        ["DR"],
        1,
        1,
    )
    clinic.validate(encounter["case_id"], "C7", "easy")
    standing = cohort(clinic)[resident.id]
    assert (standing["cases"], standing["competent"], standing["hard_share"]) == ({"DR": 0, "C7": 1}, [], 0)
    assert standing["goals"] == ok(resident.get(f"/api/v1/residents/{resident.id}/portfolio"))["goals"]


def test_a_resident_past_a_milestone_is_behind_in_what_they_lack(clinic):
    late, early = clinic.resident(months=6), clinic.resident(months=1)
    clinic.ace(clinic.assigned("DR"))
    behind = cohort(clinic)[late.id]["behind"]
    assert (behind["goal"], len(behind["conditions"]), "DR" in behind["conditions"]) == ("seen_once", 18, False)
    assert cohort(clinic)[early.id]["behind"] is None
    assert "Has not seen" in clinic.director.get("/programme").text


def test_leniency_compares_markers_on_the_same_residents(clinic):
    clinic.resident()
    for marker, kept in [(clinic.attending, None), (clinic.director, 1)] * 2:
        key = clinic.answer(encounter := clinic.assigned("DR"))["sheet"]["key"]
        ok(marker.post(f"/api/v1/encounters/{encounter['id']}/mark", json={"ticks": key[:kept]}))
    markers = ok(clinic.director.get("/api/v1/markers"))["markers"]
    assert {one["name"]: (one["marks"], one["above_others"]) for one in markers} == {
        "attending": (2, 4),
        "director": (2, -4),
    }


def test_trends_count_each_month_and_the_goals_as_they_stood(clinic):
    resident = clinic.resident()
    clinic.ace(clinic.assigned("DR"))
    clinic.later(days=30)
    clinic.ace(clinic.assigned("C6")), clinic.mark(clinic.answer(clinic.assigned("C6"), "DR"))
    months = ok(resident.get(f"/api/v1/residents/{resident.id}/portfolio"))["months"]
    assert [(one["first_day"], one["cases"], one["mean_score"], one["goals"]["competent"]) for one in months] == [
        ("2026-06-01", 1, 5, 1),
        ("2026-07-01", 2, 2.5, 2),
    ]


@pytest.fixture
def marked(clinic):
    resident = clinic.resident()
    for text in FORMULAS:
        encounter = clinic.assigned(
            "C6", case_id=clinic.patient(patient_name="Secret Patient") if text == "+1" else None
        )
        clinic.mark(clinic.answer(encounter), feedback=text)
    clinic.assigned("C22")
    return resident


def test_text_stays_text_in_a_workbook(clinic, marked):
    sheet = openpyxl.load_workbook(io.BytesIO(clinic.director.get("/api/v1/case-log.xlsx").content)).active
    header, *rows = sheet.rows
    feedback = [row[[cell.value for cell in header].index("Feedback")] for row in rows]
    assert sorted((cell.value, cell.data_type) for cell in feedback) == sorted((text, "s") for text in FORMULAS)
    assert (rows[0][0].is_date, rows[0][8].data_type) == (True, "n")


def test_no_cell_of_a_csv_starts_a_formula_and_none_names_a_patient_or_an_open_case(clinic, marked):
    text = marked.get("/api/v1/case-log.csv").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert sorted(row["Feedback"].removeprefix("'") for row in rows) == sorted(FORMULAS)
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    assert ("Secret" in text, "C22" in text, rows[0]["Checklist"]) == (False, False, "model-written draft")
    stranger = clinic.resident()
    assert len(stranger.get("/api/v1/case-log.csv", params={"resident_id": marked.id}).text.splitlines()) == 1


def test_the_pdf_has_the_goals_the_files_and_the_feedback_in_any_european_script(clinic, marked):
    content = clinic.director.get(f"/api/v1/residents/{marked.id}/portfolio.pdf").content
    text = " ".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages)
    assert all(words in text for words in ("resident1", "1 / 19", "Glaucoma", "Știință", "model-written draft"))
    assert "Secret" not in text


def test_the_questionnaire_comes_once_a_quarter_and_shows_only_totals_of_three(clinic):
    new, *residents = (clinic.resident(months) for months in (2, 3, 4, 5))

    def hand_in(resident, rating):
        return resident.post(
            "/api/v1/questionnaire", json={"ratings": dict.fromkeys(STATEMENTS, rating), "comment": f"Rated {rating}"}
        )

    def first_quarter():
        return ok(clinic.director.get("/api/v1/questionnaire/results"))["quarters"][0]

    assert [hand_in(one, 5).status_code for one in (new, residents[0], residents[0], residents[1])] == [
        409,
        204,
        409,
        204,
    ]
    assert (first_quarter()["returned"], first_quarter()["ratings"], first_quarter()["comments"]) == (2, None, [])
    ok(hand_in(residents[2], 2))
    assert (first_quarter()["ratings"]["fairness"], first_quarter()["reached"]) == ([0, 1, 0, 0, 2], 3)
    assert "4.0" in clinic.director.get("/programme/questionnaire").text
    clinic.later(days=31)
    assert ok(residents[2].get("/api/v1/questionnaire"))["quarter"] == 2


def test_self_test_brings_a_missed_case_back_sooner_and_counts_nowhere(clinic):
    resident = clinic.resident(months=0)
    truth = {clinic.shelve(condition): condition for condition in ("C6", "C8")}
    known, missed = [], []
    for tried, answer in ((known, None), (missed, "DR")):
        case_id = ok(resident.get("/api/v1/self-test"))["library_case_id"]
        outcome = ok(
            resident.post(
                f"/api/v1/self-test/{case_id}", json={"condition": answer or truth[case_id], "confidence": "easy"}
            )
        )
        tried += [case_id, outcome["correct"], outcome["due_at"]]
    assert (known[1], missed[1], missed[2] < known[2]) == (True, False, True)
    assert ok(resident.get("/api/v1/self-test"))["library_case_id"] is None
    clinic.later(days=2)
    question = ok(resident.get("/api/v1/self-test"))
    assert (question["library_case_id"], question["due"], question["learned"]) == (missed[0], 1, 2)
    assert sum(file["count"] for file in clinic.files(resident).values()) == 0


def test_look_alikes_are_of_the_same_condition_the_one_answered_and_others(clinic):
    resident = clinic.resident()
    for condition in ("C6", "C13", "C8"):
        clinic.shelve(condition)
    encounter = clinic.assigned("C6", case_id=clinic.patient())
    url = f"/api/v1/encounters/{encounter['id']}/look-alikes"
    assert resident.get(url).status_code == 403
    clinic.answer(encounter, "C13")
    found = {name: [one["condition"] for one in cases] for name, cases in ok(resident.get(url)).items()}
    assert found == {"same": ["C6"], "answered": ["C13"], "others": ["C8"]}
    ok(clinic.attending.delete(f"/api/v1/library/{ok(resident.get(url))['others'][0]['library_case_id']}"))
    clinic.settle()
    assert ok(resident.get(url))["others"] == []
