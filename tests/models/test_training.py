"""Real training, for a few steps on a few real photographs."""

import json
import math
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import onnxruntime
import pytest

from retinue_core.bundle import NETWORK, Bundle, probabilities_of
from retinue_core.curriculum import GRADED
from retinue_imaging.fingerprint import find_twin
from retinue_imaging.fundus import equalised
from retinue_imaging.runtime import INPUT
from retinue_models import SHIPPED_BUNDLE
from retinue_models.datasets.resident_set import read_examples
from retinue_models.training.calibration import calibrate, thresholds
from retinue_models.training.photographs import load_photographs
from retinue_models.training.recipes import RECIPES, Phase
from tests.support.needs import need
from tests.support.photographs import split_of
from tests.support.processes import retinue
from tests.support.sets import SMALL_SIDE, at_a_small_size, small_set, write_set


@pytest.fixture(scope="module")
def torch():
    need(find_spec("torch"), "the train extra: make train-extra")
    import torch

    return torch


@pytest.fixture(scope="module")
def small(data, tmp_path_factory):
    return small_set(data, tmp_path_factory.mktemp("small"), train=12, test=1)


@pytest.fixture(scope="module")
def photographs(small):
    return load_photographs(read_examples(small, "train"))


def test_the_contrastive_loss_takes_any_shared_condition_as_a_positive(torch):
    from retinue_models.training.losses import supervised_contrastive

    conditions = [{0, 1}, {1}, {2}, set()] * 2
    vectors = torch.randn(8, 5, generator=torch.Generator().manual_seed(0))
    unit, expected = vectors / vectors.norm(dim=1, keepdim=True), []
    for anchor in range(8):
        odds = {other: math.exp(unit[anchor] @ unit[other] / 0.1) for other in range(8) if other != anchor}
        positives = [other for other in odds if conditions[anchor] & conditions[other] or other % 4 == anchor % 4]
        expected.append(np.mean([-math.log(odds[other] / sum(odds.values())) for other in positives]))
    labels = torch.tensor([[float(code in own) for code in range(3)] for own in conditions])
    assert float(supervised_contrastive(vectors, labels)) == pytest.approx(np.mean(expected), rel=1e-4)


def test_a_label_that_the_source_never_annotates_teaches_nothing(torch):
    from retinue_models.training.losses import cross_entropy

    logits = torch.zeros(1, 2, requires_grad=True)
    cross_entropy(logits, torch.zeros(1, 2), torch.tensor([[True, False]])).backward()
    assert logits.grad.tolist() == [[0.5, 0]]


def test_calibration_undoes_a_sampler_that_favoured_rare_conditions():
    random = np.random.default_rng(0)
    true_logits = random.normal(np.linspace(-6, -1, 10), 2, (3000, 10))
    labels = random.random(true_logits.shape) < probabilities_of(true_logits)
    logits = 1.5 * true_logits - np.log(labels.mean(axis=0))
    slope, shift = calibrate(logits, labels, labels.mean(axis=0))
    calibrated = probabilities_of(slope * logits + shift)
    assert np.abs(calibrated - probabilities_of(true_logits)).mean() < 0.01
    assert all(0.1 < threshold < 0.5 for threshold in thresholds(calibrated, labels))


def test_the_texture_head_finds_a_sign_in_any_pooling_and_ignores_labels_that_are_unknown(torch, photographs):
    from retinue_models.training.texture import fit_texture_head

    random, myopia = np.random.default_rng(0), GRADED.index("C8")
    truth, known = photographs.labels[:, myopia], photographs.known.copy()
    known[np.flatnonzero(truth)[::2], myopia] = False
    unsaid = replace(photographs, labels=photographs.labels & known, known=known)
    for pooling in range(3):
        textures = random.normal(5, 1, (2, len(photographs), 3, 40))
        textures[:, truth, pooling, :10] += 3
        learned_on, unseen = textures.reshape(2, len(photographs), -1)
        weights, biases = fit_texture_head(learned_on, unsaid)
        scores = (unseen @ weights + biases)[:, myopia]
        assert scores[truth].min() > np.percentile(scores[~truth], 99)


def test_held_out_patients_are_whole_and_a_model_that_carries_on_never_holds_out_what_it_trained_on(photographs):
    held, shipped = photographs.held_out(None), Bundle(SHIPPED_BUNDLE)
    assert 0.1 < held.mean() < 0.15
    assert not set(photographs.patients[held]) & set(photographs.patients[~held])
    prints = photographs[photographs.held_out(shipped)].fingerprints
    assert len(prints)
    assert all(find_twin(shipped.trained_on.fingerprints, bytes(one)) is None for one in prints)


def test_a_run_that_is_interrupted_ends_on_the_same_weights_and_learns(torch, photographs, tmp_path, monkeypatch):
    from retinue_models.training import fitting
    from retinue_models.training.resnext import ResNeXt

    recipe = replace(RECIPES["retinue"], phases=(Phase(0.5, 64, 1), Phase(1, 64, 2)), batch={"cpu": 8, "cuda": 8})
    two_conditions = photographs[photographs.labels[:, [GRADED.index("C8"), GRADED.index("C25")]].any(axis=1)]
    losses = []

    def run(name, stop_at=None):
        def report(progress):
            losses.append(progress.loss)
            if progress.steps == stop_at:
                monkeypatch.setattr(fitting, "CHECKPOINT_SECONDS", 0)
            elif progress.steps - 1 == stop_at:
                monkeypatch.undo()
                raise KeyboardInterrupt

        begun = fitting.Fitting(ResNeXt(pretrained=True), recipe, two_conditions, tmp_path / name, seed=0)
        return begun.run(fitting.Budget(8 * 16, math.inf), report).cpu().state_dict()

    unbroken = run("unbroken")
    assert losses[-1] < 0.9 * losses[0]
    with pytest.raises(KeyboardInterrupt):
        run("broken", stop_at=5)
    resumed = run("broken")
    assert len(losses) == 2 * 16
    assert all(torch.allclose(unbroken[name], resumed[name], atol=1e-3) for name in unbroken)


def test_the_shipped_file_loads_back_into_the_network_that_it_came_from(torch, photographs):
    from retinue_models.training.bundling import network_of

    bundle = Bundle(SHIPPED_BUNDLE)
    views = equalised(photographs.fundus(0), bundle.manifest.input_side)[None]
    with torch.no_grad():
        maps = network_of(bundle).eval()(torch.tensor(views))[1]
    # In fp32, which the served network is not on every processor.
    shipped = onnxruntime.InferenceSession(SHIPPED_BUNDLE / NETWORK).run(None, {INPUT: views})[2]
    assert np.abs(maps.numpy() - shipped).max() < 0.01


def test_the_papers_recipe_gives_a_bundle_and_close_ups_carry_on_from_it(torch, small, tmp_path, monkeypatch):
    first, second = tmp_path / "first", tmp_path / "second"
    trained = at_a_small_size(monkeypatch, "train", small, "--out", first, "--recipe", "paper", "--epochs", 0.2)
    assert "100%" in trained.stderr
    assert "finished model" in retinue("train", small, "--out", first, check=False).stderr
    card = json.loads(retinue("evaluate", small, "--model", first, "--json").stdout)
    assert card["model"]["input_side"] == SMALL_SIDE
    assert card["accuracy"]["macro"]["auc"]["value"] > 0.65

    closely = ["train", small, "--out", second, "--recipe", "close-up", "--minutes", 0.05]
    assert "--from" in retinue(*closely, check=False).stderr
    at_a_small_size(monkeypatch, *closely, "--from", first)
    earlier, later = Bundle(first), Bundle(second)
    assert later.manifest.training.started_from == earlier.manifest.version
    assert np.array_equal(later.trained_on.difficulties, earlier.trained_on.difficulties)
    line = retinue("diagnose", split_of(small, "test")[0]["path"], "--model", second, "--json").stdout
    assert json.loads(line)["model"] == later.manifest.version


def test_a_set_that_lacks_a_condition_is_refused(torch, small, tmp_path):
    lacking = write_set(tmp_path / "set", [row for row in split_of(small, "train") if row["conditions"] != "C32"])
    refused = retinue("train", lacking, "--out", tmp_path / "out", check=False)
    assert "Add more of: central retinal vein occlusion." in refused.stderr


def test_the_shipped_bundle_has_19_thresholds_small_vectors_and_small_files():
    bundle = Bundle(SHIPPED_BUNDLE)
    assert tuple(bundle.manifest.thresholds) == GRADED
    assert bundle.references.embeddings.shape[1] == 128
    assert max(file.stat().st_size for file in SHIPPED_BUNDLE.iterdir()) < 50_000_000
