"""The one source of time."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo


class Clock:
    """The clinic's clock. Tests and the demo's history set it by hand."""

    def __init__(self, zone: ZoneInfo) -> None:
        self.zone = zone
        self._stopped_at: datetime | None = None

    def now(self) -> datetime:
        return (self._stopped_at or datetime.now(UTC)).astimezone(self.zone)

    def today(self) -> date:
        return self.now().date()

    def stop_at(self, moment: datetime) -> None:
        self._stopped_at = moment

    def resume(self) -> None:
        self._stopped_at = None
