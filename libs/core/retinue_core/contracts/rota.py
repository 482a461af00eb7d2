"""When and where residents are in the clinic."""

from datetime import date, timedelta
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator

from retinue_core.contracts.requests import Request
from retinue_core.settings import Weekday

Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]
Day = Annotated[date, Field(ge=date(2000, 1, 1), le=date(2199, 12, 31))]
FullTimeShare = Annotated[float, Field(ge=0.1, le=1)]
Source = Literal["typed", "roster", "calendar"]
MOST_SPANS = 2000


class Duty(StrEnum):
    CLINIC = "clinic"
    THEATRE = "theatre"
    OFF = "off"
    LEAVE = "leave"


class Span(Request):
    first: Day
    last: Day

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.last < self.first:
            raise ValueError("the last day is before the first")
        return self

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last

    def outside(self, other: "Span") -> list[Self]:
        before = {"last": min(self.last, other.first - timedelta(1))}
        after = {"first": max(self.first, other.last + timedelta(1))}
        return [part for ends in (before, after) if (part := self.model_copy(update=ends)).first <= part.last]


class Shift(Request):
    duty: Duty = Duty.CLINIC
    site: Name = Field("", description="By default, the resident's own.")


class DatedShift(Span, Shift):
    source: Source = Field("typed", description="An import replaces only its own.")


class Rota(Request):
    cohort: Name = ""
    site: Name = Field("", description="With none, they see patients of any site.")
    full_time_share: FullTimeShare = Field(1, description="The module's months pass at this rate.")
    week: dict[Weekday, Shift] = Field({}, description="A day left out is off. With no days, all are in the clinic.")
    blocks: list[Span] = Field([], description="With none, the module runs without a break.")
    dated: list[DatedShift] = Field([], description="They outrank the week, and leave outranks all.")

    def sites(self) -> set[str]:
        return {self.site, *(shift.site for shift in (*self.week.values(), *self.dated))} - {""}


class Holiday(Span):
    name: Name = ""
    site: Name = Field("", description="By default, every site.")


class Replaced(Span):
    source: Source


class RotaChange(Request):
    """What is left out stays as it is."""

    cohort: Name | None = None
    site: Name | None = None
    full_time_share: FullTimeShare | None = None
    week: dict[Weekday, Shift] | None = None
    blocks: list[Span] | None = None
    add_blocks: list[Span] = []
    remove_blocks: list[Span] = []
    replaces: Replaced | None = Field(None, description="First clear these days of the entries from this source.")
    add_dated: list[DatedShift] = []
    remove_dated: list[DatedShift] = []


class HolidayChange(Request):
    add: list[Holiday] = []
    remove: list[Holiday] = []


class Attendance(Request):
    here: bool = Field(description="True checks in, and false checks out. Either holds for the rest of today.")
    site: Name = ""


class Absence(StrEnum):
    LEAVE = "on-leave"
    THEATRE = "in-theatre"
    DAY_OFF = "day-off"
    HOLIDAY = "holiday"
    BETWEEN_BLOCKS = "between-blocks"
    CHECKED_OUT = "checked-out"
    NOT_CHECKED_IN = "not-checked-in"


class Whereabouts(BaseModel):
    """Today's."""

    in_module: bool = Field(False, description="Past the initiation, and before the module's end.")
    absence: Absence | None = None
    site: str = ""


class ResidentRota(Whereabouts):
    resident_id: str
    rota: Rota


class Rotas(BaseModel):
    residents: list[ResidentRota]
    holidays: list[Holiday]


class RotaChanges(Request):
    changes: dict[str, RotaChange]
