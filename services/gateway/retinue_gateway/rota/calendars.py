"""Whole days away, from an iCalendar file."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import recurring_ical_events
from icalendar import Calendar, Event

from retinue_core.contracts.rota import Span
from retinue_core.errors import Refusal, TooLarge

DAYS_AHEAD = 2 * 365
# An appointment is not a day's leave.
SHORTEST = timedelta(hours=6)
MOST_REPEATING = 100


@dataclass(frozen=True)
class Away:
    days: Span
    summary: str
    # The summary, and the attendees' names.
    words: str


def horizon(today: date) -> Span:
    return Span(first=today, last=today + timedelta(DAYS_AHEAD))


def read_calendar(content: bytes, today: date, zone: ZoneInfo) -> list[Away]:
    """From today on, with repeats unrolled."""
    ahead = horizon(today)
    try:
        calendar = Calendar.from_ical(content)
        _check_repeats(calendar)
        events = recurring_ical_events.of(calendar).between(today, ahead.last + timedelta(1))
        whole = (
            event for event in events if event.end - event.start >= SHORTEST or not isinstance(event.start, datetime)
        )
        return [_away(event, ahead, zone) for event in whole if str(event.get("STATUS")).upper() != "CANCELLED"]
    except Refusal:
        raise
    except Exception as error:  # The parser raises many kinds on damaged input.
        raise Refusal("The file cannot be read as iCalendar. Export the calendar again as .ics.") from error


def _check_repeats(calendar: Calendar) -> None:
    if calendar.name != "VCALENDAR":
        raise ValueError
    repeating = [event for event in calendar.events if event.rrules]
    if len(repeating) > MOST_REPEATING:
        raise TooLarge(f"The calendar is over the limit of {MOST_REPEATING} repeating events. Export only the leave.")
    for event in repeating:
        for rule in event.rrules:
            if {"SECONDLY", "MINUTELY", "HOURLY"} & set(rule["FREQ"]) or {"BYSECOND", "BYMINUTE", "BYHOUR"} & set(rule):
                raise Refusal("An event repeats more than once a day, so it is not leave. Export only the leave.")


def _away(event: Event, ahead: Span, zone: ZoneInfo) -> Away:
    start = _day(event.start, zone)
    # RFC 5545 section 3.6.1: the end is not part of the event.
    last = _day(event.end - (timedelta(seconds=1) if isinstance(event.end, datetime) else timedelta(1)), zone)
    summary = str(event.get("SUMMARY", ""))
    attendees = (str(one.params.get("CN", "")) for one in event.attendees)
    days = Span(first=max(start, ahead.first), last=min(max(start, last, ahead.first), ahead.last))
    return Away(days, summary[:200], " ".join([summary, *attendees]))


def _day(moment: date, zone: ZoneInfo) -> date:
    if not isinstance(moment, datetime):
        return moment
    return (moment.astimezone(zone) if moment.tzinfo else moment).date()
