"""A player's right answers, summed up by level and by week."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from bot.game.results import Period, Times, Weeks
from bot.game.settings import GuildSettings
from solver import Level

#: How many weeks back a player's progress is shown.
WEEKS = 12
#: A solve that took longer is counted, but its time says only that the player took a break.
LONGEST_TIME = 30 * 60_000


class Solve(NamedTuple):
    level: Level
    season: int
    at: int
    time: int


def _median(times: list[int]) -> int:
    ordered = sorted(times)
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) // 2


def by_level(solves: Iterable[Solve]) -> dict[Level, Times]:
    times: dict[Level, list[int]] = {level: [] for level in Level}
    for solve in solves:
        times[solve.level].append(solve.time)
    return {level: _summed_up(each) for level, each in times.items() if each}


def _summed_up(times: list[int]) -> Times:
    timed = [time for time in times if time <= LONGEST_TIME]
    if not timed:
        return Times(len(times), best=None, median=None)
    return Times(len(times), best=min(timed), median=_median(timed))


def by_week(solves: Iterable[Solve], settings: GuildSettings) -> Weeks:
    times: dict[Level, dict[date, list[int]]] = {level: {} for level in Level}
    for solve in solves:
        if solve.time <= LONGEST_TIME:
            monday = Period.WEEK.first_day(settings.day_of(solve.at))
            times[solve.level].setdefault(monday, []).append(solve.time)
    return {
        level: [(monday, _median(weeks[monday])) for monday in sorted(weeks)]
        for level, weeks in times.items()
        if weeks
    }
