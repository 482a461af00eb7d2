import io
import shutil
import zipfile
from collections import Counter

import pytest
from openpyxl import Workbook

from retinue_core.errors import Refusal
from retinue_models.datasets.collection import Collection
from retinue_models.datasets.importing import read_labels
from tests.support.photographs import read_table


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writing:
        for name, content in files.items():
            writing.writestr(name, content)
    return archive.getvalue()


def read(source):
    with Collection(source) as collection:
        labelled, skipped = read_labels(collection)
        return {collection.read(one.path).decode(): one for one in labelled}, skipped


def conditions(source):
    return {name: one.conditions for name, one in read(source)[0].items()}


def pictures(*names):
    """Each holds its own name."""
    return {name: name.encode() for name in names}


def workbook(*rows):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


TABLES = {
    "clean": ("labels.csv", "file,condition,eye\n1.jpg,DR C14,left\nä/stâng.png,C11,\n".encode()),
    "from Excel": (
        "labels.csv",
        "sep=;\r\nFile Name;Diagnosis;Eye\r\n1.JPG;dr, drusen;OS\r\n;;\r\nC:\\x\\ä\\stâng.png;BRVO;\r\n".encode(
            "utf-8-sig"
        ),
    ),
    "titled": (
        "labels.txt",
        "Teaching set\n\nIMAGE\tLabel\tSide\n1.0\tDiabetic retinopathy; Drusen\tL\nstâng\tc11\t\n".encode("utf-16"),
    ),
    "pasted": (
        "labels.csv",
        "file\xa0,condition,eye\n1.jpg\xa0,\uff24\uff32\xa0C14,Left eye.\nsta\u0302ng.png,C11,\n".encode(),
    ),
    "a row each": ("labels.csv", "file,condition,eye\n1.jpg,DR,left\n1.jpg,C14,left\nstâng.png,C11,\n".encode()),
    "workbook": (
        "labels.xlsx",
        workbook(
            ["Our set"], [None, "file", "condition", "eye"], [None, 1, "DR/C14", "left"], [None, "stâng.png", "C11"]
        ),
    ),
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_label_table_reads_the_same_however_it_was_saved(tmp_path, kind):
    name, table = TABLES[kind]
    labelled, skipped = read(lay_out(tmp_path, {name: table, **pictures("1.jpg", "ä/stâng.png")}))
    assert {name: (one.conditions, one.eye) for name, one in labelled.items()} == {
        "1.jpg": (("DR", "C14"), "left"),
        "ä/stâng.png": (("C11",), "unknown"),
    }
    assert skipped == []


def test_a_row_that_cannot_be_trusted_is_skipped_with_its_place_and_cause(tmp_path):
    table = b"file,condition\na/1.jpg,C3\n1.jpg,DR\n2.jpg,DR\nb/1.jpg,diabetes\nb/1.jpg,C0 DR\nc/1.jpg,DR\n"
    labelled, skipped = read(lay_out(tmp_path, {"labels.csv": table, **pictures("a/1.jpg", "b/1.jpg")}))
    assert [(name, one.conditions, one.severity) for name, one in labelled.items()] == [
        ("a/1.jpg", ("DR",), "moderate")
    ]
    assert [skip.place for skip in skipped] == [f"labels.csv, row {row}" for row in range(3, 8)]
    for skip, cause in zip(skipped, ["Several", "not there", "'diabetes'", "normal", "not there"], strict=True):
        assert cause in skip.reason


def test_a_folder_for_each_condition_also_in_a_zip(tmp_path):
    files = pictures(
        "DR/1.jpg", "Branch_retinal_vein_occlusion/left/2.png", "C33 retinitis pigmentosa/3", "Glaucoma/negative/4.jpg"
    )
    files |= pictures("__MACOSX/DR/._1.jpg", "DR/.DS_Store", "DR/Thumbs.db")
    lay_out(tmp_path, {"set.zip": zipped(files)})
    for source in (tmp_path / "set.zip", lay_out(tmp_path / "set", files)):
        assert sorted(conditions(source).values()) == [("C11",), ("C33",), ("DR",)]
        assert ["'negative'" in skip.reason for skip in read(source)[1]] == [True]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped(pictures("1.jpg")), "No labels"),
        (b"not a zip", "readable zip"),
        (zipped({"a.zip": zipped({"b.zip": zipped({})})}), "nested"),
    ],
    ids=["unlabelled", "damaged", "nested"],
)
def test_what_cannot_be_imported_says_why(tmp_path, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(lay_out(tmp_path, {"set.zip": content}) / "set.zip")


def resident_rows(data, source):
    return [row for row in read_table(data / "resident/labels.csv") if row["source"] == source]


def assert_agrees_with_the_resident_set(found, rows, name_of):
    for row in rows:
        expected = set(f"{row['conditions']} {row['rare']}".split())
        expected -= {"C0"} if len(expected) > 1 else set()
        assert set(found.get(name_of(row), ())) - {"OTHER"} == expected, row


def test_odir_as_published_is_labelled_eye_by_eye(tmp_path, data):
    rows = [row for row in resident_rows(data, "odir") if "diabetic retinopathy" not in row["source_labels"].split("|")]

    def name_of(row):
        return f"ODIR-5K_Training_Dataset/{row['file'][5:-5]}.jpg"

    shutil.copytree(data / "published/odir", tmp_path, dirs_exist_ok=True)
    tmp_path.chmod(0o700)
    labelled, _ = read(lay_out(tmp_path, pictures(*map(name_of, rows))))
    assert_agrees_with_the_resident_set({name: one.conditions for name, one in labelled.items()}, rows, name_of)
    one = labelled["ODIR-5K_Training_Dataset/2_right.jpg"]
    assert (one.conditions, one.severity, one.eye) == (("DR",), "moderate", "right")


def test_rfmid_2_as_published_in_a_zip_of_zips(tmp_path, data):
    rows, splits = resident_rows(data, "rfmid2"), {"tr": "Training", "va": "Validation", "te": "Testing"}

    def name_of(row):
        return f"{splits[row['file'][7:9]]}_set/{row['file'][9:-5]}.jpg"

    inner = {}
    for split in splits.values():
        table = f"RFMiD_2_{split}_labels.csv"
        files = pictures(*(name for name in map(name_of, rows) if name.startswith(split)))
        inner[f"{split}_set.zip"] = zipped(
            files | {f"{split}_set/{table}": (data / "published/rfmid2" / table).read_bytes()}
        )
    found = conditions(lay_out(tmp_path, {"RFMiD2_0.zip": zipped(inner)}) / "RFMiD2_0.zip")
    assert_agrees_with_the_resident_set(found, rows, name_of)


def test_rfmid_numbers_each_split_from_one(tmp_path, data):
    files = {}
    for letter, split in zip("abc", ("Training", "Validation", "Testing"), strict=True):
        table = f"RFMiD_{split}_Labels.csv"
        files[f"2. Groundtruths/{letter}. {table}"] = (data / "published/rfmid" / table).read_bytes()
        files |= pictures(*(f"1. Original Images/{letter}. {split} Set/{number}.png" for number in (1, 2)))
    assert {name[19:]: codes for name, codes in conditions(lay_out(tmp_path, files)).items()} == {
        "a. Training Set/1.png": ("DR",),
        "a. Training Set/2.png": ("DR",),
        "b. Validation Set/1.png": ("DR", "C9"),
        "b. Validation Set/2.png": ("C29",),
        "c. Testing Set/1.png": ("DR", "C9"),
        "c. Testing Set/2.png": ("DR", "C11"),
    }


def test_rfmid_photographs_are_not_given_another_splits_labels(tmp_path, data):
    tables = {table.name: table.read_bytes() for table in (data / "published/rfmid").iterdir()}
    assert conditions(lay_out(tmp_path / "three", tables | pictures("2.png"))) == {}
    one_table = {name: table for name, table in tables.items() if "Validation" in name}
    assert conditions(lay_out(tmp_path / "one", one_table | pictures("images/2.png"))) == {"images/2.png": ("C29",)}


def test_jsiec_as_published_is_a_folder_for_each_class(tmp_path, data):
    rows = resident_rows(data, "jsiec")

    def name_of(row):
        return f"1000images/{row['source_labels']}/{row['file'][6:-5]}.JPG"

    found = conditions(lay_out(tmp_path, pictures(*map(name_of, rows))))
    assert_agrees_with_the_resident_set(found, rows, name_of)
    assert len(Counter(found.values())) == 33
