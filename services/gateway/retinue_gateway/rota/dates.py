"""Dates as spreadsheets write them. One file writes all of its dates one way."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from enum import StrEnum

from dateutil import parser

from retinue_core.errors import Refusal

_NUMERIC = re.compile(r"(?:[^\W\d]+\.?,? )?(\d{1,2})([/.-])(\d{1,2})(?:\2(\d{4}|\d{2})?)?(?: \d\d?:\d\d.*)?")
_YEAR_FIRST = re.compile(r"(?:[^\W\d]+\.?,? )?\d{4}([/.-])\d{1,2}\1\d{1,2}\b.*")
_MONTH_NAMED = re.compile(r"(?=.*\d).*(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*", re.IGNORECASE)
_EXCEL_EPOCH = date(1899, 12, 30)


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class Dates:
    def __init__(self, cells: Iterable[str], today: date, order: DateOrder | None) -> None:
        numeric = [found for cell in set(cells) if (found := _NUMERIC.fullmatch(cell))]
        day_first = any(int(found[1]) > 12 or (found[2] == "." and found[4]) for found in numeric)
        month_first = any(int(found[3]) > 12 for found in numeric)
        shown = DateOrder.DAY_FIRST if day_first else DateOrder.MONTH_FIRST
        self._today, self._order = today, order or (shown if day_first != month_first else None)

    def read(self, cell: str) -> date:
        with suppress(ValueError, OverflowError):
            if 2000 <= (day := self._read(cell)).year < 2200:
                return day
        raise Refusal(f"'{cell}' is not a date. Write it as 2027-03-31.")

    def _read(self, cell: str) -> date:
        if re.fullmatch(r"\d{5}", cell):
            return _EXCEL_EPOCH + timedelta(int(cell))
        if numeric := _NUMERIC.fullmatch(cell):
            first, second = int(numeric[1]), int(numeric[3])
            if self._order is None and first != second:
                raise Refusal(f"'{cell}' could be day first or month first. Say which, or write dates as 2027-03-31.")
            day, month = (second, first) if self._order is DateOrder.MONTH_FIRST else (first, second)
            cell = f"{day} {date(2000, month, 1):%b} {2000 + int(numeric[4]) % 1000 if numeric[4] else ''}"
        elif not (_YEAR_FIRST.fullmatch(cell) or _MONTH_NAMED.fullmatch(cell)):
            raise ValueError
        # Excel saves "3-Mar" without its year: the nearest one is meant.
        defaults = (datetime.combine(date(self._today.year + years, 1, 1 + years % 2), time()) for years in (-1, 0, 1))
        readings = []
        for default in defaults:
            with suppress(ValueError):
                readings.append(parser.parse(cell, default=default, ignoretz=True).date())
        if len({reading.day for reading in readings}) != 1:
            raise ValueError
        return min(readings, key=lambda reading: abs(reading - self._today))


def looks_like_a_date(cell: str) -> bool:
    return bool(re.fullmatch(r"[45]\d{4}", cell)) or any(
        one.fullmatch(cell) for one in (_NUMERIC, _YEAR_FIRST, _MONTH_NAMED)
    )
