import re
import shlex
from zipfile import ZipFile

import click
import httpx
import pytest

from retinue_cli import main
from tests.support.photographs import photograph
from tests.support.processes import Server, retinue
from tests.support.servers import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands_in(page):
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL))
    return [shlex.split(line, comments=True)[1:] for line in blocks.splitlines() if line.startswith("retinue ")]


def test_the_readmes_commands_run_as_they_are_written(tmp_path, data):
    table = "RFMiD_2_Training_labels.csv"
    with ZipFile(tmp_path / "RFMiD2_0.zip", "w") as archive:
        archive.write(data / "published/rfmid2" / table, f"Training_set/{table}")
        for number in range(1, 6):
            archive.writestr(f"Training_set/{number}.jpg", photograph(number))
    (tmp_path / "photographs").mkdir()
    (tmp_path / "photographs/eye.jpg").write_bytes(photograph())
    environment = {"RETINUE_DATA_DIR": str(tmp_path / "data")}
    for words in commands_in(PAGES[0]):
        if words == ["serve"]:
            with Server(tmp_path / "log", "serve", "--port", 0, environment=environment) as server:
                assert httpx.get(f"{server.url}/readyz", trust_env=False).is_success
        else:
            assert retinue(*words, cwd=tmp_path, environment=environment).stdout


@pytest.mark.parametrize("page", PAGES[2:], ids=lambda page: page.stem)
def test_every_command_and_option_that_a_page_names_exists(page):
    for words in [*commands_in(page), *map(str.split, re.findall(r"`retinue ([^`]+)`", page.read_text()))]:
        command, rest = main.retinue, list(words)
        while isinstance(command, click.Group) and rest and not rest[0].startswith("-"):
            command = command.commands[rest.pop(0)]
        known = {"--help", *(name for parameter in command.params for name in parameter.opts)}
        assert set(re.findall(r"--[a-z-]+", " ".join(rest))) <= known, words


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], path
