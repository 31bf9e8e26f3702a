import asyncio

from bot.game.refusals import Why
from bot.service.engine import turns
from tests.support.table import refused


async def test_a_full_queue_refuses_the_next_and_serves_the_rest_in_order(monkeypatch):
    monkeypatch.setattr(turns, "MAX_WAITING", 3)
    queues, served = turns.Turns(), []

    async def wait(key, name):
        async with queues.at(key):
            served.append(name)

    async with queues.at("full"):
        waiting = asyncio.gather(wait("full", "first"), wait("full", "second"))
        await asyncio.sleep(0)
        with refused(Why.BUSY):
            await asyncio.wait_for(wait("full", "one too many"), 5)
        await wait("other", "elsewhere")
    await waiting
    assert served == ["elsewhere", "first", "second"]
    assert not queues.busy
