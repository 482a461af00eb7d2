import os

import pytest


def need(present, what):
    """Skips on a user's machine, and fails in CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return present
