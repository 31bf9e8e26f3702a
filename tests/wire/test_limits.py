"""Discord's global limit, and its bans."""

import asyncio
import math

from tests.support.classroom import Classroom, marks
from tests.support.loopback.waiting import until
from tests.support.overload import crowded_channels


async def test_a_crowd_over_many_channels_draws_no_refusal_and_every_score_is_marked(tmp_path):
    seen = await crowded_channels(tmp_path, channels=40, rate=120, seconds=1.5)
    assert (seen.refused, seen.unmarked) == (0, 0)


async def test_a_ban_at_the_edge_is_waited_out_by_every_channel(discord, room, tmp_path):
    other = Classroom(discord)
    bot = await discord.bot(tmp_path).start()
    solutions = [(await each.roll())[0] for each in (room, other)]
    discord.spoil("add_reaction", ban=True, retry_after=2)
    first = room.say(room.ben, solutions[0])
    await until(lambda: "has banned this address" in bot.log)
    second = other.say(other.ben, solutions[1])
    assert await marks(first, second) == "✅✅"
    (ban,) = discord.calls(status=429)
    assert second.reactions["✅"] >= ban.at + 2


async def test_a_mark_that_was_still_queued_is_given_after_a_restart(discord, room, bot):
    await room.use("jamaica-admin settings", grace=0)
    first, *_ = await room.roll()
    fault = discord.spoil("add_reaction", status=503, times=math.inf)
    answer = room.say(room.ben, first)
    await until(room.wins)
    await asyncio.sleep(2.1)  # Out of reach of catching up, as are the two rolls that follow.
    for _ in range(2):
        await room.roll()
        await room.use("jamaica stop")
    await bot.kill()
    fault.times = 0
    await bot.start()
    assert await marks(answer) == "✅"

    await bot.stop()
    given = len(discord.calls("add_reaction"))
    await bot.start()
    await room.use("jamaica help")
    assert len(discord.calls("add_reaction")) == given


async def test_a_retry_that_outlives_its_nonce_announces_no_winner_twice(
    discord, room, bot, monkeypatch
):
    monkeypatch.setattr("tests.support.loopback.rest.NONCE_LIFE", 0)
    first, *_ = await room.roll()
    discord.spoil("create_message", status=503, applied=True)
    room.say(room.ben, first)
    await until(room.wins)
    room.say(room.cat, f"{first} + 1")
    await until(lambda: room.channel.posts("❌"))
    assert len(room.wins()) == 1


async def test_a_ban_at_the_start_is_waited_out(discord, room, tmp_path):
    discord.spoil(None, ban=True, retry_after=2)
    bot = await discord.bot(tmp_path).start()
    ban, after, *_ = discord.calls()
    assert "has banned this address" in bot.log and after.at >= ban.at + 2
    assert await room.roll()
