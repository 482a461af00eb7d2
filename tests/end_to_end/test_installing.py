"""What `pip install` gives, away from the checkout."""

import re
import subprocess
import sys
import venv
from pathlib import Path

import httpx
import pytest

from tests.support.clinic import ok
from tests.support.needs import need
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


def test_the_installed_model_does_as_its_card_says(installed, data, tmp_path):
    options = ["--idrid", data / "idrid", "--infants", data / "infant"]
    card = retinue("evaluate", data / "resident", *options, command=installed / "retinue", cwd=tmp_path).stdout
    documented = (ROOT / "docs/model-card.md").read_text()
    assert card.splitlines()[0] == documented.splitlines()[0]

    def figures(text, pattern):
        return [float(figure) for figure in re.search(pattern, text, re.DOTALL).groups()]

    # One photograph of a rare condition, tipped by another processor's rounding, moves a macro average by 0.01.
    macro, auc = r"Macro average\S+ \| \d+" + r" \| ([\d.]+) \S+" * 4, r"with an AUC of ([\d.]+)"
    for pattern, tolerance in ((macro, 0.025), (auc, 0.01)):
        assert figures(card, pattern) == pytest.approx(figures(documented, pattern), abs=tolerance)
    photographs, turned_away = figures(card.replace(",", ""), r"Of (\d+) photographs (\d+) got no proposal")
    assert turned_away <= photographs / 100
    assert figures(card, r"averaged \| ([\d.]+)")[0] <= 0.03
    easy, medium, difficult = figures(card, r"\| Easy \| \d[^\n]* (\d+)% \|\n[^\n]* (\d+)% \|\n[^\n]* (\d+)% \|")
    assert easy < medium < difficult
    assert not re.search(r"\| \d+ \| 0 \| 0 \|", card), "a condition has only easy cases"


def test_a_git_url_installs_the_same(installed, tmp_path):
    need((ROOT / ".git").exists(), "a git checkout")
    run(installed / "pip", "uninstall", "--quiet", "--yes", "retinue")
    run(installed / "pip", "install", "--quiet", f"git+{ROOT.as_uri()}")
    assert_the_demo_works(installed, tmp_path)
