import json
import random
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from retinue_cli.lowshot_commands import METHODS
from retinue_core.errors import Refusal
from retinue_models.lowshot.graded_set import GradedSet, read_graded
from retinue_models.lowshot.results import measured, summarise
from tests.support.needs import need
from tests.support.photographs import read_table
from tests.support.processes import retinue


@pytest.fixture
def eyepacs(tmp_path):
    """Its layout: no extension in the table, no split, and a patient's two eyes named alike."""
    chance, rows = random.Random(0), []
    (tmp_path / "train").mkdir()
    for name in (f"{patient}_{side}" for patient in range(200) for side in ("left", "right")):
        (tmp_path / f"train/{name}.jpeg").touch()
        rows.append(f"{name},{chance.choice((0, 0, 0, 1, 2, 4))}")

    def read(header="image,level", change=lambda rows: rows):
        (tmp_path / "trainLabels.csv").write_text("\n".join([header, *change(rows)]))
        return GradedSet.of(read_graded(tmp_path / "train", tmp_path / "trainLabels.csv"))

    return read


def test_the_test_set_is_balanced_fixed_and_of_other_patients(eyepacs):
    graded = eyepacs()
    assert 2 * sum(one.referable for one in graded.test) == len(graded.test) > 20
    assert {one.file.stem.partition("_")[0] for one in graded.test}.isdisjoint(
        one.file.stem.partition("_")[0] for one in graded.pool
    )
    assert eyepacs("Grades\n\nIMAGE;Level", lambda rows: [row.replace(",", ";") for row in reversed(rows)]) == graded


@pytest.mark.parametrize(("row", "cause"), [("0_left,0", "twice"), ("999_left,0", "402"), ("1_left,severe", "0 to 4")])
def test_a_fault_in_the_table_is_named(eyepacs, row, cause):
    with pytest.raises(Refusal, match=cause):
        eyepacs(change=lambda rows: [*rows, row])


def test_the_figures_of_a_worked_example():
    truth = np.array([True, True, False, False])
    assert measured(np.array([[0.9, 0.4, 0.6, 0.1]]), truth).tolist() == [0.75, 0.5, 0.5]


@given(st.integers(0, 1000))
def test_an_interval_holds_its_mean(seed):
    chance = np.random.default_rng(seed)
    truth = np.arange(20) % 2 == 0
    result = summarise("any", 10, chance.random((3, 20)) + 0.2 * truth, truth, [str(row // 2) for row in range(20)])
    assert result.auc_interval[0] <= result.auc <= result.auc_interval[1]


def test_all_nine_methods_run_on_real_photographs_and_retinues_tells_severe_from_none(data, tmp_path):
    need(find_spec("torch"), "the train extra: make train-extra")
    rows = [row for row in read_table(data / "idrid/grading.csv") if row["split"] == "train"]
    chosen = [[row for row in rows if row["dr_grade"] == grade][:20] for grade in "03"]
    lines = [
        f"{row['file']},{row['dr_grade']},{'test' if number < 10 else 'train'}"
        for some in chosen
        for number, row in enumerate(some)
    ]
    (tmp_path / "labels.csv").write_text("\n".join(["file,level,split", *lines]))
    options = ["--labels", tmp_path / "labels.csv", "--draws", 1, "--out", tmp_path]
    assert (
        "only 10 photographs"
        in retinue("lowshot", "study", data / "idrid", *options, "--shots", 20, check=False).stderr
    )
    retinue("lowshot", "study", data / "idrid", *options)
    results = {one["method"]: one for one in map(json.loads, (tmp_path / "results.jsonl").read_text().splitlines())}
    assert set(results) == set(METHODS)
    assert results["retinue"]["auc"] >= 0.8
    assert "dim_knn" in (tmp_path / "tables.md").read_text()
    assert (tmp_path / "plots.svg").stat().st_size > 10_000
