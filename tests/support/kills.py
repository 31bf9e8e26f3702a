"""`kill -9` at random moments of busy play."""

import asyncio
import sqlite3
from contextlib import closing

from bot.store.engine.connect import open_database
from tests.support.busy_play import audit, lay_tables, playing, still_owed
from tests.support.loopback.server import Discord


async def survive_kills(directory, kills, rng):
    """Raises AssertionError if a point was lost or doubled. Returns the answers owed, and ✅s."""
    async with Discord() as discord:
        tables = lay_tables(discord, 12, rng)
        bot = await discord.bot(directory, DISCORD_REQUESTS_PER_SECOND="1000").start()
        async with playing(tables):
            await asyncio.sleep(0.5)
            for number in range(kills):
                await asyncio.sleep(rng.uniform(0, 1))
                await bot.kill()
                if number % 10 == 9:
                    bot.launch()
                    await asyncio.sleep(rng.uniform(0, 1))
                    await bot.kill()
                await bot.start()
        path = directory / "jamaica.db"
        db = await open_database(f"sqlite:///{path}")
        try:
            assert await still_owed(db, tables) == [], "a right answer never scored"
            ticks = await audit(db, tables)
        finally:
            await db.close()
        assert "Traceback" not in bot.log
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return sum(len(table.owed) for table in tables), ticks
