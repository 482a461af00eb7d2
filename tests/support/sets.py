"""Small training sets, cut from the real one."""

import csv

from retinue_core.curriculum import GRADED
from tests.support.photographs import split_of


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
