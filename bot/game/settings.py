"""What a server has chosen, and its calendar."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from solver import Level, Rules

MIN_SECONDS, MAX_SECONDS = 10, 3_600
MAX_GRACE = 60


class Period(StrEnum):
    TODAY = "today"
    WEEK = "week"
    MONTH = "month"
    ALL = "all"

    def key(self, day: date) -> str:
        """The name under which this period's totals are kept. Weeks start on Monday."""
        match self:
            case Period.TODAY:
                return f"day {day}"
            case Period.WEEK:
                return f"week {day - timedelta(days=day.weekday())}"
            case Period.MONTH:
                return f"month {day.replace(day=1)}"
            case Period.ALL:
                return "all"


@dataclass(frozen=True, slots=True)
class GuildSettings:
    fractions: bool = False
    negatives: bool = False
    impossible_rolls: bool = False
    level: Level | None = None
    seconds: int = 120
    grace: int = 10
    reasons: bool = True
    language: str | None = None
    time_zone: str = "UTC"
    daily_channel: int | None = None
    season: int = 1

    def rules(self, fractions: bool | None = None) -> Rules:
        """The server's rules, unless a player asked otherwise about fractions."""
        return Rules(self.fractions if fractions is None else fractions, self.negatives)

    def day_of(self, at: int) -> date:
        return datetime.fromtimestamp(at // 1000, ZoneInfo(self.time_zone)).date()

    def end_of(self, day: date) -> int:
        """The first moment of the day after."""
        midnight = datetime.combine(day + timedelta(days=1), time(), ZoneInfo(self.time_zone))
        return int(midnight.timestamp()) * 1000
