"""A linear head on frozen features, which come as views x photographs x values: as it is, saved again, mirrored."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import GroupKFold

from retinue_difficulty.equations import Truths

Array = NDArray[Any]

FOLDS = 5
EMBEDDING_SIZE = 128
# Chosen by cross-validation within the training split.
PENALTY = 120.0
STEADYING = 40.0
MIRROR_WEIGHT = 0.3


@dataclass(frozen=True)
class Linear:
    centre: Array
    weights: Array
    bias: Array

    def __call__(self, features: Array) -> Array:
        return np.asarray((features - self.centre) @ self.weights + self.bias)

    def then(self, weights: Array, bias: Array) -> "Linear":
        return Linear(self.centre, self.weights @ weights, self.bias @ weights + bias)


@dataclass(frozen=True)
class Head:
    classifier: Linear
    projection: Linear
    thresholds: Array
    out_of_fold: Array


def fit_head(features: Array, labels: Truths, patients: Array) -> Head:
    """Calibration and thresholds come from out-of-fold predictions, with each patient in one fold."""
    steadying = _fit_steadying(features)
    as_served, averaged = steadying(features[0]), steadying(features.mean(axis=0))
    logits = np.zeros(labels.shape)
    for trained_on, held_out in GroupKFold(FOLDS).split(labels, groups=patients):
        weights, bias = _fit_classifier(averaged[trained_on], labels[trained_on])
        logits[held_out] = as_served[held_out] @ weights + bias
    platt = [LogisticRegression().fit(column[:, None], truth) for column, truth in zip(logits.T, labels.T, strict=True)]
    slope, shift = np.array([(fit.coef_.item(), fit.intercept_.item()) for fit in platt]).T
    out_of_fold = expit(slope * logits + shift)

    # The embedding uses no labels, so it flatters a training photograph no more than any other. It is whitened, or
    # its first few components would decide every distance.
    pca = PCA(EMBEDDING_SIZE, random_state=0).fit(averaged)
    axes = pca.components_.T / np.sqrt(pca.explained_variance_)
    return Head(
        classifier=steadying.then(*_fit_classifier(averaged, labels)).then(np.diag(slope), shift),
        projection=steadying.then(axes, -pca.mean_ @ axes),
        thresholds=np.array([_threshold(*pair) for pair in zip(out_of_fold.T, labels.T, strict=True)]),
        out_of_fold=out_of_fold,
    )


def _fit_steadying(features: Array) -> Linear:
    """Shrinks the directions in which one eye's views differ, since those describe the file and not the eye."""
    centre, spread = features[0].mean(axis=0), features[0].std(axis=0) + 0.01
    saved_again, mirrored = ((features[0] - view) / spread for view in features[1:])
    noise = (saved_again.T @ saved_again + MIRROR_WEIGHT * mirrored.T @ mirrored) / (2 * len(mirrored))
    variances, directions = np.linalg.eigh(noise)
    weights = directions / np.sqrt(1 + STEADYING * variances.clip(0)) / spread[:, None]
    return Linear(centre, weights, np.zeros_like(centre))


def _fit_classifier(rows: Array, labels: Truths) -> tuple[Array, Array]:
    fits = []
    for truth in labels.T:
        # Halfway to balanced, on a log scale: a rare condition is heard without drowning the rest.
        weight = {False: 1.0, True: float(np.sqrt((~truth).sum() / truth.sum()))}
        fits.append(LogisticRegression(C=1 / PENALTY, class_weight=weight, max_iter=500).fit(rows, truth))
    return np.vstack([fit.coef_ for fit in fits]).T, np.hstack([fit.intercept_ for fit in fits])


def _threshold(probabilities: Array, truth: Truths) -> float:
    """For calibrated probabilities F1 peaks at half its own best value, which is steadier than the peak's position."""
    precision, recall, _ = precision_recall_curve(truth, probabilities)
    return float((precision * recall / np.maximum(precision + recall, 1e-9)).max())
