"""The games that this process keeps in memory, and when each next needs attention.

There can be tens of thousands, nearly all of them idle, so the timer must not look at each.
"""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

from bot.game.rules.timing import due
from bot.game.state import CHALLENGE_SLOT, Game, Place
from bot.recent import Recent
from bot.store.games import Stored

#: For this long after a game has finished, answers that were held up may still come.
LINGER = 120_000
#: A channel's game stays longer, so that a slow player is told that they were right, but late.
_LINGER_IN_CHANNEL = 600_000
#: The heap is rebuilt once it has this many entries for each alarm, and this many to spare.
_ENTRIES_PER_ALARM, _SPARE_ENTRIES = 4, 1_000
#: Past this many channels, the one that has been quiet the longest is forgotten.
_CHANNELS = 50_000


class LiveGames:
    def __init__(self) -> None:
        self._games: dict[Place, Stored] = {}
        #: By channel, the places of the challenges that wait there.
        self._challenges: dict[int, set[Place]] = {}
        #: When each game is due, or if it is finished, when it may be let go.
        self._alarms: dict[Place, int] = {}
        #: The same, earliest first. An entry that differs from `_alarms` is out of date.
        self._heap: list[tuple[int, Place]] = []
        #: The places whose alarm has gone off and not been set again, in order, by `is_private`.
        self._overdue: dict[bool, dict[Place, None]] = {False: {}, True: {}}

    def __contains__(self, place: Place) -> bool:
        return place in self._games

    def __iter__(self) -> Iterator[Game]:
        return (stored.game for stored in list(self._games.values()) if stored.game)

    def get(self, place: Place) -> Stored | None:
        return self._games.get(place)

    def in_channel(self, channel: int) -> list[Game]:
        """The channel's own game, and the challenges that wait beside it."""
        found = map(self._games.get, (Place(channel), *self._challenges.get(channel, ())))
        return [stored.game for stored in found if stored and stored.game]

    def put(self, place: Place, stored: Stored) -> None:
        assert stored.game is not None
        self._games[place] = stored
        if place.slot == CHALLENGE_SLOT:
            self._challenges.setdefault(place.id, set()).add(place)
        finished = stored.game.finished_at
        linger = LINGER if place.slot else _LINGER_IN_CHANNEL
        alarm = due(stored.game) if finished is None else finished + linger
        if alarm != self._alarms.get(place):
            self._clear_alarm(place)
            if alarm is not None:
                self._alarms[place] = alarm
                heapq.heappush(self._heap, (alarm, place))
        if len(self._heap) > _ENTRIES_PER_ALARM * len(self._alarms) + _SPARE_ENTRIES:
            self._heap = sorted((alarm, place) for place, alarm in self._alarms.items())

    def drop(self, place: Place) -> None:
        self._games.pop(place, None)
        if challenges := self._challenges.get(place.id):
            challenges.discard(place)
            if not challenges:
                del self._challenges[place.id]
        self._clear_alarm(place)

    def _clear_alarm(self, place: Place) -> None:
        self._alarms.pop(place, None)
        for places in self._overdue.values():
            places.pop(place, None)

    def overdue(self, now: int, *, private: bool) -> Iterator[Place]:
        """The places whose time has come, earliest first. Do not await while iterating."""
        while self._heap and self._heap[0][0] <= now:
            alarm, place = heapq.heappop(self._heap)
            if self._alarms.get(place) == alarm:
                self._overdue[place.is_private][place] = None
        return iter(self._overdue[private])


def is_finished(game: Game) -> bool:
    return game.finished_at is not None


class _Latest(NamedTuple):
    author: int
    at: int
    #: When anybody but that author last wrote.
    other_at: int | None


class Chatter:
    """Who has lately written in each channel. It is kept in memory only, without the text."""

    def __init__(self) -> None:
        self._channels: Recent[int, _Latest] = Recent(_CHANNELS)

    def note(self, channel: int, author: int, at: int) -> None:
        """Messages may be noted in any order."""
        # Taken out and put back, so that the channel counts as the newest.
        latest = self._channels.pop(channel, None)
        if latest is None:
            latest = _Latest(author, at, None)
        elif author == latest.author:
            latest = _Latest(author, max(at, latest.at), latest.other_at)
        elif at >= latest.at:
            latest = _Latest(author, at, latest.at)
        else:
            latest = _Latest(latest.author, latest.at, max(at, latest.other_at or 0))
        self._channels[channel] = latest

    def others_wrote(self, channel: int, player: int) -> int | None:
        """When anybody but the player last wrote in the channel."""
        latest = self._channels.get(channel)
        if latest is None:
            return None
        return latest.other_at if latest.author == player else latest.at
