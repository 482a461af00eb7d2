"""Small training sets, cut from the real one, and a quick way to train on them."""

import csv
import os
from dataclasses import replace

from click.testing import CliRunner

from retinue_cli.main import retinue
from retinue_core.curriculum import GRADED
from retinue_models.training.recipes import RECIPES, Phase
from tests.support.photographs import split_of

SMALL_SIDE = 128


def at_a_small_size(monkeypatch, *arguments):
    """Runs a command in this process, with every recipe at a ninth of the pixels."""
    for name, recipe in RECIPES.items():
        monkeypatch.setitem(RECIPES, name, replace(recipe, phases=(Phase(1, SMALL_SIDE, 1),)))
    monkeypatch.setattr("retinue_models.training.levels.PRETRAINED_SIDE", SMALL_SIDE)
    umask = os.umask(0o077)
    try:
        finished = CliRunner().invoke(retinue, list(map(str, arguments)), catch_exceptions=False)
    finally:
        os.umask(umask)
    assert finished.exit_code == 0, finished.output
    return finished


def few_of_each(rows, count):
    chosen = {row["file"]: row for code in GRADED for row in [one for one in rows if one["conditions"] == code][:count]}
    return list(chosen.values())


def small_set(data, folder, train, test):
    """Both of its splits come from the real `train`."""
    rows = split_of(data / "resident", "train")
    trained = few_of_each(rows, train)
    groups = {row["group"] for row in trained}
    tested = [row | {"split": "test"} for row in few_of_each([one for one in rows if one["group"] not in groups], test)]
    return write_set(folder, trained + tested)


def write_set(folder, rows):
    for row in rows:
        (folder / row["file"]).parent.mkdir(parents=True, exist_ok=True)
        (folder / row["file"]).write_bytes(row["path"].read_bytes())
    with (folder / "labels.csv").open("w", newline="") as table:
        writer = csv.DictWriter(table, [name for name in rows[0] if name != "path"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return folder
