"""Each zip is a small installation that a release wrote, with `seen.json`: what that release's API said of it."""

import json
import shutil
from datetime import datetime
from pathlib import Path

import pytest

from tests.support.clinic import ok, open_clinic


def within(then, now):
    """A later release may add fields."""
    if isinstance(then, dict):
        return {name: within(then[name], now[name]) for name in then if name in now}
    if isinstance(then, list) and len(then) == len(now):
        return [within(*pair) for pair in zip(then, now, strict=True)]
    return now


@pytest.mark.parametrize("archive", sorted(Path(__file__).parent.glob("*.zip")), ids=lambda file: file.stem)
def test_an_earlier_installation_opens_whole_and_goes_on_working(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    seen = json.loads((tmp_path / "seen.json").read_text())
    with open_clinic(tmp_path) as clinic:
        clinic.clock.stop_at(datetime.fromisoformat(seen["at"]))
        for path, then in seen["replies"].items():
            assert within(then, ok(clinic.director.get(path))) == then, path

        clinic.settle()
        for _ in range(4):
            clinic.installation.services["inference"].job()
        clinic.settle()
        for case in (photographed := [case for case in clinic.cases() if case["photographs"]]):
            assert case["proposal"] or case["infant_eyes"], "a reading was in flight when it stopped"
            assert clinic.attending.get(f"/cases/{case['id']}").status_code == 200
        ratings = {case["id"]: case["photographs"][0]["rating"] for case in photographed}
        for case in seen["replies"]["/api/v1/cases"]["cases"]:
            if then := case["photographs"] and case["photographs"][0]["rating"]:
                assert within(then, ratings[case["id"]]) == then
        case_id = clinic.patient()
        assert clinic.assigned("DR", case_id=case_id)["resident_id"]
        assert ok(clinic.attending.get(f"/api/v1/cases/{case_id}/similar"))["cases"]
