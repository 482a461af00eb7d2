"""A real Orthanc as the PACS."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path

import httpx

from tests.support.needs import need
from tests.support.processes import eventually, free_port

PLUGIN = Path("/usr/share/orthanc/plugins/libOrthancDicomWeb.so")
ORTHANC = shutil.which("Orthanc", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
LOOPBACK_ONLY = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
INSIDE = "IN_LOOPBACK_NAMESPACE"


def with_loopback_only(test):
    """Orthanc listens on every interface, so the test runs again in a network namespace that has no other."""

    @wraps(test)
    def isolated(**fixtures):
        if os.environ.get(INSIDE):
            return test(**fixtures)
        need(ORTHANC and PLUGIN.exists(), "Orthanc and its DICOMweb plugin")
        need(subprocess.run([*LOOPBACK_ONLY, "true"]).returncode == 0, "unshare and ip, to make a network namespace")
        node = f"{sys.modules[test.__module__].__file__}::{test.__name__}"
        environment = os.environ | {INSIDE: "1", "RETINUE_TEST_DATA": str(fixtures["data"])}
        command = [*LOOPBACK_ONLY, sys.executable, "-m", "pytest", "-q", "-s", "--tb=short", node]
        run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=1200)
        assert "1 passed" in run.stdout, run.stdout + run.stderr
        return None

    return isolated


@contextmanager
def orthanc(folder, retinue_url, token):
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
    (folder / "orthanc.json").write_text(json.dumps(configuration))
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
