"""Schemathesis makes requests from the API's own description, sound and unsound."""

import re
from contextlib import suppress
from datetime import timedelta
from urllib.parse import quote

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.errors import InvalidSchema

from tests.support.clinic import ok, open_clinic
from tests.support.photographs import photograph

# An endless stream, a minute of simulation, two that would sign the test out, and what `test_parsers` does.
LEFT_OUT = re.compile("/changes$|/policy/trial$|/sessions/current$|/me/password$|^/dicomweb/")
METHODS = ("GET", "PUT", "PATCH", "POST", "DELETE")


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    with open_clinic(tmp_path_factory.mktemp("schema")) as clinic:
        resident, case_id = clinic.resident(), clinic.patient(photograph())
        answered = clinic.answer(clinic.assigned("DR", case_id=case_id))
        ids = {
            "case_id": case_id,
            "photograph_id": clinic.case(case_id)["photographs"][0]["id"],
            "encounter_id": answered["id"],
            "library_case_id": clinic.shelve("C8"),
            "resident_id": resident.id,
            "person_id": clinic.resident().id,
            "condition": "DR",
        }
        schema = schemathesis.openapi.from_dict(ok(clinic.pacs.get("/openapi.json")))
        yield clinic, schema, ids, (clinic.director, clinic.administrator, resident)


@pytest.mark.parametrize("method", METHODS)
def test_no_request_is_a_server_error_or_gets_a_reply_that_is_not_described(stocked, method):
    clinic, schema, ids, callers = stocked
    operations = [one.ok() for one in schema.get_all_operations()]
    faults = {}
    for operation in (one for one in operations if one.method.upper() == method and not LEFT_OUT.search(one.path)):

        @settings(max_examples=12, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(st.one_of(operation.as_strategy(mode) for mode in schemathesis.GenerationMode), st.integers(0, 3))
        def ask(case, known):
            parts = (case.path_parameters or {}) | (ids if known else {})
            path = re.sub(r"{(\w+)}", lambda name: quote(str(parts.get(name[1], "x")), safe=""), case.path)
            sent = case.as_transport_kwargs(base_url="http://retinue.test")
            options = {name: sent[name] for name in ("params", "json", "files") if sent.get(name) is not None}
            try:
                httpx.Request(method, "http://retinue.test", **options).read()
            except (AttributeError, TypeError, ValueError):  # No client could send it.
                return
            try:
                replies = (caller.request(method, path, **options) for caller in callers)
                reply = next((one for one in replies if one.status_code != 403), None)
                if reply and reply.is_success and reply.headers.get("content-type", "").rpartition("/")[2] == "json":
                    reply.elapsed = timedelta()
                    reply.request.read()
                    with suppress(InvalidSchema):  # It cannot check a tuple.
                        case.operation.validate_response(reply)
                assert reply is None or reply.status_code < 500, reply.text
            except Exception as error:
                faults[case.path] = f"{error!r} for {path} {options}"[:600]

        ask()
    assert not faults, "\n".join(faults.values())
    clinic.settle()
