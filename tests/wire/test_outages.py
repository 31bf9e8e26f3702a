"""Kills, lost connections, and a Discord or a database that fails."""

import asyncio
import math
import sqlite3
import time
from contextlib import closing
from random import Random

import pytest

from bot.chat.outgoing.queues import ATTEMPT
from tests.support.classroom import Classroom, marks
from tests.support.kills.crashes import survive_kills
from tests.support.loopback.waiting import until
from tests.support.puzzles import solutions_to


def sql(directory, statement, *args):
    with closing(sqlite3.connect(directory / "jamaica.db")) as connection, connection:
        return connection.execute(statement, args).fetchall()


async def test_kills_in_busy_play_lose_and_double_nothing(tmp_path):
    tally = await survive_kills(tmp_path, 4, Random(1), hasty=True)
    assert tally.checked["right answers"] > 0 and tally.checked["rolls"] > 0


async def test_answers_sent_while_it_was_down_count_before_the_round_expires(room, bot):
    first, second, third, *_ = await room.roll(seconds=10)
    await bot.kill()
    wrong, edited = room.say(room.cat, f"{first} + 1"), room.say(room.cat, "thinking")
    await asyncio.sleep(0.01)
    winner = room.say(room.ben, first)
    await asyncio.sleep(0.01)
    room.cat.edit(edited, second)
    repeat = room.say(room.ann, first)
    await asyncio.sleep(12.1)
    late = room.say(room.ann, third)

    await bot.start()
    assert await marks(wrong, winner, edited, repeat, late) == "❌✅✅🔁⏰"
    assert await room.points() == {"Ben": 2, "Cat": 1}
    assert not room.channel.posts("Time's up")


async def test_history_is_judged_before_a_message_that_arrives_meanwhile(discord, room, bot):
    first, *_ = await room.roll()
    discord.spoil("history", delay=0.3)
    discord.gateway.invalidate()
    missed = room.say(room.ben, first)
    await until(discord.gateway.connected)
    heard = room.say(room.cat, first)
    assert await marks(missed, heard) == "✅🔁"


async def test_a_history_that_cannot_be_read_is_tried_again(discord, room, bot):
    first, second, *_ = await room.roll()
    discord.spoil("history", status=503)
    discord.gateway.invalidate()
    missed = room.say(room.ben, first)
    await until(lambda: discord.calls("history", status=503))
    assert await marks(room.say(room.cat, second), missed) == "✅✅"
    assert await room.points() == {"Ben": 2, "Cat": 2}


async def test_a_roll_that_was_stored_but_never_shown_is_posted_after_a_kill(discord, room, bot):
    discord.spoil("callback", delay=60, cut=True)
    room.ann.command(room.channel, "jamaica roll")
    await until(lambda: discord.calls("callback"))
    await bot.kill()
    await bot.start()
    (roll,) = await until(room.channel.posts)
    assert "Answer" in roll.buttons


async def test_a_kill_loses_a_party_neither_its_lobby_nor_its_results(discord, room, bot):
    async def unanswered(act):
        held = discord.spoil("callback", delay=60, cut=True)
        act()
        await until(lambda: not held.times)

    await unanswered(lambda: room.ann.command(room.channel, "jamaica party", rounds=1))
    await bot.kill()
    await bot.start()
    (lobby,) = await until(room.channel.posts)
    started = room.ann.press(lobby, "Start")
    solution = solutions_to((await until(lambda: started.reply)).content)[0]
    await unanswered(lambda: room.ann.command(room.channel, "jamaica answer", expression=solution))
    for _ in range(2):
        await bot.kill()
        discord.forget_nonces()
        read = len(discord.calls("history"))
        await bot.start()
        await until(lambda: len(discord.calls("history")) > read)  # noqa: B023
        await until(lambda: room.channel.posts("wins the party"))
    await bot.stop()
    assert [post.content[:8] for post in room.channel.posts()[2:]] == ["🎉 **1 of", "🎉 **Ann "]


async def test_a_roll_that_was_shown_but_never_noted_is_found_after_a_kill(
    discord, room, bot, tmp_path
):
    discord.spoil("callback", delay=60, cut=True, applied=True)
    room.ann.command(room.channel, "jamaica roll")
    (roll,) = await until(room.channel.posts)
    await bot.kill()
    await bot.start()
    noted = "SELECT json_extract(state, '$.latest.message') FROM games"
    await until(lambda: sql(tmp_path, noted) == [(roll.id,)])
    assert room.channel.posts() == [roll]


async def test_a_reply_that_had_to_wait_is_shown_once_though_discord_fails(discord, tmp_path):
    """It carries out the "thinking" in one room, and any follow-up, but reports a failure."""

    def after_the_win(room):
        return [post for win in room.wins() for post in room.channel.posts() if post.id > win.id]

    rooms = [Classroom(discord) for _ in range(2)]
    bot = await discord.bot(tmp_path).start()
    solutions = [await room.roll() for room in rooms]
    slow = discord.spoil("create_message", delay=2.2, times=2)
    for room, (first, *_) in zip(rooms, solutions, strict=True):
        room.say(room.ben, first)
    await until(lambda: not slow.times)
    discord.spoil("callback", status=400, applied=True)
    discord.spoil("followup", status=502, applied=True)
    for room in rooms:
        room.ann.command(room.channel, "jamaica stop")
    await until(lambda: all(after_the_win(room) for room in rooms))
    await bot.stop()
    assert [len(after_the_win(room)) for room in rooms] == [1, 1]


async def test_two_posts_that_read_alike_are_each_found_after_a_kill(discord, room, bot, tmp_path):
    sql(
        tmp_path,
        """CREATE TRIGGER not_yet_cleared BEFORE DELETE ON outbox WHEN old.kind = 'called_off'
        BEGIN SELECT RAISE(IGNORE); END""",
    )
    for pause in (1.1, 0):  # The search for a post begins a second before it was made.
        await room.use("jamaica party")
        await room.use("jamaica stop")
        await asyncio.sleep(pause)
    await bot.kill()
    sql(tmp_path, "DROP TRIGGER not_yet_cleared")
    await bot.start()
    await room.use("jamaica roll")  # It waits behind those two.
    assert len(room.channel.posts("called off the game")) == 2


async def test_the_days_card_is_posted_once_though_it_changes_across_a_kill(discord, room, bot):
    discord.spoil("create_message", delay=60, cut=True, applied=True)
    solution = solutions_to((await room.use("jamaica daily")).content)[0]
    await room.use("jamaica answer", expression=solution)
    (card,) = await until(room.channel.posts)
    for command, options in (("jamaica daily", {}), ("jamaica answer", {"expression": solution})):
        asked = room.ben.command(room.channel, command, **options)
        await until(lambda: asked.reply)  # noqa: B023
    await bot.kill()
    discord.forget_nonces()
    await bot.start()
    await until(lambda: "**2 players**" in card.content)
    assert room.channel.posts() == [card]


async def test_a_restart_does_not_undo_a_deletion(room, bot, tmp_path):
    first, *_ = await room.roll()
    await marks(room.say(room.cat, f"{first} + 1"))
    asked = room.cat.command(room.channel, "jamaica privacy")
    asked = room.cat.press(await until(lambda: asked.reply), "Delete my data")
    question = await until(lambda: asked.reply)
    room.cat.press(question, "Yes, delete everything")
    await until(lambda: "is deleted" in question.content)
    await bot.stop()
    await bot.start()
    assert await marks(room.say(room.ben, first)) == "✅"
    await room.use("jamaica stop")
    assert sql(tmp_path, "SELECT name FROM players") == [("Ben",)]


async def test_duplicates_a_resume_and_a_second_ready_change_nothing(discord, room, bot):
    discord.gateway.copies = 2
    first, second, *_ = await room.roll()
    answers = [room.say(room.cat, f"{first} + 1"), room.say(room.ben, first)]
    await marks(*answers)
    discord.gateway.reconnect()
    answers.append(room.say(room.cat, second))
    await marks(*answers)
    discord.gateway.invalidate()
    await until(lambda: discord.calls("history"))
    answers.append(room.say(room.ann, first))

    assert await marks(*answers) == "❌✅✅🔁"
    assert await room.points() == {"Ben": 2, "Cat": 1}
    assert len(discord.calls("add_reaction")) == 4
    assert len(room.wins()) == len(discord.calls("sync")) == 1
    assert not discord.calls("callback", status=400)


async def test_fifty_right_answers_in_one_instant_give_one_winner(discord, room, bot):
    first, *_ = await room.roll()
    instant = time.time()
    answers = [room.say(discord.player(f"P{n}"), first, at=instant) for n in range(50)]
    assert await marks(answers[0], answers[-1]) == "✅🔁"
    assert await room.points() == {"P0": 2}
    await bot.stop()
    assert len(room.wins()) == 1
    assert sum("✅" in answer.reactions for answer in answers) == 1


async def test_a_failing_discord_delays_messages_but_loses_and_repeats_none(discord, tmp_path):
    faults = [
        {"status": 429, "times": 2},
        {"status": 502},
        {"status": 503},
        {"status": 502, "applied": True},
        {"cut": True, "applied": True},
    ]
    rooms = [Classroom(discord) for _ in faults]
    await discord.bot(tmp_path).start()
    answers = []
    for room, fault in zip(rooms, faults, strict=True):
        first, *_ = await room.roll()
        for route in ("add_reaction", "create_message"):
            discord.spoil(route, channel=room.channel, **fault)
        answers.append(room.say(room.ben, first))
    assert await marks(*answers) == "✅" * len(rooms)
    # A ❌ may overtake an announcement that is waiting to be tried again.
    await until(lambda: all(room.wins() for room in rooms))
    # What follows an announcement in its queue shows that all its retries are over.
    for room in rooms:
        room.say(room.cat, "1 + 2 + 3 + 4 + 5 + 6 + 1 + 2 + 3 + 4 + 5 + 6")
    await until(lambda: all(room.channel.posts("❌") for room in rooms))
    assert [len(room.wins()) for room in rooms] == [1] * len(rooms)
    assert [await room.points() for room in rooms] == [{"Ben": 2}] * len(rooms)


async def test_a_silent_discord_stalls_no_game(discord, room, bot):
    first, second, *_ = await room.roll()
    for route in ("add_reaction", "create_message", "edit_message"):
        discord.spoil(route, delay=60, cut=True, times=math.inf)
    room.say(room.ben, first)
    await until(lambda: discord.calls("add_reaction"))
    assert "✅" in (await room.use("jamaica answer", expression=second)).content
    assert await room.points() == {"Ben": 2, "Ann": 1}


async def test_a_silent_request_is_made_again_and_a_long_rate_limit_is_sat_out(discord, room, bot):
    first, *_ = await room.roll()
    discord.spoil("create_message", delay=60, cut=True)
    discord.spoil("add_reaction", status=429, scope="global", retry_after=ATTEMPT + 0.5)
    assert await marks(room.say(room.ben, first)) == "✅"
    assert [call.status for call in discord.calls("add_reaction")] == [429, 204]
    assert len(await until(room.wins)) == 1


async def test_a_copier_cannot_take_a_point_that_is_waiting_for_the_database(room, bot, tmp_path):
    first, *_ = solutions_to((await room.use("jamaica hunt")).content)
    with closing(sqlite3.connect(tmp_path / "jamaica.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        original = room.say(room.ben, first)
        await until(lambda: "Could not catch up" in bot.log)
    assert await marks(original, room.say(room.cat, first)) == "✅🔁"


async def test_a_game_whose_channel_was_deleted_meanwhile_is_dropped(discord, room, bot, tmp_path):
    await room.roll()
    await bot.stop()
    del discord.world.channels[room.channel.id]
    room.channel.guild.channels.clear()
    await bot.start()
    await until(lambda: not sql(tmp_path, "SELECT * FROM games"))


async def test_a_removal_between_sessions_is_recorded_and_a_stay_is_not(discord, tmp_path):
    gone, stays = Classroom(discord), Classroom(discord)
    await discord.bot(tmp_path).start()
    await gone.roll()
    await stays.roll()
    discord.gateway.invalidate()
    discord.remove_guild(gone.channel.guild)
    games = "SELECT place_id FROM games"
    await until(lambda: sql(tmp_path, games) == [(stays.channel.id,)], patience=40)
    left = sql(tmp_path, "SELECT guild_id FROM guilds WHERE left_at IS NOT NULL")
    assert left == [(gone.channel.guild.id,)]


async def test_a_locked_database_gives_no_tick_until_the_point_is_stored(room, bot, tmp_path):
    first, *_ = await room.roll()
    with closing(sqlite3.connect(tmp_path / "jamaica.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        answer = room.say(room.ben, first)
        (warning,) = await until(lambda: room.channel.posts("couldn't save"))
        assert warning.reply_to == answer.id
        assert not answer.reactions
    assert await marks(answer) == "✅"
    assert await room.points() == {"Ben": 2}


async def test_a_full_disk_gives_no_tick_until_there_is_room(room, bot, tmp_path):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("limits another process as only Linux can")
    first, *_ = await room.roll()
    size = (tmp_path / "jamaica.db-wal").stat().st_size
    unlimited = resource.prlimit(bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (size, unlimited[1]))
    refused = await room.use("jamaica answer", expression=first)
    assert refused.private
    assert "couldn't save" in refused.content
    assert await room.points() == {}

    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, unlimited)
    assert "✅" in (await room.use("jamaica answer", expression=first)).content
    assert await room.points() == {"Ann": 2}


async def test_broken_games_do_not_stop_the_timer(discord, tmp_path):
    unreadable, senseless, sound = rooms = [Classroom(discord) for _ in range(3)]
    bot = await discord.bot(tmp_path).start()
    for room in rooms:
        await room.roll()
    await bot.stop()
    for room, state in (
        (unreadable, "'{'"),
        (senseless, "json_set(state, '$.latest', NULL)"),
        (sound, "json_set(state, '$.latest.closes', 0)"),
    ):
        sql(tmp_path, f"UPDATE games SET state = {state} WHERE place_id = ?", room.channel.id)

    await bot.start()
    await until(lambda: sound.channel.posts("Time's up"))
    await until(lambda: f"in {senseless.channel.id} is damaged" in bot.log)
    first, *_ = await unreadable.roll()
    assert await marks(unreadable.say(unreadable.ben, first)) == "✅"
