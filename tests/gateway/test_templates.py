import io
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from babel.messages.pofile import read_po, write_po

from retinue_core.curriculum import PAPERS, Condition
from retinue_core.errors import Refusal
from retinue_gateway import pages
from retinue_gateway.pages.catalogue import template
from retinue_gateway.pages.shortcuts import shortcuts
from tests.support.clinic import open_clinic

FOLDER = Path(pages.__file__).parent
TEMPLATES = sorted((FOLDER / "templates").rglob("*.html"))


class Words(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_data(self, data):
        self.found += re.findall(r"[A-Za-z]{2,}", data)

    def handle_starttag(self, tag, attributes):
        for name, value in attributes:
            if name in ("alt", "aria-label", "title", "placeholder", "data-says", "data-confirm", "data-busy"):
                self.handle_data(value)


@pytest.mark.parametrize("file", TEMPLATES, ids=lambda file: file.stem)
def test_no_word_of_a_page_is_out_of_a_translators_reach(file):
    page = re.sub(r"\{% macro bound.*?endmacro %\}|\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}", " ", file.read_text(), flags=re.S)
    assert set(Words(page).found) <= {"Retinue"}


def translation(folder, translate):
    catalogue = read_po(io.BytesIO(template()), locale="ro")
    for message in filter(lambda message: message.id, catalogue):
        message.string = (
            tuple(map(translate, (*message.id, message.id[1]))) if message.pluralizable else translate(message.id)
        )
    catalogue.fuzzy = False
    with (folder / "ro.po").open("wb") as file:
        write_po(file, catalogue)
    return folder / "ro.po"


def test_a_catalogue_translates_pages_names_dates_and_refusals(tmp_path):
    with open_clinic(tmp_path / "data", translation=translation(tmp_path, lambda text: f"«{text}»")) as clinic:
        clinic.validate(clinic.patient(), "C6")
        page = clinic.attending.get("/queue").text
        assert all(words in page for words in ('lang="ro"', "«To validate»", "«Glaucoma»", "1 iun. 2026"))
        assert clinic.attending.get("/api/v1/cases/none").json() == {"detail": "«No such case.»"}


def test_a_catalogue_that_breaks_a_placeholder_is_refused_at_the_start(tmp_path):
    broken = translation(tmp_path, lambda text: text.replace("%(name)s", "%(nume)s"))
    with pytest.raises(Refusal, match="placeholders"), open_clinic(tmp_path / "data", translation=broken):
        pass


def test_every_action_of_every_page_is_in_the_documented_api(clinic):
    resident = clinic.resident()
    encounter = clinic.assigned("DR", case_id=(case_id := clinic.patient()))
    seen = [resident.get(f"/encounters/{encounter['id']}"), clinic.attending.get(f"/encounters/{encounter['id']}")]
    clinic.answer(encounter)
    paths = {
        resident: f"/today /questionnaire /account /self-test /library/{clinic.shelve('C8')}",
        clinic.director: f"/cases/{case_id} /visits/{case_id} /encounters/{encounter['id']} /allocation "
        f"/rota /rota/{resident.id} "
        f"/residents/{resident.id} /curriculum /curriculum/C6 /curriculum/C33 /curriculum/C33/examples /account",
        clinic.administrator: "/start /people /erasure /invitation /api-reference",
    }
    seen += [client.get(path) for client, own in paths.items() for path in own.split()]
    assert {response.status_code for response in seen} == {200}
    actions = {action for response in seen for action in re.findall(r'data-api="([^"]+)"', response.text)}
    described = clinic.pacs.get("/openapi.json").json()["paths"]
    known = [
        f"{method.upper()} {re.sub(r'{[a-z_]+}', '[^/]+', path)}" for path in described for method in described[path]
    ]
    assert len(actions) > 35
    assert [action for action in actions if not any(re.fullmatch(pattern, action) for pattern in known)] == []


def test_every_condition_has_its_own_two_keys_which_a_new_condition_does_not_move():
    grown = shortcuts(
        PAPERS.changed(
            [Condition(f"N{number}", "Гранулёма" if number else "Drusen of the disc") for number in range(60)]
        )
    )
    assert len(set(grown.values())) == len(grown)
    assert shortcuts(PAPERS).items() <= grown.items()
    assert (grown["DR"], grown["C6"]) == ("dr", "gl")
