"""Programs that are started, watched and stopped together."""

import ctypes
import os
import pwd
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from retinue_core.errors import Refusal

START_SECONDS, STOP_SECONDS = 180, 30
PR_SET_PDEATHSIG = 1
# Debian keeps these off a user's PATH.
_ALSO_IN = ("/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)))
_libc = ctypes.CDLL(None)


@dataclass
class Process:
    name: str
    command: list[str]
    log: Path
    environment: dict[str, str] = field(default_factory=dict)
    is_ready: Callable[[], bool] = lambda: True
    user: pwd.struct_passwd | None = None
    stop_signal: int = signal.SIGTERM
    running: subprocess.Popen[bytes] | None = None
    _log_from: int = 0

    @property
    def alive(self) -> bool:
        return self.running is not None and self.running.poll() is None

    def start(self) -> None:
        self.kill()
        with self.log.open("ab") as log:
            self._log_from = log.tell()
            self.running = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=os.environ | self.environment,
                cwd="/",
                user=self.user and self.user.pw_uid,
                group=self.user and self.user.pw_gid,
                start_new_session=True,
                # So that none is left running if this process is killed.
                preexec_fn=lambda: _libc.prctl(PR_SET_PDEATHSIG, self.stop_signal),
            )

    def output(self) -> str:
        """Since it was last started."""
        return self.log.read_bytes()[self._log_from :].decode(errors="replace")

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not self.is_ready():
            if not self.alive or time.monotonic() > deadline:
                raise Refusal(f"{self.name} did not start. Its log, {self.log}, ends:\n{self.output()[-600:]}")
            time.sleep(0.1)

    def ask_to_stop(self) -> None:
        if self.running and self.alive:
            self.running.send_signal(self.stop_signal)

    def wait_until_stopped(self) -> None:
        if self.running:
            with suppress(subprocess.TimeoutExpired):
                self.running.wait(STOP_SECONDS)
            self.kill()

    def kill(self) -> None:
        """With its children."""
        if self.running:
            with suppress(ProcessLookupError):
                os.killpg(self.running.pid, signal.SIGKILL)
            self.running.wait()
            self.running = None


def program(name: str) -> Path:
    if found := shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", ""), *_ALSO_IN])):
        return Path(found)
    raise Refusal(f"`{name}` is not on PATH. docs/cluster.md says where to get each server.")


def listens(port: int) -> Callable[[], bool]:
    def probe() -> bool:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
            return True
        return False

    return probe


def free_ports(count: int) -> list[int]:
    """Below those that Linux gives to outgoing connections, which could take one while its server restarts."""
    ports: list[int] = []
    while len(ports) < count:
        port = 12000 + int.from_bytes(os.urandom(2)) % 20000
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            ports += [port] if port not in ports else []
    return ports
