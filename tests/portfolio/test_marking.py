import pytest

from retinue_core.curriculum import CONDITIONS, GRADED
from tests.support.clinic import ok

TABLE_6 = {
    "Clinical fundus signs": "Microaneurysms; Dot-blot hemorrhages; Hard exudates; Cotton-wool spots; Venous beading; "
    "Intraretinal microvascular anomalies; Neovascularisation of the disc; Neovascularisation elsewhere; "
    "Preretinal hemorrhage; Vitreous hemorrhage; Tractional retinal detachment; Laser spots",
    "Differential diagnosis of macular edema": "Hypertensive retinopathy; Central retinal vein occlusion; "
    "Branch retinal vein occlusion; Choroidal neovascular membrane; Macular edema secondary to epiretinal membrane; "
    "Ruptured microaneurysm; Irvine gass syndrome; Post uveitic macular edema",
    "Differential diagnosis of retinopathy": "Central retinal vein occlusion; Hemiretinal vein occlusion; "
    "Branch retinal vein occlusion; Hypertensive retinopathy; Ocular ischemic syndrome; Terson syndrome; "
    "Valsalva retinopathy; Sickle cell retinopathy; Post-traumatic retinal bleed; Retinal macroaneurysm; "
    "Retinopathy in thalassemia",
    "Management of macular edema": "Observation; Intravitreal anti-VEGF",
    "Management of retinopathy": "Observation; Panfundus laser photocoagulation; Intravitreal anti-VEGF; Vitrectomy",
}


@pytest.fixture
def resident(clinic):
    return clinic.resident()


def checklist(clinic, condition):
    return ok(clinic.attending.get(f"/api/v1/checklists/{condition}"))


def boxes(sectioned):
    return [box["id"] for section in sectioned["sections"] for box in section["boxes"]]


def test_the_diabetic_retinopathy_checklist_is_table_6(clinic):
    sections = checklist(clinic, "DR")["sections"]
    assert {one["title"]: "; ".join(box["label"] for box in one["boxes"]) for one in sections} == TABLE_6


def test_each_condition_has_a_checklist_within_the_vocabulary_and_18_are_drafts(clinic):
    checklists = ok(clinic.attending.get("/api/v1/checklists"))["checklists"]
    assert [one["condition"] for one in checklists] == list(GRADED)
    assert [one["condition"] for one in checklists if not one["draft"]] == ["DR"]
    assert {box for one in checklists for box in boxes(one)} == set(
        boxes(ok(clinic.attending.get("/api/v1/vocabulary")))
    )
    for one in checklists:
        assert list(one["keys"]) == list(CONDITIONS[one["condition"]].severities or ["typical"])
        for key in one["keys"].values():
            assert {"signs", "differential", "management"} <= {box.partition("/")[0] for box in key}


def test_29_of_37_boxes_score_4(clinic, resident):
    every_box, encounter = boxes(checklist(clinic, "DR")), clinic.assigned("DR")
    clinic.answer(encounter, ticks=every_box[:29])
    mark = clinic.mark(encounter, key=every_box)
    assert [mark[name] for name in ("points", "out_of", "score", "grade", "competent")] == [29, 37, 4, 7, True]


def test_a_flawless_answer_on_mild_retinopathy_scores_5(clinic, resident):
    encounter = clinic.assigned("DR", severity="mild")
    clinic.answer(encounter, ticks=checklist(clinic, "DR")["keys"]["mild"])
    assert clinic.mark(encounter)["score"] == 5


@pytest.mark.parametrize("severity", CONDITIONS["DR"].severities)
def test_ticking_the_whole_checklist_scores_1(clinic, resident, severity):
    encounter = clinic.assigned("DR", severity=severity)
    clinic.answer(encounter, ticks=boxes(checklist(clinic, "DR")))
    assert clinic.mark(encounter)["score"] == 1


def test_a_sign_of_the_patients_other_condition_is_no_mistake(clinic, resident):
    encounter = clinic.assigned("DR", severity="mild", eye="left", eyes={"right": ["C14"]})
    named = [*checklist(clinic, "DR")["keys"]["mild"], "signs/small-hard-drusen", "signs/fuchs-spot"]
    clinic.answer(encounter, ticks=named)
    mark = clinic.mark(encounter)
    assert mark["points"] == mark["out_of"] - 1


def test_wrong_diagnosis_scores_zero_and_files_under_the_true_condition(clinic, resident):
    encounter = clinic.assigned("DR")
    clinic.answer(encounter, "C7", checklist(clinic, "DR")["keys"]["moderate"])
    assert clinic.mark(encounter)["grade"] == 0
    files = clinic.files(resident)
    assert (files["DR"]["count"], files["DR"]["mean_grade"], files["C7"]["count"]) == (1, 0, 0)
    assert clinic.mark(encounter, accept_diagnosis=True, revision=1)["grade"] == 8


def test_an_answer_is_final_but_its_retry_is_harmless(clinic, resident):
    encounter = clinic.assigned("DR")
    assert clinic.attending.post(f"/api/v1/encounters/{encounter['id']}/mark", json={}).status_code == 409
    assert clinic.answer(encounter, "C7") == clinic.answer(encounter, "C7")
    assert resident.post(f"/api/v1/encounters/{encounter['id']}/answer", json={"condition": "DR"}).status_code == 409


def test_a_mark_is_not_overwritten_unseen_but_its_retry_is_harmless(clinic, resident):
    encounter = clinic.assigned("DR")
    clinic.answer(encounter)
    assert clinic.mark(encounter, feedback="Look again.") == clinic.mark(encounter, feedback="Look again.")
    assert clinic.director.post(f"/api/v1/encounters/{encounter['id']}/mark", json={}).status_code == 409


def test_a_teaching_file_adds_up(clinic, resident):
    clinic.ace(clinic.assigned("C11", "easy"))
    assert not clinic.files(resident)["C11"]["competent"]
    clinic.later(days=1)
    clinic.ace(clinic.assigned("C11", "difficult"))
    clinic.answer(clinic.assigned("C11"))
    clinic.assigned("C11")
    clinic.later(days=3)
    file = clinic.files(resident)["C11"]
    assert [entry["grade"] for entry in file["grades"]] == [6, 10]
    assert [file[name] for name in ("count", "mean_grade", "days_since_seen", "competent")] == [3, 8, 3, True]
    goals = ok(resident.get(f"/api/v1/residents/{resident.id}/portfolio"))["goals"]
    assert goals == {"seen_once": 1, "seen_three": 1, "competent": 1, "out_of": 19}


def test_a_corrected_diagnosis_refiles_the_case_and_the_allocator_learns_of_it(clinic, resident):
    def as_the_allocator_sees(condition):
        probe = clinic.assigned(condition)
        inputs = ok(clinic.attending.get(f"/api/v1/encounters/{probe['id']}/decision"))["inputs"]
        ok(clinic.attending.post(f"/api/v1/cases/{probe['case_id']}/dismissal", json={"revision": 1}))
        clinic.settle()
        return [inputs["candidates"][resident.id][slot] for slot in ("seen", "best_grade", "competent")]

    encounter = clinic.assigned("C7")
    clinic.ace(encounter)
    assert as_the_allocator_sees("C7") == [1, 8, True]

    clinic.validate(encounter["case_id"], "DR")
    files = clinic.files(resident)
    assert (files["C7"]["count"], files["DR"]["count"], files["DR"]["grades"]) == (0, 1, [])
    assert [one["id"] for one in clinic.encounters(state="to-mark")] == [encounter["id"]]
    assert (as_the_allocator_sees("C7"), as_the_allocator_sees("DR")) == ([0, 0, False], [1, 0, False])
    assert clinic.mark(encounter)["grade"] == 0

    clinic.validate(encounter["case_id"], "C7")
    assert clinic.files(resident)["C7"]["mean_grade"] == 8
    assert as_the_allocator_sees("C7") == [1, 8, True]


def test_a_grade_keeps_its_level_and_its_checklist_version(clinic, resident):
    encounter = clinic.assigned("C19", "difficult")
    clinic.ace(encounter)
    clinic.validate(encounter["case_id"], "C19", "easy")
    written = {"sections": [{"group": "signs", "boxes": {"A white patch": "all"}}]}
    assert ok(clinic.director.post("/api/v1/checklists/C19/versions", json=written))["version"] == 2
    mark = clinic.encounter(encounter["id"])["mark"]
    assert (mark["grade"], mark["checklist_version"], mark["checklist_draft"]) == (10, 1, True)
    newer = clinic.ace(clinic.assigned("C19"))
    assert (newer["out_of"], newer["checklist_version"], newer["checklist_draft"]) == (1, 2, False)


def test_a_checklist_with_no_key_for_a_severity_is_refused(clinic):
    written = {"sections": [{"group": "signs", "boxes": {"Drusen": ["dry"]}}]}
    assert clinic.director.post("/api/v1/checklists/C1/versions", json=written).status_code == 422


def test_grades_say_that_their_checklist_is_a_draft_until_a_director_approves_it(clinic, resident):
    encounter = clinic.assigned("C6")
    clinic.ace(encounter)
    pages = [f"/encounters/{encounter['id']}", "/today"]
    assert all("written draft" in resident.get(page).text for page in pages)
    assert "written draft" in clinic.director.get("/programme").text
    ok(clinic.director.post("/api/v1/checklists/C6/approval"))
    assert not any("written draft" in resident.get(page).text for page in pages)


def test_a_resident_can_ask_for_remarking(clinic, resident):
    encounter = clinic.assigned("DR")
    key = clinic.answer(encounter)["sheet"]["key"]
    clinic.mark(encounter)
    ok(resident.post(f"/api/v1/encounters/{encounter['id']}/remarking", json={"reason": "I named them aloud."}))
    assert [one["remarking_reason"] for one in clinic.encounters(state="to-mark")] == ["I named them aloud."]
    clinic.mark(encounter, ticks=key, revision=1)
    assert clinic.encounters(state="to-mark") == []
    assert [entry["grade"] for entry in clinic.files(resident)["DR"]["grades"]] == [8]


def test_the_attendings_key_stays_with_the_case_in_the_library(clinic, resident):
    encounter = clinic.assigned("DR", case_id=clinic.patient())
    clinic.answer(encounter)
    clinic.mark(encounter, key=["signs/laser-spots"])
    ok(clinic.attending.post(f"/api/v1/cases/{encounter['case_id']}/library-approval", json={"basis": "Consent form"}))
    clinic.resident()
    clinic.later(hours=6)
    (virtual,) = clinic.encounters(state="open")
    assert clinic.answer(virtual)["sheet"]["key"] == ["signs/laser-spots"]


def test_a_case_outside_the_curriculum_is_seen_and_not_graded(clinic, resident):
    encounter = clinic.assigned("C33")
    assert clinic.answer(encounter)["state"] == "seen"
    assert clinic.attending.post(f"/api/v1/encounters/{encounter['id']}/mark", json={}).status_code == 409
    assert clinic.files(resident)["C33"]["count"] == 1
    for client in (resident, clinic.attending):
        assert "not graded" in client.get(f"/encounters/{encounter['id']}").text
