import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from retinue_core.vocabulary import Eye
from retinue_imaging.rop.tortuosity import tortuosity
from retinue_models.evaluation.rop_eyes import agreeing, calling
from retinue_models.examiner import Examiner
from tests.support.infants import infants, overlapping, with_a_ridge
from tests.support.photographs import photograph
from tests.support.processes import retinue


@pytest.fixture(scope="module")
def examiner():
    return Examiner()


def test_the_three_grades_of_plus_come_out_in_order(examiner, data):
    measured = [
        examiner([data / f"infant/plus/{name}.jpg"], Eye.UNKNOWN)[0].plus for name in ("normal", "preplus", "plus")
    ]
    assert measured[0].index < measured[1].index < measured[2].index
    assert sum(vessel.share for vessel in measured[2].vessels) == pytest.approx(1, abs=0.01)


def test_another_eyes_view_is_set_apart(examiner, data):
    pair = overlapping(data)[5]
    stranger = with_a_ridge(data)[0]
    findings, panorama, _ = examiner([*pair, stranger], Eye.LEFT)
    assert [bool(view.outline) for view in findings.views] == [True, True, False]
    assert (max(findings.size) > 700, panorama.shape[1::-1]) == (True, findings.size)


def test_a_ridge_seen_twice_is_one_lesion(examiner, data, tmp_path):
    file = with_a_ridge(data)[0]
    Image.open(file).rotate(12).save(tmp_path / "turned.png")
    once, twice = (examiner(files, Eye.LEFT)[0].lesions for files in ([file], [file, tmp_path / "turned.png"]))
    assert len(twice) == len(once)
    assert max(len(one.boxes) for one in twice) == 2


def test_the_fovea_is_temporal_to_the_disc(examiner, data, tmp_path):
    file = next(row["path"] for row in infants(data) if "disc" in row["masks"])
    ImageOps.mirror(Image.open(file)).save(tmp_path / "mirrored.png")
    left, right = examiner([file], Eye.LEFT)[0], examiner([tmp_path / "mirrored.png"], Eye.RIGHT)[0]
    assert left.fovea[0] - left.disc[0] > 2 * left.disc_diameter
    assert right.disc[0] - right.fovea[0] > 2 * right.disc_diameter


def test_the_command_takes_a_review_draws_a_panorama_and_refuses_an_adult(data, tmp_path):
    file = with_a_ridge(data)[0]
    (tmp_path / "adult.jpg").write_bytes(photograph())
    (tmp_path / "notes.jpg").write_text("no picture")
    found = json.loads(retinue("rop", "assess", file, "notes.jpg", "--json", cwd=tmp_path).stdout)
    assert (found["stage"], found["severity"], list(found["left_out"])) == (
        "undetermined",
        "undetermined",
        ["notes.jpg"],
    )
    (tmp_path / "review.json").write_text(
        json.dumps({"stages": {one["id"]: 3 for one in found["lesions"]}, "zone": "I", "plus": "none"})
    )
    words = retinue("rop", "assess", file, "--review", "review.json", "--panorama", "out.jpg", cwd=tmp_path).stdout
    assert "ETROP: type 1). URGENT" in words
    assert min(Image.open(tmp_path / "out.jpg").size) > 400
    assert "adult" in retinue("rop", "assess", "adult.jpg", cwd=tmp_path, check=False).stderr


def test_the_papers_metrics_on_a_labelled_table(data, tmp_path):
    rows = ["Eyes seen in March", "", "File;Group;Stage;Zone;Plus"]
    for name, labels in (("normal", "0;;none"), ("preplus", "Stage 2;Zone II;Pre-plus"), ("plus", "3;I;Plus")):
        (tmp_path / f"{name}.jpg").write_bytes((data / f"infant/plus/{name}.jpg").read_bytes())
        rows.append(f"{name}.jpg;{name};{labels}")
    (tmp_path / "eyes.csv").write_text("\n".join(rows))
    figures = json.loads(retinue("rop", "evaluate", "--eyes", tmp_path / "eyes.csv").stdout)["eyes"]
    assert (figures["stage"]["eyes"], figures["zone"]["eyes"], figures["plus"]["auc"]) == (3, 2, 1)


def test_agreement_by_a_worked_example():
    truths, answers = [True] * 25 + [False] * 25, [True] * 20 + [False] * 5 + [True] * 10 + [False] * 15
    figures = calling(truths, answers, list(map(float, answers)))
    assert (figures.accuracy, figures.kappa, figures.sensitivity, figures.specificity, figures.f1, figures.auc) == (
        0.7,
        0.4,
        0.8,
        0.6,
        0.727,
        0.7,
    )
    assert agreeing([1, 2], [1, "undetermined"]).accuracy == 0.5


@given(st.floats(0, 6.3), st.floats(0.05, 0.3))
def test_tortuosity_grows_with_the_bends_whichever_way_the_vessel_runs(turn, swing):
    along = np.linspace(0, 4, 60)
    straight, gentle, sharp = (
        tortuosity(np.column_stack([along, one * np.sin(4 * along)])) for one in (0, swing, 2 * swing)
    )
    turned = (along + 1j * swing * np.sin(4 * along)) * np.exp(1j * turn)
    assert straight < 0.01 < gentle < sharp
    assert tortuosity(np.column_stack([turned.real, turned.imag])[::-1]) == pytest.approx(gentle, rel=0.02)


def test_the_shipped_networks_do_as_the_manual_says(data):
    figures = json.loads(retinue("rop", "evaluate", data / "infant", "--tortuosity", data / "tortuosity.csv").stdout)
    drawing, joining = figures["landmarks"]["all"], figures["joining"]
    assert {name: one["mean"] for name, one in drawing["dice"].items()} == pytest.approx(
        {"disc": 0.945, "vessels": 0.604, "ridge": 0.669}, abs=0.01
    )
    assert (joining["overlapping_pairs"]["count"] >= 34, joining["different_eyes"]["count"]) == (True, 0)
    assert joining["median_error"] < 1
    assert figures["tortuosity"]["cross_validated"]["artery"] >= 0.9
    assert figures["tortuosity"]["cross_validated"]["vein"] >= 0.85
