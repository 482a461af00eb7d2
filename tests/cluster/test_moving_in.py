import json
import shutil
from pathlib import Path

from retinue_cli.cluster.processes import free_ports
from tests.stored.test_formats import within
from tests.support.clinic import ok
from tests.support.photographs import photograph
from tests.support.processes import Server, eventually, retinue
from tests.support.remote import Remote
from tests.support.servers import cluster_folder, need_cluster


def test_an_embedded_installation_of_an_earlier_format_moves_into_a_cluster_and_goes_on(tmp_path):
    need_cluster()
    shutil.unpack_archive(Path(__file__).parents[1] / "stored/format-2.zip", tmp_path / "old")
    seen = json.loads((tmp_path / "old/seen.json").read_text())["replies"]
    with cluster_folder() as folder:
        command = "cluster", "--data-dir", folder, "--port", *free_ports(1)
        with Server(tmp_path / "log", *command, "--servers-only") as servers:
            retinue("restore", tmp_path / "old", "--data-dir", folder)
            servers.stop()
        with Server(tmp_path / "log", *command) as cluster:
            remote = Remote.at(cluster.url, folder)
            eventually(remote.quiet)
            now = {case["id"]: case for case in ok(remote.director.get("/api/v1/cases"))["cases"]}
            for then in seen["/api/v1/cases"]["cases"]:
                kept = {name: then[name] for name in ("day", "diagnosis", "status")}
                assert within(kept, now[then["id"]]) == kept
                assert all(remote.director.get(one["url"]).is_success for one in then["photographs"] if one["url"])
            grades = [
                (one["id"], one["details"]["mark"])
                for one in seen["/api/v1/encounters"]["encounters"]
                if one["details"]["mark"]
            ]
            assert grades
            for encounter_id, mark in grades:
                assert (
                    within(mark, ok(remote.director.get(f"/api/v1/encounters/{encounter_id}"))["details"]["mark"])
                    == mark
                )
            assert remote.case(remote.send(photograph(77), patient_id="NEW")["case_id"], "proposal")
            cluster.stop()
