from types import SimpleNamespace

from bot.chat.clock import snowflake_at
from bot.chat.incoming.history import MAX_HISTORY, read_back
from bot.chat.outgoing.gate import Gate

START = 1_700_000_000_000


class LongChannel:
    """Has a message for each of 5,000 milliseconds."""

    def __init__(self):
        self.guild_id, self.requests = 1, []
        self.messages = [SimpleNamespace(id=snowflake_at(START - age).id) for age in range(5_000)]

    async def history(self, limit, before):
        self.requests.append(before)
        for message in [m for m in self.messages if not before or m.id < before.id][:limit]:
            yield message


async def test_reading_stops_at_the_start_of_the_round_or_at_the_limit():
    channel = LongChannel()
    gate = Gate(50)
    assert await read_back(gate, channel, START - 250, None) == channel.messages[:251]
    assert len(channel.requests) == 3
    assert await read_back(gate, channel, 0, None) == channel.messages[:MAX_HISTORY]
