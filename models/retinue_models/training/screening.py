"""Trains the network that screens photographs at intake: `python -m retinue_models.training.screening`."""

from collections.abc import Callable, Iterator
from pathlib import Path

import click
import numpy as np
import torch
from numpy.random import Generator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from torch import Tensor, nn

from retinue_imaging.fundus import WORKING_SIDE
from retinue_imaging.pixels import Pixels
from retinue_imaging.raster import decode_raster, resized
from retinue_imaging.screening import SCREENING_NETWORK, SCREENING_SIDE, Sight
from retinue_models.arrays import Array
from retinue_models.datasets.resident_set import read_examples, read_files
from retinue_models.training import spoiling
from retinue_models.training.augmentation import recoloured
from retinue_models.training.backbone import SMALL, Backbone
from retinue_models.training.device import DEVICE, in_batches
from retinue_models.training.graph import export
from retinue_models.training.photographs import crop_all

# The share of adults' photographs that may go without a proposal, out of fold.
ADULTS_LOST = 0.003
INFANT_VIEWS = 8
# Something else is this many times farther from the fundi than all but a few in a thousand are, out of fold.
STRANGE = 1.2
# Each kind of spoilt picture, and how many are made for each adult photograph.
SPOILT: list[tuple[Sight, Callable[[Pixels, Generator], Pixels], float]] = [
    (Sight.SOMETHING_ELSE, spoiling.angiogram, 0.05),
    (Sight.GLARE, spoiling.glare, 0.06),
    (Sight.SHADOW, spoiling.shadow, 0.1),
    (Sight.BLUR, spoiling.blur, 0.08),
]
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


class Screening(nn.Module):
    """Frozen: fine-tuned, it would forget what everything that is not a fundus looks like."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(SMALL, range(4))
        self.centre, self.spread = nn.Buffer(torch.zeros(1024)), nn.Buffer(torch.ones(1024))
        self.head = nn.Linear(1024, len(Sight))
        self.whitening = nn.Buffer(torch.zeros(1024, 1024))
        self.when_strange = nn.Buffer(torch.tensor([1e4 * (sight is Sight.SOMETHING_ELSE) for sight in Sight]))

    def features(self, photographs: Tensor) -> Tensor:
        stages = [stage.float() for stage in self.backbone(photographs)]
        moments = [stage.mean((2, 3)) for stage in stages] + [stage.square().mean((2, 3)).sqrt() for stage in stages]
        return (torch.cat(moments, 1) + 0.01).sqrt()

    def forward(self, photographs: Tensor) -> Tensor:
        rows = (self.features(photographs) - self.centre) / self.spread
        # No set of examples covers all that is not a fundus, so that is told by its Mahalanobis distance.
        beyond = ((rows @ self.whitening).square().sum(1, keepdim=True) - 1).relu()
        return self.head(rows) + beyond * self.when_strange


@click.command()
@click.argument("adults", nargs=-1, required=True, type=FOLDER)
@click.option("--infants", required=True, type=FOLDER)
@click.option("--out", type=Path, default=SCREENING_NETWORK, help="[default: the shipped network]")
def train_screening(adults: tuple[Path, ...], infants: Path, out: Path) -> None:
    """Fit screening to the `train` splits of ADULTS and of the infants' set."""
    grown = [(one.file, one.patient) for folder in adults for one in read_examples(folder, "train")]
    network = Screening().to(DEVICE, memory_format=torch.channels_last).eval()
    features, sights, groups = encode(network, _cropped(grown), _cropped(read_files(infants, "train")))
    click.echo(fit(network, features, sights, groups))
    out.write_bytes(export(network, SCREENING_SIDE, ["scores"]))


def encode(
    network: Screening, adults: list[tuple[bytes, str]], infants: list[tuple[bytes, str]]
) -> tuple[Array, Array, Array]:
    random, sights, groups = np.random.default_rng(0), [], []

    def views() -> Iterator[Pixels]:
        for real, crops in ((Sight.ADULT, adults), (Sight.INFANT, infants * INFANT_VIEWS)):
            for crop, group in crops:
                fundus = decode_raster(crop, WORKING_SIDE)
                made = [(real, _varied(fundus, random))]
                if real is Sight.ADULT:
                    made += [
                        (sight, spoil(fundus, random)) for sight, spoil, share in SPOILT if random.random() < share
                    ]
                outline = resized(fundus, SCREENING_SIDE, SCREENING_SIDE).any(axis=2, keepdims=True)
                for sight, picture in made:
                    sights.append(list(Sight).index(sight))
                    groups.append(group)
                    view = _reframed(resized(picture, SCREENING_SIDE, SCREENING_SIDE) * outline, random)
                    yield view[:: random.choice([-1, 1]), :: random.choice([-1, 1])]

    (features,) = in_batches(lambda batch: [network.features(batch)], views())
    return features, np.array(sights), np.array(groups)


def fit(network: Screening, features: Array, sights: Array, groups: Array) -> str:
    centre, spread = features.mean(axis=0), features.std(axis=0) + 0.01
    rows, classifier = (features - centre) / spread, LogisticRegression(C=0.1, max_iter=300)
    scores = cross_val_predict(classifier, rows, sights, groups=groups, cv=GroupKFold(4), method="decision_function")
    adult = scores[sights == 0]
    benefit_of_doubt = np.quantile(adult[:, 1:].max(axis=1) - adult[:, 0], 1 - ADULTS_LOST)
    scores[:, 0] += benefit_of_doubt
    classifier.fit(rows, sights).intercept_[0] += benefit_of_doubt
    folds = GroupKFold(4).split(rows, groups=groups)
    distances = [np.linalg.norm(rows[own][sights[own] == 0] @ _whitening(rows[rest]), axis=1) for rest, own in folds]
    network.whitening.copy_(torch.tensor(_whitening(rows) / (STRANGE * np.quantile(np.concatenate(distances), 0.998))))
    fitted = {"centre": centre, "spread": spread, "head.weight": classifier.coef_, "head.bias": classifier.intercept_}
    network.load_state_dict({name: torch.tensor(values) for name, values in fitted.items()}, strict=False)
    right = (f"{sight} {np.mean(scores[sights == row].argmax(axis=1) == row):.1%}" for row, sight in enumerate(Sight))
    return f"Recognised out of fold: {', '.join(right)}"


def _whitening(rows: Array) -> Array:
    variances, directions = np.linalg.eigh(np.cov(rows.T))
    return np.asarray(directions / np.sqrt(variances + 0.003))


def _cropped(files: list[tuple[Path, str]]) -> list[tuple[bytes, str]]:
    crops = crop_all([file for file, _ in files])
    return [(crop, group) for crop, (_, group) in zip(crops, files, strict=True) if crop]


def _varied(fundus: Pixels, random: Generator) -> Pixels:
    """Half stay as they are. Some are dim, which is no reason to turn one away."""
    chance = random.random()
    if chance < 0.06:
        return (fundus * random.uniform(0.2, 0.6)).astype(np.uint8)
    return recoloured(fundus, random) if chance < 0.5 else fundus


def _reframed(view: Pixels, random: Generator) -> Pixels:
    """The field's shape tells the camera, and must not tell the patient's age."""
    if random.random() < 0.2:
        cut = int(len(view) * random.uniform(0.04, 0.14))
        view[:cut] = view[-cut:] = 0
    return view


if __name__ == "__main__":
    train_screening()
