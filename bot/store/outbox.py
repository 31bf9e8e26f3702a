"""The posts that Discord has yet to take, and the channels in which one could not be delivered."""

import logging
from collections.abc import Sequence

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
