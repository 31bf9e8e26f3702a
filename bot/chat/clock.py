"""Discord's time, which decides lateness, rather than the host's."""

from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime

import aiohttp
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
        self._nudge(stamp(made), stamp(made), asked)

    async def set_by_discord(self) -> None:
        """Set the clock to within a second or so, by the date on a reply from Discord.

        A failure is ignored here, since logging in comes next and will report it.
        """
        url, timeout = f"{discord.http.Route.BASE}/gateway", aiohttp.ClientTimeout(total=5)
        asked = self.now()
        with suppress(aiohttp.ClientError, OSError, KeyError, ValueError):
            async with aiohttp.request("GET", url, timeout=timeout) as response:
                second = milliseconds(parsedate_to_datetime(response.headers["Date"]))
            self._nudge(second, second + 1000, asked)

    def _nudge(self, earliest: int, latest: int, asked: int) -> None:
        """Move as little as will agree with what Discord has shown of its time.

        It was between `earliest` and `latest` at some moment from `asked` until now. So this clock
        is fast if `asked` is after `latest`, and slow if now is before `earliest`.
        """
        self._offset += min(latest - asked, 0) + max(earliest - self.now(), 0)
