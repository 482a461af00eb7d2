"""A bundle's answers on labelled photographs, and the figures drawn from them."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from retinue_core.bundle import Bundle
from retinue_core.curriculum import GRADED
from retinue_core.errors import Refusal
from retinue_core.events import Rating
from retinue_core.vocabulary import Level
from retinue_imaging.fingerprint import find_twin, fingerprint
from retinue_models.arrays import Array
from retinue_models.cores import on_every_core
from retinue_models.datasets.resident_set import Example
from retinue_models.diagnoser import Diagnoser, adult_fundus
from retinue_models.evaluation.metrics import Estimate, auc, calibration_error, precision_recall_f1, resampled

# A group's figures cover the conditions of which it has this many photographs.
FEWEST_IN_A_GROUP = 5
AGES = {"under 50": (0, 50), "50 to 64": (50, 65), "65 and over": (65, 200)}


class Scores(BaseModel):
    photographs: int
    precision: Estimate
    recall: Estimate
    f1: Estimate
    auc: Estimate


class Accuracy(BaseModel):
    macro: Scores
    conditions: dict[str, Scores]


class Calibration(BaseModel):
    """Expected calibration error."""

    mean_of_conditions: float
    worst_condition: str
    worst: float
    first_proposal: float


class LevelFigures(BaseModel):
    photographs: int
    share: float
    wrong: float | None


@dataclass(frozen=True)
class Answers:
    """A photograph that was turned away counts as one in which nothing was found."""

    examples: list[Example]
    ratings: list[Rating | None]
    trained_on: int

    @property
    def truth(self) -> Array:
        return np.array([[code in example.conditions for code in GRADED] for example in self.examples])

    @property
    def probabilities(self) -> Array:
        return np.array([[(one or Rating()).reading.probabilities[code] for code in GRADED] for one in self.ratings])

    def accuracy(self, rows: Array | None = None, fewest: int = 1) -> Accuracy | None:
        rows = np.ones(len(self.examples), bool) if rows is None else rows
        counts = self.truth[rows].sum(axis=0)
        present = (counts >= fewest) & (counts < rows.sum())
        if not present.any():
            return None
        called = np.array([[code in (one or Rating()).reading.conditions for code in GRADED] for one in self.ratings])
        truth, called, scores = (table[rows][:, present] for table in (self.truth, called, self.probabilities))
        weights = resampled(np.array([example.patient for example in self.examples])[rows])
        areas = np.column_stack([auc(weights, *pair) for pair in zip(truth.T, scores.T, strict=True)])
        figures = np.stack([*precision_recall_f1(weights, truth, called), areas])
        return Accuracy(
            macro=_scores(rows.sum(), np.ma.masked_invalid(figures).mean(axis=2).filled(np.nan)),
            conditions={
                code: _scores(count, figures[..., column])
                for column, (code, count) in enumerate(zip(np.array(GRADED)[present], counts[present], strict=True))
            },
        )

    def by_group(self) -> dict[str, Accuracy]:
        sources, sexes, ages = (
            np.array([getattr(example, name) for example in self.examples], kind)
            for name, kind in (("source", str), ("sex", str), ("age", float))
        )
        groups = {f"Source: {source}": sources == source for source in sorted(set(sources))}
        groups |= {f"Sex: {sex}": sexes == sex for sex in ("female", "male")}
        groups |= {f"Age: {name}": (low <= ages) & (ages < high) for name, (low, high) in AGES.items()}
        return {name: found for name, rows in groups.items() if (found := self.accuracy(rows, FEWEST_IN_A_GROUP))}

    def calibration(self) -> Calibration:
        answered = [row for row, rating in enumerate(self.ratings) if rating]
        truth, probabilities = self.truth[answered], self.probabilities[answered]
        errors = [calibration_error(*pair) for pair in zip(truth.T, probabilities.T, strict=True)]
        first = np.arange(len(truth)), [GRADED.index(one.reading.conditions[0]) for one in self.ratings if one]
        return Calibration(
            mean_of_conditions=float(np.mean(errors)),
            worst_condition=GRADED[np.argmax(errors)],
            worst=max(errors),
            first_proposal=calibration_error(truth[first], probabilities[first]),
        )

    def levels(self) -> dict[Level, LevelFigures]:
        """At the level of the first proposal, over the photographs that have one of the 19."""
        wrong: dict[Level, list[bool]] = {level: [] for level in Level}
        for example, rating in zip(self.examples, self.ratings, strict=True):
            if rating and example.conditions:
                first = rating.reading.conditions[0]
                wrong[Level(rating.difficulties[first].level)].append(first not in example.conditions)
        total = max(sum(map(len, wrong.values())), 1)
        return {
            level: LevelFigures(photographs=len(at), share=len(at) / total, wrong=sum(at) / len(at) if at else None)
            for level, at in wrong.items()
        }

    def levels_of_each_condition(self) -> dict[str, dict[Level, int]]:
        """At the level that a case takes once the attending has named its true condition."""
        counts = Counter(
            (code, rating.difficulties[code].level)
            for example, rating in zip(self.examples, self.ratings, strict=True)
            if rating
            for code in example.conditions
        )
        return {code: {level: counts[code, level] for level in Level} for code in GRADED}

    def referable_dr(self) -> Estimate:
        """The AUC of the probability of DR, for grades 2 and over."""
        rows = [row for row, example in enumerate(self.examples) if example.dr_grade is not None]
        referable = np.array([(self.examples[row].dr_grade or 0) >= 2 for row in rows])
        if referable.all() or not referable.any():
            raise Refusal("Referable DR needs test photographs with a dr_grade both under 2, and of 2 or more.")
        weights = resampled(np.array([self.examples[row].patient for row in rows]))
        return Estimate.of(auc(weights, referable, self.probabilities[rows, GRADED.index("DR")]))


def answer(bundle: Bundle, examples: list[Example]) -> Answers:
    diagnose = Diagnoser(bundle, len(examples))

    def look(file: Path) -> tuple[Rating | None, bool]:
        try:
            fundus = adult_fundus(file)
        except Refusal:
            return None, False
        return diagnose(fundus), find_twin(bundle.trained_on.fingerprints, fingerprint(fundus)) is not None

    looks = list(on_every_core(look, [example.file for example in examples]))
    if not any(rating for rating, _ in looks):
        raise Refusal("The set has no gradable photograph in its `test` split.")
    return Answers(examples, [rating for rating, _ in looks], sum(seen for _, seen in looks))


def _scores(photographs: int, figures: Array) -> Scores:
    precision, recall, f1, area = map(Estimate.of, figures)
    return Scores(photographs=photographs, precision=precision, recall=recall, f1=f1, auc=area)
