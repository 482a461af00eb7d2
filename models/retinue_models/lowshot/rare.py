"""`retinue lowshot rare`: how well conditions outside the 19 are recognised from ten photographs."""

from collections import Counter
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from retinue_core.bundle import Bundle
from retinue_core.errors import Refusal
from retinue_difficulty.few_shot import Examples, Ordinary, Suggester, shipped_examples, shipped_suggester
from retinue_difficulty.rater import neighbourhood
from retinue_difficulty.unfamiliar import FLAGGED, familiarity
from retinue_models.arrays import Array
from retinue_models.cores import on_every_core
from retinue_models.datasets.resident_set import Example, read_examples
from retinue_models.diagnoser import Diagnoser, adult_fundus

SHOTS = 10


class Recognition(BaseModel):
    tested: int
    # From ten training photographs, against the other test eyes of each photograph's own source.
    auc: float


class RareFigures(BaseModel):
    conditions: dict[str, Recognition]
    mean_auc: float
    # As it ships, with every training photograph and all the conditions on.
    rare_photographs: int
    suggested_rightly: int
    ordinary_cases: int
    false_in_100_cases: float
    false_in_100_by_source: dict[str, float]
    # Photographs with a rare condition and none of the 19, against ordinary ones.
    unfamiliar_auc: float
    unfamiliar_auc_within_source: float
    unfamiliar_flagged: float
    ordinary_flagged: float


def measure_rare(bundle: Bundle, data: Path, draws: int) -> RareFigures:
    if bundle.rare is None:
        raise Refusal("This bundle has no rare conditions: its training set had no `rare` column.")
    network = Diagnoser(bundle, photographs=2).network

    def read(example: Example) -> list[Array] | None:
        try:
            return network.outputs(adult_fundus(example.file))[:2]
        except Refusal:
            return None

    examples = read_examples(data, "test")
    outputs = [(example, *one) for example, one in zip(examples, on_every_core(read, examples), strict=True) if one]
    tested, logits, embeddings = zip(*outputs, strict=True)
    return figures(bundle, list(tested), np.array(logits), np.array(embeddings), draws)


def figures(bundle: Bundle, tested: list[Example], logits: Array, embeddings: Array, draws: int) -> RareFigures:
    sources, patients = np.array([one.source for one in tested]), np.array([one.patient for one in tested])
    is_rare, is_common = (np.array([bool(getattr(one, name)) for one in tested]) for name in ("rare", "conditions"))
    ordinary, background, conditions = is_common & ~is_rare, Ordinary(bundle), {}
    for code, given in shipped_examples(bundle).items():
        shows = np.array([code in one.rare for one in tested])
        if len(given.embeddings) >= SHOTS and shows.any():
            drawn = (np.random.default_rng(seed).permutation(len(given.embeddings))[:SHOTS] for seed in range(draws))
            detectors = {
                str(row): background.fit(Examples(given.embeddings[rows], given.patients[rows]))
                for row, rows in enumerate(drawn)
            }
            scores = Suggester(background, detectors).scores(embeddings).values()
            conditions[code] = Recognition(
                tested=shows.sum(), auc=round(float(np.mean([_auc(one, shows, ~shows, sources) for one in scores])), 3)
            )
    if not conditions:
        raise Refusal("The `test` split has none of the bundle's rare conditions.")

    suggestions = list(map(shipped_suggester(bundle), embeddings))
    any_suggested, cases = np.array(list(map(bool, suggestions))), set(patients[ordinary]) - set(patients[~ordinary])
    source_of, false = dict(zip(patients, sources, strict=True)), set(patients[any_suggested]) & cases
    by_source, false_by_source = (Counter(str(source_of[case]) for case in some) for some in (cases, false))
    chances = bundle.probabilities(logits, embeddings)
    strange = -np.array(
        [
            familiarity(bundle, row, neighbourhood(bundle.references, one)[0])
            for row, one in zip(chances, embeddings, strict=True)
        ]
    )
    unknown = is_rare & ~is_common
    return RareFigures(
        conditions=conditions,
        mean_auc=round(float(np.mean([one.auc for one in conditions.values()])), 3),
        rare_photographs=is_rare.sum(),
        suggested_rightly=sum(not one.rare.isdisjoint(named) for one, named in zip(tested, suggestions, strict=True)),
        ordinary_cases=len(cases),
        false_in_100_cases=round(100 * len(false) / len(cases), 1),
        false_in_100_by_source={
            name: round(100 * false_by_source[name] / count, 1) for name, count in sorted(by_source.items())
        },
        unfamiliar_auc=round(_auc(strange, unknown, ordinary, np.zeros(len(tested))), 3),
        unfamiliar_auc_within_source=round(_auc(strange, unknown, ordinary, sources), 3),
        unfamiliar_flagged=round(float((-strange[unknown] < FLAGGED).mean()), 3),
        ordinary_flagged=round(float((-strange[ordinary] < FLAGGED).mean()), 3),
    )


def _auc(scores: Array, positive: Array, negative: Array, sources: Array) -> float:
    """Each positive is ranked among the negatives of its own source, so that knowing the camera earns nothing."""
    ranks = (
        np.sign(scores[row] - scores[negative & (sources == sources[row])]).mean() for row in np.flatnonzero(positive)
    )
    return float(np.nanmean(list(ranks)) + 1) / 2
