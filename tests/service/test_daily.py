import asyncio
from datetime import date

import pytest

from bot.game.actions import GiveUp, Hint
from bot.game.events import NoPoints, Scored
from bot.game.outbox import DailyCard
from bot.game.refusals import Why
from bot.game.results import Measure, Period, Streak
from bot.game.scoring import RACE_POINTS
from bot.game.state import Phase, Player
from bot.service.daily import card_of, open_day, todays
from bot.service.solutions import look
from bot.store import boards, dailies
from solver import Level
from tests.support.club import moment
from tests.support.table import ALICE, BOB, CAROL, GUILD, kinds, refused, right

DAY = 86_400


async def today(club):
    return await todays(club.games, club.guild, club.clock.now)


async def test_everybody_in_a_server_gets_one_puzzle_however_they_race_for_it(club):
    other = await club.restarted()
    other.games.rng.seed(2)
    first, second = await asyncio.gather(club.open_daily(ALICE), other.open_daily(BOB))
    assert first.round.deal == second.round.deal
    assert (await today(club.elsewhere(GUILD + 1))).puzzle != first.round.deal.puzzle


async def test_requests_that_race_across_midnight_each_get_a_puzzle_that_is_still_open(
    club, monkeypatch
):
    midnight, write = moment("2025-03-06T00:00Z"), club.db.write

    async def overtaken(statements):
        monkeypatch.undo()
        await todays(club.games, GUILD, midnight - 1)
        await write(statements)

    monkeypatch.setattr(club.db, "write", overtaken)
    assert (await todays(club.games, GUILD, midnight))[:2] == (2, date(2025, 3, 6))


async def test_it_is_timed_from_first_sight_and_scores_once_without_being_a_win(club):
    first = await club.open_daily(ALICE)
    club.wait(60)
    club = await club.restarted()
    assert Scored in kinds(await club.solve_daily(ALICE, seconds=5))
    assert Scored not in kinds(await club.solve_daily(ALICE, seconds=1))
    await club.tick(3_600)
    assert (await club.open_daily(ALICE)).phase is Phase.OVER
    assert await club.board() == {"Alice": RACE_POINTS[first.round.deal.level]}
    assert await club.board(by=Measure.WINS) == {}
    assert (await dailies.board(club.db, GUILD, 1, ALICE.id)).own.value == 65_000


async def test_it_has_no_hints_and_giving_up_is_final(club):
    game = await club.open_daily(ALICE)
    with refused(Why.NO_HINTS):
        await club.act(Hint(ALICE, club.clock.now), game.place)
    await club.act(GiveUp(ALICE, club.clock.now), game.place)
    assert (await club.solve_daily(ALICE))[0].why is NoPoints.SITTING_OUT


async def test_asking_for_its_solutions_sits_out_even_a_player_who_has_not_opened_it(club):
    await club.solve_daily(ALICE)
    puzzle = (await today(club)).puzzle
    assert await look(club.games, club.caller(ALICE), puzzle) == (True, False, None)
    assert await look(club.games, club.caller(BOB), puzzle) == (True, True, None)
    assert (await club.solve_daily(BOB))[0].why is NoPoints.SITTING_OUT
    club.wait(DAY)
    assert not (await look(club.games, club.caller(CAROL), puzzle)).secret


async def test_the_day_turns_at_the_servers_midnight_when_the_clocks_have_changed(club):
    await club.configure(time_zone="America/New_York")
    club.set_clock("2025-03-09T00:00-05:00")
    game = await club.open_daily(ALICE)
    club.set_clock("2025-03-09T23:59:59-04:00")
    assert (await club.open_daily(ALICE)).id == game.id
    club.wait(1 + 15 * 60)
    (late,) = await club.act(club.answer(ALICE, right(game), direct=True), game.place)
    assert late.why is NoPoints.LATE
    assert (await club.open_daily(ALICE)).daily == 2


async def test_moving_the_time_zone_to_and_fro_gives_no_extra_puzzle(club):
    await club.open_daily(ALICE)
    numbers = []
    for zone in ("UTC", "Pacific/Kiritimati", "Pacific/Pago_Pago", "Pacific/Kiritimati"):
        await club.configure(time_zone=zone)
        numbers.append((await today(club)).number)
    assert numbers == [1, 1, 1, 1]
    await club.configure(time_zone="UTC")
    club.set_clock("2025-03-06T00:00Z")
    assert (await today(club)).number == 2


async def test_a_zone_chosen_just_after_the_channel_brings_the_next_puzzle_at_its_midnight(club):
    club.set_clock("2025-03-05T10:00+09:00")
    await club.configure(daily_channel=club.channel)
    await open_day(club.games, GUILD)
    await club.configure(time_zone="Asia/Tokyo")
    assert (await today(club)).number == 1
    club.set_clock("2025-03-06T00:00+09:00")
    assert (await today(club)).number == 2


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "Pacific/Kiritimati", "America/Los_Angeles"])
async def test_a_new_time_zone_breaks_no_streak_of_a_player_who_comes_every_24_hours(club, zone):
    club.set_clock("2025-03-05T22:00Z")
    await club.solve_daily(ALICE)
    await club.configure(time_zone=zone)
    for hour in range(1, 49):
        club.wait(3_600)
        await today(club)
        if hour % 24 == 0:
            await club.solve_daily(ALICE)
    assert (await dailies.streak(club.db, GUILD, ALICE.id)).days == 3


async def test_a_puzzle_opened_before_midnight_is_finished_after_it_and_the_recap_waits(club):
    await club.configure(daily_channel=club.channel)
    club.set_clock("2025-03-05T23:59Z")
    game = await club.open_daily(ALICE)
    club.set_clock("2025-03-06T00:00:10Z")
    assert [post.content for post in await open_day(club.games, GUILD)] == [DailyCard(2)]
    assert (await look(club.games, club.caller(BOB), game.round.deal.puzzle)).secret
    for zone in ("UTC", "Asia/Tokyo", "UTC"):
        await club.configure(time_zone=zone)
        await open_day(club.games, GUILD)
        assert (await card_of(club.games, GUILD, 2)).day_before is None
    await club.tick(800)
    assert Scored in kinds(await club.solve_daily(ALICE))
    assert await dailies.guilds_due(club.db, club.clock.now) == []
    club.set_clock("2025-03-06T00:15:10Z")
    assert await dailies.guilds_due(club.db, club.clock.now) == [GUILD]
    assert (await card_of(club.games, GUILD, 2)).day_before.solvers == 1
    await club.solve_daily(ALICE)
    assert await club.board(by=Measure.STREAK) == {"Alice": 2}


async def test_it_follows_the_servers_difficulty_and_is_announced_at_its_hour(club):
    await club.configure(daily_channel=club.channel, daily_hour=18, difficulty=Level.EASY)
    assert (await club.open_daily(ALICE)).round.deal.level is Level.EASY
    assert await open_day(club.games, GUILD) == []
    club.set_clock("2025-03-05T18:00Z")
    assert (await open_day(club.games, GUILD))[0].content == DailyCard(1)


@pytest.mark.parametrize(
    ("days", "streak"),
    [
        ("ssssss-s", Streak(1, 6)),
        ("sssssss", Streak(7, 7, spare=True)),
        ("sssssss-s", Streak(8, 8, spared=True)),
        ("sssssss--s", Streak(1, 7)),
        ("ssssssssssssss-s-s", Streak(1, 15)),
    ],
)
async def test_every_seventh_day_earns_one_spare_day_which_covers_one_miss(club, days, streak):
    for day in days:
        await (club.solve_daily(ALICE) if day == "s" else today(club))
        club.wait(DAY - 5 * (day == "s"))
    assert await dailies.streak(club.db, GUILD, ALICE.id) == streak


async def test_the_board_of_dailies_ranks_by_puzzles_and_then_time_over_a_period(club):
    for solvers in ([(ALICE, 9), (BOB, 5)], [(ALICE, 1), (BOB, 6), (CAROL, 2)]):
        club.wait(DAY)
        for player, seconds in solvers:
            await club.solve_daily(player, seconds=seconds)
    board = await boards.board(club.db, await club.ranking(by=Measure.DAILIES), CAROL.id)
    assert [(line.name, line.value, line.time) for line in board.lines] == [
        ("Alice", 2, 10_000),
        ("Bob", 2, 11_000),
        ("Carol", 1, 2_000),
    ]
    today_only = await club.board(by=Measure.DAILIES, period=Period.TODAY)
    assert list(today_only) == ["Alice", "Carol", "Bob"]


async def test_a_streak_lasts_until_a_whole_day_goes_by_unsolved(club):
    for _ in range(2):
        await club.solve_daily(ALICE)
        club.wait(DAY)
    await today(club)
    assert await club.board(by=Measure.STREAK) == {"Alice": 2}
    club.wait(DAY)
    assert await club.board(by=Measure.STREAK) == {}
    await club.solve_daily(ALICE)
    assert await dailies.streak(club.db, GUILD, ALICE.id) == Streak(1, 2)
    assert await dailies.streak(club.db, GUILD, BOB.id) == Streak()


async def test_days_on_which_the_bot_was_down_throughout_break_no_streak(club):
    await club.solve_daily(ALICE)
    club.wait(3 * DAY)
    club = await club.restarted()
    assert await club.board(by=Measure.STREAK) == {"Alice": 1}
    await club.solve_daily(ALICE)
    assert await club.board(by=Measure.STREAK) == {"Alice": 2}


async def test_its_board_has_the_days_ten_fastest_and_the_asker(club):
    await club.solve_daily(ALICE, seconds=1)
    club.wait(DAY)
    for n, seconds in enumerate((3, 2, 2, *range(4, 13)), 1):
        await club.solve_daily(Player(n, f"Pupil {n}"), seconds=seconds)
    board = await dailies.board(club.db, GUILD, 2, asker=12)
    assert [(line.rank, line.player) for line in board.lines[:3]] == [(1, 2), (1, 3), (3, 1)]
    assert (len(board.lines), board.own.rank, board.own.value) == (10, 12, 12_000)


async def test_only_a_server_that_wants_daily_puzzles_comes_due(club):
    async def due():
        return await dailies.guilds_due(club.db, club.clock.now)

    await club.configure(time_zone="Asia/Tokyo")
    assert await due() == []
    settings = await club.configure(daily_channel=club.channel)
    assert await due() == [GUILD]
    daily = await today(club)
    tomorrow = settings.end_of(daily.day)
    await open_day(club.games, GUILD)
    assert await due() == []
    club.clock.now = tomorrow
    assert await due() == [GUILD]
    await club.games.guilds.note_presence(set(), lambda guild: True, tomorrow)
    assert await due() == []
