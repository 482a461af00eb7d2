import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.clinic import open_clinic
from tests.support.needs import need

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

TEST_DATA = os.environ.get("RETINUE_TEST_DATA")
# A developer's own settings must not reach the tests.
for name in [name for name in os.environ if name.startswith("RETINUE_") and name != "RETINUE_TEST_DATA"]:
    del os.environ[name]


@pytest.fixture(scope="session")
def data():
    need(TEST_DATA and Path(TEST_DATA, "resident").is_dir(), "real photographs: set RETINUE_TEST_DATA")
    return Path(TEST_DATA).resolve()


@pytest.fixture
def clinic(tmp_path):
    with open_clinic(tmp_path / "data") as opened:
        yield opened
