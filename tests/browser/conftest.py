import pytest

from tests.support.browser import chromium, enter, watched
from tests.support.processes import Server


@pytest.fixture(scope="package")
def demo(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("demo") / "log", "demo", "--data-dir", "data", "--port", 0) as server:
        yield server
        assert "Traceback" not in server.output


@pytest.fixture
def new_page(demo):
    faults = []
    with chromium() as browser:
        yield lambda **options: watched(browser, demo.url, faults, **options)
    assert faults == []


@pytest.fixture
def sign_in(demo, new_page):
    def as_person(username, **options):
        page = new_page(**options)
        page.goto("/")
        enter(page, username, demo.printed("Password"))
        return page

    return as_person
