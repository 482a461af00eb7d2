"""A real Orthanc as the PACS."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.support.needs import need
from tests.support.processes import eventually, free_port

PLUGIN = Path("/usr/share/orthanc/plugins/libOrthancDicomWeb.so")
ORTHANC = shutil.which("Orthanc", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


@contextmanager
def orthanc(folder, retinue_url, token, **more):
    need(ORTHANC and PLUGIN.exists(), "Orthanc and its DICOMweb plugin")
    port = free_port()
    server = {"Url": f"{retinue_url}/dicomweb/", "HttpHeaders": {"Authorization": f"Bearer {token}"}}
    configuration = {
        "HttpPort": port,
        "ConcurrentJobs": 4,
        "JobsHistorySize": 10_000,
        "DicomServerEnabled": False,
        "RemoteAccessAllowed": False,
        "Plugins": [str(PLUGIN)],
        "DicomWeb": {"Enable": True, "Servers": {"retinue": server}},
    }
    (folder / "orthanc.json").write_text(json.dumps(configuration | more))
    with (folder / "orthanc.log").open("w") as log:
        process = subprocess.Popen([ORTHANC, "orthanc.json"], cwd=folder, stdout=log, stderr=log)
    pacs = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, limits=httpx.Limits(keepalive_expiry=0))

    def answers():
        with suppress(httpx.TransportError):
            return pacs.get("/system").is_success

    try:
        eventually(answers)
        yield pacs
    finally:
        process.kill()
        process.wait()
