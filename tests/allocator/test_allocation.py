"""The allocator within the clinic."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from zoneinfo import ZoneInfo

from retinue_core.curriculum import GRADED
from retinue_core.events import CaseValidated, Diagnosis
from tests.support.clinic import ok, open_clinic
from tests.support.processes import eventually


def kinds_today(clinic, resident):
    theirs = clinic.encounters(resident_id=resident.id)
    return sorted(one["kind"] for one in theirs if one["day"] == str(clinic.clock.today()))


def test_fifty_simultaneous_validations_assign_each_case_once_and_fairly(clinic):
    residents, cases = [clinic.resident() for _ in range(10)], [clinic.visit() for _ in range(50)]

    def validate(case_id):
        ok(clinic.attending.post(f"/api/v1/cases/{case_id}/validation", json={"condition": "DR", "level": "easy"}))

    with clinic.installation.bus.running(), ThreadPoolExecutor(50) as pool:
        list(pool.map(validate, cases))
        eventually(lambda: len(clinic.encounters()) == 50)
    assert sorted(one["case_id"] for one in clinic.encounters()) == sorted(cases)
    assert Counter(one["resident_id"] for one in clinic.encounters()) == {one.id: 5 for one in residents}


def test_fifty_events_handled_at_once_and_twice_over_are_as_fair(clinic):
    residents, allocator = [clinic.resident() for _ in range(10)], clinic.installation.services["allocator"]
    diagnosis, day = Diagnosis(condition="DR", level="easy"), str(clinic.clock.today())
    events = [CaseValidated(id=clinic.visit(), revision=1, day=day, diagnosis=diagnosis) for _ in range(50)]
    with ThreadPoolExecutor(50) as pool:
        list(pool.map(allocator.handlers[CaseValidated], events * 2))
    with allocator.database.engine.connect() as connection:
        assigned = connection.exec_driver_sql("SELECT resident_id FROM assignments").scalars()
        assert Counter(assigned) == {one.id: 5 for one in residents}


def test_a_decision_keeps_its_inputs_and_trace_and_replays(clinic):
    clinic.resident(), clinic.resident()
    first, second = clinic.assigned("DR"), clinic.assigned("C11")
    decision = ok(clinic.director.get(f"/api/v1/encounters/{second['id']}/decision"))
    assert decision["trace"] == [{"rule": "a3-fewest-today", "passed_over": [first["resident_id"]]}]
    assert decision["why_not"] == {first["resident_id"]: "Had 1 today, against 0."}
    assert decision["chosen"] == decision["replayed"] == second["resident_id"]
    assert (
        decision["reason"] == second["reason"] == "Of the residents present, this one had the fewest cases today (0)."
    )


def test_with_nobody_present_a_patient_waits_for_the_first_to_return(clinic):
    clinic.resident(months=1)
    resident = clinic.resident()
    roster = f"/api/v1/people/{resident.id}/roster"
    ok(clinic.attending.put(roster, json={"away_until": str(clinic.clock.today())}))
    clinic.settle()
    case_id = clinic.visit()
    assert clinic.validate(case_id, "DR")["assignment"] is None
    ok(clinic.attending.put(roster, json={}))
    clinic.later(seconds=2)
    assert clinic.case(case_id)["assignment"]["resident_id"] == resident.id


def test_virtual_cases_go_out_once_at_the_set_hour_to_those_with_no_patient(clinic):
    busy = clinic.resident()
    clinic.assigned("DR")
    idle, novice = clinic.resident(), clinic.resident(months=0)
    clinic.shelve("C8"), clinic.shelve("C6")
    clinic.later(hours=4, minutes=59)
    assert kinds_today(clinic, idle) == []
    clinic.later(minutes=1)
    clinic.shelve("C1")
    clinic.later(hours=1)
    assert [kinds_today(clinic, one) for one in (busy, idle, novice)] == [["real"], ["virtual"], []]


def test_days_are_the_clinics_working_days_in_its_own_time_zone(tmp_path):
    with open_clinic(tmp_path, time_zone=ZoneInfo("Pacific/Auckland"), working_days="mon") as clinic:
        resident = clinic.resident()
        clinic.shelve("C8"), clinic.shelve("C6")
        clinic.later(seconds=1)  # 21:00 on Monday there.
        assert kinds_today(clinic, resident) == ["virtual"]
        clinic.later(days=1)
        assert len(clinic.encounters()) == 1


def test_a_photograph_is_not_repeated_while_a_new_one_is_left_nor_while_it_is_unmarked(clinic):
    clinic.resident()
    shelved = {clinic.shelve("C8"), clinic.shelve("C8")}
    clinic.later(hours=6), clinic.later(days=1), clinic.later(days=1)
    second, first = clinic.encounters()
    assert {first["case_id"], second["case_id"]} == shelved
    clinic.ace(first), clinic.ace(second)
    clinic.later(days=1)
    assert clinic.encounters()[0]["case_id"] == first["case_id"]


def test_an_empty_shelf_is_reported_and_made_good_the_same_day(clinic):
    resident = clinic.resident()
    clinic.later(hours=6)
    (shelf,) = ok(clinic.director.get("/api/v1/empty-shelves"))["shelves"]
    assert (shelf["resident_id"], shelf["kind"], shelf["conditions"]) == (resident.id, "virtual", sorted(GRADED))
    assert "could not supply 1 virtual case." in clinic.director.get("/programme").text
    clinic.shelve("C8")
    clinic.later(seconds=2)
    assert kinds_today(clinic, resident) == ["virtual"]
    assert ok(clinic.director.get("/api/v1/empty-shelves"))["shelves"] == []


def test_a_resident_who_is_behind_gets_one_more_case_a_day(clinic):
    resident = clinic.resident(months=5)
    clinic.assigned("DR")
    clinic.shelve("C8"), clinic.shelve("C6"), clinic.shelve("DR")
    clinic.later(hours=6)
    assert kinds_today(clinic, resident) == ["catch-up", "real"]


def test_a_patient_outside_the_curriculum_reaches_the_others_once_approved_one_a_day(clinic):
    first = clinic.resident()
    cases = [clinic.assigned(condition, case_id=clinic.patient())["case_id"] for condition in ("C33", "OTHER")]
    second = clinic.resident()
    clinic.later(hours=6)
    assert kinds_today(clinic, second) == []
    for case_id in cases:
        ok(clinic.attending.post(f"/api/v1/cases/{case_id}/library-approval", json={"basis": "Consent form"}))
    for expected in (["shared"], ["shared"], []):
        clinic.later(days=1)
        assert (kinds_today(clinic, first), kinds_today(clinic, second)) == ([], expected)


def test_a_resident_who_meets_all_three_goals_is_shown_the_rare_classes(clinic):
    resident = clinic.resident()
    clinic.shelve("C33")
    for condition in GRADED:
        clinic.assigned(condition), clinic.assigned(condition)
        last = clinic.assigned(condition)
        if condition == GRADED[-1]:
            clinic.later(hours=6)
            assert "rare" not in kinds_today(clinic, resident)
        clinic.ace(last)
    for expected in (["rare"], []):
        clinic.later(days=1)
        assert kinds_today(clinic, resident) == expected
