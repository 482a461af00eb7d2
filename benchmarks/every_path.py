"""Each feature through each interface, in both shapes: python -m benchmarks.every_path DATA [serve|cluster]

DATA holds `resident/`, `originals/` and `infant/`. `page_speed` has the pages, exports and backup at 100,000 cases.
"""

import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np
from PIL import Image
from pydicom import uid
from pynetdicom import AE

from retinue_cli.cluster.processes import free_ports
from tests.support.clinic import ok
from tests.support.infants import overlapping
from tests.support.photographs import instance, related, saved, split_of
from tests.support.processes import Server, eventually, retinue
from tests.support.remote import Remote
from tests.support.servers import cluster_folder

# A clinic's day, and ten.
SIZES = 45, 450
times = defaultdict(list)


@contextmanager
def timed(step):
    start = time.perf_counter()
    yield
    times[step].append(time.perf_counter() - start)


def report():
    for step, seconds in times.items():
        figures = np.percentile(seconds, [50, 95]) if seconds[1:] else seconds
        print(f"| {step} | {' / '.join(f'{1000 * value:,.0f}' for value in figures)} ms |", flush=True)
    times.clear()


def until(look):
    while not (found := look()):
        time.sleep(0.02)
    return found


def send(remote, jpeg, patient_id):
    """With the ID after its end, or it would be held as another patient's."""
    return remote.send(jpeg + patient_id.encode(), patient_id=patient_id)


def folder_of(jpegs, folder):
    (folder / "DR").mkdir(parents=True)
    for number, jpeg in enumerate(jpegs):
        (folder / f"DR/{number}.jpg").write_bytes(jpeg)
    return folder


def command_line(data, small, scratch):
    for _ in range(5):
        with timed("`retinue --help`"):
            retinue("--help")
    for size in (1, *SIZES):
        folder = folder_of(small[:size], scratch / f"diagnose-{size}")
        with timed(f"`retinue diagnose`, {size}"):
            retinue("diagnose", folder)
    views = list(dict.fromkeys(view for pair in overlapping(data) for view in pair))[:6]
    with timed("`retinue rop assess`, six views and the panorama"):
        retinue("rop", "assess", *views, "--panorama", scratch / "panorama.jpg")
    report()


def see_patient(remote, link, number, jpeg, size):
    case = "/api/v1/cases?limit=1"
    with timed(f"Upload to proposal, {size}"):
        with timed(f"{('REST', 'STOW-RS', 'C-STORE')[number % 3]}, to the acknowledgement, {size}"):
            if number % 3 == 0:
                send(remote, jpeg, f"{size} {number}")
            elif number % 3 == 1:
                body, headers = related(instance(jpeg, PatientID=f"{size} {number}"))
                ok(remote.pacs.post("/dicomweb/studies", content=body, headers=headers))
            else:
                assert link.send_c_store(instance(jpeg, PatientID=f"{size} {number}")).Status == 0
        case = f"/api/v1/cases/{ok(remote.attending.get(case))['cases'][0]['id']}"
        until(lambda: ok(remote.attending.get(case))["proposal"])
    (resident,) = remote.residents.values()
    with httpx.stream("GET", f"{remote.url}/api/v1/changes", headers=resident.headers, timeout=30) as stream:
        refetches = (line for line in stream.iter_lines() if line.startswith("data"))
        next(refetches)
        with timed("Validation to the resident's page"):
            ok(remote.attending.post(f"{case}/validation", json={"condition": "DR", "level": "easy"}))
            next(_ for _ in refetches if "/encounters/" in resident.get("/today").text.partition("Answered lately")[0])
    encounter = f"/api/v1/encounters/{until(lambda: ok(remote.attending.get(case))['assignment'])['encounter_id']}"
    with timed("Answering"):
        ok(resident.post(f"{encounter}/answer", json={"condition": "DR"}))
    with timed("Marking"):
        ok(remote.attending.post(f"{encounter}/mark", json={}))


def served(shape, small, large, scratch):
    port, dicom_port = free_ports(2)
    settings = {
        "RETINUE_DICOM_PORT": str(dicom_port),
        "RETINUE_DICOM_SENDERS": "PYNETDICOM@127.0.0.1",
        "RETINUE_VIRTUAL_CASES_AT": "23:59",
    }
    camera = AE()
    camera.add_requested_context(uid.OphthalmicPhotography8BitImageStorage, uid.JPEGBaseline8Bit)
    with cluster_folder() as folder:
        server = Server(scratch / f"{shape}.log", shape, "--data-dir", folder, "--port", port, environment=settings)
        with timed("Ready, the first time"):
            server.start()
        server.stop()
        with timed("Ready"):
            server.start()
        try:
            remote = Remote.at(server.url, folder)
            remote.resident()
            link = camera.associate("127.0.0.1", dicom_port, ae_title="RETINUE")
            for size, jpegs in (("512 px", small[:30]), ("full size", large)):
                for number, jpeg in enumerate(jpegs):
                    see_patient(remote, link, number, jpeg, size)
            link.release()
            for size in SIZES:
                with (
                    timed(f"Intake of {size} from four senders, to the last proposal"),
                    ThreadPoolExecutor(4) as senders,
                ):
                    sent = list(
                        senders.map(
                            lambda number, size=size: send(remote, small[number], f"{size}-{number}"),
                            range(size),
                        )
                    )
                    for one in reversed(sent[-8:]):
                        if one["status"] == "stored":
                            until(lambda one=one: time.sleep(0.2) or remote.case(one["case_id"])["proposal"])
            with timed(f"`retinue library import`, {SIZES[0] * 3}"):
                retinue("library", "import", scratch / "library", "--basis", "Public", "--data-dir", folder)
            for number, jpeg in enumerate(small[:10]):
                with timed("Upload to proposal, while that import is read"):
                    case_id = send(remote, jpeg, f"live {number}")["case_id"]
                    until(lambda case_id=case_id: remote.case(case_id)["proposal"])
            eventually(remote.quiet, 300)
            with timed("`retinue backup`"):
                retinue("backup", scratch / f"{shape}-backup", "--data-dir", folder)
            report()
            if shape == "serve":
                push_two_gigabytes(remote, large[0])
                print(f"| Peak memory, after all that and a 2 GB push | {server.peak_megabytes:.0f} MB |")
        finally:
            server.stop()


def push_two_gigabytes(remote, jpeg):
    def body():
        for number in range(100):
            padded = instance(
                jpeg, PatientID=f"push {number}", EncapsulatedDocument=bytes(20 * 10**6 - len(jpeg) // 2 * 2)
            )
            yield related(padded)[0].removesuffix(b"--frontier--")
        yield b"--frontier--"

    headers = dict(remote.pacs.headers) | related()[1]
    ok(httpx.post(f"{remote.url}/dicomweb/studies", content=body(), headers=headers, timeout=300))


def main(data, shapes, scratch):
    small = [saved(Image.open(row["path"]), quality=92) for row in split_of(data / "resident", "test")[: SIZES[1] * 2]]
    large = [file.read_bytes() for file in sorted((data / "originals").glob("*.jpg"))]
    folder_of(small[-SIZES[0] * 3 :], scratch / "library")
    if len(shapes) == 2:
        command_line(data, small, scratch)
    for shape in shapes:
        print(f"\n`retinue {shape}`")
        served(shape, small, large, scratch)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), sys.argv[2:] or ["serve", "cluster"], Path(folder))
