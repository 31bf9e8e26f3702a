"""Leaderboards, a player's figures and the export."""

from datetime import date

import pytest

from bot.game.actions import Start
from bot.game.modes import ROLL
from bot.game.results import Line, Measure, Period, Ranking, Times
from bot.game.settings import GuildSettings
from bot.game.state import Game, Player, Request
from bot.store import boards, scores
from solver import Level
from tests.support.club import Club, moment
from tests.support.table import ALICE, BOB, CAROL, DAVE, GUILD, NONE, dealt

TODAY = date(2025, 3, 5)
UTC = GuildSettings()


def points(player, points, when="2025-03-05T12:00Z", *, settings=UTC, guild=GUILD, wins=0):
    entry = scores.Entry(player.id, moment(when), points, wins, "roll", 0)
    return [scores.set_name(guild, player), *scores.enter(guild, settings, entry)]


def holding(by, player, value):
    """The statements that give a player this value on that board."""
    match by:
        case Measure.POINTS:
            return points(player, value)
        case Measure.WINS:
            return points(player, 1, wins=value)
        case Measure.RATING:
            return scores.set_rating(GUILD, 1, player, value)
        case Measure.FASTEST:
            return [scores.set_name(GUILD, player), scores.offer_time(GUILD, 1, player.id, value)]
        case Measure.STREAK:
            days = (
                s for day in range(value) for s in scores.extend_streak(GUILD, player.id, day + 1)
            )
            return [scores.set_name(GUILD, player), *days]


async def write(db, *groups):
    await db.write([statement for group in groups for statement in group])


async def values(db, ranking):
    return {line.name: line.value for line in (await boards.board(db, ranking, 0)).lines}


@pytest.mark.parametrize("by", [by for by in Measure if by is not Measure.DAILIES])
async def test_ties_share_a_rank_across_pages_and_the_asker_always_has_theirs(database, by):
    ranks = [1, 1, 3, 4, 5, 6, 7, 8, 9, 9, 9, 9, 13]
    expected = [
        Line(rank, n, f"Pupil {n}", rank if by is Measure.FASTEST else 14 - rank, by == "rating")
        for n, rank in enumerate(ranks, 1)
    ]
    await write(
        database, *(holding(by, Player(*line[1:3]), line.value) for line in reversed(expected))
    )
    ranking = Ranking(GUILD, 1, TODAY, by)
    assert await boards.board(database, ranking, 13) == (expected[:10], expected[12], 0, True)
    assert await boards.board(database, ranking, 2, 1) == (expected[10:], expected[1], 1, False)
    assert await boards.board(database, ranking, 99, 2) == ([], None, 2, False)
    assert await values(database, Ranking(GUILD + 1, 1, TODAY, by)) == {}


async def test_a_full_last_page_offers_no_next(database):
    await write(database, *(points(Player(n, "Pupil"), n) for n in range(1, 11)))
    assert not (await boards.board(database, Ranking(GUILD, 1, TODAY), 1)).more


async def test_periods_turn_at_midnight_in_the_servers_time_zone(database):
    tokyo = GuildSettings(time_zone="Asia/Tokyo")
    scored = {
        1: "2025-03-05T00:00+09:00",
        2: "2025-03-04T23:59:59+09:00",
        4: "2025-03-03T00:00+09:00",
        8: "2025-03-02T23:59:59+09:00",
        16: "2025-03-01T00:00+09:00",
        32: "2025-02-28T23:59:59+09:00",
    }
    await write(database, *(points(ALICE, n, when, settings=tokyo) for n, when in scored.items()))
    totals = [await values(database, Ranking(GUILD, 1, TODAY, period=each)) for each in Period]
    assert [total["Alice"] for total in totals] == [1, 7, 31, 63]


async def test_a_board_shows_the_latest_name_and_leaves_out_players_with_nothing(database):
    renamed = Player(ALICE.id, "アリス 🎲 '; --")
    await write(database, points(ALICE, 1), points(renamed, 1), points(BOB, 3), points(BOB, -3))
    assert await values(database, Ranking(GUILD, 1, TODAY)) == {renamed.name: 2}
    assert await boards.line_of(database, Ranking(GUILD, 1, TODAY), BOB.id) is None


async def test_a_rating_is_provisional_for_ten_rounds(database):
    ranking, rated = Ranking(GUILD, 1, TODAY, Measure.RATING), holding(Measure.RATING, ALICE, 900)
    await database.write(rated * 9)
    assert (await boards.line_of(database, ranking, ALICE.id)).provisional
    await database.write(rated)
    assert not (await boards.line_of(database, ranking, ALICE.id)).provisional


async def test_stats_give_the_best_and_median_time_of_each_levels_wins(database):
    club = Club(database)
    for level, times in {Level.EASY: (9, 2, 40), Level.MEDIUM: (8, 3, 5, 60)}.items():
        for seconds in times:
            await club.win(ALICE, level=level, seconds=seconds)
    await club.win(BOB, seconds=1)
    await club.win(ALICE, seconds=1, target=23)
    stats = await club.stats(ALICE)
    assert stats.times == {Level.EASY: Times(3, 2_000, 9_000), Level.MEDIUM: Times(4, 3_000, 6_500)}
    assert {by: (line.rank, line.value) for by, line in stats.lines.items()} == {
        Measure.POINTS: (1, 18),
        Measure.WINS: (1, 7),
        Measure.FASTEST: (2, 2_000),
    }


async def test_a_median_between_two_milliseconds_is_the_same_on_every_database(database):
    club = Club(database)
    for milliseconds in (1_001, 1_002):
        await club.start()
        club.clock.now += milliseconds
        await club.solve(ALICE)
    assert (await club.stats(ALICE)).times[Level.MEDIUM].median == 1_001


async def test_calling_a_roll_impossible_scores_but_is_no_solve_time(database):
    club = Club(database)
    game = Game(
        1, GUILD, club.channel, Request(ROLL), ALICE.id, {}, upcoming=dealt(NONE, blind=True)
    )
    await club.act(Start(game, club.clock.now))
    await club.act(club.answer(ALICE, "impossible"))
    stats = await club.stats(ALICE)
    assert (stats.lines.keys(), stats.times) == ({Measure.POINTS, Measure.WINS}, {})


async def test_progress_is_each_levels_median_time_in_the_latest_twelve_weeks(database):
    club = Club(database)
    for day, times in {"2024-12-15": [99], "2024-12-16": [40, 20, 90], "2025-03-05": [10]}.items():
        club.set_clock(f"{day}T12:00Z")
        for seconds in times:
            await club.win(ALICE, seconds=seconds)
    weeks = [(date(2024, 12, 16), 40_000), (date(2025, 3, 3), 10_000)]
    assert (await club.stats(ALICE)).weeks == {Level.MEDIUM: weeks}


async def test_a_right_answer_counts_once_in_stats_even_if_it_is_a_repeat_or_late(database):
    club = Club(database)
    await club.start(ALICE, "match", rounds=1)
    await club.solve(ALICE)
    for player, seconds in [(BOB, 4), (BOB, 4), (CAROL, 6)]:
        club.wait(seconds)
        await club.solve(player, solution=player is CAROL)
    assert await club.board() == {"Alice": 3}
    times = [(await club.stats(player)).times[Level.MEDIUM] for player in (BOB, CAROL)]
    assert times == [Times(1, 4_000, 4_000), Times(1, 14_000, 14_000)]


async def test_the_export_has_everybody_who_scored_or_was_rated_in_the_season(database):
    await write(
        database,
        points(BOB, 5, wins=1),
        points(ALICE, 5, wins=2),
        holding(Measure.FASTEST, ALICE, 4_200),
        holding(Measure.RATING, CAROL, 950),
        points(DAVE, 9, settings=GuildSettings(season=2)),
        points(DAVE, 9, guild=GUILD + 1),
    )
    rows = []
    await boards.season_scores(database, GUILD, 1, rows.extend)
    assert rows == [
        (1, "Alice", ALICE.id, 5, 2, None, 4_200),
        (1, "Bob", BOB.id, 5, 1, None, None),
        (3, "Carol", CAROL.id, 0, 0, 950, None),
    ]
