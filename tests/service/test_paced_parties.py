"""A party at its starter's pace, and its report."""

import pytest

from bot.game import actions, events
from bot.game.mistakes import Mistake
from bot.game.refusals import Why
from bot.game.state import Phase, Pressed
from bot.service import invitations, keypad, pacing, playing
from tests.support.table import ALICE, BOB, CAROL, DAVE, MINUTE, SECOND, kinds, refused, right

TEACHER, HALF_AN_HOUR = DAVE, 30 * MINUTE // SECOND


async def gather(club, **request):
    await club.start(TEACHER, "paced", **{"rounds": 2} | request)
    for pupil in (ALICE, BOB, CAROL):
        await invitations.join(club.games, club.caller(pupil), club.game.id)


async def begin(club, by=TEACHER):
    await club.deliver(await invitations.begin(club.games, club.caller(by), club.game.id))


async def change(club, how, by=TEACHER):
    return await club.deliver(
        await pacing.change_round(club.games, club.caller(by), club.game.round_id, how)
    )


async def go_on(club, by=TEACHER, *, moderator=False):
    caller = club.caller(by)._replace(moderator=moderator)
    return await club.deliver(await pacing.go_on(club.games, caller, club.game))


@pytest.fixture
async def lesson(club):
    await gather(club)
    await begin(club)
    return club


async def test_it_waits_for_its_starter_at_the_lobby_after_each_round_and_for_the_podium(club):
    await gather(club)
    assert await club.tick(HALF_AN_HOUR - 1) == []
    with refused(Why.PACED):
        await begin(club, by=BOB)
    await begin(club)
    for _ in range(2):
        for pupil in (ALICE, BOB, CAROL):
            happened = await club.submit(pupil)
        assert kinds(happened) == [events.Scored, events.RoundEnded], "it waits for no teacher"
        club = await club.restarted()
        assert await club.tick(HALF_AN_HOUR - 1) == []
        with refused(Why.PACED):
            await go_on(club, by=BOB)
        happened = await go_on(club, by=CAROL, moderator=True)
    assert kinds(happened) == [events.GameEnded]
    assert set(await club.board()) == {"Alice", "Bob", "Carol"}
    assert not (await club.report(TEACHER, club.game.id)).is_open


async def test_left_for_half_an_hour_it_ends(club):
    await gather(club)
    assert kinds(await club.tick(HALF_AN_HOUR)) == [events.CalledOff]
    await gather(club)
    await begin(club)
    await change(club, actions.EndRound)
    (ended,) = await club.tick(HALF_AN_HOUR)
    assert ended.lapsed and club.game.phase is Phase.OVER
    with refused(Why.PARTY_OVER):
        pacing.party_at(club.games, club.caller(TEACHER), club.game.round_id)


async def test_a_minute_is_added_up_to_an_hour_and_only_by_the_teacher(club):
    await gather(club, seconds=3_500)
    await begin(club)
    for how in (actions.AddTime, actions.EndRound):
        with refused(Why.PACED):
            await change(club, how, by=BOB)
    await change(club, actions.AddTime)
    with refused(Why.LONGEST_ROUND):
        await change(club, actions.AddTime)
    assert await club.tick(3_559) == []
    assert kinds(await club.submit(BOB)) == [events.Scored]
    assert kinds(await club.tick(3)) == [events.RoundEnded]


async def test_a_second_press_skips_no_round_and_only_the_teachers_roll_command_goes_on(lesson):
    await change(lesson, actions.EndRound)
    with refused(Why.PACED):
        await lesson.start(BOB)
    first = lesson.game
    assert kinds(await lesson.start(TEACHER)) == [events.Rolled]
    await change(lesson, actions.EndRound)
    with refused(Why.ROUND_OVER):
        await pacing.go_on(lesson.games, lesson.caller(TEACHER), first)
    assert (lesson.game.phase, lesson.game.round.number) == (Phase.BETWEEN, 2)


async def test_an_ordinary_party_cannot_be_paced_and_keeps_no_mistakes(club):
    await club.party(TEACHER, BOB)
    await club.miss(BOB)
    with refused(Why.ROUND_OVER):
        await change(club, actions.EndRound)
    assert club.game.round.mistakes == {}
    await club.tick(200)
    assert await club.db.fetch("SELECT * FROM pupil_work") == []


async def test_the_report_is_the_same_during_a_round_and_after_it(lesson):
    games, pressed = lesson.games, Pressed(0, lesson.game.round_id)
    lesson.wait(5)
    await playing.hint(games, lesson.caller(ALICE))
    await lesson.submit(ALICE)
    in_chat = lesson.answer(BOB, "+".join(map(str, (*lesson.game.round.deal.puzzle.dice, 1))))
    for _ in range(2):  # As when the channel is read back.
        await lesson.act(in_chat)
    # Carol only ever taps, and is still tapping when the round is closed.
    await keypad.open_keypad(games, lesson.caller(CAROL), pressed)
    await keypad.tap(games, lesson.caller(CAROL), pressed, "0+0")

    during = await lesson.report(TEACHER, lesson.game.id)
    await change(lesson, actions.EndRound)
    after = await (await lesson.restarted()).report(TEACHER, lesson.game.id)
    for found in (during, after):
        work = {pupil.name: pupil.work[1] for pupil in found.pupils}
        assert (work["Alice"].time, work["Alice"].hints) == (5 * SECOND, 1)
        assert work["Bob"].mistakes == work["Carol"].mistakes == (Mistake.WRONG_NUMBER,)
    assert [pupil.name for pupil in after.by_need() if pupil.stuck_on] == ["Bob", "Carol"]
    assert during.solutions_given(1) == [], "sealed, since a moderator may be playing"
    assert after.solutions_given(1) == [(right(lesson.game), 1)]


async def test_an_answer_held_up_past_the_end_reaches_the_report(lesson):
    await lesson.miss(BOB)
    held_up = lesson.answer(BOB, right(lesson.game), direct=True)
    lesson.wait(1)
    await change(lesson, actions.EndRound)
    await go_on(lesson)
    await lesson.act(held_up)
    (bob,) = (await lesson.report(BOB, lesson.game.id)).pupils
    assert (bob.work[1].solved, len(bob.work[1].mistakes), bob.work[2].solved) == (True, 1, False)


async def test_a_pupil_who_is_deleted_in_mid_round_is_not_stored_at_its_end(lesson):
    await lesson.miss(BOB)
    await lesson.forget(BOB)
    await change(lesson, actions.EndRound)
    found = await lesson.report(TEACHER, lesson.game.id)
    assert {pupil.name for pupil in found.pupils} == {"Alice", "Carol"}
    assert lesson.game.round.mistakes == {}
