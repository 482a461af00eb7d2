"""Trains the head and writes a bundle: `python -m retinue_models.training.train_head DATA`."""

import hashlib
from dataclasses import asdict
from pathlib import Path

import click
import numpy as np
import onnx
from sklearn.metrics import f1_score, roc_auc_score

from retinue_core.bundle import MANIFEST, NETWORK, REFERENCES, Manifest, References
from retinue_core.curriculum import GRADED
from retinue_difficulty.equations import neighbour_difficulty, probability_difficulty
from retinue_difficulty.rater import Rater
from retinue_models import SHIPPED_BUNDLE
from retinue_models.training.encoder import PRETRAINED, export_encoder
from retinue_models.training.features import encode_photographs
from retinue_models.training.graph import store_as_half, with_head
from retinue_models.training.head import fit_head
from retinue_models.training.resident_set import read_split

INPUT_SIDE = 224
# Between how alike two eyes get and how alike a photograph is to its own resized copy; see docs/model.md.
SAME_PHOTOGRAPH = 0.85


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=Path, default=SHIPPED_BUNDLE, help="The bundle's folder.  [default: the shipped one]")
@click.option("--cache", type=Path, default=Path(".cache"), show_default=True, help="For the encoder and features.")
def train_head(data: Path, out: Path, cache: Path) -> None:
    """Fit a linear head to the `train` split of DATA, on the frozen ResNeXt."""
    split = read_split(data, "train")
    cache.mkdir(parents=True, exist_ok=True)
    encoder = cache / f"encoder-{INPUT_SIDE}.onnx"
    if not encoder.exists():
        export_encoder(encoder, INPUT_SIDE)
        onnx.save(store_as_half(onnx.load(encoder)), encoder)
    encoded = (
        cache
        / f"features-{_digest(encoder.read_bytes() + repr([file.resolve() for file in split.files]).encode())}.npy"
    )
    if not encoded.exists():
        np.save(encoded, encode_photographs(encoder, split.files, INPUT_SIDE))

    features = np.load(encoded)
    gradable = np.isfinite(features[0, :, 0])
    features, labels = features[:, gradable], split.labels[gradable]
    patients = np.unique(split.patients, return_inverse=True)[1][gradable].astype(np.int32)
    head = fit_head(features, labels, patients)
    embeddings = head.projection(features[0])
    embeddings /= np.linalg.norm(embeddings, axis=1, keepdims=True)
    references = References(embeddings.astype(np.float32), labels, head.out_of_fold.astype(np.float32), patients)

    network = with_head(onnx.load(encoder), head.classifier, head.projection).SerializeToString()
    manifest = Manifest(
        version=f"resnext50-{_digest(network)}",
        encoder=PRETRAINED,
        input_side=INPUT_SIDE,
        thresholds=dict(zip(GRADED, head.thresholds.round(4).tolist(), strict=True)),
        probability_range=(0, 1),
        neighbour_range=(0, 1),
        same_photograph=SAME_PHOTOGRAPH,
    )
    rater = Rater(manifest, references)
    predicted = np.array([rater.truths(manifest.predicted(row)) for row in references.probabilities])
    components = [
        (probability_difficulty(row, truths), neighbour_difficulty(*rater.neighbourhood(embedding)[1:], truths))
        for row, embedding, truths in zip(references.probabilities, references.embeddings, predicted, strict=True)
    ]
    manifest.probability_range, manifest.neighbour_range = map(_usual_range, np.array(components).T)

    out.mkdir(parents=True, exist_ok=True)
    (out / NETWORK).write_bytes(network)
    (out / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n")
    arrays = {
        name: rows.astype(np.float16) if rows.dtype == np.float32 else rows for name, rows in asdict(references).items()
    }
    np.savez_compressed(out / REFERENCES, **arrays)
    f1, auc = f1_score(labels, predicted, average="macro"), roc_auc_score(labels, head.out_of_fold)
    click.echo(f"{manifest.version}: {len(labels)} photographs; out of fold, macro-F1 {f1:.3f} and macro-AUC {auc:.3f}")


def _usual_range(values: np.ndarray) -> tuple[float, float]:
    """The 1st and 99th percentiles: with the minimum and maximum, one outlier would make every other case easy."""
    low, high = np.percentile(values[np.isfinite(values)], [1, 99]).round(4)
    return float(low), float(high)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:8]


if __name__ == "__main__":
    train_head()
