import json
from datetime import date
from xml.etree import ElementTree

import pytest
from PIL import Image
from pydicom import Dataset, uid

from retinue_gateway.intake import multipart
from retinue_imaging import pixels
from tests.support.clinic import ok
from tests.support.photographs import black, instance, letter, normal_eye, part10, photograph, related, saved

JSON, XML = "application/dicom+json", "application/dicom+xml"


def reply(response):
    assert response.headers["Content-Type"] == JSON
    return Dataset.from_json(response.text)


def test_both_eyes_in_separate_requests_make_one_case(clinic):
    left, right = instance(photograph(1)), instance(photograph(2), ImageLaterality="R")
    for sent in (left, right):
        response = clinic.stow(sent)
        (item,) = reply(response).ReferencedSOPSequence
        assert response.status_code == 200
        assert (item.ReferencedSOPClassUID, item.ReferencedSOPInstanceUID) == (sent.SOPClassUID, sent.SOPInstanceUID)
    (case,) = clinic.cases()
    assert [one["eye"] for one in case["photographs"]] == ["right", "left"]
    assert case["patient"] == {"id": "P-1", "name": "Test Patient"}


def test_a_resend_is_acknowledged_and_adds_nothing_even_on_a_later_day(clinic):
    sent = instance()
    clinic.stow(sent)
    clinic.later(days=40)
    assert clinic.stow(sent, sent).status_code == 200
    (case,) = clinic.cases()
    assert len(case["photographs"]) == 1


def test_patients_with_one_id_from_two_issuers_are_two_patients(clinic):
    clinic.stow(instance(IssuerOfPatientID="North"), instance(IssuerOfPatientID="South"))
    assert len(clinic.cases()) == 2


def test_without_a_patient_id_the_study_alone_groups(clinic):
    clinic.stow(
        *(instance(PatientID="", StudyInstanceUID=study, ImageLaterality="") for study in ("1.2", "1.2", "1.3"))
    )
    assert sorted(len(case["photographs"]) for case in clinic.cases()) == [1, 2]
    assert {one["eye"] for case in clinic.cases() for one in case["photographs"]} == {"unknown"}


def test_a_study_from_an_earlier_day_is_no_waiting_patient(clinic):
    clinic.resident()
    clinic.stow(instance(StudyDate="20260529"))
    (case,) = clinic.cases()
    assert ok(clinic.attending.get("/api/v1/queue"))["total"] == 0
    assert clinic.validate(case["id"], "C0")["assignment"] is None


def test_a_camera_clock_that_runs_ahead_means_today(clinic):
    clinic.stow(instance(StudyDate="20300101"))
    assert clinic.cases()[0]["day"] == str(date(2026, 6, 1))


def test_one_bad_instance_fails_alone(clinic):
    good, cut = instance(), instance(photograph()[:5000], PatientID="P-2")
    response = clinic.stow(cut, b"not DICOM", good)
    module = reply(response)
    assert response.status_code == 202
    assert [item.ReferencedSOPInstanceUID for item in module.ReferencedSOPSequence] == [good.SOPInstanceUID]
    assert [(item.ReferencedSOPInstanceUID, item.FailureReason) for item in module.FailedSOPSequence] == [
        (cut.SOPInstanceUID, 0xC000)
    ]
    assert [item.FailureReason for item in module.OtherFailuresSequence] == [0xC000]
    assert "truncated" in response.headers["Warning"]
    assert len(clinic.cases()) == 1


def test_a_request_that_stores_nothing_is_a_conflict(clinic):
    video = instance()
    video.file_meta.TransferSyntaxUID = uid.MPEG4HP41
    response = clinic.stow(video)
    assert (response.status_code, reply(response).FailedSOPSequence[0].FailureReason) == (409, 0xC122)


def test_an_instance_of_another_study_than_the_url_names_fails(clinic):
    ours, other = instance(StudyInstanceUID="1.2.3"), instance()
    module = reply(clinic.stow(ours, other, url="/dicomweb/studies/1.2.3"))
    assert [item.ReferencedSOPInstanceUID for item in module.FailedSOPSequence] == [other.SOPInstanceUID]
    assert len(module.ReferencedSOPSequence) == 1


def slit_lamp():
    device = Dataset()
    device.CodeValue, device.CodingSchemeDesignator = "397247004", "SCT"
    return instance(AcquisitionDeviceTypeCodeSequence=[device])


FORWARDED = {
    "OCT": lambda: instance(SOPClassUID=uid.OphthalmicTomographyImageStorage, Modality="OPT"),
    "PDF report": lambda: instance(SOPClassUID=uid.EncapsulatedPDFStorage, Modality="DOC"),
    "structured report": lambda: instance(SOPClassUID=uid.BasicTextSRStorage, Modality="SR"),
    "private class": lambda: instance(SOPClassUID="1.2.276.0.75.2.2.40.6"),
    "OCT printout": lambda: instance(SOPClassUID=uid.SecondaryCaptureImageStorage, Modality="OPT"),
    "scanned letter": lambda: instance(letter(), SOPClassUID=uid.SecondaryCaptureImageStorage, Modality="OT"),
    "thumbnail": lambda: instance(saved(normal_eye(64)), SOPClassUID=uid.SecondaryCaptureImageStorage, Modality="OT"),
    "dark screenshot": lambda: instance(black(), SOPClassUID=uid.SecondaryCaptureImageStorage, Modality="OT"),
    "camera's report": lambda: instance(letter(), SOPClassUID=uid.SecondaryCaptureImageStorage),
    "angiogram": lambda: instance(saved(normal_eye().convert("L")), PhotometricInterpretation="MONOCHROME2"),
    "slit lamp": slit_lamp,
}


@pytest.mark.parametrize("kind", FORWARDED)
def test_what_a_pacs_forwards_along_is_acknowledged_counted_and_not_kept(clinic, kind):
    response = clinic.stow(FORWARDED[kind]())
    module = reply(response)
    assert (response.status_code, module.ReferencedSOPSequence[0].WarningReason) == (202, 0xB006)
    assert "FailedSOPSequence" not in module
    assert clinic.cases() == []
    assert not [path for path in (clinic.folder / "objects").rglob("*") if path.is_file()]
    assert list(ok(clinic.administrator.get("/api/v1/services"))["discarded"].values()) == [1]


def test_past_the_size_limit_a_photograph_fails_but_an_oct_volume_is_still_acknowledged(clinic, monkeypatch):
    monkeypatch.setattr(pixels, "MAX_FILE_BYTES", 2**21)
    big = photograph() + bytes(2**22)
    volume, small = instance(big, SOPClassUID=uid.OphthalmicTomographyImageStorage), instance()
    module = reply(clinic.stow(volume, instance(big), small))
    assert [item.FailureReason for item in module.FailedSOPSequence] == [0xA700]
    assert [item.ReferencedSOPInstanceUID for item in module.ReferencedSOPSequence] == [
        volume.SOPInstanceUID,
        small.SOPInstanceUID,
    ]


@pytest.mark.parametrize("kind", [uid.OphthalmicPhotography8BitImageStorage, uid.SecondaryCaptureImageStorage])
def test_a_black_photograph_from_a_fundus_camera_is_kept_with_a_reason(clinic, kind):
    assert clinic.stow(instance(black(), SOPClassUID=kind)).status_code == 200
    clinic.settle()
    (case,) = clinic.cases()
    assert "lens cap" in case["photographs"][0]["ungradable_reason"]
    assert case["proposal"] is None


def test_the_reply_comes_as_xml_when_that_is_preferred(clinic):
    sent = instance()
    response = clinic.stow(sent, Accept=f"{JSON};q=0.5, {XML}")
    path = "{*}DicomAttribute[@tag='00081199']/{*}Item/{*}DicomAttribute[@tag='00081155']/{*}Value"
    assert response.headers["Content-Type"] == XML
    assert ElementTree.fromstring(response.content).findtext(path) == sent.SOPInstanceUID


@pytest.mark.parametrize("media_type", ["image/jpeg", "image/png", "application/octet-stream"])
def test_json_metadata_with_bulk_data_is_stored(clinic, media_type):
    sent = instance(PhotometricInterpretation="RGB", PatientName="Țurcanu^Ștefan")
    content = {"image/jpeg": photograph(), "image/png": saved(normal_eye(), "PNG")}.get(media_type)
    if content:
        del sent.Rows, sent.Columns, sent.PhotometricInterpretation
    metadata = sent.to_json_dict() | {"7FE00010": {"vr": "OB", "BulkDataURI": "pixels"}}
    bulk = (f"Content-Type: {media_type}\r\nContent-Location: pixels", content or normal_eye().tobytes())
    assert clinic.stow(json.dumps([metadata]).encode(), bulk, root=JSON).status_code == 200
    clinic.settle()
    (case,) = clinic.cases()
    assert (case["patient"]["name"], case["proposal"]["condition"]) == ("Ștefan Țurcanu", "C0")


def test_xml_metadata_with_bulk_data_is_stored(clinic):
    metadata = f"""<NativeDicomModel xmlns="http://dicom.nema.org/PS3.19/models/NativeDICOM">
      <DicomAttribute tag="00080016" vr="UI"><Value number="1">{uid.VLPhotographicImageStorage}</Value></DicomAttribute>
      <DicomAttribute tag="00080018" vr="UI"><Value number="1">1.2.3.4</Value></DicomAttribute>
      <DicomAttribute tag="00100010" vr="PN"><PersonName number="1"><Alphabetic>
        <FamilyName>Patient</FamilyName><GivenName>Test</GivenName></Alphabetic></PersonName></DicomAttribute>
      <DicomAttribute tag="7FE00010" vr="OB"><BulkData uri="pixels"/></DicomAttribute></NativeDicomModel>"""
    bulk = ("Content-Type: image/jpeg\r\nContent-Location: pixels", photograph())
    assert clinic.stow(metadata.encode(), bulk, root=XML).status_code == 200
    assert clinic.cases()[0]["patient"]["name"] == "Test Patient"


@pytest.mark.parametrize("metadata", [b"{", b"[" * 100_000, b"[7]", b'[{"00080018": 7}]'], ids=len)
def test_broken_metadata_fails_with_a_reason(clinic, metadata):
    response = clinic.stow(metadata, root=JSON)
    assert (response.status_code, reply(response).OtherFailuresSequence[0].FailureReason) == (409, 0xC000)


def test_a_preamble_and_a_quoted_boundary_are_understood(clinic):
    body, _ = related(instance())
    headers = {"Content-Type": 'Multipart/Related; boundary="frontier"; type=application/dicom'}
    response = clinic.pacs.post("/dicomweb/studies", content=b"A preamble.\r\n" + body + b"\r\nBye.", headers=headers)
    assert response.status_code == 200


@pytest.mark.parametrize(
    ("change", "headers", "status"),
    [
        (lambda body: body[:-300], {}, 400),
        (lambda body: b"", {}, 400),
        (lambda body: b"--frontier--", {}, 400),
        (lambda body: body, {"Content-Type": "multipart/related; boundary=other"}, 400),
        (lambda body: body, {"Content-Type": 'multipart/related; type="application/dicom"'}, 400),
        (lambda body: body, {"Content-Type": "application/dicom"}, 415),
        (lambda body: body, {"Accept": "text/html"}, 406),
        (lambda body: body, {"Content-Length": str(5 * 2**30)}, 413),
    ],
)
def test_a_malformed_request_is_refused_and_stores_nothing(clinic, change, headers, status):
    body, content_type = related(instance())
    response = clinic.pacs.post("/dicomweb/studies", content=change(body), headers=content_type | headers)
    assert response.status_code == status
    assert clinic.cases() == []


def test_too_many_parts_are_refused(clinic):
    response = clinic.stow(*[b"x"] * (multipart.MAX_PARTS + 1))
    assert (response.status_code, response.json()["detail"]) == (413, "The request is over the limit of 2000 parts.")


def test_a_stream_that_unpacks_to_more_than_its_header_says_is_refused(clinic):
    bomb = instance(saved(Image.new("RGB", (9000, 9000))), Rows=400, Columns=400)
    assert reply(clinic.stow(part10(bomb))).FailedSOPSequence[0].FailureReason == 0xA700
