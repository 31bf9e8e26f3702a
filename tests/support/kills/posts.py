"""The audit of messages: what each channel was shown, beside the rounds that the database has."""

import re
from collections import Counter, defaultdict
from itertools import groupby, pairwise

from bot.game.rules.starting import SHOWN_AGAIN_AFTER
from tests.support.kills.busy_room import (
    invitation_of,
    is_greeting,
    is_podium,
    is_result,
    is_roll,
    round_of,
)

_ROUNDS = """SELECT channel_id, game_id, mode, number FROM rounds
    WHERE mode NOT IN ('daily', 'practice', 'homework') ORDER BY game_id, number"""
_DAILY_SOLVES = """SELECT channel_id, r.daily, count(*) FROM finds JOIN rounds r
    USING (game_id, number) WHERE r.daily > 0 GROUP BY channel_id, r.daily"""
_CARD = re.compile(r"## 📅 Daily puzzle (\d+).*?(?:\*\*(\d+) player|Nobody)", re.DOTALL)


async def check_games(db, rooms):
    """Each roll, result and podium was posted once, and in order. Every game must be over.

    Returns how many there were of each.
    """
    due = defaultdict(list)
    for (channel, game, mode), rounds in groupby(await db.fetch(_ROUNDS), lambda row: row[:3]):
        for *_, number in rounds:
            due[channel] += [("roll", (game, number)), ("result", (game, number))]
        if mode not in ("roll", "hunt"):
            due[channel].append(("podium", None))
    for room in rooms:
        for channel in room.channels:
            shown = list(filter(None, map(_subject, channel.as_posted)))
            assert shown == due[channel.id], f"{room.name}: {_difference(shown, due[channel.id])}"
            _check_nothing_else_is_doubled(room.name, channel)
            sealed = [post for post in channel.posts("🔒") if is_result(post)]
            assert not sealed, f"{room.name}: a closed roll's win is still sealed: {sealed[0]}"
    return Counter(f"{kind}s" for posts in due.values() for kind, _ in posts)


def _subject(post):
    if is_roll(post):
        # A player who heard nothing of their `/jamaica roll` asks again, and may be shown it again.
        return None if "This roll is still open" in post.content else ("roll", round_of(post))
    if is_result(post):
        return "result", round_of(post)
    return ("podium", None) if is_podium(post) else None


def _difference(shown, due):
    if extra := Counter(shown) - Counter(due):
        return f"shown twice, or with no round behind it: {list(extra)}"
    if missing := Counter(due) - Counter(shown):
        return f"never shown: {list(missing)}"
    first = next(n for n, pair in enumerate(zip(shown, due, strict=True)) if pair[0] != pair[1])
    return f"shown out of order: {shown[first : first + 4]}"


def _check_nothing_else_is_doubled(name, channel):
    """A room goes on only once it has seen its invitation, so none of those can be missing."""
    assert sum(map(is_greeting, channel.as_posted)) <= 1, f"{name}: the bot said hello twice"
    for one, other in pairwise(filter(invitation_of, channel.as_posted)):
        may_be_asked_for = (other.sent_at - one.sent_at) * 1000 >= SHOWN_AGAIN_AFTER
        is_copy = invitation_of(one) == invitation_of(other) and not may_be_asked_for
        assert not is_copy, f"{name}: an invitation was shown twice: {other}"
    stops_and_rolls = (p for p in channel.as_posted if is_roll(p) or "**Stopped** on" in p.content)
    for one, other in pairwise(stops_and_rolls):
        assert is_roll(one) or is_roll(other), f"{name}: a stop was shown twice: {other}"


async def check_cards(db, rooms):
    """Each day with a solve has one card, which counts them all. Returns how many there are."""
    due = defaultdict(list)
    for channel, number, solves in await db.fetch(_DAILY_SOLVES):
        due[channel].append((number, solves))
    for channel in (channel for room in rooms for channel in room.channels):
        cards = filter(None, (_CARD.match(post.content) for post in channel.posts()))
        shown = [(int(card[1]), int(card[2] or 0)) for card in cards]
        assert shown == sorted(due[channel.id]), (
            f"the days' cards and their solves are {shown}, and not {due[channel.id]}"
        )
    return sum(map(len, due.values()))
