"""Settings, read from `RETINUE_*` variables."""

from datetime import date, time
from pathlib import Path
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta
from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, FilePath, PositiveInt
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from tzlocal import get_localzone

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)


def _split(value: object) -> object:
    return value.lower().replace(",", " ").split() if isinstance(value, str) else value


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="RETINUE_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("retinue", appauthor=False))
    time_zone: ZoneInfo = Field(default_factory=get_localzone)

    tls_certificate: FilePath | None = None
    tls_key: FilePath | None = None
    trusted_proxies: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)] = ()
    session_hours: PositiveInt = 12
    purge_after_days: PositiveInt = 30

    working_days: Annotated[tuple[Weekday, ...], NoDecode, BeforeValidator(_split)] = (
        "mon",
        "tue",
        "wed",
        "thu",
        "fri",
    )
    virtual_cases_at: time = time(14)
    module_months: PositiveInt = 12
    initiation_months: int = Field(2, ge=0)
    # When catching up starts for each goal: one case of each condition, three cases, competence.
    catch_up_months: Annotated[tuple[int, int, int], NoDecode, BeforeValidator(_split)] = (5, 7, 9)

    def is_working_day(self, day: date) -> bool:
        return WEEKDAYS[day.weekday()] in self.working_days

    def graded_from(self, started_on: date) -> date:
        return started_on + relativedelta(months=self.initiation_months)
