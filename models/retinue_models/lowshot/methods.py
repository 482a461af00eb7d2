"""The paper's eight methods, by its names, and Retinue's own."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from retinue_models.arrays import Array
from retinue_models.lowshot import networks
from retinue_models.lowshot.encoders import Encoded, dino_global_and_local, fundus_of, plain, resnet_pooled
from retinue_models.lowshot.suspicious_patches import SuspiciousPatches

# From the draw and its labels to each tested photograph's chance of being referable.
Method = Callable[[Sequence[Path], Array, Sequence[Path]], Array]
Classifier = Callable[[Array, Array, Array], Array]

TRAIN_A_NETWORK = ("res_ft", "dim")


def methods(unlabelled: Sequence[Path], cache: Path | None) -> dict[str, Method]:
    resnet, dino = Encoded("resnet50", resnet_pooled, cache), Encoded("dinov2", dino_global_and_local, cache)

    def on(encode: Callable[[Sequence[Path]], Array], classify: Classifier) -> Method:
        return lambda drawn, referable, tested: classify(encode(drawn), referable, encode(tested))

    classifiers: dict[str, Classifier] = {
        "svm": _svm,
        "rf": partial(_probabilities, partial(RandomForestClassifier, random_state=0)),
        "knn": partial(_probabilities, KNeighborsClassifier),
    }
    return {
        "res_ft": on(lambda files: np.array([plain(fundus_of(file)) for file in files]), networks.fine_tuned_resnet),
        **{f"res_{name}": on(resnet, classify) for name, classify in classifiers.items()},
        "dim": on(lambda files: dino(files)[:, 1:], networks.resnet_on_local_features),
        **{f"dim_{name}": on(lambda files: dino(files)[:, 0], classify) for name, classify in classifiers.items()},
        "retinue": SuspiciousPatches(unlabelled, cache),
    }


def _svm(known: Array, referable: Array, unknown: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-SVC().fit(known, referable).decision_function(unknown))))


def _probabilities(
    classifier: Callable[[], KNeighborsClassifier], known: Array, referable: Array, unknown: Array
) -> Array:
    return np.asarray(classifier().fit(known, referable).predict_proba(unknown)[:, 1])
