"""Every page and list call, with 200 cases and with 100,000: python -m benchmarks.page_speed [FOLDER]

A folder keeps the two installations for the next run.
"""

import pickle
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np

from benchmarks.large_programme import CASES_A_DAY, SETTINGS, WAITING, copy_back, play_a_day
from tests.support.clinic import ok
from tests.support.photographs import photograph
from tests.support.processes import Server, eventually, retinue

CASES, CALLS = 100_000, 30
PATHS = {
    "attending": "/queue /cases /cases?status=waiting /cases/{case_id} /marking /encounters/{encounter_id} /library "
    "/library/{library_case_id} /rota /encounters/{encounter_id}/why /api/v1/queue /api/v1/cases /api/v1/encounters "
    "/api/v1/encounters?state=to-mark /api/v1/me/to-mark /api/v1/library /api/v1/cases/{case_id}/similar",
    "resident": "/today /portfolio /residents/{resident_id}/cases /encounters/{encounter_id} /self-test /study "
    "/study/DR /questionnaire /account /api/v1/encounters /api/v1/me/to-answer "
    "/api/v1/residents/{resident_id}/portfolio",
    "technician": "/upload /visits/{case_id} /api/v1/held-photographs",
    "director": "/programme /programme/balance /programme/model /programme/questionnaire /curriculum /curriculum/C33 "
    "/curriculum/C33/examples /allocation /residents/{resident_id} /rota/{resident_id} /api/v1/cohort /api/v1/markers "
    "/api/v1/corrections /api/v1/cameras /api/v1/outlook /api/v1/rota /api/v1/handovers /api/v1/empty-shelves "
    "/api/v1/rare-conditions /api/v1/checklists",
    "administrator": "/start /people /operations /audit /api/v1/people /api/v1/tokens /api/v1/audit /api/v1/services",
}


EXPORTS = "/api/v1/case-log.csv /api/v1/case-log.xlsx /api/v1/residents/{resident_id}/portfolio.pdf"


def measure(folder: Path, programme) -> dict[str, tuple[float, int]]:
    """The 95th percentile in milliseconds, and the size, with a 45-patient clinic waiting."""
    environment, found = {f"RETINUE_{name.upper()}": str(value) for name, value in SETTINGS.items()}, {}
    with Server(folder / "log", "serve", "--data-dir", folder, "--port", 0, environment=environment) as server:
        clients = {
            role: httpx.Client(base_url=server.url, headers=headers, timeout=120)
            for role, headers in programme.headers.items()
        }
        for number in range(WAITING):
            sent = ok(
                clients["technician"].post(
                    "/api/v1/cases", files={"files": photograph(1000 + number)}, data={"patient_id": str(number)}
                )
            )
        eventually(
            lambda: ok(clients["attending"].get(f"/api/v1/cases/{sent['results'][0]['case_id']}"))["proposal"], 300
        )
        for role, paths in PATHS.items():
            for path in paths.split():
                times = []
                for _ in range(1 + CALLS):
                    began = time.perf_counter()
                    reply = clients[role].get(path.format(**programme.ids), follow_redirects=True).raise_for_status()
                    times.append(1000 * (time.perf_counter() - began))
                found[f"{role} `{path}`"] = float(np.percentile(times[1:], 95)), len(reply.content)
        print(f"{folder.name}: the server's peak is {server.peak_megabytes:.0f} MB")
        for path in EXPORTS.split():
            began = time.perf_counter()
            clients["director"].get(path.format(**programme.ids)).raise_for_status()
            print(f"{folder.name}: {path} takes {time.perf_counter() - began:.2f} s")
        began = time.perf_counter()
        with TemporaryDirectory() as scratch:
            retinue("backup", scratch, "--data-dir", folder)
        print(f"{folder.name}: a backup takes {time.perf_counter() - began:.1f} s; peak {server.peak_megabytes:.0f} MB")
        server.stop()
    return found


def main(folder: Path) -> None:
    small, large, kept = folder / "small", folder / "large", folder / "programme.pickle"
    if not kept.exists():
        kept.write_bytes(pickle.dumps(play_a_day(small)))
    if not large.exists():
        copy_back(shutil.copytree(small, large), CASES // CASES_A_DAY - 1)
    few, many = (measure(one, pickle.loads(kept.read_bytes())) for one in (small, large))
    print(f"| | p95 ms, {CASES_A_DAY} cases | {CASES:,} | kB, {CASES_A_DAY} cases | {CASES:,} |\n|---|--:|--:|--:|--:|")
    for name in sorted(many, key=many.get, reverse=True):
        figures = few[name][0], many[name][0], few[name][1] / 1000, many[name][1] / 1000
        print(f"| {name} | {' | '.join(f'{figure:.0f}' for figure in figures)} |")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
