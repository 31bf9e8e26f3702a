"""Voiding, resetting, barring, and the limit on points for playing alone."""

import asyncio

from bot.game.events import NoPoints
from bot.game.refusals import Why
from bot.game.results import Measure, Period
from bot.service import moderation, seasons
from bot.store.database import Statement
from tests.support.club import rows_with
from tests.support.table import ALICE, BOB, CAROL, DAVE, refused, right

DAY = 86_400


async def boards(club):
    return {by: await club.board(by=by) for by in Measure}


async def ledger_explains_every_total(club):
    sums = (
        "SELECT player_id, sum(points), sum(wins) FROM {} GROUP "
        "BY player_id HAVING sum(points) <> 0"
    )
    ledger = sorted(await club.db.fetch(sums.format("ledger")))
    for period in ("all", "day", "week", "month"):
        assert (
            sorted(await club.db.fetch(sums.format(f"totals WHERE period LIKE '{period}%'")))
            == ledger
        )
    return True


async def page_of(club):
    return await moderation.player_page(club.games, club.caller(DAVE), BOB)


async def void(club, result):
    await moderation.void(club.games, club.caller(DAVE), BOB.id, 1, result.played_in, result.at)


async def test_voiding_takes_back_one_results_points_win_and_time_once_and_nothing_else(club):
    await club.win(BOB, seconds=0, beating=[ALICE])
    club.wait(DAY)
    await club.win(BOB, seconds=9)
    await club.solve_daily(BOB, seconds=20)
    await club.win(ALICE)
    before, cheated = await boards(club), (await page_of(club)).results[-1]
    await void(club, cheated)
    with refused(Why.OUT_OF_DATE):
        await void(await club.restarted(), cheated)

    after, today = await boards(club), await club.board(period=Period.TODAY)
    assert after[Measure.POINTS] == today == {"Bob": before[Measure.POINTS]["Bob"] - 3, "Alice": 3}
    assert after[Measure.WINS] == {"Alice": 1, "Bob": 1}
    assert after[Measure.FASTEST] == {"Alice": 5_000, "Bob": 9_000}
    assert all(after[by] == before[by] for by in (Measure.RATING, Measure.STREAK, Measure.DAILIES))
    seen = await page_of(club)
    assert seen.results[-1].voided and [each[1:] for each in seen.corrections] == [
        ("void", -3, "Dave")
    ]
    assert await ledger_explains_every_total(club)


async def test_voiding_what_was_already_corrected_away_leaves_no_total_below_zero(club):
    await club.win(BOB, seconds=0)
    await club.correct(BOB, -3)
    await void(club, (await page_of(club)).results[0])
    assert (await page_of(club)).total == 0
    assert not any((await boards(club)).values())


async def test_a_win_in_a_duel_that_was_open_during_the_upgrade_can_be_voided(club):
    await club.start(ALICE, against=BOB, rounds=3)
    await club.accept(BOB)
    # Format 1 stored a duel's round as a match's.
    await club.db.write([Statement("UPDATE rounds SET mode = 'match'")])
    await club.solve(BOB)
    await void(club, (await page_of(club)).results[0])
    assert await club.board() == {}


async def test_a_party_answer_that_is_voided_in_its_round_gains_no_bonus_or_win_at_the_end(club):
    await club.party(ALICE, BOB, rounds=1)
    await club.submit(BOB)
    await void(club, (await page_of(club)).results[0])
    club.wait(1)
    await club.submit(ALICE, 1)
    after = await boards(club)
    assert (after[Measure.POINTS], after[Measure.WINS], after[Measure.FASTEST]) == (
        {"Alice": 3},
        {},
        {},
    )


async def test_a_party_answers_bonuses_go_to_the_season_in_which_its_round_ends(club):
    await club.party(ALICE, BOB, rounds=1)
    await club.submit(BOB)
    await seasons.end_season(club.games, club.caller(DAVE), 1)
    club.wait(1)
    await club.submit(ALICE, 1)
    assert [await club.board(season=season) for season in (1, 2)] == [
        {"Bob": 2},
        {"Alice": 3, "Bob": 2},
    ]


async def test_a_reset_takes_the_player_off_every_board_and_they_can_start_again(club):
    for _ in range(2):
        await club.win(BOB, beating=[ALICE])
        await club.solve_daily(BOB)
        club.wait(DAY)
    await club.win(ALICE)
    await moderation.reset(club.games, club.caller(DAVE), BOB.id, 1)
    assert [by for by, board in (await boards(club)).items() if "Bob" in board] == []
    assert [each.reason for each in (await page_of(club)).corrections] == ["reset"]
    await club.win(BOB)
    assert await club.board() == {"Alice": 3, "Bob": 3}
    assert await ledger_explains_every_total(club)


async def test_a_barred_player_earns_and_claims_nothing_even_after_deleting_their_data(club):
    await club.win(BOB)
    for _ in range(2):
        await moderation.set_bar(club.games, club.caller(DAVE), BOB.id, barred=True)
    assert len((await page_of(club)).corrections) == 1
    await club.forget(BOB)
    club = await club.restarted()
    club.wait(1)
    with refused(Why.BARRED):
        await club.start(BOB, "match")
    await club.start(ALICE)
    assert [(await move(BOB))[0].why for move in (club.solve, club.miss)] == [NoPoints.BARRED] * 2
    assert await rows_with(club.db, BOB.id, "Bob") == {}
    await club.solve(ALICE)
    await moderation.set_bar(club.games, club.caller(DAVE), BOB.id, barred=False)
    await club.solve(BOB, 1)
    assert await club.board() == {"Alice": 3, "Bob": 1}


async def test_an_admin_who_deletes_their_data_leaves_their_corrections_unsigned(club):
    await club.correct(BOB, 4)
    await club.forget(ALICE)
    assert await rows_with(club.db, ALICE.id, "Alice") == {}
    assert [each[1:] for each in (await page_of(club)).corrections] == [("correction", 4, None)]


async def test_playing_alone_earns_up_to_the_days_limit_and_the_daily_puzzle_is_exempt(club):
    await club.configure(solo_points=4)
    for _ in range(3):
        await club.win(BOB)
    assert await club.board() == {"Bob": 4}
    await club.win(BOB, beating=[CAROL])
    (scored, *_) = await club.solve_daily(BOB)
    assert await club.board() == {"Bob": 7 + scored.find.points}
    club.wait(DAY)
    await club.win(BOB)
    assert await club.board(period=Period.TODAY) == {"Bob": 3}


async def test_a_first_answer_that_others_follow_is_paid_in_full_when_the_round_ends(club):
    await club.configure(solo_points=1)
    await club.start(ALICE)
    assert (await club.solve(BOB))[0].withheld == 2
    await club.miss(CAROL)
    await club.tick(12)
    await club.win(BOB)
    assert await club.board() == {"Bob": 4}
    assert await ledger_explains_every_total(club)


async def test_so_is_one_that_is_followed_in_a_grace_period_behind_the_next_roll(club):
    await club.configure(solo_points=1)
    await club.start(BOB)
    in_grace = right(club.game, 1)
    await club.solve(BOB)
    club.wait(1)
    await club.start(BOB)
    club.wait(1)
    await club.act(club.answer(CAROL, in_grace))
    assert await club.board() == {"Bob": 3, "Carol": 1}
    assert await ledger_explains_every_total(club)


async def test_withheld_points_are_paid_into_the_season_in_which_their_round_ends(club):
    await club.configure(solo_points=1)
    await club.start(ALICE)
    await club.solve(BOB)
    await club.miss(CAROL)
    await seasons.end_season(club.games, club.caller(DAVE), 1)
    await club.tick(12)
    assert [await club.board(season=season) for season in (1, 2)] == [{"Bob": 1}, {"Bob": 2}]


async def test_two_channels_at_once_cannot_pass_the_limit(club):
    await club.configure(solo_points=4)
    channels = [club.elsewhere() for _ in range(2)]
    for channel in channels:
        await channel.start(BOB)
    await asyncio.gather(*(channel.solve(BOB) for channel in channels))
    assert await club.board() == {"Bob": 4}


async def test_a_button_from_a_season_that_has_ended_changes_nothing(club):
    await club.win(BOB)
    (result,) = (await page_of(club)).results
    await seasons.end_season(club.games, club.caller(DAVE), 1)
    await club.win(BOB)
    before = await rows_with(club.db, BOB.id)
    with refused(Why.OUT_OF_DATE):
        await void(club, result)
    with refused(Why.OUT_OF_DATE):
        await moderation.reset(club.games, club.caller(DAVE), BOB.id, 1)
    assert await rows_with(club.db, BOB.id) == before
