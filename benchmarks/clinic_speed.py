"""Each step of the loop, over HTTP on a real server: `python -m benchmarks.clinic_speed FOLDER [CASES]`."""

import sys
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import numpy as np
from PIL import Image

from retinue_imaging.reading import pictures_in
from tests.support.clinic import ok
from tests.support.photographs import instance, related, saved
from tests.support.processes import Server, retinue

times = defaultdict(list)


def timed(step: str, action: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    start = time.perf_counter()
    result = action(*arguments, **options)
    times[step].append(time.perf_counter() - start)
    return result


def until(client: httpx.Client, url: str, field: str) -> Any:
    while not (value := ok(client.get(url))[field]):
        time.sleep(0.01)
    return value


def see_patient(staff: httpx.Client, residents: dict[str, httpx.Client], number: int, jpeg: bytes) -> None:
    if number % 2:
        body, headers = related(instance(jpeg, PatientID=str(number)))
        ok(timed("STOW-RS, to the acknowledgement", staff.post, "/dicomweb/studies", content=body, headers=headers))
    else:
        form = {"files": {"files": jpeg + str(number).encode()}, "data": {"patient_id": str(number)}}
        ok(timed("`POST /api/v1/cases`, to the acknowledgement", staff.post, "/api/v1/cases", **form))
    acknowledged = time.perf_counter()
    case = f"/api/v1/cases/{ok(staff.get('/api/v1/cases?limit=1'))['cases'][0]['id']}"
    condition = until(staff, case, "proposal")["condition"]
    times["Acknowledgement to proposal"].append(time.perf_counter() - acknowledged)

    def validate() -> dict[str, str]:
        ok(staff.post(f"{case}/validation", json={"condition": condition}))
        return until(staff, case, "assignment")

    assignment = timed("Validation to assignment", validate)
    encounter, resident = f"/api/v1/encounters/{assignment['encounter_id']}", residents[assignment["resident_id"]]
    ok(timed("Answering", resident.post, f"{encounter}/answer", json={"condition": condition}))
    ok(timed("Marking", staff.post, f"{encounter}/mark", json={}))
    if number % 10 == 0:
        timed("The resident's portfolio page", resident.get, "/portfolio")
        timed("The attending's queue page", staff.get, "/queue")
        timed("The director's programme page", staff.get, "/programme")


def main(folder: Path, cases: int) -> None:
    files = pictures_in(folder)[:cases]
    jpegs = [file.read_bytes() if file.suffix == ".jpg" else saved(Image.open(file), quality=92) for file in files]
    with (
        TemporaryDirectory() as scratch,
        Server(Path(scratch, "log"), "serve", "--data-dir", ".", "--port", 0) as server,
    ):

        def account(name: str, role: str) -> httpx.Client:
            token = retinue("token", "create", name, "--role", role, "--data-dir", scratch).stdout.strip()
            return httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {token}"})

        staff = account("director", "director")
        residents = {ok(one.get("/api/v1/me"))["id"]: one for one in (account(f"r{n}", "resident") for n in range(10))}
        started_on = str(datetime.now(UTC).date() - timedelta(100))
        for resident_id in residents:
            ok(staff.put(f"/api/v1/people/{resident_id}/roster", json={"started_on": started_on}))
        for number, jpeg in enumerate(islice(cycle(jpegs), cases)):
            see_patient(staff, residents, number, jpeg)
    for step, seconds in times.items():
        print(f"| {step} | {' / '.join(f'{1000 * value:.0f}' for value in np.percentile(seconds, [50, 95]))} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100)
