"""Setting and doing homework, and what its report then holds, on both databases."""

import asyncio

import pytest

from bot.game.mistakes import Mistake
from bot.game.modes import HOMEWORK
from bot.game.refusals import Refusal, Why
from bot.game.results import AskedPuzzle
from bot.game.state import DIRECT_MESSAGES, Player, Pressed, Request
from bot.present.language import language
from bot.present.play.keypad import keypad as keypad_message
from bot.service import homework, keypad, moderation, playing, privacy
from bot.service.classwork import report, teachers_report
from bot.service.solutions import list_solutions, would_sit_out
from bot.store import classwork as stored
from solver import Level
from solver.tutoring.restricted import solutions_with
from tests.support.club import moment, rows_with
from tests.support.table import ALICE, BOB, CAROL, DAVE, DAY, MINUTE, SECOND, refused, wrong

TEACHER = DAVE


def pressed(game):
    return Pressed(HOMEWORK.slot, game.round_id)


def number(game):
    return game.request.task.number


async def skip(club, game, slips=""):
    caller = club.caller(game.player(game.starter))
    await homework.skip(club.games, caller, pressed(game), slips)
    return club.games.game_at(game.place)


async def work_of(club, pupil, assignment):
    (theirs,) = (await club.report(pupil, assignment)).pupils
    return theirs.work


async def test_a_pupil_skips_comes_back_and_finishes_days_later_in_another_process(club):
    assignment = await club.set_homework(TEACHER)
    first = await club.carry_on(BOB, assignment)
    await club.hand_in(first, wrong(first))
    await playing.hint(club.games, club.caller(BOB))
    second = await skip(club, first)
    club.wait(40)
    await club.hand_in(second)
    await club.tick(3 * DAY // SECOND)
    club = await club.restarted()
    await club.hand_in(third := await club.carry_on(BOB, assignment))
    again = await club.carry_on(BOB, assignment)
    await club.hand_in(again, wrong(again))
    club.wait(7)
    await club.hand_in(again)

    assert list(map(number, (first, second, third, again))) == [1, 2, 3, 1]
    assert again.round.deal.puzzle == first.round.deal.puzzle
    assert await homework.carry_on(club.games, club.caller(BOB), assignment) is None
    work = await work_of(club, BOB, assignment)
    assert [work[n].time for n in (1, 2, 3)] == [7 * SECOND, 40 * SECOND, 0]
    assert (work[1].hints, work[1].mistakes) == (1, (Mistake.WRONG_NUMBER,) * 2)
    assert await club.board() == {}
    assert not await rows_with(club.db, wrong(first))


async def test_everybody_gets_the_same_different_puzzles_within_the_operators(club):
    signs = ("+", "−")
    assignment = await club.set_homework(TEACHER, puzzles=20, operators=signs)
    puzzles = (await club.report(TEACHER, assignment)).puzzles
    assert len({each.puzzle for each in puzzles.values()}) == 20
    assert all(solutions_with(*each, signs) for each in puzzles.values())
    for pupil in (ALICE, BOB):
        deal = (await club.carry_on(pupil, assignment)).round.deal
        assert (deal.puzzle, deal.operators) == (puzzles[1].puzzle, signs)


async def test_a_set_that_too_few_puzzles_fit_is_refused_and_not_stored(club):
    with refused(Why.TOO_FEW_OPERATORS):
        await club.set_homework(TEACHER, operators=("+",), level=Level.EXPERT)
    assert await club.db.fetch("SELECT * FROM assignments") == []


async def test_time_runs_from_the_last_showing_and_a_long_one_is_left_out(club):
    assignment = await club.set_homework(TEACHER)
    first = await club.carry_on(BOB, assignment)
    club.wait(DAY // SECOND)
    assert (await club.carry_on(BOB, assignment)).round_id == first.round_id
    club.wait(9)
    await club.hand_in(first)
    second = await club.carry_on(BOB, assignment)
    club.wait(31 * MINUTE // SECOND)
    await club.hand_in(second)
    work = await work_of(club, BOB, assignment)
    assert (work[1].time, work[2].solved, work[2].time) == (9 * SECOND, True, None)


async def test_a_puzzle_left_lying_means_stuck_only_if_it_had_given_trouble(club):
    assignment = await club.set_homework(TEACHER)
    await club.carry_on(ALICE, assignment)
    game = await club.carry_on(BOB, assignment)
    await club.hand_in(game, wrong(game))
    for seconds, stuck in ((60, []), (3_600, ["Bob"])):
        club.wait(seconds)
        pupils = (await club.report(TEACHER, assignment)).pupils
        assert [pupil.name for pupil in pupils if pupil.stuck_on] == stuck


async def test_a_pupils_download_has_the_mistakes_of_the_puzzle_in_hand(club):
    game = await club.carry_on(BOB, await club.set_homework(TEACHER))
    await club.hand_in(game, wrong(game))
    data = {}
    await privacy.data_of(club.games, BOB.id, data.__setitem__)
    assert data["games"] == [{"place_id": club.guild, "hints": 0, "mistakes": "wrong_number"}]
    assert len(data["pupil_work"]) == 3


async def test_it_runs_beside_other_sets_and_the_daily_and_practice_puzzles(club):
    one, other = [await club.set_homework(TEACHER) for _ in range(2)]
    daily = await club.open_daily(BOB)
    (practice,) = await club.start(BOB, "practice")
    game = await club.carry_on(BOB, one)
    await club.hand_in(game, wrong(game))
    await club.hand_in(await club.carry_on(BOB, other))
    for private in (daily, practice.game):
        assert club.games.game_at(private.place).round.is_open
    assert (await work_of(club, BOB, one))[1].mistakes == (Mistake.WRONG_NUMBER,)
    assert (await work_of(club, BOB, other))[1].solved


async def test_only_a_moderator_sets_it_and_a_sixth_set_waits_for_one_to_close(club):
    async def set_as(caller):
        return await homework.set_homework(club.games, caller, Request(HOMEWORK), 1, 1)

    with refused(Why.NOT_A_TEACHER):
        await set_as(club.caller(BOB))
    teachers = [club.caller(TEACHER)._replace(moderator=True) for _ in range(7)]
    *made, sixth = await asyncio.gather(*map(set_as, teachers[:6]))
    assert [each.set_number for each in sixth.open_sets] == [1, 2, 3, 4, 5]
    with refused(Why.NOT_YOUR_CLASS):
        await homework.close(club.games, club.caller(BOB), made[0].assignment.id)
    await homework.close(club.games, club.caller(TEACHER), made[0].assignment.id)
    assert (await set_as(teachers[6])).assignment.set_number == 6


async def test_it_is_due_at_the_end_of_the_servers_day(club):
    await club.configure(time_zone="Asia/Tokyo")
    assignment = await club.set_homework(TEACHER, days=1)
    club.set_clock("2025-03-06T23:59:59+09:00")
    await club.hand_in(await club.carry_on(BOB, assignment))
    unfinished = await club.carry_on(BOB, assignment)
    await club.hand_in(unfinished, wrong(unfinished))
    await club.tick(5)
    with refused(Why.HOMEWORK_CLOSED):
        await club.carry_on(BOB, assignment)
    found = await club.report(TEACHER, assignment)
    assert (found.is_open, found.assignment.ends) == (False, moment("2025-03-07T00:00+09:00"))
    assert (found.pupils[0].stuck_on, len(found.pupils[0].work[2].mistakes)) == ([2], 1)


async def test_a_keypad_tapped_after_the_due_day_says_so_and_leads_to_the_report(club):
    game = await club.carry_on(BOB, await club.set_homework(TEACHER, days=1))
    await club.tick(2 * DAY // SECOND)
    used = await keypad.tap(club.games, club.caller(BOB), pressed(game), "0")
    reply = keypad_message(language("en"), used.view)
    assert reply.text == "This homework has closed."
    assert [button.label for button in reply.buttons] == ["Report"]


async def test_a_barred_pupil_is_shown_no_puzzle_even_if_they_had_started(club):
    assignment = await club.set_homework(TEACHER)
    await club.carry_on(BOB, assignment)
    for pupil in (BOB, CAROL):
        await moderation.set_bar(club.games, club.caller(TEACHER), pupil.id, barred=True)
        with refused(Why.BARRED):
            await club.carry_on(pupil, assignment)


async def test_closing_early_stops_the_puzzle_that_a_pupil_has_in_hand(club):
    assignment = await club.set_homework(TEACHER)
    game = await club.carry_on(BOB, assignment)
    await homework.close(club.games, club.caller(TEACHER), assignment)
    with refused(Why.HOMEWORK_CLOSED):
        await club.hand_in(game)
    assert (await club.report(TEACHER, assignment)).pupils[0].stuck_on == [1]


async def test_pupils_who_start_together_cannot_overfill_it(club, monkeypatch):
    monkeypatch.setattr(stored, "MAX_PUPILS", 3)
    assignment = await club.set_homework(TEACHER)
    pupils = [Player(1_000 + n, f"Pupil {n}") for n in range(6)]
    starts = (club.carry_on(pupil, assignment) for pupil in pupils)
    results = await asyncio.gather(*starts, return_exceptions=True)
    assert [e.why for e in results if isinstance(e, Refusal)] == [Why.HOMEWORK_FULL] * 3
    started = (await club.report(TEACHER, assignment)).pupils
    assert len(started) == 3
    assert await club.carry_on(Player(started[0].id, "Pupil"), assignment)


async def test_a_pupil_sees_only_their_own_and_a_moderator_only_their_channels_class(club):
    assignment = await club.set_homework(TEACHER)
    for pupil in (ALICE, BOB):
        await club.carry_on(pupil, assignment)

    async def seen_by(caller):
        return {pupil.name for pupil in (await report(club.games, caller, assignment)).pupils}

    assert await seen_by(club.caller(BOB)) == {"Bob"}
    assert await seen_by(club.caller(CAROL)) == set()
    assert await seen_by(club.elsewhere().caller(CAROL)._replace(moderator=True)) == set()
    assert await seen_by(club.caller(CAROL)._replace(moderator=True)) == {"Alice", "Bob"}
    assert await seen_by(club.elsewhere().caller(TEACHER)) == {"Alice", "Bob"}
    with refused(Why.NOT_YOUR_CLASS):
        await teachers_report(club.games, club.caller(BOB), assignment)
    with refused(Why.REPORT_GONE):
        await club.elsewhere(guild=5).report(TEACHER, assignment)


async def test_a_look_anywhere_is_recorded_and_sits_nobody_out(club):
    assignment = await club.set_homework(TEACHER)
    puzzles = (await club.report(TEACHER, assignment)).puzzles

    async def look(where, player, number):
        caller = where.caller(player)
        assert not await would_sit_out(club.games, caller, puzzles[number].puzzle)
        return await list_solutions(club.games, caller, AskedPuzzle(*puzzles[number]))

    assert (await look(club, BOB, 3)).secret, "before starting, in the server"
    await club.hand_in(await club.carry_on(BOB, assignment))
    await look(club, BOB, 1)
    second = await club.carry_on(BOB, assignment)
    await look(club.elsewhere(DIRECT_MESSAGES), BOB, 2)
    await club.hand_in(second)
    work = await work_of(club, BOB, assignment)
    assert [work[n].looked for n in (1, 2, 3)] == [False, True, True]
    assert work[2].solved
    assert not (await look(club.elsewhere(guild=5), CAROL, 1)).secret, "a stranger to the set"


@pytest.mark.parametrize("leaves_by", ["skipping", "answering"])
async def test_a_keypads_mistakes_outlive_a_restart_in_its_buttons_and_count_once(club, leaves_by):
    assignment = await club.set_homework(TEACHER)
    game = await club.carry_on(BOB, assignment)
    await keypad.open_keypad(club.games, club.caller(BOB), pressed(game))
    slips = ""
    for _ in range(2):  # One die for both sides of a step.
        used = await keypad.tap(club.games, club.caller(BOB), pressed(game), "0+0", slips)
        slips = used.view.slips
    assert len((await work_of(club, BOB, assignment))[1].mistakes) == 2
    club = await club.restarted()
    if leaves_by == "skipping":
        await skip(club, game, slips)
    else:
        answer = str(solutions_with(game.round.deal.puzzle, game.round.deal.rules, "+−×÷")[0])
        await keypad.answer(club.games, club.caller(BOB), pressed(game), answer, slips)
    assert (await work_of(club, BOB, assignment))[1].mistakes == (Mistake.WRONG_NUMBER,) * 2


async def test_a_deleted_pupil_leaves_the_report_and_a_deleted_setter_leaves_the_class_its_work(
    club,
):
    assignment = await club.set_homework(TEACHER)
    for pupil in (ALICE, BOB):
        await club.carry_on(pupil, assignment)
    await club.forget(BOB)
    await club.forget(TEACHER)
    assert not await rows_with(club.db, BOB.id, TEACHER.id)
    moderator = club.caller(CAROL)._replace(moderator=True)
    assert [each.name for each in (await report(club.games, moderator, assignment)).pupils] == [
        "Alice"
    ]


async def test_the_report_is_deleted_ninety_days_after_the_end(club):
    assignment = await club.set_homework(TEACHER)
    await club.hand_in(await club.carry_on(BOB, assignment))
    club.clock.now = (await club.report(BOB, assignment)).assignment.ends + 90 * DAY - 1
    await privacy.drop_what_has_expired(club.games)
    assert (await club.report(BOB, assignment)).pupils
    club.clock.now += 1
    await privacy.drop_what_has_expired(club.games)
    for table in ("assignments", "assignment_puzzles", "setters", "pupil_work"):
        assert await club.db.fetch(f"SELECT * FROM {table}") == []
