"""The model card."""

from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import yaml
from jinja2 import Environment, StrictUndefined
from pydantic import BaseModel

from retinue_core.bundle import Bundle, Manifest
from retinue_core.curriculum import CONDITIONS
from retinue_core.errors import Refusal
from retinue_core.vocabulary import Level
from retinue_models.cores import on_every_core
from retinue_models.datasets.resident_set import read_examples, read_files
from retinue_models.diagnoser import Infant, adult_fundus
from retinue_models.evaluation.accuracy import Accuracy, Answers, Calibration, LevelFigures, Scores, answer
from retinue_models.evaluation.evidence import Evidence, measure_evidence
from retinue_models.evaluation.metrics import Estimate


class ReferableDr(BaseModel):
    photographs: int
    trained_on: int
    auc: Estimate


class Rival(BaseModel):
    model: Manifest
    macro: Scores


class Card(BaseModel):
    model: Manifest
    turned_away: int
    # Test photographs that the model trained on, which flatter it.
    trained_on: int
    accuracy: Accuracy
    groups: dict[str, Accuracy]
    calibration: Calibration
    levels: dict[Level, LevelFigures]
    levels_of_each_condition: dict[str, dict[Level, int]]
    referable_dr: ReferableDr | None = None
    evidence: Evidence | None = None
    # Counts of "infant", "adult" and "turned away".
    infants: dict[str, int] | None = None
    beside: list[Rival] = []

    def as_markdown(self) -> str:
        templates = Environment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
        templates.filters["named"] = lambda code: CONDITIONS[code].name
        templates.filters["share"] = lambda share: "" if share is None else f"{share:.0%}"
        templates.filters["ranged"] = lambda one, digits=2: (
            f"{one.value:.{digits}f} ({one.low:.{digits}f}-{one.high:.{digits}f})"
        )
        published = yaml.safe_load(files(__package__).joinpath("published.yaml").read_text("utf-8"))
        template = templates.from_string(files(__package__).joinpath("card.md.jinja").read_text("utf-8"))
        return template.render(dict(self) | published)


def evaluate(bundle: Bundle, data: Path, idrid: Path | None, infants: Path | None, beside: Sequence[Bundle]) -> Card:
    # Every table first, so that a fault in one is not found minutes later.
    examples = [example for example in read_examples(data, "test") if len(example.known) > 2]
    graded = read_examples(idrid, "test") if idrid else None
    young = [file for file, _ in read_files(infants, "test")] if infants else None
    answers = answer(bundle, examples)
    card = Card(
        model=bundle.manifest,
        turned_away=answers.ratings.count(None),
        trained_on=answers.trained_on,
        accuracy=_accuracy(answers),
        groups=answers.by_group(),
        calibration=answers.calibration(),
        levels=answers.levels(),
        levels_of_each_condition=answers.levels_of_each_condition(),
        beside=[Rival(model=other.manifest, macro=_accuracy(answer(other, examples)).macro) for other in beside],
    )
    if graded is not None:
        other = answer(bundle, graded)
        card.referable_dr = ReferableDr(photographs=len(graded), trained_on=other.trained_on, auc=other.referable_dr())
    if idrid and (idrid / "signs").is_dir():
        card.evidence = measure_evidence(bundle, idrid / "signs")
    if young is not None:
        card.infants = {"infant": 0, "adult": 0, "turned away": 0} | Counter(on_every_core(_taken_for, young))
    return card


def _accuracy(answers: Answers) -> Accuracy:
    if accuracy := answers.accuracy():
        return accuracy
    raise Refusal("The `test` split needs photographs both with and without one of the 19 conditions.")


def _taken_for(file: Path) -> str:
    try:
        adult_fundus(file)
    except Refusal as refusal:
        return "infant" if isinstance(refusal, Infant) else "turned away"
    return "adult"
