"""For servers that listen on every interface: the test runs again in a network namespace that has only loopback."""

import os
import subprocess
import sys
from functools import wraps

from tests.support.needs import need

LOOPBACK_ONLY = ["unshare", "--map-root-user", "--net", "--mount", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
INSIDE = "IN_LOOPBACK_NAMESPACE"


def with_loopback_only(test):
    @wraps(test)
    def isolated(**fixtures):
        if os.environ.get(INSIDE):
            return test(**fixtures)
        need(subprocess.run([*LOOPBACK_ONLY, "true"]).returncode == 0, "unshare and ip, to make a network namespace")
        node = f"{sys.modules[test.__module__].__file__}::{test.__name__}"
        environment = os.environ | {INSIDE: "1", "RETINUE_TEST_DATA": str(fixtures.get("data", ""))}
        command = [*LOOPBACK_ONLY, sys.executable, "-m", "pytest", "-q", "-s", "--tb=short", node]
        run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=1200)
        need("1 skipped" not in run.stdout, run.stdout)
        assert "1 passed" in run.stdout, run.stdout + run.stderr
        return None

    return isolated
