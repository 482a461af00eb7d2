"""Real senders, a real server, and SIGKILL."""

import random
import re
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest
from dicomweb_client import DICOMwebClient
from PIL import Image
from pydicom import uid

from retinue_core.curriculum import GRADED
from tests.support.clinic import ok
from tests.support.namespace import with_loopback_only
from tests.support.orthanc import orthanc
from tests.support.photographs import instance, part10, photograph, read_table, saved
from tests.support.processes import Server, eventually, free_port, retinue
from tests.support.remote import Remote
from tests.support.servers import ROOT

PHOTOGRAPHS = 200
LEVEL_POINTS = {"easy": 1, "medium": 3, "difficult": 5}
# Retinue is killed a moment after each of these acknowledgements, of about 800, while other requests are in flight.
KILLED_AFTER = (25, 110, 190, 280, 390, 500, 620, 740)


def token(folder, role):
    return retinue("token", "create", role, "--role", role, "--data-dir", folder).stdout.strip()


@pytest.mark.parametrize("chunk_size", [1000, 10**6])
def test_dicomweb_client_stores_a_study(tmp_path, chunk_size):
    pacs, attending = ({"Authorization": f"Bearer {token(tmp_path, role)}"} for role in ("pacs", "attending"))
    with Server(tmp_path / "log", "serve", "--data-dir", tmp_path, "--port", 0) as server:
        client = DICOMwebClient(f"{server.url}/dicomweb", headers=pacs, chunk_size=chunk_size)
        eyes = [instance(photograph(n), ImageLaterality=side, StudyInstanceUID="1.2.3") for n, side in enumerate("LR")]
        for reply in (client.store_instances(eyes), client.store_instances(eyes, "1.2.3")):
            assert [one.ReferencedSOPInstanceUID for one in reply.ReferencedSOPSequence] == [
                one.SOPInstanceUID for one in eyes
            ]
        (case,) = ok(httpx.get(f"{server.url}/api/v1/cases", headers=attending))["cases"]
        assert len(case["photographs"]) == 2


class Clinic:
    """Users who send again until they get an answer, while the server keeps being killed."""

    def __init__(self, server):
        self.server, self.acknowledged, self.interrupted, self.kills = server, 0, 0, 0
        self.finished = threading.Event()
        self._http = httpx.Client(base_url=f"{server.url}/api/v1", timeout=60)

    def call(self, secret, path, body=None):
        def attempt():
            with suppress(httpx.TransportError):
                headers = {"Authorization": f"Bearer {secret}"}
                return self._http.request("GET" if body is None else "POST", path, json=body, headers=headers)
            self.interrupted += 1
            return None

        reply = ok(eventually(attempt))
        self.acknowledged += body is not None
        return reply

    def keep_killing(self):
        chance = random.Random(0)
        for mark in KILLED_AFTER:
            while self.acknowledged < mark:
                if self.finished.wait(0.002):
                    return
            time.sleep(chance.uniform(0, 0.05))
            self.server.kill()
            self.kills += 1
            self.server.start()


@with_loopback_only
def test_200_photographs_go_from_orthanc_to_teaching_files_through_eight_kills(tmp_path, data):
    rows = [row for row in read_table(data / "resident/labels.csv") if row["split"] == "train" and row["conditions"]]
    rows = dict(enumerate(random.Random(0).sample(rows, PHOTOGRAPHS)))
    folder = tmp_path / "data"
    pacs_token, attending, administrator = (token(folder, role) for role in ("pacs", "attending", "administrator"))
    with (
        Server(tmp_path / "log", "serve", "--data-dir", folder, "--port", free_port()) as server,
        orthanc(tmp_path, server.url, pacs_token) as pacs,
        ThreadPoolExecutor(1) as killer,
        ThreadPoolExecutor(4) as users,
    ):
        clinic, residents = Clinic(server), {}
        started_on = time.strftime("%Y-%m-%d", time.localtime(time.time() - 100 * 86400))
        for number in range(8):
            person = {"username": f"resident{number}", "password": "a long enough phrase"}
            clinic.call(administrator, "/people", person | {"role": "resident", "started_on": started_on})
            session = clinic.call("none", "/sessions", person)
            residents[session["person"]["id"]] = session["token"]

        def pushed(job):
            # Orthanc 1.10 hangs up on a synchronous push that has to wait its turn.
            started = ok(pacs.post("/dicom-web/servers/retinue/stow", json=job | {"Synchronous": False}))
            ending = eventually(lambda: {ok(pacs.get(f"/jobs/{started['ID']}"))["State"]} & {"Success", "Failure"})
            return ending == {"Success"}

        def send(number):
            jpeg = saved(Image.open(data / "resident" / rows[number]["file"]), quality=92)
            study = [instance(jpeg, PatientID=str(number))]
            if number % 20 == 0:
                oct_class = {"SOPClassUID": uid.OphthalmicTomographyImageStorage, "Modality": "OPT"}
                study.append(instance(PatientID=str(number), StudyInstanceUID=study[0].StudyInstanceUID, **oct_class))
            stored = [ok(pacs.post("/instances", content=part10(one))) for one in study]
            job = {"Resources": [stored[0]["ParentStudy"]]}
            for _ in range(2 if number % 25 == 0 else 1):
                eventually(lambda: pushed(job))
            clinic.acknowledged += 1

        def teach(case):
            number, url = int(case["patient"]["id"]), f"/cases/{case['id']}"
            condition = rows[number]["conditions"].split()[0]
            eventually(lambda: clinic.call(attending, url)["proposal"], 180)
            level = clinic.call(attending, f"{url}/validation", {"condition": condition})["diagnosis"]["level"]
            assignment = eventually(lambda: clinic.call(attending, url)["assignment"])
            url, resident = f"/encounters/{assignment['encounter_id']}", assignment["resident_id"]
            right, score = number % 7 != 0, 1 + number % 5
            boxes = [box["id"] for section in checklists[condition]["sections"] for box in section["boxes"]][:5]
            answer = {"condition": condition if right else "OTHER", "ticks": boxes[:score]}
            clinic.call(residents[resident], f"{url}/answer", answer)
            clinic.call(attending, f"{url}/mark", {"key": boxes})
            return resident, condition, score + LEVEL_POINTS[level] if right else 0

        checklists = {one["condition"]: one for one in clinic.call(attending, "/checklists")["checklists"]}
        killing = killer.submit(clinic.keep_killing)
        try:
            list(users.map(send, rows))
            cases = clinic.call(attending, "/cases?limit=1000")["cases"]
            assert sorted(int(case["patient"]["id"]) for case in cases) == list(rows)
            assert {len(case["photographs"]) for case in cases} == {1}
            taught = list(users.map(teach, cases))
        finally:
            clinic.finished.set()
        killing.result()
        assert clinic.kills == len(KILLED_AFTER)
        assert clinic.interrupted

        def all_delivered():
            services = clinic.call(administrator, "/services")["services"]
            return not any(one["unsent"] or one["retrying"] or one["parked"] for one in services)

        eventually(all_delivered)
        expected = defaultdict(list)
        for resident, condition, grade in taught:
            expected[resident, condition].append(grade)
        assert set(Counter(resident for resident, _, _ in taught).values()) == {PHOTOGRAPHS // len(residents)}
        assert len(clinic.call(attending, "/encounters?limit=1000")["encounters"]) == PHOTOGRAPHS
        for resident, secret in residents.items():
            files = clinic.call(secret, f"/residents/{resident}/portfolio")["files"]
            assert [file["condition"] for file in files] == list(GRADED)
            for file in files:
                grades = expected[resident, file["condition"]]
                assert (file["count"], sorted(entry["grade"] for entry in file["grades"])) == (
                    len(grades),
                    sorted(grades),
                )
                assert file["mean_grade"] == (round(sum(grades) / len(grades), 2) if grades else None)

        # The allocator's own view must add up too: it shows in the inputs of its next decision.
        headers = {"Authorization": f"Bearer {pacs_token}"}
        probe = ok(httpx.post(f"{server.url}/api/v1/cases", files={"files": photograph()}, headers=headers))["results"][
            0
        ]
        clinic.call(attending, f"/cases/{probe['case_id']}/validation", {"condition": "DR", "level": "easy"})
        assignment = eventually(lambda: clinic.call(attending, f"/cases/{probe['case_id']}")["assignment"])
        inputs = clinic.call(attending, f"/encounters/{assignment['encounter_id']}/decision")["inputs"]
        for resident, seen in inputs["candidates"].items():
            grades = expected[resident, "DR"]
            assert (seen["overall"], seen["seen"], seen["best_grade"]) == (25, len(grades), max(grades, default=0))
        assert "Traceback" not in server.output


@with_loopback_only
def test_the_manuals_recipe_has_orthanc_pass_photographs_on(tmp_path):
    recipe = re.search("```lua(.*?)```", (ROOT / "docs/pacs.md").read_text(), re.DOTALL)[1]
    (tmp_path / "forward.lua").write_text(recipe)
    with Server(tmp_path / "log", "serve", "--data-dir", tmp_path / "data", "--port", 0) as server:
        remote = Remote.at(server.url, tmp_path / "data")
        with orthanc(tmp_path, server.url, token(tmp_path / "data", "pacs"), LuaScripts=["forward.lua"]) as pacs:
            ok(pacs.post("/instances", content=part10(instance(PatientID="P-9"))))
            (case,) = eventually(lambda: ok(remote.attending.get("/api/v1/cases"))["cases"])
    assert case["patient"]["id"] == "P-9"
