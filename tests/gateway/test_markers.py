from tests.support.clinic import ok


def to_mark(teacher):
    return [one["id"] for one in ok(teacher.get("/api/v1/me/to-mark"))["encounters"]]


def marker_of(clinic, encounter):
    return ok(clinic.director.get(f"/api/v1/encounters/{encounter['id']}"))["marker"]


def test_a_patients_answer_goes_to_the_attending_who_validated_the_case(clinic):
    clinic.resident()
    other = clinic.account("other", "attending")
    encounters = [clinic.assigned("DR") for _ in range(6)]
    assert to_mark(clinic.attending) == []
    for encounter in encounters:
        clinic.answer(encounter)
    assert (len(to_mark(clinic.attending)), to_mark(other)) == (6, [])


def test_a_virtual_answer_goes_to_the_supervisor(clinic):
    resident = clinic.resident()
    ok(clinic.director.put(f"/api/v1/people/{resident.id}/supervisor", json={"supervisor_id": clinic.director.id}))
    clinic.shelve("C8")
    clinic.later(hours=6)
    (encounter,) = clinic.encounters()
    clinic.answer(encounter)
    assert to_mark(clinic.director) == [encounter["id"]]


def test_cover_takes_the_answers_while_the_marker_is_away_and_gives_them_back(clinic):
    clinic.resident()
    cover, _ = clinic.account("cover", "attending"), clinic.account("third", "attending")
    clinic.answer(encounter := clinic.assigned("DR"))
    away = {"away_until": str(clinic.clock.today()), "cover_id": cover.id}
    ok(clinic.attending.put(f"/api/v1/people/{clinic.attending.id}/cover", json=away))
    assert marker_of(clinic, encounter) == {"id": cover.id, "name": "cover", "covering_for": "attending"}
    assert (to_mark(clinic.attending), to_mark(cover)) == ([], [encounter["id"]])
    clinic.later(days=1)
    assert (to_mark(clinic.attending), to_mark(cover)) == ([encounter["id"]], [])


def test_an_answer_keeps_a_marker_when_two_cover_for_each_other_or_one_leaves(clinic):
    clinic.resident()
    cover = clinic.account("cover", "attending")
    clinic.answer(encounter := clinic.assigned("DR"))
    for away, covering in ((clinic.attending, cover), (cover, clinic.attending)):
        ok(away.put(f"/api/v1/people/{away.id}/cover", json={"away_until": "2099-01-01", "cover_id": covering.id}))
    assert to_mark(clinic.director) == [encounter["id"]]
    ok(cover.put(f"/api/v1/people/{cover.id}/cover", json={}))
    ok(clinic.administrator.patch(f"/api/v1/people/{clinic.attending.id}", json={"active": False}))
    assert to_mark(cover) == [encounter["id"]]


def test_an_answer_can_be_passed_on_but_only_to_a_teacher(clinic):
    resident = clinic.resident()
    clinic.answer(encounter := clinic.assigned("DR"))
    url = f"/api/v1/encounters/{encounter['id']}/marker"
    assert clinic.attending.put(url, json={"marker_id": resident.id}).status_code == 404
    ok(clinic.attending.put(url, json={"marker_id": clinic.director.id}))
    assert to_mark(clinic.director) == [encounter["id"]]


def test_a_preview_gives_the_grade_that_marking_then_gives_and_changes_nothing(clinic):
    clinic.resident()
    key = clinic.answer(encounter := clinic.assigned("DR"))["sheet"]["key"]
    preview = ok(clinic.attending.post(f"/api/v1/encounters/{encounter['id']}/mark/preview", json={"ticks": key[1:]}))
    assert (preview["missed"], clinic.encounter(encounter["id"])["mark"]) == (["Microaneurysms"], None)
    assert clinic.mark(encounter, ticks=key[1:])["grade"] == preview["grade"]


def test_a_draft_is_the_residents_own_and_ends_with_the_answer(clinic):
    resident = clinic.resident()
    encounter, draft = clinic.assigned("DR"), {"condition": None, "ticks": ["signs/microaneurysms"], "notes": "So far"}
    url = f"/api/v1/encounters/{encounter['id']}"
    ok(resident.put(f"{url}/draft", json=draft))
    assert (ok(resident.get(url))["draft"], ok(resident.get(url))["state"]) == (draft, "open")
    assert "So far" not in clinic.attending.get(url).text
    clinic.answer(encounter)
    assert (resident.put(f"{url}/draft", json=draft).status_code, ok(resident.get(url))["draft"]) == (409, None)


def test_undo_puts_back_a_confirmation_a_correction_or_a_dismissal(clinic):
    clinic.resident()
    case_id = clinic.visit()

    def undone():
        case = ok(
            clinic.attending.post(f"/api/v1/cases/{case_id}/undo", json={"revision": clinic.case(case_id)["revision"]})
        )
        clinic.settle()
        return case["status"], case["diagnosis"]

    clinic.validate(case_id, "C6")
    assert undone() == ("waiting", None)
    before = clinic.validate(case_id, "DR", "difficult", severity="severe")["diagnosis"]
    grade = clinic.ace(encounter := clinic.encounters()[0])["grade"]
    stale = clinic.validate(case_id, "C7")["revision"] - 1
    assert clinic.attending.post(f"/api/v1/cases/{case_id}/undo", json={"revision": stale}).status_code == 409
    assert undone() == ("validated", before)
    ok(clinic.attending.post(f"/api/v1/cases/{case_id}/dismissal", json={"revision": clinic.case(case_id)["revision"]}))
    assert undone() == ("validated", before)
    assert clinic.encounter(encounter["id"])["mark"]["grade"] == grade
