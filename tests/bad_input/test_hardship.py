"""A real server under a cap on its memory, a small disk, and a clock that jumps."""

import errno
import resource
import socket
from contextlib import suppress
from itertools import repeat

import anyio
import httpx
import pytest

from retinue_gateway.intake import multipart
from tests.support.clinic import ok
from tests.support.kubernetes import run
from tests.support.namespace import with_loopback_only
from tests.support.photographs import instance, photograph, related
from tests.support.processes import Server, eventually
from tests.support.remote import Remote

REQUEST = "POST /api/v1/cases HTTP/1.1\r\nHost: x\r\nContent-Type: multipart/form-data; boundary=x\r\n"
OPENING = b'--x\r\nContent-Disposition: form-data; name="files"; filename="a"\r\n\r\n'


def test_an_endless_upload_is_cut_off_and_stalled_ones_hold_up_nobody(tmp_path):
    with Server(tmp_path / "log", "serve", "--data-dir", tmp_path, "--port", 0) as server:
        remote = Remote.at(server.url, tmp_path)
        remote.case(remote.send(photograph())["case_id"], "proposal")
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (4 * 2**30,) * 2)
        head = f"{REQUEST}Authorization: {remote.pacs.headers['Authorization']}\r\n"
        address, before = (httpx.URL(server.url).host, httpx.URL(server.url).port), server.peak_megabytes
        stalled = [socket.create_connection(address) for _ in range(100)]
        for one in stalled:
            one.sendall(f"{head}Content-Length: 9999\r\n\r\n".encode() + OPENING)
        assert remote.case(remote.send(photograph(1))["case_id"], "proposal", 30)
        with socket.create_connection(address) as endless:
            endless.sendall(
                f"{head}Transfer-Encoding: chunked\r\n\r\n{len(OPENING):x}\r\n".encode() + OPENING + b"\r\n"
            )
            with suppress(ConnectionError):
                for chunk in repeat(b"100000\r\n" + bytes(2**20) + b"\r\n", 4200):
                    endless.sendall(chunk)
            assert endless.recv(12) == b"HTTP/1.1 413"
        for one in stalled:
            one.close()
        assert server.peak_megabytes < before + 100
        assert (len(ok(remote.attending.get("/api/v1/cases"))["cases"]), "Traceback" in server.output) == (2, False)


def test_a_stalled_upload_is_told_so_and_what_arrived_whole_is_kept(clinic, monkeypatch):
    monkeypatch.setattr(multipart, "STALL_SECONDS", 0.2)
    body, headers = related(instance(), instance(photograph(1)))

    async def stalling():
        yield body[:-1000]
        await anyio.sleep(5)

    request = httpx.Request(
        "POST", "http://retinue.test/dicomweb/studies", content=stalling(), headers=dict(clinic.pacs.headers) | headers
    )
    assert (clinic.pacs._transport.handle_request(request).status_code, len(clinic.cases())) == (408, 1)


@with_loopback_only
def test_a_full_disk_is_a_clear_refusal_and_loses_nothing(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    run("mount", "-t", "tmpfs", "-o", "size=24m", "none", disk)
    with Server(tmp_path / "log", "serve", "--data-dir", disk, "--port", 0) as server:
        remote, kept = Remote.at(server.url, disk), []
        for room in (400_000, 150_000, 60_000, 20_000, 0):
            with pytest.raises(OSError, match=str(errno.ENOSPC)), (disk / "filler").open("wb", buffering=0) as filler:
                while True:
                    filler.write(bytes(2**16))
            with (disk / "filler").open("r+b") as filler:
                filler.truncate(filler.seek(0, 2) - room)
            while (reply := remote.pacs.post("/api/v1/cases", files={"files": photograph(len(kept))})).is_success:
                kept.append(reply.json()["results"][0]["case_id"])
            assert (reply.status_code, "full" in reply.json()["detail"]) == (503, True)
            (disk / "filler").unlink()
        kept.append(remote.send(photograph(len(kept)))["case_id"])
        assert all(
            remote.attending.get(remote.case(case_id, "proposal")["photographs"][0]["url"]).is_success
            for case_id in kept
        )
        assert len(ok(remote.attending.get("/api/v1/cases"))["cases"]) == len(kept)
        eventually(remote.quiet)


@pytest.mark.parametrize("days", [-400, -1, 1, 400])
def test_a_clock_that_jumps_and_comes_back_deals_nothing_twice_and_loses_no_grade(clinic, days):
    resident = clinic.resident()
    clinic.shelve("C8"), clinic.shelve("C6")
    clinic.later(hours=6)
    (dealt,) = clinic.encounters()
    graded = clinic.ace(clinic.assigned("DR", case_id=clinic.patient()))
    waiting = clinic.patient()
    clinic.later(days=days)
    assert {clinic.attending.get(path).status_code for path in ("/queue", "/programme")} | {
        resident.get("/today").status_code
    } == {200}
    clinic.later(days=-days)
    assert [one["id"] for one in clinic.encounters() if (one["day"], one["kind"]) == (dealt["day"], "virtual")] == [
        dealt["id"]
    ]
    assert [one["grade"] for one in clinic.files(resident)["DR"]["grades"]] == [graded["grade"]]
    assert clinic.assigned("C0", case_id=waiting)["resident_id"] == resident.id
