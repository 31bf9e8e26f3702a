"""What a roll that stays open leaves in the database, and when."""

import pytest

from bot.game.actions import Stop
from bot.game.events import RoundClosed
from bot.game.outbox import Reveal
from bot.game.results import Measure
from bot.game.state import Pressed
from bot.present.language import language
from bot.present.play import announcements
from bot.service import playing
from bot.service.outbox import Outbox
from solver import Level
from tests.support.club import rows_with
from tests.support.table import ALICE, BOB, CAROL, MANY, kinds, right

GENTLE = {Level.EASY, Level.MEDIUM}
PUZZLE = {"dice": MANY.dice, "target": MANY.target}


async def waiting(club):
    return [post.content for post in await Outbox(club.games).left_over(lambda guild: True)]


async def test_a_roll_stays_open_across_a_long_restart_and_is_rated_once_at_its_close(club):
    await club.start(seconds=900)
    await club.solve(ALICE)
    await club.tick(600)
    club = await club.restarted()
    await club.tick()
    await club.submit(BOB, 1)
    assert await club.board() == {"Alice": 3, "Bob": 1}
    assert await club.board(by=Measure.RATING) == {}
    assert kinds(await club.tick(302)) == [RoundClosed]
    assert list(await club.board(by=Measure.RATING)) == ["Alice", "Bob"]


async def test_the_edit_that_reveals_is_stored_with_the_close_and_forgets_who_is_deleted(club):
    await club.start(**PUZZLE)
    for player in (ALICE, BOB):
        await club.submit(player)
    await club.games.act(club.place, Stop(ALICE, club.clock.now + 1))
    club = await club.restarted()
    await club.forget(BOB)
    (reveal,) = (content for content in await waiting(club) if isinstance(content, Reveal))
    reply = announcements.win(language("en"), reveal.game)
    assert f"`{right(club.game)} = 23`" in reply.text and "🔒" not in reply.text
    assert await rows_with(club.db, BOB.id, "Bob") == {}


async def test_a_win_that_is_posted_long_after_its_roll_closed_is_then_revealed(club):
    await club.start()
    won = await club.games.act(club.place, club.answer(ALICE, right(club.game), direct=True))
    await club.tick(122)
    await club.tick(3_600)
    assert club.game is None
    outcome = await Outbox(club.games).delivered(won.posts[0], 77, club.clock.now)
    assert [type(post.content) for post in outcome.posts] == [Reveal]


@pytest.mark.parametrize("answer", ["miss", "submit"])
async def test_withheld_points_are_paid_if_another_answers_while_it_is_open(club, answer):
    await club.configure(solo_points=1)
    await club.start()
    await club.submit(ALICE)
    await club.tick(100)
    assert await club.board() == {"Alice": 1}
    await getattr(club, answer)(BOB)
    await club.tick(30)
    assert (await club.board())["Alice"] == 3


async def test_a_roll_whose_channel_is_deleted_is_rated_and_paid_with_nothing_left_to_post(club):
    await club.configure(solo_points=1)
    await club.start()
    await club.submit(ALICE)
    await club.tick(20)
    await club.miss(BOB)
    await club.games.discard(club.place)
    assert await club.board() == {"Alice": 3}
    assert list(await club.board(by=Measure.RATING)) == ["Alice", "Bob"]
    assert club.game is None and await waiting(club) == []


@pytest.mark.parametrize("mode", ["roll", "endless"])
async def test_a_stored_post_leaves_out_older_rounds_and_still_reads_the_same(club, mode):
    deliver, posts = club.deliver, []

    async def compare_and_deliver(outcome):
        stored = await waiting(club)
        posts.extend(zip((post.content for post in outcome.posts), stored, strict=True))
        return await deliver(outcome)

    club.deliver = compare_and_deliver
    for _ in range(3):
        if mode == "roll" or club.game is None:
            await club.start(mode=mode)
        await club.submit(ALICE)
        await club.tick(12)
        await club.tick(3)
    assert len(posts) >= 6
    for made, stored in posts:
        texts = {announcements.announcement(language("en"), each).text for each in (made, stored)}
        assert len(texts) == 1 and len(stored.game.older_rounds) <= (mode == "endless")


async def test_opening_the_keypad_is_stored_and_taps_are_not(club):
    await club.start()
    pressed, opened = Pressed(0, club.game.round_id), club.clock.now
    await playing.open_keypad(club.games, club.caller(BOB), pressed)
    club.wait(30)
    for player in (BOB, CAROL):
        playing.note_tap(club.games, club.caller(player), pressed)
    assert club.game.round.keypads == {BOB.id: club.clock.now}
    assert (await club.restarted()).game.round.keypads == {BOB.id: opened}


async def test_a_button_finds_its_roll_behind_a_later_one_until_it_closes(club):
    await club.start()
    pressed = Pressed(0, club.game.round_id)
    await club.solve(ALICE)
    await club.start()
    found = {who: playing.find_round(club.games, club.caller(who), pressed) for who in (ALICE, BOB)}
    assert found[BOB].game.round_id == pressed.round_id
    assert (found[ALICE].can_score, found[BOB].can_score) == (False, True)
    club.wait(121)
    assert playing.find_round(club.games, club.caller(BOB), pressed) is None


class TestGentleRolls:
    async def levels(self, club, between):
        """Of twelve rolls that ask for no level. About two in five of all rolls are not gentle."""
        levels = set()
        for _ in range(12):
            await club.start(level=None)
            levels.add(club.game.round.deal.level)
            await between()
        return levels

    async def test_after_a_roll_that_nobody_solved(self, club):
        assert await self.levels(club, lambda: club.tick(122)) == GENTLE

    async def test_after_an_hour_with_no_roll(self, club):
        async def solve_and_leave():
            await club.solve(ALICE)
            await club.tick(3_600)

        assert await self.levels(club, solve_and_leave) == GENTLE

    async def test_but_not_after_one_that_was_solved(self, club):
        assert await self.levels(club, lambda: club.solve(ALICE)) > GENTLE

    async def test_nor_in_a_server_that_has_set_a_level(self, club):
        await club.configure(difficulty=Level.HARD)
        assert await self.levels(club, lambda: club.tick(122)) == {Level.HARD}

    async def test_within_a_game_too(self, club):
        await club.start(mode="endless", level=None)
        for _ in range(12):
            assert club.game.round.deal.level in GENTLE
            await club.miss(BOB)
            await club.tick(122)
            await club.tick(3)
        assert club.game.round.number == 13
