import json

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from PIL import Image, ImageOps
from sklearn import metrics as reference

from retinue_core.curriculum import GRADED
from retinue_models.evaluation.metrics import (
    Estimate,
    auc,
    average_precision,
    calibration_error,
    precision_recall_f1,
    resampled,
)
from tests.support.photographs import black, split_of
from tests.support.processes import retinue
from tests.support.sets import small_set


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5), st.integers(1, 3)), min_size=2, max_size=30))
def test_the_metrics_agree_with_scikit_learn_under_ties_and_weights(rows):
    truth, scores, drawn = map(np.array, zip(*rows, strict=True))
    assume(truth.any() and not truth.all())
    weights, called = drawn[None].astype(float), scores > 2
    assert auc(weights, truth, scores)[0] == pytest.approx(reference.roc_auc_score(truth, scores, sample_weight=drawn))
    expected = reference.precision_recall_fscore_support(
        truth, called, average="binary", sample_weight=drawn, zero_division=0
    )
    assert np.ravel(precision_recall_f1(weights, truth[:, None], called[:, None])) == pytest.approx(expected[:3])
    counts = [np.bincount(scores[side], minlength=6) for side in (truth, ~truth)]
    assert average_precision(*counts) == pytest.approx(reference.average_precision_score(truth, scores))


def test_a_patients_two_eyes_give_no_narrower_an_interval_than_one():
    random = np.random.default_rng(0)
    truth = random.random(200) < 0.4
    scores = truth + random.normal(0, 1, 200)
    one, both = (
        Estimate.of(auc(resampled(np.arange(200).repeat(eyes)), truth.repeat(eyes), scores.repeat(eyes)))
        for eyes in (1, 2)
    )
    assert one == both
    assert 0.08 < one.high - one.low < 0.2


def test_calibration_error_is_the_mean_gap_between_confidence_and_outcome():
    # Four said 0.9 and half were right; one said 0.2 and was not: (4 x 0.4 + 0.2) / 5
    assert calibration_error(np.array([1, 1, 0, 0, 0]), np.array([0.9] * 4 + [0.2])) == pytest.approx(0.36)


def test_a_full_size_photograph_shows_retinopathy_as_its_small_copy_does(data, tmp_path):
    originals = sorted((data / "originals").iterdir())
    for number, file in enumerate(originals):
        ImageOps.contain(Image.open(file), (512, 512), Image.Resampling.LANCZOS).save(
            tmp_path / f"{number:02}.webp", quality=80
        )
    lines = retinue("diagnose", *originals, tmp_path, "--json").stdout.splitlines()
    full, small = np.array([json.loads(line)["probabilities"]["DR"] for line in lines]).reshape(2, -1)
    assert abs(np.mean(full - small)) < 0.07


def test_evaluate_measures_what_diagnose_prints_and_owns_up_to_training_photographs(data, tmp_path):
    rows = split_of(small_set(data, tmp_path, train=1, test=1), "test")
    rows[0]["path"].write_bytes(black())
    card = json.loads(retinue("evaluate", tmp_path, "--json").stdout)
    lines = retinue("diagnose", *(row["path"] for row in rows), "--json").stdout.splitlines()
    results = [json.loads(line) for line in lines]
    truth = [[code in row["conditions"].split() for code in GRADED] for row in rows]
    called = [[code in result.get("conditions", ()) for code in GRADED] for result in results]
    scores = [[result.get("probabilities", {}).get(code, 0) for code in GRADED] for result in results]
    macro = card["accuracy"]["macro"]
    assert macro["f1"]["value"] == pytest.approx(reference.f1_score(truth, called, average="macro"), abs=1e-3)
    assert macro["auc"]["value"] == pytest.approx(reference.roc_auc_score(truth, scores), abs=5e-3)
    assert card["turned_away"] == 1
    assert card["trained_on"] > len(rows) / 2
