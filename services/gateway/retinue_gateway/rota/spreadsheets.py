"""A roster from a table: a list of residents, a list of dated entries, or a grid of residents against dates."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import PurePosixPath

from pydantic import ValidationError

from retinue_core.contracts.rota import DatedShift, Duty, Replaced, RotaChange, Shift, Span
from retinue_core.errors import Refusal
from retinue_core.sheets import Row, first, plain, read_rows
from retinue_gateway.rota.dates import DateOrder, Dates, looks_like_a_date
from retinue_gateway.rota.names import Names
from retinue_gateway.rota.shifts import read_days, read_shift, weekday

WHO = ("username", "resident", "residentname", "name", "fullname", "doctor", "trainee", "staff", "employee")
SURNAME, GIVEN_NAME = ("surname", "lastname", "familyname"), ("firstname", "givenname", "forename")
FIRST_DAY = ("from", "start", "startdate", "firstday", "datefrom", "fromdate", "begin", "date", "day", "startedon")
LAST_DAY = ("to", "end", "enddate", "lastday", "dateto", "todate", "until", "through")
LEAVE_DAYS = ("leavefrom", "leavestart"), ("leaveto", "leaveend")
DUTY = ("type", "duty", "activity", "kind", "shift", "leavetype", "assignment")
SITE = ("site", "hospital", "location", "base")
COHORT = ("cohort", "year", "intake", "pgy", "class")
SHARE = ("fte", "wte", "fulltimeshare", "share", "percent")
DAYS = ("days", "clinicdays", "workingdays", "weekdays")
BLOCK = {"block", "rotation", "placement", "module"}
# A shorter stretch with no duty named could as well be leave.
SHORTEST_BLOCK = timedelta(days=27)


@dataclass
class Entry:
    """What a file says of one resident."""

    change: RotaChange = field(default_factory=RotaChange)
    started_on: date | None = None
    # None is an empty cell of a grid.
    days: dict[date, Shift | None] = field(default_factory=dict)


def read_roster(
    name: str, content: bytes, names: Names, sites: set[str], today: date, order: DateOrder | None
) -> dict[str, Entry]:
    """By resident. One fault refuses the whole file, so that no rota is left half changed."""
    rows = read_rows(PurePosixPath(name), content, _is_header)
    if not rows:
        raise Refusal(
            "No roster was found. It needs a 'name' column, or a 'date' column and a column for each resident."
        )
    dated = (cell for row in rows for cell in (*row.header, *map(row.cells.get, _DATED)) if cell)
    reader = _Reader(names, sites | {first(row.cells, SITE) for row in rows} - {""}, Dates(dated, today, order))
    for row in rows:
        try:
            reader.read(row)
        except Refusal as refusal:
            raise Refusal(f"{row.place}: {refusal}") from None
        except ValidationError as error:
            raise Refusal(
                f"{row.place}: {error.errors()[0]['msg'].removeprefix('Value error, ').capitalize()}."
            ) from None
    return reader.finished()


_DATED = (*FIRST_DAY, *LAST_DAY, *LEAVE_DAYS[0], *LEAVE_DAYS[1])


def _is_header(cells: set[str]) -> bool:
    """A grid's corner may be empty. A title such as "Date: 1 March" has too few cells."""
    numbered = sum(any(map(str.isdigit, cell)) for cell in cells)
    named = not cells.isdisjoint((*WHO, *SURNAME)) and len(cells - {""}) > 1
    return named or ("date" in cells and len(cells - {""}) - numbered > 1) or ("" in cells and numbered >= 5)


class _Reader:
    def __init__(self, names: Names, sites: set[str], dates: Dates) -> None:
        self._names, self._sites, self._dates = names, sites, dates
        self._entries: dict[str, Entry] = defaultdict(Entry)

    def read(self, row: Row) -> None:
        columns = list(zip(row.header, [*row.line, *[""] * len(row.header)], strict=False))
        if "date" in row.columns and row.columns.isdisjoint((*WHO, *SURNAME)):
            day = self._dates.read(row.cells.get("date", ""))
            for heading, cell in columns:
                if plain(heading) not in ("", "date", "day", "weekday", "week", "notes", "comments"):
                    self._entries[self._names.require(heading).id].days[day] = self._shift(cell)
            return
        who = first(row.cells, WHO) or " ".join(filter(None, (first(row.cells, GIVEN_NAME), first(row.cells, SURNAME))))
        who = who or ("" if row.header[0] else row.line[0])
        others = [cell for cell in row.line if cell and cell != who]
        # A heading within the sheet, or a line of weekdays under the dates.
        if (not others and not self._names.find(who)) or (not who and all(map(weekday, others))):
            return
        if not who:
            raise Refusal("The row names no resident.")
        entry = self._entries[self._names.require(who).id]
        entry.days |= {
            self._dates.read(heading): self._shift(cell) for heading, cell in columns if looks_like_a_date(heading)
        }
        self._read_pattern(entry.change, row, columns)
        self._read_span(entry, row)

    def finished(self) -> dict[str, Entry]:
        # Where a grid marks the days in the clinic, an empty cell is not one. Where it marks only absences, it may be.
        marked = {shift.duty for entry in self._entries.values() for shift in entry.days.values() if shift}
        empty = Shift(duty=Duty.OFF) if Duty.CLINIC in marked else None
        for entry in self._entries.values():
            change = entry.change
            covered = [*entry.days, *(day for one in change.add_dated for day in (one.first, one.last))]
            change.add_dated += _runs({day: shift or empty for day, shift in entry.days.items()})
            if covered:
                change.replaces = Replaced(source="roster", first=min(covered), last=max(covered))
        return self._entries

    def _shift(self, cell: str) -> Shift | None:
        return read_shift(cell, self._sites) if cell else None

    def _read_pattern(self, change: RotaChange, row: Row, columns: list[tuple[str, str]]) -> None:
        change.cohort = first(row.cells, COHORT)[:200] or change.cohort
        if not first(row.cells, DUTY):
            change.site = first(row.cells, SITE)[:200] or change.site
        if share := first(row.cells, SHARE):
            change.full_time_share = _share(share)
        if days := first(row.cells, DAYS):
            change.week = dict.fromkeys(read_days(days), Shift())
        week = {
            day: self._shift(cell) for heading, cell in columns if (day := weekday(heading)) and plain(heading) != "to"
        }
        if any(week.values()):
            duties = {shift.duty for shift in week.values() if shift}
            empty = Shift(duty=Duty.OFF if Duty.CLINIC in duties else Duty.CLINIC)
            change.week = {day: shift or empty for day, shift in week.items()}

    def _read_span(self, entry: Entry, row: Row) -> None:
        if leave_from := first(row.cells, LEAVE_DAYS[0]):
            span = self._span(leave_from, first(row.cells, LEAVE_DAYS[1]))
            entry.change.add_dated.append(DatedShift(**dict(span), duty=Duty.LEAVE, source="roster"))
        start, end, duty = (first(row.cells, columns) for columns in (FIRST_DAY, LAST_DAY, DUTY))
        if not start:
            if end or duty:
                raise Refusal("The row has no first day.")
            return
        span = self._span(start, end)
        if duty and plain(duty) not in BLOCK:
            shift = read_shift(duty, self._sites)
            site = shift.site or first(row.cells, SITE)
            entry.change.add_dated.append(DatedShift(**dict(span), duty=shift.duty, site=site, source="roster"))
        elif end and (duty or span.last - span.first >= SHORTEST_BLOCK):
            entry.change.blocks = [*(entry.change.blocks or ()), span]
        elif end or duty or not row.columns.isdisjoint(("date", "day")):
            raise Refusal(
                "These days could be leave or a block. Say which in a 'type' column, with a last day for a block."
            )
        else:
            entry.started_on = span.first

    def _span(self, start: str, end: str) -> Span:
        return Span(first=self._dates.read(start), last=self._dates.read(end or start))


def _share(cell: str) -> float:
    try:
        number = float(cell.replace(",", ".").removesuffix("%"))
    except ValueError:
        number = 0
    if not (0.1 <= number <= 1 or 10 <= number <= 100):
        raise Refusal(f"'{cell}' is not a share of full time. Write it as 0.6 or 60%.")
    return number if number <= 1 else number / 100


def _runs(days: dict[date, Shift | None]) -> Iterator[DatedShift]:
    run = None
    for day, shift in sorted(days.items()):
        if run and shift and (run.duty, run.site, run.last + timedelta(1)) == (shift.duty, shift.site, day):
            run.last = day
            continue
        if run:
            yield run
        run = DatedShift(first=day, last=day, **dict(shift), source="roster") if shift else None
    if run:
        yield run
