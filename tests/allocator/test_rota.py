"""The rota within the clinic. Its clock starts on Monday 1 June 2026."""

from datetime import date

import pytest
from sqlalchemy import select

from retinue_allocator.records import read_progress, recount
from retinue_allocator.rota import Placement
from retinue_allocator.tables import Resident
from retinue_core.contracts.rota import Rota
from retinue_core.curriculum import GRADED
from tests.support.clinic import ok
from tests.support.photographs import instance, photograph
from tests.support.standings import SETTINGS

TODAY = {"first": "2026-06-01", "last": "2026-06-01"}


def plan(clinic, resident, **change):
    ok(clinic.director.patch(f"/api/v1/residents/{resident.id}/rota", json=change))


def policy(clinic, **choices):
    ok(clinic.director.put("/api/v1/policy", json=choices))


def attend(resident, here, **more):
    ok(resident.put(f"/api/v1/residents/{resident.id}/attendance", json={"here": here, **more}))


def why_not(clinic, encounter):
    return ok(clinic.director.get(f"/api/v1/encounters/{encounter['id']}/decision"))["why_not"]


def holder(clinic, case_id):
    clinic.later(seconds=2)
    return (clinic.case(case_id)["assignment"] or {}).get("resident_id")


@pytest.mark.parametrize("rules", ["paper", "adaptive"])
def test_whoever_is_not_in_the_clinic_is_passed_over_and_the_director_sees_why(clinic, rules):
    policy(clinic, rules=rules)
    plans = {
        "Was on leave.": {"add_dated": [TODAY | {"duty": "leave"}, TODAY | {"duty": "clinic"}]},
        "Was in theatre.": {"week": {"mon": {"duty": "theatre"}}},
        "Had the day off.": {"week": {"tue": {}}},
        "Was between blocks.": {"blocks": [{"first": "2026-07-01", "last": "2026-08-31"}]},
        "It was a holiday at their site.": {"site": "North"},
        "Had checked out.": {},
    }
    absent = {reason: clinic.resident() for reason in plans}
    for reason, change in plans.items():
        plan(clinic, absent[reason], **change)
    attend(absent["Had checked out."], here=False)
    ok(clinic.director.patch("/api/v1/holidays", json={"add": [TODAY | {"site": "north"}]}))
    present = clinic.resident()
    clinic.shelve("C8")
    encounter = clinic.assigned("DR")
    assert why_not(clinic, encounter) == {resident.id: reason for reason, resident in absent.items()}
    clinic.later(hours=6)
    assert [one["resident_id"] for one in clinic.encounters()] == [present.id]


def test_checking_in_outranks_the_plan_for_that_day_and_can_be_required(clinic):
    policy(clinic, check_in_required=True)
    other, resident = clinic.resident(), clinic.resident()
    plan(clinic, resident, week={"fri": {}})
    case_id = clinic.validate(clinic.visit(), "DR")["id"]
    assert holder(clinic, case_id) is None
    assert "Waiting for a resident" in clinic.attending.get("/queue").text
    assert other.put(f"/api/v1/residents/{resident.id}/attendance", json={"here": True}).status_code == 404
    attend(resident, here=True)
    assert holder(clinic, case_id) == resident.id
    clinic.later(days=1)
    assert clinic.validate(clinic.visit(), "DR")["assignment"] is None


def test_a_patient_goes_to_their_own_site_and_an_unknown_site_restricts_nobody(clinic):
    north, south = clinic.resident(), clinic.resident()
    plan(clinic, north, site="North"), plan(clinic, south, site="North", week={"mon": {"site": "South"}})
    ok(clinic.stow(instance(InstitutionName="SOUTH")))
    cases = [clinic.cases()[0]["id"], clinic.patient(site="South"), clinic.patient(site="General Hospital")]
    assert [clinic.assigned("DR", case_id=one)["resident_id"] for one in cases] == [south.id, south.id, north.id]


@pytest.mark.parametrize(
    ("rota", "months"),
    [
        ({}, 12),
        ({"full_time_share": 0.6}, 8),
        ({"blocks": [{"first": "2026-02-01", "last": "2026-05-15"}, {"first": "2026-09-01", "last": "2026-10-31"}]}, 6),
        ({"blocks": [{"first": "2026-03-01", "last": "2026-05-15"}] * 2}, 4),
    ],
)
def test_the_modules_months_pass_within_blocks_and_slower_part_time(rota, months):
    placement = Placement(date(2026, 1, 1), Rota(**rota))
    days = (date(2025, 12, 31), date(2026, 2, 28), date(2026, 3, 1), date(2027, 1, 1))
    assert [placement.months(day, SETTINGS) for day in days] == [-1, 1, 2, months]


@pytest.mark.parametrize("choice", ["new-resident", "same-resident"])
def test_a_returning_patient_goes_by_the_directors_choice(clinic, choice):
    policy(clinic, returning_patient=choice)
    first = clinic.resident()
    clinic.assigned("DR", case_id=clinic.patient(patient_id="P-9"))
    clinic.later(days=1)
    second = clinic.resident()
    if choice == "new-resident":  # Or the other would have it anyway.
        attend(first, here=False), clinic.assigned("C0"), attend(first, here=True)
    again = clinic.assigned("DR", case_id=clinic.patient(patient_id="P-9"))
    assert again["resident_id"] == (second if choice == "new-resident" else first).id


@pytest.mark.parametrize("rules", ["paper", "adaptive"])
def test_only_a_scarce_condition_passes_the_cap_and_a_dismissal_frees_a_place(clinic, rules):
    policy(clinic, rules=rules, daily_cap=2)
    resident = clinic.resident()
    cases = [clinic.validate(clinic.visit(), condition) for condition in ("DR", "C0", "C8", "C32")]
    assert [bool(case["assignment"]) for case in cases] == [True, True, False, True]
    for case in cases[:2]:
        ok(clinic.attending.post(f"/api/v1/cases/{case['id']}/dismissal", json={"revision": 1}))
    assert holder(clinic, cases[2]["id"]) == resident.id


def test_a_patient_whom_nobody_saw_becomes_one_residents_virtual_case_without_a_name(clinic):
    case_id = clinic.validate(clinic.patient(patient_name="Test Patient"), "C11")["id"]
    clinic.validate(clinic.patient(taken_on="2026-05-29"), "C8")
    clinic.later(days=1)
    residents = [clinic.resident(), clinic.resident()]
    clinic.later(hours=6), clinic.later(days=1)
    (encounter,) = clinic.encounters()
    assert (encounter["case_id"], encounter["kind"]) == (case_id, "virtual")
    assert clinic.case(case_id)["assignment"]["encounter_id"] == encounter["id"]
    (seen,) = [one for resident in residents for one in ok(resident.get("/api/v1/encounters"))["encounters"]]
    assert (seen["patient"], seen["virtual"], len(seen["photographs"])) == (None, True, 1)
    assert clinic.ace(encounter)["competent"]


def test_virtual_cases_do_not_pile_up_over_leave_downtime_or_silence(clinic):
    resident = clinic.resident(months=9)
    for condition in GRADED[:6]:
        clinic.shelve(condition)
    plan(clinic, resident, add_dated=[{"first": "2026-06-01", "last": "2026-06-03", "duty": "leave"}])
    clinic.later(hours=6), clinic.later(days=1)
    assert clinic.encounters() == []
    clinic.later(days=7)
    assert sorted(one["kind"] for one in clinic.encounters()) == ["catch-up", "virtual"]
    clinic.later(days=1), clinic.later(days=1)
    assert len(clinic.encounters()) == 3
    clinic.answer(clinic.encounters()[0])
    clinic.later(days=1)
    assert len(clinic.encounters(state="open")) == 3


def test_a_case_is_handed_back_then_reassigned_and_counts_only_for_its_last_resident(clinic):
    residents = {one.id: one for one in (clinic.resident(), clinic.resident())}
    first = clinic.assigned("DR", case_id=clinic.patient(photograph()))
    case_id, giver = first["case_id"], residents.pop(first["resident_id"])
    ok(giver.post(f"/api/v1/encounters/{first['id']}/hand-back", json={"reason": "She is my aunt"}))
    assert holder(clinic, case_id) in residents
    assert giver.get(f"/api/v1/encounters/{first['id']}").status_code == 404

    (second,) = clinic.encounters()
    assert why_not(clinic, second) == {giver.id: "Had already given this case up."}
    clinic.later(days=1)
    body = {"reason": "Only her resident speaks the language", "to_resident_id": giver.id}
    ok(clinic.attending.post(f"/api/v1/encounters/{second['id']}/reassignment", json=body))
    assert holder(clinic, case_id) == giver.id
    (third,) = clinic.encounters()
    clinic.ace(third)
    assert clinic.attending.post(f"/api/v1/encounters/{third['id']}/reassignment", json=body).status_code == 409
    assert [clinic.files(one)["DR"]["count"] for one in (giver, *residents.values())] == [1, 0]
    kept = ok(clinic.director.get("/api/v1/handovers"))["releases"]
    assert [(one["reason"], one["by_id"]) for one in kept] == [
        (body["reason"], clinic.attending.id),
        ("She is my aunt", giver.id),
    ]
    assert not any(b"my aunt" in file.read_bytes() for file in clinic.folder.glob("[ag]*.sqlite*"))


def test_the_summary_that_decisions_read_always_equals_the_rows(clinic):
    resident = clinic.resident()
    shelved = clinic.shelve("C8")
    clinic.later(hours=6)
    clinic.ace(clinic.encounters()[0])
    corrected, mistaken, dismissed, handed_back = (clinic.assigned(code) for code in ("DR", "C11", "C0", "C6"))
    clinic.ace(corrected), clinic.answer(mistaken, "C32"), clinic.mark(mistaken)
    clinic.validate(corrected["case_id"], "C7", "easy")
    ok(clinic.attending.post(f"/api/v1/cases/{dismissed['case_id']}/dismissal", json={"revision": 1}))
    ok(resident.post(f"/api/v1/encounters/{handed_back['id']}/hand-back", json={"reason": "Busy"}))
    ok(clinic.attending.post(f"/api/v1/library/{shelved}/correction", json={"condition": "C9", "level": "easy"}))
    clinic.settle()
    with clinic.installation.services["allocator"].database.writing() as session:
        kept = read_progress(session.scalar(select(Resident.progress))).exposures
        recount(session, [resident.id])
        assert read_progress(session.scalar(select(Resident.progress))).exposures == kept
    assert {code: (one.seen, one.confused_with) for code, one in kept.items()} == {
        "C7": (1, None),
        "C9": (1, None),
        "C11": (1, "C32"),
    }


def test_the_outlook_follows_the_rota_and_names_what_the_library_lacks(clinic):
    full_time, part_time = clinic.resident(months=2), clinic.resident(months=2)
    plan(clinic, part_time, week={"mon": {}, "tue": {}, "wed": {}}, full_time_share=0.6, cohort="Autumn")
    for code in GRADED[1:]:
        if code != "C32":
            clinic.shelve(code)

    def outlook():
        seen = ok(clinic.director.get("/api/v1/outlook"))
        forecasts = {one["resident_id"]: one for one in seen["forecasts"]}
        return forecasts[full_time.id], forecasts[part_time.id], seen["shortages"]

    stuck, _, shortages = outlook()
    assert (stuck["completion"], stuck["held_up_by"]) == (None, ["C32"])
    assert {"condition": "C32", "cases": 0, "hard_cases": 0, "cases_wanted": 3, "hard_cases_wanted": 2} in shortages
    clinic.shelve("C32")
    sooner, later, _ = outlook()
    assert "2026-08-20" < sooner["completion"] < "2026-10-01" < later["completion"] < "2026-12-15"
    assert "Autumn" in clinic.director.get("/allocation").text


def test_a_trial_plays_the_programmes_own_patients_and_changes_nothing(clinic):
    clinic.resident(months=10)
    assert "10 days" in clinic.director.post("/api/v1/policy/trial", json={}).json()["detail"]
    for _ in range(10):
        clinic.assigned("DR"), clinic.assigned("C0")
        clinic.later(days=1)
    trial = ok(clinic.director.post("/api/v1/policy/trial", json={"rules": "paper", "daily_cap": 1}))
    before, after = (
        {name: one["value"] for name, one in trial[side]["figures"].items()} for side in ("current", "proposed")
    )
    assert (trial["patients"], before["conditions_in_patients"], before["patients_with_no_resident"]) == (20, 2, 0)
    assert after["real_cases"] == after["patients_with_no_resident"] == before["real_cases"] / 2
    assert ok(clinic.director.get("/api/v1/policy"))["rules"] == "adaptive"
    assert len(clinic.encounters()) == 20
