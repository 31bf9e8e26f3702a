"""The first release's database, with the buttons that it left on its messages, plays on."""

import re
import sqlite3
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from tests.support.loopback.waiting import until
from tests.support.puzzles import solutions_to

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1.db"
STOPPED_AT = 1_741_262_473_000
GUILD, ALICE, BOB = 800_000_000_000_000_001, 700_000_000_000_000_001, 700_000_000_000_000_002
#: The channels of an open roll, a challenge and a hunt.
CHANNELS = 900_000_000_000_000_001, 600_000_000_000_000_025, 600_000_000_000_000_021
ROLL, CHALLENGE, HUNT, BOBS_DAILY = (600_000_000_000_000_000 + n for n in (39, 26, 22, 20))


def restore(directory, ids):
    """The fixture, in English, with the loopback's ids, and as if the bot had only just stopped."""
    with closing(sqlite3.connect(f"file:{FIXTURE}?immutable=1", uri=True)) as released:
        dump = "\n".join(released.iterdump())
    since = int(time.time() * 1000) - STOPPED_AT
    dump = re.sub(r"\b1741\d{9}\b", lambda moment: str(int(moment[0]) + since), dump)
    dump = re.sub(r"\d{18}", lambda id_: str(ids.get(int(id_[0]), id_[0])), dump)
    today = datetime.now(ZoneInfo("Asia/Tokyo")).date()
    with closing(sqlite3.connect(directory / "jamaica.db")) as copy:
        copy.executescript(dump.replace("2025-03-06", str(today)).replace("'ja'", "'en'"))


async def test_every_button_still_does_what_it_did(discord, tmp_path):
    guild = discord.add_guild(channels=3)
    alice, bob = discord.player("Alice", admin=True), discord.player("Bob")
    ids = {old: channel.id for old, channel in zip(CHANNELS, guild.channels, strict=True)}
    restore(tmp_path, ids | {GUILD: guild.id, ALICE: alice.id, BOB: bob.id})
    bot = await discord.bot(tmp_path).start()
    roll, duel, hunt = guild.channels

    async def press(player, channel, custom_id):
        old_message = discord.world.add_message(
            channel, discord.world.bot, content="Posted long ago"
        )
        before = old_message.content
        pressed = player.press_id(old_message, custom_id)
        await until(lambda: pressed.acknowledged_at)
        if pressed.modal:
            pressed = player.submit(pressed, solutions_to(pressed.modal["title"])[0])
        await until(lambda: pressed.reply or old_message.content != before)
        return (pressed.reply or old_message).content

    for player, channel, custom_id, expected in [
        (alice, roll, f"impossible:{ROLL}:1:0", "an answer looks like"),
        (alice, roll, f"answer:{ROLL}:1:0", "**Alice** wins"),
        (alice, roll, f"solutions:{ROLL}:1", "✅ Alice"),
        (bob, duel, f"accept:{CHALLENGE}:0:0", "**Alice** vs **Bob** · round 1 of 1"),
        (bob, duel, f"decline:{CHALLENGE}:0:0", "challenge is closed"),
        (bob, duel, f"hint:{CHALLENGE}:1:0", "the next one opens"),
        (bob, hunt, f"giveup:{HUNT}:1:0", "You're out"),
        (alice, hunt, f"stop:{HUNT}:1:0", "The hunt is over"),
        (bob, hunt, "again:match:easy::1:3", "**Match** · round 1 of 3"),
        (bob, roll, "daily", "**Daily puzzle 2**"),
        (bob, roll, f"answer:{BOBS_DAILY}:1:1", "**Daily puzzle 2** solved"),
        (bob, roll, "share:2", "**Bob** solved daily puzzle 2"),
        (bob, roll, "dailyboard:2", "Fastest on daily puzzle 2"),
        (bob, roll, "list:0:0:12345:24:0:0:1", "Page 2 of 3"),
        (bob, roll, "board:points:all:1:0", "🥇 Alice · 7 points"),
        (alice, roll, "season:2", "Season 3 has begun"),
        (bob, roll, "mydata", "all that is stored"),
        (bob, roll, "erase", "can't be undone"),
        (bob, roll, "cancel", "Cancelled"),
        (bob, roll, "erased", "Your data is deleted"),
        (bob, roll, "again:nonsense::::1", "no longer works"),
    ]:
        assert expected in await press(player, channel, custom_id), custom_id
    assert "Traceback" not in bot.log
