"""Makes a bundle of a trained network."""

import hashlib
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from retinue_core.bundle import NETWORK, Bundle, HeldOut, Manifest, RareExamples, References, Training, probabilities_of
from retinue_core.curriculum import GRADED, OTHER
from retinue_difficulty.rater import neighbourhood
from retinue_imaging.runtime import in_int8
from retinue_inference.network import OUTPUTS
from retinue_models.arrays import Array
from retinue_models.training.calibration import calibrate, thresholds
from retinue_models.training.device import DEVICE, in_batches
from retinue_models.training.embedding import embed, fit_projection
from retinue_models.training.graph import export, weights_in
from retinue_models.training.levels import scaled, with_levels
from retinue_models.training.photographs import Photographs
from retinue_models.training.quantising import MEASURED_ON, quantised
from retinue_models.training.recipes import RECIPES
from retinue_models.training.resnext import ResNeXt, features_of
from retinue_models.training.texture import fit_texture_head, textures_of

# The texture head learns from this many photographs, beside the references and the rare ones.
MOST_LESSONS = 10_000


class Served(nn.Module):
    def __init__(self, network: ResNeXt, **fitted: Array) -> None:
        super().__init__()
        self.network = network
        for name, values in fitted.items():
            self.register_buffer(name, torch.tensor(values, dtype=torch.float32))

    def forward(self, photographs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        maps, logits, features, textures = _described(self.network, photographs)
        logits = logits + textures @ self.texture + self.texture_bias
        return self.slope * logits + self.shift, nn.functional.normalize((features - self.centre) @ self.axes), maps


def _described(network: ResNeXt, photographs: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    logits, maps, stages = network(photographs)
    return maps, logits, features_of(stages), textures_of(stages[0], stages[1], maps)


def network_of(bundle: Bundle) -> ResNeXt:
    network, weights = ResNeXt(pretrained=False), weights_in(bundle.folder / NETWORK)
    trained = (name for name in network.state_dict() if not name.endswith("num_batches_tracked"))
    network.load_state_dict({name: weights[f"network.{name}"] for name in trained}, strict=False)
    return network


def write_network(
    out: Path, network: ResNeXt, side: int, trained_on: Photographs, held_out: Photographs, training: Training
) -> Manifest:
    """With its references and held-out outputs. The manifest is left for the caller to save, last."""

    def outputs(photographs: Photographs) -> list[Array]:
        return in_batches(lambda views: _described(network, views)[1:], photographs.as_served(side))

    on_shelf = trained_on.as_references()
    rare = [(row, code) for row, codes in enumerate(trained_on.rare) for code in sorted(codes - {OTHER, *GRADED})]
    others = np.random.default_rng(0).permutation(len(trained_on))[:MOST_LESSONS]
    read = np.unique([*on_shelf, *(row for row, _ in rare), *others])
    lessons = trained_on[read]
    (_, lesson_features, lesson_textures), (logits, features, textures) = outputs(lessons), outputs(held_out)
    shelf_features = lesson_features[read.searchsorted(on_shelf)]
    centre, axes = fit_projection(shelf_features)
    texture, texture_bias = np.zeros((textures.shape[1], len(GRADED))), np.zeros(len(GRADED))
    if RECIPES[training.recipe].texture_head:
        texture, texture_bias = fit_texture_head(lesson_textures, lessons)
    logits = logits + textures @ texture + texture_bias
    prevalence = trained_on.labels[trained_on.known.all(axis=1)].mean(axis=0)
    slope, shift = calibrate(logits, held_out.labels, prevalence)
    references = References(embed(shelf_features, centre, axes), trained_on.labels[on_shelf])
    unseen = HeldOut(
        held_out.fingerprints,
        np.asarray(slope * logits + shift, np.float32),
        embed(features, centre, axes),
        held_out.labels,
    )
    references.save(out)
    unseen.save(out)
    # Not the held-out ones, on which the thresholds for suggesting them are set.
    if rare:
        rows, codes = map(np.array, zip(*rare, strict=True))
        examples = embed(lesson_features[read.searchsorted(rows)], centre, axes)
        RareExamples(examples, codes, trained_on.patients[rows]).save(out)

    served = Served(
        network, texture=texture, texture_bias=texture_bias, slope=slope, shift=shift, centre=centre, axes=axes
    )
    content = export(served, side, OUTPUTS)
    (out / NETWORK).write_bytes(content)
    # The references are in order of condition, so every few of them cover all.
    varied = trained_on[on_shelf[:: max(5, len(on_shelf) // MEASURED_ON)]]
    in_int8(out / NETWORK).write_bytes(quantised(content, network.to(DEVICE), varied.as_served(side)))
    version, probabilities = f"resnext50-{hashlib.sha256(content).hexdigest()[:8]}", probabilities_of(unseen.logits)
    manifest = Manifest(
        version=version,
        encoder=version,
        input_side=side,
        thresholds=dict(zip(GRADED, thresholds(probabilities, unseen.labels), strict=True)),
        probability_range=(0, 1),
        neighbour_range=(0, 1),
        training=training,
    )
    near = [neighbourhood(references, one) for one in unseen.embeddings]
    return with_levels(scaled(manifest, probabilities, near), probabilities, near, unseen.labels)
