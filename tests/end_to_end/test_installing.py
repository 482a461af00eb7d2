"""What `pip install` gives, away from the checkout."""

import json
import subprocess
import sys
import venv
from pathlib import Path

import httpx
import pytest
from sklearn.metrics import f1_score

from retinue_core.curriculum import GRADED
from tests.support.clinic import ok
from tests.support.needs import need
from tests.support.photographs import read_table
from tests.support.processes import Server, retinue

ROOT = Path(__file__).parents[2]


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=900).stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    venv.create(folder / "venv", with_pip=True)
    probe = subprocess.run(
        [folder / "venv/bin/pip", "index", "versions", "--retries=1", "hatchling"], capture_output=True
    )
    need(probe.returncode == 0, "a package index")
    run(sys.executable, "-m", "uv", "build", "--quiet", "--out-dir", folder, ROOT)
    run(folder / "venv/bin/pip", "install", "--quiet", *folder.glob("*.whl"))
    return folder / "venv/bin"


def assert_the_demo_works(installed, folder):
    with Server(folder / "log", "demo", "--data-dir", "data", "--port", 0, command=installed / "retinue") as server:
        browser = httpx.Client(base_url=server.url)
        ok(browser.post("/api/v1/sessions", json={"username": "attending", "password": server.printed("Password")}))
        assert "Proposed: Normal fundus" in browser.get("/queue").text
        assert browser.get("/static/retinue.js").status_code == 200
        assert ok(browser.get("/api/v1/encounters", params={"state": "marked"}))["encounters"]


def test_the_wheel_holds_model_rules_templates_and_migrations_and_needs_no_torch(installed, tmp_path):
    assert "torch" not in run(installed / "pip", "freeze")
    assert_the_demo_works(installed, tmp_path)


def test_the_installed_model_reaches_its_macro_f1_on_the_test_split(installed, data, tmp_path):
    rows = [row for row in read_table(data / "resident/labels.csv") if row["split"] == "test"]
    files = [data / "resident" / row["file"] for row in rows]
    lines = retinue("diagnose", *files, "--json", command=installed / "retinue", cwd=tmp_path).stdout.splitlines()
    results = [json.loads(line) for line in lines]
    truth = [[code in row["conditions"].split() for code in GRADED] for row in rows]
    predicted = [[code in result.get("conditions", ()) for code in GRADED] for result in results]
    assert f1_score(truth, predicted, average="macro") >= 0.43
    assert sum(result["status"] != "ok" for result in results) <= len(results) / 100


def test_a_git_url_installs_the_same(installed, tmp_path):
    need((ROOT / ".git").exists(), "a git checkout")
    run(installed / "pip", "uninstall", "--quiet", "--yes", "retinue")
    run(installed / "pip", "install", "--quiet", f"git+{ROOT.as_uri()}")
    assert_the_demo_works(installed, tmp_path)
