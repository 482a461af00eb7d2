import json
import signal
import ssl
import stat

import httpx
import pytest
import trustme
from PIL import Image

from retinue_core.curriculum import GRADED
from tests.support.clinic import ok
from tests.support.photographs import black, instance, part10, photograph, read_table, saved
from tests.support.processes import Server, eventually, retinue


def diagnosed(*paths):
    return [json.loads(line) for line in retinue("diagnose", *paths, "--json").stdout.splitlines()]


def session(url, username, password, **options):
    client = httpx.Client(base_url=url, **options)
    token = ok(client.post("/api/v1/sessions", json={"username": username, "password": password}))["token"]
    client.headers["Authorization"] = f"Bearer {token}"
    return client


def test_diagnose_prints_a_line_a_file_and_one_bad_file_never_stops_the_rest(tmp_path):
    for name, content in (("a.jpg", b"broken"), ("b.jpg", black()), ("c.jpg", photograph()), ("notes.txt", b"")):
        (tmp_path / name).write_bytes(content)
    broken, dark, good, missing = diagnosed(tmp_path, tmp_path / "missing.jpg")
    assert [one["status"] for one in (broken, dark, good, missing)] == ["refused", "ungradable", "ok", "refused"]
    assert (good["file"], good["conditions"][0], tuple(good["probabilities"])) == (
        str(tmp_path / "c.jpg"),
        "C0",
        GRADED,
    )
    assert 0 <= good["difficulty"]["value"] <= 2
    assert "Normal fundus" in retinue("diagnose", tmp_path / "c.jpg").stdout
    assert retinue("diagnose", tmp_path / "a.jpg", check=False).returncode == 1


def test_diagnose_writes_its_evidence_for_files_that_share_a_name(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "eye.jpg").write_bytes(photograph())
    results = diagnosed(tmp_path / "a", tmp_path / "b", "--evidence", tmp_path / "shown")
    for result in results:
        assert list(result["evidence"]) == [*result["conditions"], "signs"]
        assert result["differential"][: len(result["conditions"])] == result["conditions"]
    pictures = {file for result in results for file in result["evidence"].values()}
    assert len(pictures) == 2 * len(results[0]["evidence"])
    assert all(Image.open(file).width > 300 for file in pictures)


def test_diagnose_does_as_expected_with_every_awkward_file(data):
    rows = read_table(data / "awkward/expected.csv")
    results = diagnosed(*(data / "awkward" / row["file"] for row in rows))
    for row, result in zip(rows, results, strict=True):
        assert result["status"] == (row["expect"] if row["expect"] in ("ungradable", "refused") else "ok")
        if row["expect"] == "same":
            assert result["conditions"] == results[0]["conditions"], row
            assert result["probabilities"] == pytest.approx(results[0]["probabilities"], abs=0.1), row


def test_a_new_installation_from_first_administrator_to_a_stocked_library(tmp_path):
    folder = tmp_path / "data"
    (tmp_path / "set/Normal").mkdir(parents=True)
    for name, content in (("1.jpg", photograph()), ("2.jpg", black())):
        (tmp_path / "set/Normal" / name).write_bytes(content)
    with Server(tmp_path / "log", "serve", "--data-dir", folder, "--port", 0) as server:
        assert "account create NAME --role administrator" in server.output
        assert "zenodo.7505822" in server.output
        password = retinue("account", "create", "it", "--role", "administrator", "--data-dir", folder).stdout.strip()
        administrator = session(server.url, "it", password)
        created = ok(administrator.post("/api/v1/people", json={"username": "d", "role": "director"}))
        director = session(server.url, "d", created["password"])

        first, again = (retinue("library", "import", tmp_path / "set", "--data-dir", folder) for _ in range(2))
        assert first.stdout.startswith("Added 1 to the library; 0 already there; 1 skipped.")
        assert "lens cap" in first.stderr
        assert again.stdout.startswith("Added 0 to the library; 1 already there")
        assert eventually(lambda: ok(director.get("/api/v1/library"))["cases"][0]["level"]) in ("easy", "medium")

        session(server.url, "it", retinue("account", "reset", "it", "--data-dir", folder).stdout.strip())
        assert administrator.get("/api/v1/me").status_code == 401
        assert "real installation" in retinue("demo", "--data-dir", folder, "--port", 0, check=False).stderr
        assert "Cannot listen" in retinue("demo", "--port", server.url.rpartition(":")[2], check=False).stderr
        assert not any(path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO) for path in folder.rglob("*"))
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(30) == 0
        assert "Traceback" not in server.output


def test_off_loopback_it_refuses_to_serve_in_the_clear(tmp_path):
    refused = retinue("serve", "--host", "0.0.0.0", "--data-dir", tmp_path, check=False)
    assert refused.returncode == 1
    assert "RETINUE_TLS_CERTIFICATE" in refused.stderr


def test_it_serves_over_tls(tmp_path):
    authority, trust = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "certificate.pem")
    certificate.private_key_pem.write_to_path(tmp_path / "key.pem")
    tls = {"RETINUE_TLS_CERTIFICATE": "certificate.pem", "RETINUE_TLS_KEY": "key.pem"}
    with Server(tmp_path / "log", "serve", "--data-dir", "data", "--port", 0, environment=tls) as server:
        assert server.url.startswith("https://")
        assert "Strict-Transport-Security" in httpx.get(f"{server.url}/readyz", verify=trust).headers


@pytest.mark.parametrize("declared", [True, False])
def test_only_a_declared_proxy_is_believed(tmp_path, declared):
    proxy = {"RETINUE_TRUSTED_PROXIES": "127.0.0.1" if declared else ""}
    with Server(tmp_path / "log", "serve", "--data-dir", "data", "--port", 0, environment=proxy) as server:
        response = httpx.get(f"{server.url}/healthz", headers={"X-Forwarded-Proto": "https"})
    assert ("Strict-Transport-Security" in response.headers) == declared


def test_a_wrong_setting_is_named(tmp_path):
    refused = retinue("serve", "--data-dir", tmp_path, check=False, environment={"RETINUE_WORKING_DAYS": "mon,funday"})
    assert refused.stderr.startswith("Error: RETINUE_WORKING_DAYS")


def test_the_demo_shows_each_photograph_only_under_its_own_label(tmp_path, data):
    for condition in ("C8", "C25"):
        (tmp_path / "set" / condition).mkdir(parents=True)
        for row in [row for row in read_table(data / "resident/labels.csv") if row["conditions"] == condition][:8]:
            # All of one patient and one long-gone day, which the demo must not take up.
            wrapped = instance(saved(Image.open(data / "resident" / row["file"])), StudyDate="20200101")
            (tmp_path / "set" / condition / wrapped.SOPInstanceUID).write_bytes(part10(wrapped))
    with Server(tmp_path / "log", "demo", "--photos", "set", "--data-dir", "demo", "--port", 0) as server:
        attending = session(server.url, "attending", server.printed("Password"))
        history = ok(attending.get("/api/v1/encounters", params={"limit": 1000}))["encounters"]
        assert {one["details"]["condition"] for one in history if one["photographs"]} == {"C8", "C25"}
        assert ok(attending.get("/api/v1/library"))["counts"] == {"C8": 2, "C25": 2}
        assert [bool(case["proposal"]) for case in ok(attending.get("/api/v1/queue"))["cases"]] == [True] * 5
        server.kill()
        server.start()
        assert ok(session(server.url, "attending", server.printed("Password")).get("/api/v1/queue"))["total"] == 5
