import numpy as np
import onnxruntime
import pytest
from onnx import TensorProto, helper
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from retinue_core.bundle import Bundle
from retinue_core.curriculum import GRADED
from retinue_models import SHIPPED_BUNDLE
from retinue_models.training.graph import with_head
from retinue_models.training.head import fit_head

WIDTH = 160


@pytest.fixture(scope="module")
def made_up():
    """Both eyes of 300 patients. One label shows in the features; the other is chance, but shared by the eyes."""
    chance = np.random.default_rng(0)
    patients = chance.normal(size=(300, WIDTH))
    labels = np.column_stack([patients[:, :5].sum(axis=1) > 1.5, chance.random(300) < 0.3]).repeat(2, axis=0)
    features = patients.repeat(2, axis=0) + chance.normal(0, 0.1, (3, 600, WIDTH))
    return features.astype(np.float32), labels, np.arange(300).repeat(2)


def test_out_of_fold_predictions_learn_the_signal_and_do_not_leak_through_the_other_eye(made_up):
    head = fit_head(*made_up)
    signal, noise = roc_auc_score(made_up[1], head.out_of_fold, average=None)
    assert signal > 0.8
    assert noise < 0.62
    assert head.out_of_fold.mean(axis=0) == pytest.approx(made_up[1].mean(axis=0), abs=0.01)


def test_the_exported_graph_computes_what_was_fitted(made_up):
    features = made_up[0]
    head = fit_head(*made_up)
    classifier, projection = head.classifier, head.projection
    given, passed = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", WIDTH]) for name in ("x", "features")
    )
    graph = helper.make_graph([helper.make_node("Identity", ["x"], ["features"])], "encoder", [given], [passed])
    encoder = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=10)
    session = onnxruntime.InferenceSession(with_head(encoder, classifier, projection).SerializeToString())
    probabilities, embedding = session.run(["probabilities", "embedding"], {"x": features[0]})
    expected = projection(features[0])
    assert probabilities == pytest.approx(expit(classifier(features[0])), abs=1e-3)
    assert embedding == pytest.approx(expected / np.linalg.norm(expected, axis=1, keepdims=True), abs=1e-3)


def test_the_shipped_bundle_has_19_thresholds_small_vectors_and_small_files():
    bundle = Bundle(SHIPPED_BUNDLE)
    assert tuple(bundle.manifest.thresholds) == GRADED
    assert bundle.references.embeddings.shape[1] == 128
    assert max(file.stat().st_size for file in SHIPPED_BUNDLE.iterdir()) < 50_000_000
