"""Discord's time, which decides lateness, rather than the host's."""

from datetime import datetime

import discord


def stamp(snowflake: int) -> int:
    """The moment at which Discord made an id."""
    return (snowflake >> 22) + discord.utils.DISCORD_EPOCH


def snowflake_at(moment: int) -> discord.Object:
    return discord.Object((moment - discord.utils.DISCORD_EPOCH) << 22)


def milliseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


class Clock:
    """The host's clock, nudged whenever Discord's timestamps prove it wrong."""

    def __init__(self) -> None:
        self._offset = 0

    def now(self) -> int:
        return milliseconds(discord.utils.utcnow()) + self._offset

    def observe(self, made: int, asked: int) -> None:
        """Discord made the id `made` for a request sent at `asked`, which has just returned."""
        moment = stamp(made)
        self._offset += min(moment - asked, 0) + max(moment - self.now(), 0)
