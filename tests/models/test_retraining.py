"""A clinic whose attendings disagree with the model retrains it."""

import shutil
from contextlib import suppress
from importlib.util import find_spec

import numpy as np
import pytest
from sqlalchemy import select

from retinue_core.bundle import NETWORK, Bundle
from retinue_core.errors import Refusal
from retinue_core.promotions import Promotions
from retinue_difficulty.tables import Embedding
from retinue_gateway.library.lessons import lessons
from retinue_gateway.library.shelving import import_photograph
from retinue_imaging.fingerprint import find_twin, fingerprint
from retinue_models import SHIPPED_BUNDLE
from retinue_models.diagnoser import adult_fundus
from tests.support.clinic import ok, open_clinic
from tests.support.needs import need
from tests.support.photographs import photograph, split_of
from tests.support.processes import retinue
from tests.support.sets import at_a_small_size, small_set

SHIPPED = Bundle(SHIPPED_BUNDLE).manifest.version


@pytest.fixture(scope="module")
def stocked(data, tmp_path_factory):
    """Its library holds photographs that the model never trained on, and calls every normal eye tessellated."""
    folder, held_out = tmp_path_factory.mktemp("stocked"), Bundle(SHIPPED_BUNDLE).held_out.fingerprints
    (folder / "pseudonym.key").write_bytes(bytes(32))
    rows = (row for row in split_of(data / "resident", "train") if row["conditions"] in ("C0", "DR"))
    with open_clinic(folder) as clinic:
        shelved = 0
        while shelved < 110:
            row = next(rows)
            with suppress(Refusal):  # Screening turns a few away.
                if find_twin(held_out, fingerprint(adult_fundus(row["path"]))) is not None:
                    condition, content = row["conditions"].replace("C0", "C9"), row["path"].read_bytes()
                    shelved += import_photograph(clinic.gateway, content, [condition], None, "left", "Test")[1]
        # Or each test would wait for the model to rate them all.
        with clinic.gateway.database.engine.begin() as connection:
            connection.exec_driver_sql("UPDATE outbox SET sent = 1")
    return folder


def rating(clinic, case_id):
    clinic.settle()
    return clinic.case(case_id)["photographs"][0]["rating"]


def test_a_better_head_is_promoted_under_a_running_clinic_and_rolled_back(stocked, tmp_path):
    with open_clinic(shutil.copytree(stocked, tmp_path / "data")) as clinic:
        before = clinic.patient(photograph(1))
        assert rating(clinic, before)["conditions"][0] == "C0"
        assert "Promoted." in retinue("retrain", "--data-dir", clinic.folder).stdout
        shipped, promoted = (
            line.split() for line in retinue("model", "list", "--data-dir", clinic.folder).stdout.splitlines()
        )
        after = rating(clinic, clinic.patient(photograph(2)))
        assert (shipped[0], after["model"]) == (SHIPPED, promoted[0])
        assert after["probabilities"]["C9"] > 10 * rating(clinic, before)["probabilities"]["C9"]
        assert rating(clinic, before)["model"] == SHIPPED

        old, new = Bundle(SHIPPED_BUNDLE), Promotions(clinic.gateway.settings, SHIPPED_BUNDLE).current()
        read, myopia = old.held_out, old.manifest.conditions.index("C8")
        kept = [one.probabilities(read.logits, read.embeddings)[read.labels[:, myopia], myopia] for one in (old, new)]
        assert np.mean(kept[1]) == pytest.approx(np.mean(kept[0]), abs=0.1), "it forgot what the library lacks"

        worse = retinue("retrain", "--candidate", SHIPPED_BUNDLE, "--data-dir", clinic.folder)
        assert "the model in use stays" in worse.stdout
        in_flight = clinic.patient(photograph(3))
        clinic.installation.bus._relay(clinic.installation.services["gateway"], "case.received")
        assert retinue("model", "rollback", "--data-dir", clinic.folder).stdout == f"{SHIPPED} is in use.\n"
        assert rating(clinic, in_flight)["model"] == promoted[0]
        assert rating(clinic, clinic.patient(photograph(4)))["model"] == SHIPPED
        assert "nothing to roll back" in retinue("model", "rollback", "--data-dir", clinic.folder, check=False).stderr
        assert "promoted a model" in clinic.administrator.get("/api/v1/audit").text


def test_the_whole_network_can_be_retrained_on_the_library(stocked, data, tmp_path, monkeypatch):
    need(find_spec("torch"), "the train extra: make train-extra")
    folder, rehearsal = shutil.copytree(stocked, tmp_path / "data"), small_set(data, tmp_path / "set", train=10, test=0)
    assert "Add more of" in retinue("retrain", "--encoder", "--data-dir", folder, check=False).stderr
    options = ["--with", rehearsal, "--minutes", 0.01, "--dry-run", "--data-dir", folder]
    compared = at_a_small_size(monkeypatch, "retrain", "--encoder", *options).stdout.splitlines()
    assert compared[1].endswith(SHIPPED)
    assert SHIPPED not in compared[2]
    assert not any(folder.glob("models/*"))


def test_a_small_library_is_told_how_much_more_it_needs(clinic):
    assert "try again with about 100" in retinue("retrain", "--data-dir", clinic.folder, check=False).stderr


def test_embeddings_follow_a_new_encoder_and_old_ratings_stay(clinic, tmp_path):
    shelved, visit = clinic.shelve("C8"), clinic.patient()
    before = rating(clinic, visit)
    other = Bundle(shutil.copytree(SHIPPED_BUNDLE, tmp_path / "other"))
    other.manifest.model_copy(update={"version": "other", "encoder": "other"}).save(other.folder)
    Promotions(clinic.gateway.settings, SHIPPED_BUNDLE).promote(Bundle(other.folder))
    (other.folder / NETWORK).unlink()

    def similar(case_id):
        clinic.settle()
        return [one["library_case_id"] for one in ok(clinic.attending.get(f"/api/v1/cases/{case_id}/similar"))["cases"]]

    later = clinic.patient()
    assert similar(later) == []
    for _ in range(3):
        clinic.installation.services["inference"].job()
    assert similar(later) == similar(visit) == [shelved]
    with clinic.installation.services["difficulty"].database.reading() as session:
        assert set(session.scalars(select(Embedding.model))) == {"other"}
    assert rating(clinic, visit) == before


def test_a_lesson_has_its_own_eyes_diagnoses_and_a_returning_patient_is_one_patient(clinic):
    for number in (1, 2):
        clinic.later(days=1)
        case_id = clinic.patient(photograph(number), patient_id="P-7", eye="left")
        clinic.validate(case_id, "DR", eye="left", eyes={"left": ["C14"], "right": ["C6"]})
        ok(clinic.attending.post(f"/api/v1/cases/{case_id}/library-approval", json={"basis": "Consent form"}))
    ok(clinic.attending.delete(f"/api/v1/library/{clinic.shelve('C8')}"))
    first, second = lessons(clinic.gateway)
    assert (first.conditions, first.patient) == (second.conditions, second.patient)
    assert first.conditions == {"DR", "C14"}


def test_a_taught_condition_survives_a_new_encoder(clinic, data, tmp_path):
    code = ok(clinic.director.post("/api/v1/conditions", json={"name": "A new condition"}))["code"]
    rows = [row for row in split_of(data / "resident", "train") if row["rare"] == "C33"][:6]
    files = [("files", (row["path"].name, row["path"].read_bytes())) for row in rows]
    ok(clinic.director.post(f"/api/v1/rare-conditions/{code}/examples", files=files, data={"basis": "A public set"}))
    clinic.settle()
    ok(clinic.director.patch(f"/api/v1/rare-conditions/{code}", json={"on": True}))
    before = ok(clinic.director.get("/api/v1/rare-conditions"))["conditions"][0]
    other = Bundle(shutil.copytree(SHIPPED_BUNDLE, tmp_path / "other"))
    other.manifest.model_copy(update={"version": "other", "encoder": "other"}).save(other.folder)
    Promotions(clinic.gateway.settings, SHIPPED_BUNDLE).promote(Bundle(other.folder))
    assert ok(clinic.director.get("/api/v1/rare-conditions"))["conditions"][0]["examples"] == 0
    for _ in range(8):
        clinic.installation.services["inference"].job()
    clinic.settle()
    assert ok(clinic.director.get("/api/v1/rare-conditions"))["conditions"][0] == before
    assert (before["condition"], before["on"], before["examples"]) == (code, True, 6)


def test_forty_photographs_adapt_the_model_to_a_camera_that_misleads_it(stocked, tmp_path):
    with open_clinic(shutil.copytree(stocked, tmp_path / "stocked")) as clinic:
        for lesson in lessons(clinic.gateway)[:40]:
            (folder := tmp_path / "camera" / min(lesson.conditions)).mkdir(parents=True, exist_ok=True)
            (folder / lesson.key.rpartition("/")[2]).write_bytes(clinic.gateway.objects.get(lesson.key))
    assert "Promoted." in retinue("adapt", tmp_path / "camera", "--data-dir", tmp_path / "data").stdout
    assert len(retinue("model", "list", "--data-dir", tmp_path / "data").stdout.splitlines()) == 2
