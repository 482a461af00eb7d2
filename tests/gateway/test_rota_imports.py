"""Rosters and calendars, as coordinators save them. The clinic's clock says 1 June 2026."""

from datetime import date, datetime

import pytest

from retinue_core.vocabulary import Role
from retinue_gateway.accounts import people
from tests.models.test_importers import workbook
from tests.support.clinic import ok


@pytest.fixture
def names(clinic):
    made = {"resident.a": "Résidente Alpha", "resident.b": "Resident Beta"}
    ids = [people.add(clinic.gateway, "test", *pair, Role.RESIDENT, "a long password").id for pair in made.items()]
    clinic.settle()
    return ids


def send(clinic, kind, content, name="roster.csv", **fields):
    content = content.encode() if isinstance(content, str) else content
    return clinic.director.post(f"/api/v1/rota/imports/{kind}", files={"file": (name, content)}, data=fields)


def rotas(clinic, names):
    kept = {one["resident_id"]: one["rota"] for one in ok(clinic.director.get("/api/v1/rota"))["residents"]}
    return [kept[name] for name in names]


def dated(clinic, names):
    return [
        sorted((one["first"][5:], one["last"][5:], one["duty"]) for one in rota["dated"])
        for rota in rotas(clinic, names)
    ]


SAME_DAYS = {
    "a list": "name,type,from,to\nRésidente Alpha,leave,2026-06-12,2026-06-13\nResident Beta,theatre,2026-06-13,\n",
    "a titled list from Excel": (
        "Rota for June;;;\r\n\r\nUsername;Duty;Start date;End date\r\nRESIDENT.A;A/L;12.06.2026;13.06.2026\r\n;;;\r\n"
        "resident.b;Theater;13.6.26;13.6.26\r\n"
    ).encode("utf-16"),
    "American dates": 'Name,Type,From,To\n"Alpha, Residente",PTO,6/12/2026,6/13/2026\nDr R. Beta,OR,6/13/2026 0:00,\n',
    "two columns of names": "Surname\tFirst name\tActivity\tFrom\tTo\n"
    "ALPHA\tRésidente\tAL\t46185\t46186\nBeta\tResident\tT\t13 June 2026\t\n",
    "a grid with no corner or year": ",10-Jun,11-Jun,12-Jun,13-Jun,14-Jun\n,Wed,Thu,Fri,Sat,Sun\n"
    "First years,,,,,\nAlpha,,,AL,AL,\nBeta,,,,Th,\n",
    "a grid on its side": "Date,Day,Alpha,Beta\nFri 12/06/2026,Fri,leave,\nSat 13/06/2026,Sat,Leave,theatre\n",
    "a workbook": workbook(
        ["Retina rota"],
        [None, "Resident", datetime(2026, 6, 12), date(2026, 6, 13)],  # noqa: DTZ001
        [None, "Résidente Alpha", "Annual leave", "Annual leave"],
        [None, "Resident Beta", None, "Theatre"],
    ),
}


def test_a_roster_reads_the_same_however_it_was_saved_and_importing_again_doubles_nothing(clinic, names):
    for kind, content in SAME_DAYS.items():
        name = "roster.xlsx" if kind == "a workbook" else "roster.csv"
        ok(send(clinic, "roster", "name,type,from,to\nAlpha,off,2026-06-12,\nBeta,off,2026-06-13,\n"))
        ok(send(clinic, "roster", content, name))
        assert dated(clinic, names) == [[("06-12", "06-13", "leave")], [("06-13", "06-13", "theatre")]], kind


def test_a_list_of_residents_sets_their_start_week_site_cohort_and_share(clinic, names):
    listed = (
        "Name,Start,Cohort,Site,FTE,Mon,Tues,Wed\nAlpha,2026-03-02,ST2,North,60%,x,theatre,South\nBeta,,,South,1,,x,\n"
    )
    preview = ok(send(clinic, "roster", listed, dry_run="true"))["summary"]
    assert preview[1] == (
        "Résidente Alpha: starts on 2026-03-02; cohort ST2; at North; 60% of full time; "
        "Mon clinic, Tue theatre, Wed South."
    )
    assert rotas(clinic, names)[0]["site"] == ""
    ok(send(clinic, "roster", listed))
    ok(send(clinic, "roster", 'Name,Days,Start,End\nBeta,"Mon - Wed & Fri",2026-07-01,2026-08-31\n'))
    alpha, beta = rotas(clinic, names)
    assert (alpha["full_time_share"], alpha["week"]["wed"]) == (0.6, {"duty": "clinic", "site": "South"})
    assert people.get(clinic.gateway, names[0]).started_on == date(2026, 3, 2)
    assert (list(beta["week"]), beta["site"]) == (["mon", "tue", "wed", "fri"], "South")
    assert beta["blocks"] == [{"first": "2026-07-01", "last": "2026-08-31"}]


def test_a_faulty_or_ambiguous_roster_changes_nothing_and_names_the_cause(clinic, names):
    start = "name,type,from,to\nAlpha,leave,2026-06-12,\n"
    faults = {
        "Beta,leave,03/04/2027,": "row 3: '03/04/2027' could be day first or month first",
        "Gamma,leave,2026-06-12,": "row 3: No resident is called 'Gamma'",
        "Beta,ZZ,2026-06-12,": "row 3: 'ZZ' is not a duty",
        "Beta,leave,2026-06-31,": "'2026-06-31' is not a date",
        "Beta,leave,June 2026,": "'June 2026' is not a date",
        "Beta,leave,2026-06-12,2026-06-01": "row 3: The last day is before the first",
        "Beta,,2026-06-12,2026-06-19": "could be leave or a block",
    }
    for row, message in faults.items():
        assert message in send(clinic, "roster", start + row).json()["detail"]
    assert "No roster was found" in send(clinic, "roster", "a,b\n1,2").json()["detail"]
    assert "cannot be read" in send(clinic, "roster", b"PK broken", "roster.xlsx").json()["detail"]
    assert send(clinic, "roster", bytes(3 * 2**20)).status_code == 413
    assert dated(clinic, names) == [[], []]
    ok(send(clinic, "roster", start + "Beta,leave,03/04/2027,", dates="month-first"))
    assert dated(clinic, names)[1] == [("03-04", "03-04", "leave")]


def calendar(*events):
    bodies = (f"BEGIN:VEVENT\nUID:{number}\n{event}\nEND:VEVENT\n" for number, event in enumerate(events))
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{''.join(bodies)}END:VCALENDAR\n".replace("\n", "\r\n")


WEEK = "DTSTART;VALUE=DATE:20260608\nDTEND;VALUE=DATE:20260613"


def test_a_shared_calendar_gives_whole_days_of_leave_to_those_that_it_names(clinic, names):
    shared = calendar(
        f"SUMMARY:Annual leave - Residente Alpha\n{WEEK}",
        "SUMMARY:Course\nATTENDEE;CN=Resident Beta:mailto:b@example.org\n"
        "DTSTART;TZID=Pacific/Auckland:20260617T130000\n"
        "DURATION:PT8H\nRRULE:FREQ=WEEKLY;COUNT=3\nEXDATE;TZID=Pacific/Auckland:20260624T130000",
        "SUMMARY:Resident Beta dentist\nDTSTART:20260602T090000Z\nDTEND:20260602T100000Z",
        f"SUMMARY:Resident Beta\nSTATUS:CANCELLED\n{WEEK}",
        f"SUMMARY:Audit week\n{WEEK}",
    )
    assert ok(send(clinic, "calendar", shared))["summary"][-1] == "Left out, for naming no resident: Audit week."
    assert dated(clinic, names) == [
        [("06-08", "06-12", "leave")],
        [("06-17", "06-17", "leave"), ("07-01", "07-01", "leave")],
    ]


def test_a_residents_own_calendar_replaces_its_last_import_and_leaves_what_was_typed(clinic, names):
    typed = {"add_dated": [{"first": "2026-09-01", "last": "2026-09-01", "duty": "leave"}]}
    ok(clinic.director.patch(f"/api/v1/residents/{names[0]}/rota", json=typed))
    ok(send(clinic, "calendar", calendar(f"SUMMARY:Away\n{WEEK}"), whose=names[0]))
    ok(send(clinic, "calendar", calendar("DTSTART;VALUE=DATE:20260525\nDURATION:P10D"), whose=names[0]))
    assert dated(clinic, names)[0] == [("06-01", "06-03", "leave"), ("09-01", "09-01", "leave")]


def test_holidays_repeat_yearly_and_a_calendar_that_is_no_leave_is_refused(clinic):
    ok(
        send(
            clinic,
            "calendar",
            calendar("SUMMARY:New Year\nDTSTART;VALUE=DATE:20200101\nRRULE:FREQ=YEARLY"),
            whose="holidays",
        )
    )
    assert [one["first"] for one in ok(clinic.director.get("/api/v1/rota"))["holidays"]] == ["2027-01-01", "2028-01-01"]
    for content, message in (
        (calendar("DTSTART:20260601T000000Z\nRRULE:FREQ=SECONDLY"), "more than once a day"),
        ("name,from\nAlpha,2026-06-01", "cannot be read as iCalendar"),
        (calendar(f"SUMMARY:Away\n{WEEK}"), "Say whose"),
    ):
        assert message in send(clinic, "calendar", content).json()["detail"]
