"""Difficulty's scale, and the difficulty of the photographs that the network trained on."""

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from retinue_core.bundle import Bundle, Manifest, References, TrainedOn, probabilities_of
from retinue_core.vocabulary import Level
from retinue_difficulty.equations import level_of, neighbour_difficulty, probability_difficulty
from retinue_difficulty.rater import difficulties, neighbourhood, rate, truths
from retinue_imaging.fingerprint import find_twin
from retinue_inference.network import Network
from retinue_models.arrays import Array
from retinue_models.training.calibration import calibrate, thresholds
from retinue_models.training.device import DEVICE, in_batches
from retinue_models.training.embedding import embed, fit_projection
from retinue_models.training.photographs import Photographs
from retinue_models.training.resnext import ResNeXt, features_of

PRETRAINED_SIDE = 224
Neighbourhood = tuple[Array, Array]


def scaled(manifest: Manifest, probabilities: Array, neighbourhoods: list[Neighbourhood]) -> Manifest:
    """With the ranges that these photographs give each part of difficulty."""
    predicted = [truths(manifest, manifest.predicted(row)) for row in probabilities]
    unsure = [probability_difficulty(*pair) for pair in zip(probabilities, predicted, strict=True)]
    opposed = [neighbour_difficulty(*near, called) for near, called in zip(neighbourhoods, predicted, strict=True)]
    return manifest.model_copy(update={"probability_range": _usual(unsure), "neighbour_range": _usual(opposed)})


def with_levels(manifest: Manifest, probabilities: Array, near: list[Neighbourhood], labels: Array) -> Manifest:
    values = np.array([difficulties(manifest, row, *one) for row, one in zip(probabilities, near, strict=True)])
    levels = {
        code: [sum(level_of(value) is level for value in column[truth]) for level in Level]
        for code, column, truth in zip(manifest.conditions, values.T, labels.T, strict=True)
    }
    return manifest.model_copy(update={"levels": levels})


def rated_out_of_fold(manifest: Manifest, photographs: Photographs) -> TrainedOn:
    """By a linear head on the pretrained encoder, which has seen no fundus, with each patient in one fold."""
    network = ResNeXt(pretrained=True).to(DEVICE, memory_format=torch.channels_last).eval()
    (features,) = in_batches(lambda views: [features_of(network(views)[2])], photographs.as_served(PRETRAINED_SIDE))
    labels, known, patients = photographs.labels, photographs.known, photographs.patients
    embeddings, logits = embed(features, *fit_projection(features)), np.full(labels.shape, -9.0)
    for others, fold in GroupKFold(5).split(labels, groups=patients):
        for column, truth in enumerate(labels.T):
            rows = others[known[others, column]]
            if truth[rows].any():
                head = LogisticRegression(C=20, solver="newton-cholesky").fit(embeddings[rows], truth[rows])
                logits[fold, column] = head.decision_function(embeddings[fold])
    whole = known.all(axis=1)
    slope, shift = calibrate(logits[whole], labels[whole], labels[whole].mean(axis=0))
    probabilities = probabilities_of(slope * logits + shift)

    rows = photographs.as_references()
    references = References(embeddings[rows], labels[rows])
    # A case is never its own neighbour, nor is its other eye.
    near = [
        neighbourhood(references, one, patients[rows] == own) for one, own in zip(embeddings, patients, strict=True)
    ]
    cut_offs = dict(zip(manifest.conditions, thresholds(probabilities[whole], labels[whole]), strict=True))
    blind = scaled(manifest.model_copy(update={"thresholds": cut_offs}), probabilities, near)
    values = [difficulties(blind, row, *neighbours) for row, neighbours in zip(probabilities, near, strict=True)]
    return TrainedOn(photographs.fingerprints, np.array(values, np.float32))


def rated_by(earlier: Bundle, photographs: Photographs) -> TrainedOn:
    """For a model that carries on: the earlier one rates what is new to it, and passes on the rest."""
    network, seen = Network(earlier), earlier.trained_on
    new = [row for row, one in enumerate(photographs.fingerprints) if find_twin(seen.fingerprints, bytes(one)) is None]
    ratings = (rate(earlier, network.read(photographs.fundus(row))).difficulties for row in new)
    values = [[rating[code].value for code in earlier.manifest.conditions] for rating in ratings]
    return TrainedOn(
        np.vstack([seen.fingerprints, photographs.fingerprints[new]]), np.vstack([seen.difficulties, *values])
    )


def _usual(values: list[float]) -> tuple[float, float]:
    """The 1st and 99th percentiles: with the minimum and maximum, one outlier would make every other case easy."""
    low, high = np.percentile([value for value in values if np.isfinite(value)] or [0], [1, 99]).round(4)
    return float(low), float(max(high, low + 0.01))
