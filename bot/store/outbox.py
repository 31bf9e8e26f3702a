"""The posts that Discord has yet to take, and the channels in which one could not be delivered."""

import logging
from collections.abc import Sequence
from itertools import cycle, islice

from bot.game import events
from bot.game.outbox import (
    CardChanged,
    Checkmark,
    Content,
    DailyCard,
    FailedPost,
    Failure,
    Hello,
    HomeworkCard,
    HomeworkClosed,
    Post,
    Reveal,
    SeasonPodium,
    trimmed,
)
from bot.store import codec
from bot.store.database import Database, Row, Statement, insert
from bot.store.tables import id_in

log = logging.getLogger(__name__)

#: Each kind of content, by the name that it is stored under.
KINDS: dict[str, type[Content]] = {
    "challenge": events.Challenged,
    "lobby": events.LobbyOpened,
    "called_off": events.CalledOff,
    "roll": events.Rolled,
    "shown_again": events.ShownAgain,
    "hint": events.Hinted,
    "find": events.Scored,
    "round_ended": events.RoundEnded,
    "game_ended": events.GameEnded,
    "reveal": Reveal,
    "checkmark": Checkmark,
    "daily": DailyCard,
    "daily_changed": CardChanged,
    "homework": HomeworkCard,
    "homework_closed": HomeworkClosed,
    "podium": SeasonPodium,
    "hello": Hello,
}
_NAMES = {kind: name for name, kind in KINDS.items()}
_SELECT = "SELECT guild_id, channel_id, id, created, kind, content FROM outbox"
_THIS_ONE = "channel_id = $1 AND id = $2"
_REMOVED_TOGETHER = 20
_REMOVE_MANY = "DELETE FROM outbox WHERE " + " OR ".join(
    f"(channel_id = ${2 * n + 1} AND id = ${2 * n + 2})" for n in range(_REMOVED_TOGETHER)
)


def add(post: Post) -> Statement:
    return insert(
        "outbox",
        guild_id=post.guild,
        channel_id=post.channel,
        id=post.id,
        created=post.created,
        kind=_NAMES[type(post.content)],
        content=codec.encode(trimmed(post.content)),
    )


def change(post: Post, content: Content) -> Statement:
    sql = f"UPDATE outbox SET content = $3 WHERE {_THIS_ONE}"
    return Statement(sql, (post.channel, post.id, codec.encode(content)))


def remove(post: Post) -> Statement:
    return Statement(f"DELETE FROM outbox WHERE {_THIS_ONE}", (post.channel, post.id))


def remove_all(posts: Sequence[Post]) -> list[Statement]:
    """Many in each statement, since hundreds of statements would hold up the answers behind them.

    The last is filled up with repeats, so that the database has only one statement to prepare.
    """
    statements = []
    for start in range(0, len(posts), _REMOVED_TOGETHER):
        some = islice(cycle(posts[start : start + _REMOVED_TOGETHER]), _REMOVED_TOGETHER)
        keys = tuple(value for post in some for value in (post.channel, post.id))
        statements.append(Statement(_REMOVE_MANY, keys))
    return statements


async def waiting(db: Database) -> list[Post]:
    """Oldest first."""
    return await _read(db, await db.fetch(f"{_SELECT} ORDER BY id"))


async def mentioning(db: Database, player: int) -> list[Post]:
    return await _read(db, await db.fetch(f"{_SELECT} WHERE {id_in('content')}", player))


async def reread(db: Database, post: Post) -> Post | None:
    rows = await db.fetch(f"{_SELECT} WHERE {_THIS_ONE}", post.channel, post.id)
    # Nearly always it is unchanged, and decoding takes many times longer than encoding.
    if rows and rows[0][-1] == codec.encode(trimmed(post.content)):
        return post
    return next(iter(await _read(db, rows)), None)


async def _read(db: Database, rows: Sequence[Row]) -> list[Post]:
    posts = []
    for guild, channel, id_, created, kind, text in rows:
        try:
            posts.append(Post(guild, channel, id_, created, codec.decode(KINDS[kind], text)))
        except (KeyError, ValueError):
            log.error("A message that was waiting for channel %s is damaged, and is lost", channel)
            await db.write([Statement(f"DELETE FROM outbox WHERE {_THIS_ONE}", (channel, id_))])
    return posts


def note_failure(guild: int, failed: FailedPost) -> Statement:
    return insert(
        "failed_posts",
        "(guild_id, channel_id) DO UPDATE SET failed = excluded.failed, reason = excluded.reason",
        guild_id=guild,
        channel_id=failed.channel,
        failed=failed.at,
        reason=failed.failure.value,
    )


async def failures(db: Database, guild: int, most: int) -> list[FailedPost]:
    """Newest first."""
    sql = """SELECT channel_id, failed, reason FROM failed_posts WHERE guild_id = $1
        ORDER BY failed DESC LIMIT $2"""
    rows = await db.fetch(sql, guild, most)
    return [FailedPost(channel, at, Failure(reason)) for channel, at, reason in rows]
