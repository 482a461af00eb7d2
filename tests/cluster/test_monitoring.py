import json
import re
import subprocess

import httpx
import yaml

from retinue_cli.cluster.processes import free_ports
from tests.support.photographs import photograph
from tests.support.processes import Server
from tests.support.remote import Remote
from tests.support.servers import ROOT, need_programs

ALERTS, DASHBOARD = (ROOT / "helm/retinue/files" / name for name in ("alerts.yaml", "dashboard.json"))
RULES = yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]
QUERIES = [target["expr"] for panel in json.loads(DASHBOARD.read_text())["panels"] for target in panel["targets"]]


def promtool(*arguments, **options):
    need_programs("promtool")
    finished = subprocess.run(["promtool", *map(str, arguments)], capture_output=True, text=True, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr


def test_every_alert_and_panel_reads_a_metric_that_is_served(tmp_path):
    (port,) = free_ports(1)
    with Server(
        tmp_path / "log", "serve", "--data-dir", tmp_path, "--port", 0, environment={"RETINUE_METRICS_PORT": str(port)}
    ) as server:
        remote = Remote.at(server.url, tmp_path)
        remote.case(remote.send(photograph())["case_id"], "proposal")
        served = httpx.get(f"http://127.0.0.1:{port}/metrics", trust_env=False).text
    promtool(
        "check",
        "metrics",
        input="".join(line for line in served.splitlines(True) if "retinue_" in line and "_created" not in line),
    )
    read = set(re.findall(r"retinue_\w+", " ".join(QUERIES + [rule["expr"] for rule in RULES])))
    assert read <= set(re.findall(r"^\w+", served, re.MULTILINE))
    panels = [{"record": f"panel{number}", "expr": query} for number, query in enumerate(QUERIES)]
    (tmp_path / "panels.yaml").write_text(yaml.dump({"groups": [{"name": "panels", "rules": panels}]}))
    promtool("check", "rules", ALERTS, tmp_path / "panels.yaml")


def test_alerts_fire_on_trouble_alone_and_each_is_in_the_runbook(tmp_path):
    def firing(count, *series):
        given = [{"series": name, "values": values} for name, values in series]
        return {
            "interval": "1m",
            "input_series": given,
            "promql_expr_test": [
                {
                    "expr": 'count(ALERTS{alertstate="firing"}) or vector(0)',
                    "eval_time": "40m",
                    "exp_samples": [{"labels": "{}", "value": count}],
                }
            ],
        }

    up, requests = (
        ('retinue_service_up{service="gateway"}', "1x40"),
        ('retinue_request_seconds_count{route="GET /queue",status="200"}', "0+100x40"),
    )
    troubles = [
        [('retinue_service_up{service="allocator"}', "0x40")],
        [('retinue_request_seconds_count{route="GET /queue",status="503"}', "0+10x40")],
        *(
            [(f'retinue_events{{service="gateway",state="{state}"}}', "3x40")]
            for state in ("unsent", "retrying", "parked")
        ),
        [
            (f'retinue_proposal_seconds_bucket{{le="{bound}"}}', values)
            for bound, values in (("10", "0x40"), ("60", "0+1x40"), ("+Inf", "0+1x40"))
        ],
        [('retinue_photographs_total{outcome="refused"}', "0+1x40")],
    ]
    tests = [firing(0, up, requests), firing(1, requests), *(firing(1, up, requests, *series) for series in troubles)]
    (tmp_path / "tests.yaml").write_text(yaml.dump({"rule_files": [str(ALERTS)], "tests": tests}))
    promtool("test", "rules", tmp_path / "tests.yaml")
    assert len(tests) == len(RULES) + 1
    assert [rule["alert"] for rule in RULES if rule["alert"] not in (ROOT / "docs/runbook.md").read_text()] == []
