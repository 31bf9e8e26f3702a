"""What must reach a channel does so once, however Discord fails, on both databases."""

import re
from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import patch

import discord
import pytest

from bot.chat.clock import stamp
from bot.chat.outgoing.announcer import Announcer
from bot.chat.outgoing.sender import Channel
from bot.game.actions import Posted
from bot.game.outbox import Content, Hello, Post
from bot.game.refusals import Refusal, Why
from bot.game.state import Phase, Place
from bot.present.reply import Reply
from bot.service.engine.games import Games
from bot.store import outbox
from tests.support.club import rows_with
from tests.support.world import ANOTHER, DAY, HOUR, PUZZLE, RIGHT, open_world

#: For tests of timing, which use no SQL that the others do not. Minutes of virtual time take many
#: real seconds on PostgreSQL.
on_sqlite_only = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
async def world(database_url):
    async with open_world(database_url) as world:
        world.rng.loaded = PUZZLE
        yield world


@contextmanager
def failing(status, code=0, *, applied=False, only_files=False):
    """Discord answers each new message in a channel with an error. It may post it all the same."""
    real = discord.http.HTTPClient.send_message
    kinds = {403: discord.Forbidden, 404: discord.NotFound, 503: discord.DiscordServerError}

    async def send(http, channel, *, params):
        if only_files and not params.files:
            return await real(http, channel, params=params)
        if applied:
            if params.payload:
                del params.payload["nonce"], params.payload["enforce_nonce"]
            else:
                text = params.multipart[0]
                text["value"] = re.sub(r'"(enforce_)?nonce":[^,]+,', "", text["value"])
            await real(http, channel, params=params)
        response = SimpleNamespace(status=status, reason="")
        raise kinds.get(status, discord.HTTPException)(response, {"code": code})

    with patch.object(discord.http.HTTPClient, "send_message", send):
        yield


def crashing():
    """The process stores its posts, but is gone before it sends any."""
    return patch.object(Announcer, "send")


def game_of(world):
    return world.bot.games.game_at(Place(world.channel.id))


def starting_with(world, text):
    return [post for post in world.posts() if post.text.startswith(text)]


async def first_round_of_a_match(world):
    await world.slash(world.alice, "jamaica match", rounds=3, seconds=20)
    await world.say(world.bob, RIGHT)


def test_every_kind_of_content_can_be_stored():
    assert set(outbox.KINDS.values()) == set(Content.__args__)


async def test_a_match_waits_for_its_roll_and_the_clock_starts_when_that_arrives(world):
    await first_round_of_a_match(world)
    with failing(503):
        await world.wait(300)
    assert (len(world.rolls()), game_of(world).round_id.number) == (1, 2)
    while len(world.rolls()) == 1:
        await world.wait(1)
    await world.wait(5)
    assert await world.say(world.carol, RIGHT) == "✅"
    assert "wins in 5." in starting_with(world, "🏆")[-1].text
    assert "round 2 of 3" in world.rolls()[-1].text


@pytest.mark.parametrize(("status", "code"), [(413, 40_005), (400, 400_001)])
async def test_a_roll_whose_picture_is_refused_goes_as_text(world, status, code):
    await first_round_of_a_match(world)
    with failing(status, code, only_files=True):
        await world.wait(16)
    assert "round 2 of 3" in world.last.text
    assert world.last.files == {} and "Answer" in world.last.buttons


async def test_a_message_that_was_posted_despite_an_error_is_found_and_not_sent_again(world):
    await first_round_of_a_match(world)
    with failing(503, applied=True):
        await world.wait(20)
    assert len(world.rolls()) == 2
    assert game_of(world).round.message == world.rolls()[-1].id


async def test_a_win_and_its_mark_arrive_once_after_a_crash(world):
    await world.slash(world.alice, "jamaica roll")
    with crashing():
        answer = await world.send(world.bob, RIGHT)
    for _ in range(2):
        await world.restart(down_for=1)
        assert (answer.marks, len(starting_with(world, "🏆"))) == ("✅", 1)


async def test_a_partys_results_arrive_once_and_in_order_however_long_the_bot_was_down(world):
    lobby = await world.slash(world.alice, "jamaica party", rounds=1)
    await world.press(world.alice, lobby, "Start")
    with crashing():
        await world.slash(world.alice, "jamaica answer", expression=RIGHT)
    for _ in range(2):
        await world.restart(down_for=HOUR)
        assert [post.text[:8] for post in world.posts()[2:]] == ["🎉 **1 of", "🎉 **Alic"]
    await world.wait(3)
    assert await world.db.fetch("SELECT * FROM outbox") == []


@pytest.mark.parametrize("down", [False, True], ids=["seen", "while the bot was down"])
@pytest.mark.parametrize(
    ("command", "button"), [("roll", "Answer"), ("party", "Join"), ("match", "Accept")]
)
async def test_asking_again_shows_what_a_moderator_deleted(world, command, button, down):
    options = {"opponent": world.bob} if command == "match" else {}
    first = await world.slash(world.alice, f"jamaica {command}", **options)
    if down:
        with patch("bot.chat.client.note_deleted"):
            await world.delete(first)
        await world.restart(down_for=30)
    else:
        await world.delete(first)
    again = await world.slash(world.alice, f"jamaica {command}", **options)
    assert not again.private and button in again.buttons
    if command == "roll":
        assert await world.say(world.bob, RIGHT) == "✅"
    else:
        await world.press(world.bob, again, button)
        assert "Bob" in again.text


async def test_only_the_newest_copy_of_a_lobby_has_buttons(world):
    first = await world.slash(world.alice, "jamaica party")
    assert (await world.slash(world.bob, "jamaica party")).private
    await world.wait(30)
    again = await world.slash(world.bob, "jamaica party")
    assert (first.buttons, again.buttons[0]) == ([], "Join")
    assert "further down" in first.text


@pytest.mark.parametrize(
    ("status", "code", "reason"),
    [
        (404, 10_003, "had been deleted"),
        (403, 50_001, "couldn't see the channel"),
        (403, 160_005, "Discord refused it"),
        (503, 0, "failing for a whole day"),
    ],
)
async def test_what_can_never_be_delivered_ends_its_game_and_shows_in_check(
    world, status, code, reason
):
    await first_round_of_a_match(world)
    with failing(status, code):
        await world.wait(20)
        if status == 503:
            assert game_of(world).phase is Phase.OPEN
            await world.restart(down_for=DAY)
            await world.wait(70)
    assert game_of(world).phase is Phase.OVER
    report = (await world.slash(world.admin, "jamaica-admin check")).text
    assert f"<#{world.channel.id}> could not be posted" in report and reason in report
    assert "Bob · 3 points" in (await world.slash(world.bob, "jamaica leaderboard")).text
    assert "Answer" in (await world.slash(world.alice, "jamaica roll")).buttons


async def test_a_deletion_reaches_the_posts_that_are_waiting_and_leaves_the_others_theirs(world):
    await world.slash(world.alice, "jamaica match", rounds=1)
    with failing(503):
        await world.say(world.bob, RIGHT)
        await world.say(world.carol, ANOTHER)
        await world.wait(13)
        question = await world.press(
            world.bob, await world.slash(world.bob, "jamaica privacy"), "Delete my data"
        )
        await world.press(world.bob, question, "Yes, delete everything")
        assert await rows_with(world.db, world.bob.id, "Bob") == {}
    await world.wait(31)
    notes, podium = sorted(post.text for post in world.posts()[1:])
    assert all("Carol" in text and "Bob" not in text for text in (notes, podium))


@on_sqlite_only
async def test_a_late_roll_that_is_answered_before_it_is_found_keeps_its_whole_time(world):
    await world.slash(world.alice, "jamaica party", rounds=1, seconds=60)
    await world.press(world.bob, world.last, "Join")
    with failing(503):
        await world.wait(200)
    # Discord posts the roll long after its provisional deadline, but still reports an error.
    with failing(503, applied=True):
        while not world.rolls():
            await world.wait(1)
    await world.slash(world.alice, "jamaica answer", expression=RIGHT)
    await world.wait(45)
    assert (len(world.rolls()), game_of(world).phase) == (1, Phase.OPEN)
    await world.slash(world.bob, "jamaica answer", expression=ANOTHER)
    assert [find.player for find in game_of(world).round.finds] == [world.alice.id, world.bob.id]


async def test_a_post_is_found_although_discord_shows_it_as_a_reply(world):
    """Discord does that with a follow-up, and with the response to a button."""
    roll = await world.slash(world.alice, "jamaica roll")
    sender, place = world.bot.sender, Channel(world.guild.id, world.channel.id)
    posted = await sender.send(place, Reply("A hint"), "nonce", answering=roll.id)
    since = game_of(world).round.started
    assert await sender.find(place, Reply("A hint"), since) == posted
    assert await sender.find(place, Reply("A hint"), since, answering=posted) is None


async def test_two_waiting_posts_with_the_same_text_both_arrive_after_a_crash(world):
    now = stamp((await world.send(world.bob, "Good morning")).id)
    posts = [Post(world.guild.id, world.channel.id, id_, now, Hello("en")) for id_ in (1, 2)]
    await world.db.write([outbox.add(post) for post in posts])
    before = len(world.posts())
    await world.restart(down_for=5)
    first, second = world.posts()[before:]
    assert first.text == second.text


async def test_a_game_that_is_busy_when_its_roll_arrives_is_told_again(world):
    act = Games.act

    async def busy_for_posted(games, place, action, *also):
        if isinstance(action, Posted):
            raise Refusal(Why.BUSY)
        return await act(games, place, action, *also)

    with patch.object(Games, "act", busy_for_posted):
        roll = await world.slash(world.alice, "jamaica roll")
    await world.wait(3)
    assert game_of(world).round.message == roll.id


@on_sqlite_only
async def test_a_roll_of_a_game_that_ended_long_ago_is_not_posted_with_dead_buttons(world):
    await first_round_of_a_match(world)
    with failing(503):
        await world.wait(20)
        await world.slash(world.alice, "jamaica stop")
        await world.wait(130)
    await world.wait(35)
    assert [post for post in world.posts() if "Answer" in post.buttons] == []
    assert "Bob wins the match" in world.last.text
    assert await world.db.fetch("SELECT * FROM outbox") == []
