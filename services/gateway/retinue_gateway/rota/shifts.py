"""The words and codes that rosters have in their cells."""

import re
from collections.abc import Iterable

from retinue_core.contracts.rota import Duty, Shift
from retinue_core.errors import Refusal
from retinue_core.settings import WEEKDAYS, Weekday
from retinue_core.sheets import plain

_WORDS = {
    Duty.CLINIC: "clinic, c, cl, opd, outpatients, retina, retina clinic, medical retina, x, y, yes, 1, true, in, on",
    Duty.THEATRE: "theatre, theater, theatres, t, th, or, ot, surgery, operating",
    Duty.LEAVE: "leave, l, al, annual leave, annual, sl, study leave, study, sick, sick leave, holiday, vacation, pto, "
    "away, conference, course, exam, maternity, maternity leave, paternity leave, parental leave, bh, bank holiday",
    Duty.OFF: "off, o, day off, n, no, 0, false, rest, zero day, nwd, post call, night, nights, on call, teaching",
}
_DUTIES = {plain(word): duty for duty, listed in _WORDS.items() for word in listed.split(",")}
_TICKS = {"\N{CHECK MARK}", "\N{HEAVY CHECK MARK}", "\N{WHITE HEAVY CHECK MARK}"}
_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def read_shift(cell: str, sites: Iterable[str]) -> Shift:
    """A duty, a site that is known, or "clinic" and any site."""
    if cell in _TICKS or plain(cell) in _DUTIES:
        return Shift(duty=_DUTIES.get(plain(cell), Duty.CLINIC))
    if re.fullmatch("[-\N{EN DASH}\N{EM DASH}]+", cell):
        return Shift(duty=Duty.OFF)
    if site := next((site for site in sites if plain(site) == plain(cell)), None):
        return Shift(site=site)
    if at_a_site := re.fullmatch(r"clinic\s*(?:at |[@(:-])\s*(.{1,200}?)\)?", cell, re.IGNORECASE):
        return Shift(site=at_a_site[1])
    raise Refusal(f"'{cell}' is not a duty. Use clinic, theatre, leave, off, or 'clinic at' and a site.")


def weekday(text: str) -> Weekday | None:
    written = plain(text)
    named = (day for day, name in zip(WEEKDAYS, _DAY_NAMES, strict=True) if name.startswith(written))
    return next(named, None) if len(written) > 1 else None


def read_days(cell: str) -> list[Weekday]:
    """Such as "Mon-Wed, Fri"."""
    days: list[Weekday] = []
    joined = re.sub("\\s*(?:[-\N{EN DASH}]|\\bto\\b)\\s*", "-", cell.casefold())
    for part in filter(None, re.split(r"(?:[,;/&+\s]|\band\b)+", joined)):
        first, last = weekday(part.split("-")[0]), weekday(part.split("-")[-1])
        if not (first and last):
            raise Refusal(f"'{cell}' does not name days of the week. Write them as Mon-Wed, Fri.")
        start = WEEKDAYS.index(first)
        days += (WEEKDAYS * 2)[start : start + (WEEKDAYS.index(last) - start) % 7 + 1]
    return days
