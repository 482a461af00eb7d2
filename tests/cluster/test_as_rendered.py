"""The Dockerfile's install steps, and then every pod with just the command and environment that the chart gives it."""

import shutil

import pytest

from tests.support.kubernetes import named, render, run
from tests.support.namespace import with_loopback_only
from tests.support.photographs import photograph
from tests.support.pods import Node
from tests.support.processes import noon_zone
from tests.support.remote import Remote
from tests.support.servers import ROOT, SERVERS, need_cluster

# Not under /tmp, which each pod has its own of. `.ci/servers` has run the other image's steps.
IMAGES = {"retinue": ROOT / ".cache/image/retinue", "retinue-triton-cpu": SERVERS / "triton"}


@pytest.fixture
def image():
    need_cluster()
    if not (built := IMAGES["retinue"]).exists():
        run(ROOT / "image/install-retinue", built)
    yield
    shutil.rmtree(built, ignore_errors=True)


@with_loopback_only
def test_a_photograph_reaches_a_teaching_file_and_helm_test_passes(image, tmp_path):
    objects = render(triton={"profile": "cpu"}, timeZone=noon_zone())
    with Node(objects, tmp_path, IMAGES) as node:
        node.wait_for_probes()
        gateway = "retinue-gateway-0"
        making = node.pods[gateway]["containers"][0] | {
            "command": ["retinue", "token", "create", "it", "--role", "administrator"]
        }
        remote = Remote(f"http://{node.addresses[gateway]}:8000", node.execute(gateway, making).strip())
        remote.resident()
        case_id = remote.send(photograph(), patient_id="P-1")["case_id"]
        assert remote.case(case_id, "proposal")["proposal"]["condition"] == "C0"
        remote.validate(case_id, "C0")
        assert remote.grade(case_id, "C0")[1] > 0
        assert node.execute(gateway, named(objects, "Pod")["doctor"]["spec"]["containers"][0]).count("ok  ") == 13
