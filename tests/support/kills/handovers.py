"""Two processes on PostgreSQL take over from each other during busy play, on a real lease."""

import asyncio
import math
import re
import signal
from contextlib import contextmanager, nullcontext
from functools import partial

from tests.support.kills.audit import Tally, audit, recorded_discord
from tests.support.kills.busy_room import PATIENCE
from tests.support.kills.crashes import aim, under_way
from tests.support.kills.plays import open_rooms, playing
from tests.support.loopback.waiting import until

_WAITING = "Waiting for another process"
#: The ways in which Discord fails. With `applied` it has done what was asked, but does not say so.
_FAILURES = (
    {"status": 503},
    {"status": 503, "applied": True},
    {"status": 502, "applied": True},
    {"cut": True},
    {"cut": True, "applied": True},
    {"status": 429, "retry_after": 1},
)
_POSTING, _MARKING = ["create_message", "callback", "followup"], ["add_reaction", "edit_message"]
#: The routes that fail together.
_ROUTES = (_POSTING, _MARKING, ["history"], [*_POSTING, *_MARKING, "history"])
#: The last line of a traceback that only reports such a failure.
_DISCORDS_FAULT = re.compile(r"discord\.errors\.|aiohttp\.client_exceptions\.|TimeoutError")


async def survive_handovers(directory, url, handovers, rng):
    """Raises if the audit fails. Half are by a kill, and Discord fails in half of each kind."""
    tally = Tally()
    async with recorded_discord(directory) as discord:
        rooms = open_rooms(discord, rng)
        settings = {"DATABASE_URL": url, "DISCORD_REQUESTS_PER_SECOND": "1000"}
        owner, spare = (discord.bot(directory, **settings) for _ in range(2))
        await owner.start()
        async with playing(rooms, finish_games=True):
            for number in range(handovers):
                await _stand_by(spare)
                await asyncio.sleep(rng.uniform(0, 2))
                await aim(rooms, tally, rng)
                kill, fail = number % 2 == 0, number % 4 >= 2
                with _failing(discord, rng) if fail else nullcontext():
                    await asyncio.sleep(rng.uniform(0, 1) * fail)
                    tally.interrupted.update(under_way(rooms))
                    await _hand_over(discord, owner, kill=kill)
                    await asyncio.sleep(rng.uniform(0, 2) * fail)
                how = "kills" if kill else "clean stops"
                tally.endings[f"{how} with Discord failing" if fail else how] += 1
                owner, spare = spare, owner
        tally.checked = await audit(url, rooms)
        for log in (owner.log, spare.log):
            assert "lost its lease" not in log, "a process took over from one that was alive"
            last_lines = re.findall(r"^    .*\n([a-zA-Z].*)", log, re.MULTILINE)
            faults = [line for line in last_lines if not _DISCORDS_FAULT.match(line)]
            assert not faults, f"the bot logged faults of its own: {set(faults)}"
    return tally


async def _stand_by(spare):
    waits = spare.log.count(_WAITING)
    spare.launch()
    await until(lambda: spare.log.count(_WAITING) > waits, PATIENCE)


async def _hand_over(discord, owner, *, kill):
    """Returns once the other process has connected."""
    assert len(await until(discord.gateway.connected, PATIENCE)) == 1, "both were connected"
    earlier = len(discord.gateway.identifies)
    code = await owner.stop(signal.SIGKILL if kill else signal.SIGTERM)
    assert code == (-signal.SIGKILL if kill else 0), f"the owner exited with {code}"
    discord.forget_nonces()
    await until(lambda: len(discord.gateway.identifies) > earlier, PATIENCE)


@contextmanager
def _failing(discord, rng):
    """Requests fail throughout. The gateway may also drop the owner, or refuse a connection."""
    gateway = discord.gateway
    refuse = partial(gateway.failures.append, 503)
    rng.choice((gateway.reconnect, gateway.invalidate, refuse, lambda: None))()
    how = rng.choice(_FAILURES)
    faults = [discord.spoil(route, times=math.inf, **how) for route in rng.choice(_ROUTES)]
    yield
    for fault in faults:
        fault.times = 0
