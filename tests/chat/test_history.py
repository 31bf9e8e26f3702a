import asyncio
from collections import Counter
from types import SimpleNamespace

from bot.chat.clock import snowflake_at
from bot.chat.history import MAX_HISTORY, History

START = 1_700_000_000_000


class LongChannel:
    """Has a message for each of 5,000 milliseconds, and a clock that only sleeping moves."""

    def __init__(self):
        self.now, self.requests = START, []
        self.messages = [SimpleNamespace(id=snowflake_at(START - age).id) for age in range(5_000)]

    async def history(self, limit, before):
        self.requests.append(self.now)
        for message in [m for m in self.messages if not before or m.id < before.id][:limit]:
            yield message

    async def sleep(self, seconds):
        self.now += round(seconds * 1000)


async def test_reading_stops_at_the_start_of_the_round_or_at_the_limit():
    channel = LongChannel()
    history = History(lambda: channel.now)
    assert await history.read(channel, START - 250, None) == channel.messages[:251]
    assert len(channel.requests) == 3
    assert await history.read(channel, 0, None) == channel.messages[:MAX_HISTORY]


async def test_reading_takes_at_most_half_of_discords_global_limit(monkeypatch):
    channel = LongChannel()
    monkeypatch.setattr(asyncio, "sleep", channel.sleep)
    history = History(lambda: channel.now)
    for _ in range(6):
        await history.read(channel, 0, None)
    assert Counter(channel.requests) == {START: 25, START + 1_000: 25, START + 2_000: 10}
