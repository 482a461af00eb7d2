import io
import logging
from zipfile import ZipFile

import numpy as np
from PIL import ExifTags, Image, ImageDraw
from pypdf import PdfReader

from retinue_gateway.intake.purge import identified_folder
from tests.support.clinic import ok
from tests.support.photographs import instance, letter, normal_eye, photograph, pixels_of, saved

MARK = "Zyxwv"
UID = "1.2.826.0.1.424242"


def files_naming_the_patient(clinic):
    files = (path for path in clinic.folder.rglob("*") if path.is_file())
    named = (path for path in files if MARK.encode() in path.read_bytes() or UID.encode() in path.read_bytes())
    return {str(path.relative_to(clinic.folder)).partition("-")[0].rstrip("0123456789") for path in named}


def admit_a_marked_patient(clinic):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = exif[ExifTags.Base.ImageDescription] = MARK
    tagged = saved(normal_eye(), comment=MARK, exif=exif, xmp=MARK.encode())
    clinic.stow(
        instance(tagged, PatientID=MARK, PatientName=f"{MARK}^A", StudyInstanceUID=UID, SOPInstanceUID=f"{UID}.1")
    )
    files = [("files", (f"{MARK}.jpg", content)) for content in (tagged, letter(), b"broken")]
    clinic.technician.post("/api/v1/cases", files=files, data={"patient_id": MARK})
    (case,) = clinic.cases()
    clinic.resident()
    clinic.ace(clinic.assigned("C0", case_id=case["id"], eye="left"))
    ok(clinic.attending.post(f"/api/v1/cases/{case['id']}/library-approval", json={"basis": "Consent form"}))
    clinic.settle()
    return case["id"]


def test_identifiers_stay_in_the_gateway_and_out_of_logs_events_exports_and_library(clinic, caplog):
    with caplog.at_level(logging.INFO):
        admit_a_marked_patient(clinic)
    assert files_naming_the_patient(clinic) == {"gateway.sqlite", "objects/identified/"}
    assert MARK not in caplog.text
    with clinic.gateway.database.engine.connect() as connection:
        events = b"".join(connection.exec_driver_sql("SELECT payload FROM outbox").scalars())
    assert MARK.encode() not in events
    assert MARK not in clinic.administrator.get("/api/v1/audit").text + clinic.attending.get("/api/v1/library").text
    (resident_id,), (shelved,) = clinic.residents, clinic.library()
    workbook = ZipFile(io.BytesIO(clinic.director.get("/api/v1/case-log.xlsx").content))
    pages = PdfReader(io.BytesIO(clinic.director.get(f"/api/v1/residents/{resident_id}/portfolio.pdf").content)).pages
    exports = [
        *map(workbook.read, workbook.namelist()),
        *(page.extract_text().encode() for page in pages),
        *(clinic.director.get(url).content for url in ("/api/v1/case-log.csv", shelved["photographs"][0]["url"])),
        *(clinic.administrator.get(url).content for url in ("/api/v1/audit.csv", "/api/v1/services", "/metrics")),
    ]
    assert [export for export in exports if MARK.encode() in export or UID.encode() in export] == []


def test_after_thirty_days_no_file_holds_an_identifier_and_the_grade_survives(clinic):
    case_id = admit_a_marked_patient(clinic)
    clinic.gateway.objects.put(f"{identified_folder(clinic.clock.now())}/left-by-a-crash", MARK.encode())
    clinic.later(days=29)
    assert clinic.case(case_id)["patient"]["id"] == MARK
    clinic.later(days=1)
    assert files_naming_the_patient(clinic) == set()
    case = clinic.case(case_id)
    assert case["patient"] is None
    assert [bool(one["url"]) for one in case["photographs"]] == [
        not one["ungradable_reason"] for one in case["photographs"]
    ]
    assert [encounter["mark"]["grade"] for encounter in clinic.encounters(state="marked")] == [8]


def test_each_sight_of_a_patient_is_audited(clinic):
    resident, case_id = clinic.resident(), clinic.patient(photograph(), patient_name="Test Patient")
    encounter = clinic.assigned("C0", case_id=case_id)
    for username, client, url in (
        ("technician", clinic.technician, "/api/v1/cases"),
        ("director", clinic.director, "/queue"),
        ("resident1", resident, f"/api/v1/encounters/{encounter['id']}"),
    ):
        assert "Test Patient" in client.get(url).text
        latest = ok(clinic.administrator.get("/api/v1/audit"))["entries"][0]
        assert (latest["actor"], latest["action"], latest["subjects"]) == (
            username,
            "saw who the patient is",
            [case_id],
        )


def test_a_name_burned_into_a_corner_does_not_reach_the_library(clinic):
    burned = normal_eye(800).copy()
    ImageDraw.Draw(burned).text((4, 4), "TEST PATIENT\n01.02.1960\nP-1", fill="white", font_size=34)
    case_id = clinic.patient(saved(burned))
    clinic.validate(case_id, "C0")
    shelved = ok(clinic.attending.post(f"/api/v1/cases/{case_id}/library-approval", json={"basis": "Consent form"}))
    pixels = pixels_of(clinic.attending.get(shelved["photographs"][0]["url"]).content)
    rows, columns = np.indices(pixels.shape[:2]) / len(pixels) - 0.5
    assert pixels[np.hypot(rows, columns) > 0.52].max() < 10
    assert pixels[:200, :200].min(axis=2).max() < 200
