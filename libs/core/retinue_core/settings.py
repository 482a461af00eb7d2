"""Settings, read from `RETINUE_*` variables."""

from datetime import date, time
from pathlib import Path
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta
from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, FilePath, PositiveInt, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from tzlocal import get_localzone

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)


def _split(value: object) -> object:
    return value.lower().replace(",", " ").split() if isinstance(value, str) else value


def _split_as_written(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


def usual_data_dir() -> Path:
    return user_data_path("retinue", appauthor=False)


Listed = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split_as_written)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="RETINUE_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=usual_data_dir)
    time_zone: ZoneInfo = Field(default_factory=get_localzone)

    tls_certificate: FilePath | None = None
    tls_key: FilePath | None = None
    trusted_proxies: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)] = ()
    # As browsers reach it. By default, as each request names it.
    public_url: str | None = None
    session_hours: PositiveInt = 12
    idle_minutes: PositiveInt = 15
    purge_after_days: PositiveInt = 30
    # A gettext .po file.
    translation: FilePath | None = None
    log_format: Literal["text", "json"] = "text"
    metrics_port: PositiveInt | None = None
    device: Literal["cpu", "cuda"] = "cpu"
    # From `retinue rop train stages`.
    rop_stager: FilePath | None = None

    oidc_issuer: str | None = None
    oidc_client_id: str = "retinue"
    oidc_client_secret: SecretStr | None = None
    oidc_scopes: str = "openid profile"
    # A claim's name, or a path through nested ones such as realm_access.roles.
    oidc_roles_claim: str = "roles"
    # Pairs such as "EyeResidents=resident". By default a role is granted by "retinue-" and its name.
    oidc_roles: Listed = ()
    # Of a PACS's access tokens. Without it, none is accepted.
    oidc_audience: str | None = None

    dicom_port: PositiveInt | None = None
    dicom_title: str = Field("RETINUE", max_length=16)
    dicom_tls: bool = False
    # Pairs such as "CAMERA1@10.1.2.0/24".
    dicom_senders: Listed = ()

    # The cluster shape.
    database_url: SecretStr | None = None
    database_password: SecretStr | None = None
    s3_bucket: str | None = None
    nats_urls: Listed = ()
    nats_user: str | None = None
    nats_password: SecretStr | None = None
    nats_replicas: int = Field(1, ge=1, le=5)
    triton_url: str | None = None
    service_token: SecretStr | None = None
    inference_url: str = "http://inference:8000"
    difficulty_url: str = "http://difficulty:8000"
    allocator_url: str = "http://allocator:8000"
    portfolio_url: str = "http://portfolio:8000"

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
