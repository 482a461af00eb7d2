"""The real command, in its own process."""

import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

RETINUE = Path(sys.executable).with_name("retinue")


def retinue(*arguments, command=RETINUE, check=True, environment=None, **options):
    finished = subprocess.run(
        [command, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=900,
        env=os.environ | (environment or {}),
        **options,
    )
    assert not check or finished.returncode == 0, finished.stderr
    return finished


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(look, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"nothing came within {seconds} seconds"
        time.sleep(0.05)
    return found


def noon_zone():
    """Where it is noon, so that no test runs past the clinic's midnight."""
    return f"Etc/GMT{time.gmtime().tm_hour - 12:+}"


class Server:
    def __init__(self, log, *arguments, command=RETINUE, environment=None):
        self._log, self._command = log, [command, *map(str, arguments)]
        self._environment = os.environ | {"RETINUE_TIME_ZONE": noon_zone()} | (environment or {})

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def output(self):
        return self._log.read_text()

    @property
    def peak_megabytes(self):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) * 1024 / 10**6

    def start(self):
        with self._log.open("a") as log:
            earlier = len(self.output)
            self.process = subprocess.Popen(
                self._command, stdout=log, stderr=log, env=self._environment, cwd=self._log.parent
            )

        def address():
            assert self.process.poll() is None, self.output
            return re.search(r'(?:Retinue|gateway) is at (\S+?)["\n]|servers are up', self.output[earlier:])

        self.url = eventually(address, 180)[1]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(90)

    def printed(self, label):
        return re.findall(rf"{label}: +(.+)", self.output)[-1]
