"""Reading and building the sets that models train on."""

import shutil

import pytest

from retinue_core.errors import Refusal
from retinue_models.datasets.resident_set import read_examples
from tests.support.photographs import read_table, split_of
from tests.support.processes import retinue


def examples(folder, table, split="train"):
    for name in ("a.jpg", "b.jpg"):
        (folder / name).touch()
    (folder / "labels.csv").write_text(table)
    return read_examples(folder, split)


def test_a_table_from_a_spreadsheet_reads_as_a_clean_one(tmp_path):
    clean = examples(
        tmp_path, "file,split,group,conditions,age,sex\na.jpg,train,p1,DR C14,61.5,female\nb.jpg,train,p2,,,\n"
    )
    saved = "Our set\n\nFile;Split;Group;Conditions;Age;Sex\nA.JPG;Training;P1;dr, Drusen;61,5;F\n;;\nb;TRAIN;p2\n"
    assert examples(tmp_path, saved) == clean
    assert [(one.conditions, one.age, one.sex) for one in clean] == [({"DR", "C14"}, 61.5, "female"), (set(), None, "")]


def test_a_set_graded_for_dr_alone_says_nothing_of_the_rest(tmp_path):
    without, severe = examples(tmp_path, "file,split,dr_grade\na.jpg,train,0\nb.jpg,train,3\n")
    assert (without.conditions, without.known) == (set(), {"DR"})
    assert (severe.conditions, severe.known) == ({"DR"}, {"DR", "C0"})


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("file,split,group,conditions\na.jpg,train,p,DR\nb.jpg,test,p,DR", "in both splits"),
        ("file,split,conditions\na.jpg,train,DR\na.jpg,test,DR", "twice"),
        ("file,split,conditions\na.jpg,train,DR\nc.jpg,test,DR", "row 3: 'c.jpg' is not there"),
        ("file,split,conditions\na.jpg,val,DR", "row 2: The split"),
        ("file,split,conditions\na.jpg,train,Flu", "'Flu' is not a condition"),
        ("file,conditions\na.jpg,DR", "no table with the columns"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(tmp_path, table, message):
    with pytest.raises(Refusal, match=message):
        examples(tmp_path, table)


def test_the_resident_set_is_rebuilt_from_the_published_layouts(data, tmp_path):
    rows = split_of(data / "resident", "train")
    odir, jsiec = (
        [row for row in rows if row["source"] == name][::step] for name, step in (("odir", 1), ("jsiec", 15))
    )
    odir = odir[:60]
    (tmp_path / "odir/images").mkdir(parents=True)
    shutil.copy(next(data.glob("published/odir/*")), tmp_path / "odir")
    for row in odir:
        shutil.copy(row["path"], tmp_path / "odir/images" / row["path"].with_suffix(".jpg").name)
    for row in jsiec:
        (tmp_path / "jsiec" / row["source_labels"]).mkdir(parents=True, exist_ok=True)
        shutil.copy(row["path"], tmp_path / "jsiec" / row["source_labels"])
    copy = tmp_path / "jsiec" / jsiec[0]["source_labels"] / "again.webp"
    copy.write_bytes(jsiec[0]["path"].read_bytes() + b"\0\0")

    retinue("dataset", "build", tmp_path / "odir", tmp_path / "jsiec", "--out", tmp_path / "built")
    built = read_table(tmp_path / "built/labels.csv")

    def labels(table):
        columns = ("source", "conditions", "rare", "age", "sex")
        return sorted(
            [sorted(row[name].split()) for name in columns] for row in table if row["conditions"] or row["rare"]
        )

    assert labels(built) == labels([*odir, *jsiec, jsiec[0]])
    assert len({row["group"] for row in built}) == len({row["group"] for row in odir + jsiec if labels([row])})
    assert 0 < len(read_examples(tmp_path / "built", "test")) <= len(built) / 4
