"""Sound files, damaged at random. Each is taken or refused; none is a crash, and none is slow."""

import io
import json
import random
from pathlib import Path, PurePosixPath

import pydicom
import pytest
from pydicom import uid
from pydicom.dataset import Dataset

from retinue_core.errors import Refusal
from retinue_core.sheets import read_rows
from tests.gateway.test_rota_imports import SAME_DAYS, WEEK, calendar, names, send  # noqa: F401
from tests.support.clinic import ok
from tests.support.photographs import instance, normal_eye, part10, related, saved

ROUNDS = 60
SMALL = saved(normal_eye(128), quality=40)
ODD = (b"\0", b"\xff\xff\xff\xff", b"\r\n", b"--", b'"', b"9" * 30, b"-1", b"<", b"[", b";", b"\xed\xa0\x80", b"0")


def damaged(content, within=None):
    chance = random.Random(content)
    for _ in range(ROUNDS):
        copy = bytearray(content)
        for _ in range(chance.choice((1, 1, 2, 5))):
            at = chance.randrange(min(within or len(copy), len(copy)))
            change = chance.choice((chance.choice(ODD), chance.randbytes(1), b"", copy[at : at + 40] * 2))
            copy[at : at + chance.choice((0, len(change), 1, 6))] = change
        yield bytes(copy)


def stow_bodies():
    sent = instance(
        SMALL,
        SOPInstanceUID="1.2.3",
        StudyInstanceUID="1.2",
        SeriesInstanceUID="1.3",
        PatientBirthDate="19600201",
        StudyDate="20260601",
    )
    metadata = sent.to_json_dict() | {"7FE00010": {"vr": "OB", "BulkDataURI": "pixels"}}
    xml = "".join(
        f'<DicomAttribute tag="{tag}" vr="{one["vr"]}"><Value>{one["Value"][0]}</Value></DicomAttribute>'
        for tag, one in metadata.items()
        if "Value" in one
    )
    xml += '<DicomAttribute tag="7FE00010" vr="OB"><BulkData uri="pixels"/></DicomAttribute>'
    bulk = ("Content-Type: image/jpeg\r\nContent-Location: pixels", SMALL)
    yield related(sent)
    yield related(json.dumps([metadata]).encode(), bulk, root="application/dicom+json")
    yield related(f"<NativeDicomModel>{xml}</NativeDicomModel>".encode(), bulk, root="application/dicom+xml")


@pytest.mark.parametrize(("body", "headers"), list(stow_bodies()), ids=["dicom", "json", "xml"])
def test_a_damaged_stow_request(clinic, body, headers):
    statuses = {
        clinic.pacs.post("/dicomweb/studies", content=one, headers=headers).status_code
        for one in damaged(body, len(body) - len(SMALL) + 60)
    }
    assert {200, 409} <= statuses <= {200, 202, 400, 409, 415}
    clinic.settle()
    assert clinic.attending.get("/cases").status_code == 200


@pytest.mark.parametrize("form", [*SAME_DAYS, "a calendar"])
def test_a_damaged_roster_or_calendar(clinic, names, form):  # noqa: F811
    repeating = (
        f"SUMMARY:Leave Resident Beta\n{WEEK}\nRRULE:FREQ=WEEKLY;COUNT=3\nEXDATE;TZID=Europe/Paris:20260615T000000"
    )
    kind, content = ("roster", SAME_DAYS[form]) if form in SAME_DAYS else ("calendar", calendar(repeating))
    name = "roster.xlsx" if form == "a workbook" else "roster.csv"
    statuses = {
        send(clinic, kind, one, name).status_code
        for one in damaged(content.encode() if isinstance(content, str) else content)
    }
    assert 422 in statuses <= {200, 413, 422}
    assert clinic.director.get("/rota").status_code == 200


def test_a_damaged_label_table():
    read = 0
    for content in damaged(b'Labels\n\nfile;condition;eye\n"a;1.jpg";DR;left\nb.jpg;"C1, C6";OD\n' * 2):
        try:
            read += bool(read_rows(PurePosixPath("labels.csv"), content, {"file"}.issubset))
        except Refusal:
            continue
    assert read > ROUNDS / 2


def test_sequences_nested_thousands_deep_are_refused(clinic):
    opening = b"\x08\x00\x15\x11SQ\0\0\xff\xff\xff\xff\xfe\xff\x00\xe0\xff\xff\xff\xff"
    content = part10(instance(SMALL))
    at = content.index(b"\x10\x00\x10\x00PN")
    assert clinic.stow(content[:at] + opening * 20_000 + content[at:]).status_code == 409
    deep = (
        b"<NativeDicomModel>"
        + b'<DicomAttribute tag="00081115" vr="SQ"><Item>' * 5000
        + b"</Item></DicomAttribute>" * 5000
        + b"</NativeDicomModel>"
    )
    assert clinic.stow(deep, root="application/dicom+xml").status_code in (400, 409)
    nested = clinic.director.put(
        "/api/v1/policy",
        content=b'{"rules":' * 20_000 + b"1" + b"}" * 20_000,
        headers={"Content-Type": "application/json"},
    )
    assert nested.status_code in (400, 422)


def test_each_of_pydicoms_own_files_is_answered_and_each_colour_one_as_a_photograph_too(clinic):
    """None shows a fundus. Dressed as a camera's, a colour one must decode, and be kept as ungradable."""
    outcomes = {}
    for file in sorted(Path(pydicom.__file__).with_name("data").glob("test_files/*.dcm")):
        (result,) = clinic.send(file.read_bytes()).json()["results"]
        assert result["status"] in ("discarded", "refused"), file.name
        dataset = pydicom.dcmread(file, force=True) if result["status"] == "discarded" else Dataset()
        if dataset.get("SamplesPerPixel") == 3 or dataset.get("PhotometricInterpretation") == "PALETTE COLOR":
            dataset.Modality, dataset.SOPInstanceUID = "OP", uid.generate_uid()
            dataset.SOPClassUID = dataset.file_meta.MediaStorageSOPClassUID = uid.OphthalmicPhotography8BitImageStorage
            implicit = dataset.get_item("ImageType") is not None and dataset.get_item("ImageType").VR is None
            dataset.save_as(
                dressed := io.BytesIO(),
                implicit_vr=implicit or None,
                little_endian=implicit or None,
                force_encoding=implicit,
            )
            (result,) = clinic.send(dressed.getvalue()).json()["results"]
            outcomes[file.name] = result["status"], result["reason"]
    assert len(outcomes) > 20
    assert {name: outcome for name, outcome in outcomes.items() if outcome[0] != "ungradable"} == {}
    assert ok(clinic.administrator.get("/api/v1/services"))["discarded"]
