from datetime import date, datetime, timedelta

import pytest

from bot.game.results import Period
from bot.game.settings import GuildSettings
from bot.game.time_zones import zone_named, zones_meant
from tests.support.table import HOUR


@pytest.mark.parametrize(
    ("zone", "day", "hours"),
    [
        ("UTC", "2025-03-09", 24),
        ("Asia/Tokyo", "2025-03-09", 24),
        ("America/New_York", "2025-03-09", 23),
        ("America/New_York", "2025-11-02", 25),
        ("Australia/Lord_Howe", "2025-10-05", 23.5),
        # These change their clocks at midnight, which then comes twice or not at all.
        ("America/Havana", "2025-03-08", 24),
        ("America/Havana", "2025-03-09", 23),
        ("America/Havana", "2025-11-01", 24),
        ("America/Havana", "2025-11-02", 25),
        ("America/Santiago", "2025-04-05", 25),
    ],
)
def test_a_day_runs_from_one_local_midnight_to_the_next(zone, day, hours):
    settings, day, one = GuildSettings(time_zone=zone), date.fromisoformat(day), timedelta(days=1)
    end = settings.end_of(day)
    assert end - settings.end_of(day - one) == hours * HOUR
    assert (settings.day_of(end - 1), settings.day_of(end)) == (day, day + one)


def test_a_week_runs_from_monday_to_sunday_across_the_new_year():
    sunday, monday, next_sunday = date(2025, 12, 28), date(2025, 12, 29), date(2026, 1, 4)
    assert Period.WEEK.key(sunday) != Period.WEEK.key(monday) == Period.WEEK.key(next_sunday)


def test_periods_that_begin_on_one_day_are_kept_apart():
    assert len({period.key(date(2025, 9, 1)) for period in Period}) == len(Period)


@pytest.mark.parametrize(
    ("typed", "winter", "summer"),
    [
        *(
            (typed, 9, 9)
            for typed in ("JST", "UTC+9", "+09:00", "東京", "日本", "ＧＭＴ＋９", "tokyo")
        ),
        ("EST", -5, -4),
        ("utc -3:30", -3.5, -3.5),
        ("Etc/GMT+9", -9, -9),
    ],
)
def test_a_time_zone_means_what_its_typist_meant(typed, winter, summer):
    (zone,) = map(zone_named, zones_meant(typed))
    offsets = [datetime(2026, month, 1, tzinfo=zone).utcoffset() for month in (1, 7)]
    assert offsets == [timedelta(hours=winter), timedelta(hours=summer)]
