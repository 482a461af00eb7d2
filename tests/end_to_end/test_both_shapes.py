"""`retinue serve`, and `retinue cluster` with two replicas of each service, used alike from outside."""

import json
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import pytest
from dicomweb_client import DICOMwebClient
from pydicom import uid
from pynetdicom import AE
from pynetdicom.sop_class import Verification

from retinue_cli.cluster.processes import free_ports
from retinue_core.bundle import Bundle
from retinue_imaging.fundus import WORKING_SIDE
from retinue_imaging.raster import decode_raster
from retinue_inference.network import Network
from retinue_models import SHIPPED_BUNDLE
from tests.support.clinic import ok, open_clinic
from tests.support.collector import collector
from tests.support.infants import with_a_ridge
from tests.support.photographs import black, instance, photograph, split_of
from tests.support.processes import Server, eventually, retinue
from tests.support.remote import Remote
from tests.support.servers import cluster_folder, need_cluster

TRACE = "0af7651916cd43dd8448eb211c80319c"
NAME = "Zyxwv"


@pytest.fixture(scope="module", params=["serve", "cluster"])
def shape(request, tmp_path_factory):
    more = ["--replicas", 2] if request.param == "cluster" else []
    if more:
        need_cluster()
    port, dicom_port = free_ports(2)
    with cluster_folder() as folder, collector() as (endpoint, traces):
        environment = {
            "RETINUE_DICOM_PORT": str(dicom_port),
            "RETINUE_DICOM_SENDERS": "CAMERA@127.0.0.1, ELSEWHERE@192.0.2.0/24",
            "RETINUE_LOG_FORMAT": "json",
            "RETINUE_VIRTUAL_CASES_AT": "23:59",
            "OTEL_EXPORTER_OTLP_ENDPOINT": endpoint,
            "OTEL_BSP_SCHEDULE_DELAY": "500",
        }
        log = tmp_path_factory.mktemp("shape") / "log"
        with Server(log, request.param, "--data-dir", folder, "--port", port, *more, environment=environment) as server:
            remote = Remote.at(server.url, folder)
            remote.resident(), remote.resident()
            logs = [*folder.glob("logs/[gidap]*-[01].log")] or [log]
            yield SimpleNamespace(
                server=server,
                folder=folder,
                remote=remote,
                traces=traces,
                dicom_port=dicom_port,
                logs=logs,
                is_cluster=bool(more),
            )
            server.stop()


def association(shape, calling="CAMERA", called="RETINUE"):
    entity = AE(calling)
    entity.add_requested_context(Verification)
    for kind in (uid.OphthalmicPhotography8BitImageStorage, uid.OphthalmicTomographyImageStorage):
        entity.add_requested_context(kind, uid.JPEGBaseline8Bit)
    return entity.associate("127.0.0.1", shape.dicom_port, ae_title=called)


def case_of(remote, patient_id):
    return next(
        case for case in ok(remote.attending.get("/api/v1/cases"))["cases"] if case["patient"]["id"] == patient_id
    )


def test_a_study_goes_from_the_pacs_to_a_teaching_file_in_one_trace(shape):
    remote = shape.remote
    headers = {"Authorization": remote.pacs.headers["Authorization"], "traceparent": f"00-{TRACE}-b7ad6b7169203331-01"}
    eyes = [
        instance(photograph(n), ImageLaterality=side, StudyInstanceUID="1.2.840.99", PatientID=NAME, PatientName=NAME)
        for n, side in enumerate("LR")
    ]
    DICOMwebClient(f"{remote.url}/dicomweb", headers=headers).store_instances(eyes, "1.2.840.99")
    case = remote.case(case_of(remote, NAME)["id"], "proposal")
    assert (case["proposal"]["condition"], len(case["photographs"])) == ("C0", 2)
    remote.validate(case["id"], "C0")
    encounter_id, grade = remote.grade(case["id"], "C0")
    resident = remote.case(case["id"])["assignment"]["resident_id"]
    file = ok(remote.director.get(f"/api/v1/residents/{resident}/portfolio"))["files"][0]
    assert [(one["encounter_id"], one["grade"]) for one in file["grades"]] == [(encounter_id, grade)]
    assert remote.attending.get(f"{case['photographs'][0]['url']}/signs").headers["content-type"].startswith("image/")
    steps = {
        "inference case.received",
        "difficulty case.diagnosed",
        "gateway case.rated",
        "allocator case.validated",
        "portfolio case.assigned",
    }
    eventually(lambda: steps <= {span.name for span in shape.traces[TRACE]})
    assert not re.search(f"{NAME}|1.2.840.99", str(dict(shape.traces)))


def test_a_page_hears_of_a_photograph_whichever_replica_took_it(shape):
    listeners = [shape.remote.client(shape.remote.attending.headers["Authorization"][7:]) for _ in range(6)]

    def heard(listener):
        with httpx.stream(
            "GET", f"{shape.remote.url}/api/v1/changes", headers=listener.headers, timeout=30, trust_env=False
        ) as stream:
            lines = (line for line in stream.iter_lines() if line.startswith("data"))
            next(lines)
            listening.append(listener)
            return next(lines)

    listening = []
    with ThreadPoolExecutor(len(listeners)) as pool:
        waiting = [pool.submit(heard, listener) for listener in listeners]
        eventually(lambda: len(listening) == len(listeners))
        shape.remote.send(photograph(10), patient_id="P-10")
        assert all(one.result() for one in waiting)


def test_the_served_model_agrees_with_one_in_this_process_within_a_ten_thousandth(shape, data):
    files = [row["path"] for row in split_of(data / "resident", "train")[:6]]
    cases = [shape.remote.send(file.read_bytes(), patient_id=file.stem)["case_id"] for file in files]
    here = Network(Bundle(SHIPPED_BUNDLE))
    for case_id in cases:
        (served,) = shape.remote.case(case_id, "proposal")["photographs"]
        expected = here.read(decode_raster(shape.remote.attending.get(served["url"]).content, WORKING_SIDE))
        assert served["rating"]["probabilities"] == pytest.approx(dict(expected.probabilities), abs=1e-4)


def test_an_infants_eye_is_assessed_as_on_the_command_line(shape, data):
    file = with_a_ridge(data)[0]
    case_id = shape.remote.send(file.read_bytes(), patient_id="P-INFANT", eye="left")["case_id"]
    assert shape.remote.case(case_id, "infant_eyes")["proposal"] is None
    served = ok(shape.remote.attending.get(f"/api/v1/cases/{case_id}/rop/left"))["assessment"]
    here = json.loads(retinue("rop", "assess", file, "--eye", "left", "--json").stdout)
    assert len(served["lesions"]) == len(here["lesions"]) > 0
    assert served["clock_hours"] == here["clock_hours"]


def test_a_listed_camera_stores_by_dicom_and_no_other(shape):
    link = association(shape)
    tomogram = instance(photograph(22), SOPClassUID=uid.OphthalmicTomographyImageStorage, Modality="OPT")
    fundus = instance(photograph(20), PatientID="P-DIMSE", PatientName=NAME)
    damaged = instance(photograph(21)[:2000], PatientName=NAME)
    statuses = [
        link.send_c_store(one).Status
        for one in (fundus, fundus, tomogram, instance(black(), PatientID="P-BLACK"), damaged)
    ]
    assert (link.send_c_echo().Status, statuses) == (0, [0, 0, 0xB006, 0, 0xC000])
    link.release()
    case = shape.remote.case(case_of(shape.remote, "P-DIMSE")["id"], "proposal")
    assert [one["eye"] for one in case["photographs"]] == ["left"]
    for calling, called in (("STRANGER", "RETINUE"), ("ELSEWHERE", "RETINUE"), ("CAMERA", "OTHER")):
        assert not association(shape, calling, called).is_established


def test_the_doctor_finds_all_well_and_names_what_is_not(shape):
    lines = retinue("doctor", "--data-dir", shape.folder).stdout.splitlines()
    assert len(lines) == (13 if shape.is_cluster else 8)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        ill = retinue(
            "doctor",
            "--data-dir",
            shape.folder,
            check=False,
            environment={"RETINUE_TRITON_URL": f"127.0.0.1:{closed.getsockname()[1]}"},
        )
    assert (ill.returncode, re.findall(r"FAILED (\w+)", ill.stdout)) == (1, ["model"])


def test_a_service_answers_nobody_without_the_token_and_nats_nobody_without_the_password(shape):
    if not shape.is_cluster:
        assert shape.remote.client("none").get("/api/v1/cases").status_code == 401
        return
    servers = json.loads((shape.folder / "cluster.json").read_text())
    for name in ("INFERENCE", "DIFFICULTY", "ALLOCATOR", "PORTFOLIO"):
        assert httpx.get(f"{servers[f'RETINUE_{name}_URL']}/status", trust_env=False).status_code == 401
    ill = retinue("doctor", "--data-dir", shape.folder, check=False, environment={"RETINUE_NATS_PASSWORD": "wrong"})
    assert re.findall(r"FAILED (\w+)", ill.stdout) == ["NATS"]


def test_a_backup_taken_while_it_runs_restores_whole(shape, tmp_path):
    eventually(shape.remote.quiet)
    paths = ["/api/v1/cases", "/api/v1/encounters"]
    before = [ok(shape.remote.director.get(path)) for path in paths]
    retinue("backup", tmp_path / "backup", "--data-dir", shape.folder)
    retinue("restore", tmp_path / "backup", "--data-dir", tmp_path / "new")
    assert "has accounts" in retinue("restore", tmp_path / "backup", "--data-dir", tmp_path / "new", check=False).stderr
    with open_clinic(tmp_path / "new") as clinic:
        clinic.clock.resume()
        clinic.settle()
        director = clinic.stranger(Authorization=shape.remote.director.headers["Authorization"])
        assert [ok(director.get(path)) for path in paths] == before
        url = case_of(shape.remote, NAME)["photographs"][0]["url"]
        assert director.get(url).content == shape.remote.director.get(url).content


def test_it_finishes_an_upload_before_it_stops_and_has_logged_json_with_no_names(shape):
    request = shape.remote.pacs.build_request("POST", "/api/v1/cases", files={"files": photograph(30)})
    body = request.read()

    def slowly():
        yield body[:100]
        time.sleep(1)
        shape.server.process.terminate()
        time.sleep(2)
        yield body[100:]

    reply = ok(httpx.post(request.url, content=slowly(), headers=request.headers, timeout=30, trust_env=False))
    assert (reply["results"][0]["status"], shape.server.process.wait(90)) == ("stored", 0)
    lines = [json.loads(line) for log in shape.logs for line in log.read_text().splitlines()]
    assert {line["level"] for line in lines} == {"INFO", "WARNING"}
    assert not re.search(f"{NAME}|Traceback", str(lines))
