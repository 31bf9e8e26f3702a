import asyncio

from bot.game.daily_card import MOST_REMINDERS
from bot.game.outbox import CardChanged
from bot.game.results import Achievement, Reminder, WeekRecap
from bot.game.state import Player
from bot.present.language import language
from bot.present.play.daily_card import card as worded
from bot.service import daily, moderation, privacy
from bot.store import dailies
from solver import Level, solve
from tests.support.club import rows_with
from tests.support.table import ALICE, BOB, CAROL, GUILD, right

DAY = 86_400


async def todays_card(club):
    today = await daily.todays(club.games, GUILD, club.clock.now)
    return await daily.card_of(club.games, GUILD, today.number)


async def post_card(club):
    """As the calendar and the announcer do, in a server with a `daily_channel`."""
    await daily.open_day(club.games, GUILD)
    card = await todays_card(club)
    await daily.card_arrived(club.games, GUILD, card.number, message=card.number)
    return card


async def remind(club, player):
    return await daily.set_reminder(club.games, club.caller(player), on=True)


async def test_the_recap_has_the_most_popular_and_the_rarest_solution(club):
    await club.configure(difficulty=Level.EASY)
    for player, solution in ((ALICE, 1), (BOB, 0), (CAROL, 0)):
        game = await club.open_daily(player)
        await club.act(club.answer(player, right(game, solution), direct=True), game.place)
    club.wait(DAY)
    text = worded(language("en"), await todays_card(club)).text
    assert f"Most popular: `{right(game)}` · 2 players" in text
    assert f"Rarest: `{right(game, 1)}` · 1 player" in text


async def test_it_never_gives_away_its_own_puzzle_even_if_that_was_yesterdays_too(club):
    recapped = []
    for seed in (1, 2, 2, 3):
        club.games.rng.seed(seed)
        await club.solve_daily(ALICE)
        today, card = await dailies.latest(club.db, GUILD), await todays_card(club)
        secrets = [today.puzzle, *solve(today.puzzle, today.rules)]
        for code in ("en", "ja"):
            text = worded(language(code), card).text
            assert not any(str(secret) in text for secret in secrets)
        recapped.append(card.day_before is not None)
        club.wait(DAY)
    assert recapped == [False, True, False, True]


async def test_a_milestone_is_on_the_card_of_its_own_day_and_stays_there(club):
    for solvers in ([ALICE, BOB], [ALICE, BOB, CAROL], [ALICE, BOB, CAROL], [ALICE, CAROL]):
        for player in solvers:
            await club.solve_daily(player)
        club.wait(DAY)
    assert [(await daily.card_of(club.games, GUILD, n)).milestones for n in (2, 3, 4)] == [
        [],
        [Achievement(3, ["Alice", "Bob"])],
        [Achievement(3, ["Carol"])],
    ]


async def test_a_weeks_first_card_recaps_the_week_before_without_barred_players(club):
    await club.configure(daily_channel=club.channel)
    for _ in range(3):
        await club.win(ALICE, seconds=10)
        await club.win(BOB, seconds=40)
    club.set_clock("2025-03-15T12:00Z")
    for _ in range(4):
        await club.win(ALICE, seconds=9)
    for _ in range(3):
        await club.win(BOB, seconds=10)
    for _ in range(2):
        await club.solve_daily(CAROL)
        club.wait(DAY)
    await daily.todays(club.games, GUILD, club.clock.now)
    await club.solve_daily(CAROL)
    await club.win(BOB)
    assert (await post_card(club)).week_before == WeekRecap(
        Achievement(4, ["Alice"]), Achievement(75, ["Bob"]), Achievement(2, ["Carol"])
    )
    for player in (BOB, CAROL):
        await moderation.set_bar(club.games, club.caller(ALICE), player.id, barred=True)
    assert (await todays_card(club)).week_before[1:] == (Achievement(10, ["Alice"]), None)
    club.wait(DAY)
    assert (await post_card(club)).week_before is None


async def test_a_first_card_in_midweek_gives_the_streak_as_last_week_ended(club):
    await club.configure(announce_daily=False)
    club.set_clock("2025-03-08T12:00Z")
    for _ in ("Saturday", "Sunday", "Monday", "Tuesday"):
        await club.solve_daily(ALICE)
        club.wait(DAY)
    assert (await todays_card(club)).week_before.longest_streak == Achievement(2, ["Alice"])


async def test_an_earlier_card_gives_no_milestone_to_a_streak_that_has_begun_again(club):
    await club.solve_daily(ALICE)
    club.wait(DAY)
    await daily.open_day(club.games, GUILD)
    club.wait(DAY)
    await club.solve_daily(ALICE)
    assert (await daily.card_of(club.games, GUILD, 1)).milestones == []


async def test_a_bar_reaches_the_latest_card_after_days_that_had_none(club):
    await club.solve_daily(ALICE)
    for _ in range(2):
        club.wait(DAY)
        await daily.open_day(club.games, GUILD)
    edits = await moderation.set_bar(club.games, club.caller(BOB), ALICE.id, barred=True)
    assert [edit.content for edit in edits] == [CardChanged(1)]


async def test_a_reminder_lapses_after_a_week_without_playing(club):
    await club.configure(daily_channel=club.channel)
    for player in (ALICE, BOB):
        await remind(club, player)
    club.wait(7 * DAY - 1)
    assert (await post_card(club)).reminded == [ALICE.id, BOB.id]
    await club.open_daily(ALICE)
    club.wait(DAY)
    await club.open_daily(BOB)
    assert (await post_card(club)).reminded == [ALICE.id]
    await privacy.drop_what_has_expired(club.games)
    assert "reminders" not in await rows_with(club.db, BOB.id)


async def test_any_solve_in_its_own_server_keeps_a_reminder_going(club):
    await club.configure(daily_channel=club.channel)
    for player in (ALICE, BOB):
        await remind(club, player)
    club.wait(6 * DAY)
    await club.win(ALICE)
    await club.elsewhere(guild=GUILD + 1, channel=club.channel + 1).win(BOB)
    club.wait(2 * DAY)
    assert (await post_card(club)).reminded == [ALICE.id]
    for days, kept in ((0, [(ALICE.id,)]), (4, [(ALICE.id,)]), (1, [])):
        club.wait(days * DAY)
        await privacy.drop_what_has_expired(club.games)
        assert await club.db.fetch("SELECT player_id FROM reminders") == kept


async def test_a_server_has_at_most_50_reminders_however_players_race_for_them(club):
    pupils = [Player(n, f"Pupil {n}") for n in range(1, MOST_REMINDERS + 3)]
    results = await asyncio.gather(*(remind(club, pupil) for pupil in pupils))
    assert results == [Reminder.ON] * 50 + [Reminder.FULL] * 2
    assert await remind(club, pupils[0]) is Reminder.ON
    await moderation.set_bar(club.games, club.caller(ALICE), pupils[0].id, barred=True)
    assert await remind(club, pupils[0]) is Reminder.BARRED
    assert await remind(club, pupils[-1]) is Reminder.ON
    await club.configure(announce_daily=False)
    assert await remind(club, BOB) is Reminder.NO_CARDS


async def test_giving_up_costs_only_a_streak_that_is_still_alive(club):
    for _ in range(7):
        await club.solve_daily(ALICE)
        club.wait(DAY)
    at_stake = []
    for _ in range(3):
        streak = await daily.streak_at_stake(club.games, await club.open_daily(ALICE))
        at_stake.append((streak.days, streak.spare))
        club.wait(DAY)
        await club.tick()
    assert at_stake == [(7, True), (7, False), (0, False)]
