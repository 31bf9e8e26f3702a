"""The day's card: where it is, whom it reminds, and the figures that it shows."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from bot.game.daily_card import MOST_POSTINGS, REMINDER_LASTS, Pace, PlayerWeek, is_milestone
from bot.game.outbox import FailedPost, Failure
from bot.game.progress import LONGEST_TIME
from bot.store.dailies import DAILY_FINDS, solves_of
from bot.store.database import Database, Row, Statement, insert

_THE_DAY = "guild_id = $1 AND number = $2"


class StoredCard(NamedTuple):
    number: int
    day: date
    #: None until it is settled where the card goes, and again if it could not be posted there.
    channel: int | None
    locale: str
    placed: int
    #: None until Discord has it, and again once it is found to be deleted.
    message: int | None
    times_posted: int


_SELECT = """SELECT number, day, card_channel, card_locale, card_placed, card_message, announced
    FROM dailies"""


def _read(row: Row) -> StoredCard:
    number, day, *rest = row
    return StoredCard(number, date.fromisoformat(day), *rest)


async def load(db: Database, guild: int, number: int) -> StoredCard | None:
    """None if the server's data has been erased."""
    rows = await db.fetch(f"{_SELECT} WHERE {_THE_DAY}", guild, number)
    return _read(rows[0]) if rows else None


async def latest(db: Database, guild: int, count: int) -> list[StoredCard]:
    """A day on which the card was given no channel does not count."""
    sql = f"""{_SELECT} WHERE guild_id = $1 AND card_channel IS NOT NULL
        ORDER BY number DESC LIMIT $2"""
    return [_read(row) for row in await db.fetch(sql, guild, count)]


async def any_since(db: Database, guild: int, day: date, before: int) -> bool:
    """Whether a puzzle from that day on, and before that number, has had its card."""
    sql = """SELECT day FROM dailies WHERE guild_id = $1 AND number < $2 AND announced > 0
        ORDER BY number DESC LIMIT 1"""
    return any(last >= str(day) for (last,) in await db.fetch(sql, guild, before))


def place(guild: int, number: int, channel: int, locale: str, at: int) -> Statement:
    """Settle where the card goes. Does nothing if another write has been first."""
    sql = f"""UPDATE dailies SET card_channel = $3, card_locale = $4, card_placed = $5
        WHERE {_THE_DAY} AND card_channel IS NULL AND announced < {MOST_POSTINGS}"""
    return Statement(sql, (guild, number, channel, locale, at))


def note_posted(guild: int, number: int, message: int) -> list[Statement]:
    sql = f"""UPDATE dailies SET card_message = $3, announced = announced + 1
        WHERE {_THE_DAY} AND card_message IS NULL"""
    return [
        Statement(sql, (guild, number, message)),
        Statement("DELETE FROM failed_cards WHERE guild_id = $1", (guild,)),
    ]


def note_deleted(guild: int, number: int) -> Statement:
    return Statement(f"UPDATE dailies SET card_message = NULL WHERE {_THE_DAY}", (guild, number))


def note_failed(guild: int, number: int, failed: FailedPost) -> list[Statement]:
    """The card can then be placed again. Admins hear of it once a day, however often it fails."""
    unplace = f"UPDATE dailies SET card_channel = NULL, card_message = NULL WHERE {_THE_DAY}"
    return [
        Statement(unplace, (guild, number)),
        insert(
            "failed_cards",
            """(guild_id) DO UPDATE SET number = excluded.number, channel_id = excluded.channel_id,
            failed = excluded.failed, reason = excluded.reason,
            told = CASE WHEN failed_cards.number = excluded.number THEN failed_cards.told ELSE 0 END
            """,
            guild_id=guild,
            number=number,
            channel_id=failed.channel,
            failed=failed.at,
            reason=failed.failure.value,
        ),
    ]


async def failure(db: Database, guild: int) -> tuple[FailedPost, bool] | None:
    """The latest card that could not be posted, and whether an admin has been told."""
    sql = "SELECT channel_id, failed, reason, told FROM failed_cards WHERE guild_id = $1"
    if not (rows := await db.fetch(sql, guild)):
        return None
    channel, at, reason, told = rows[0]
    return FailedPost(channel, at, Failure(reason)), bool(told)


def note_told(guild: int) -> Statement:
    return Statement("UPDATE failed_cards SET told = 1 WHERE guild_id = $1", (guild,))


# Reminders. One that has lapsed counts for nothing, whether or not its row has been tidied away.
# A solve keeps one going too. It is looked up, so that the many solves need write nothing here.


def _solves_since(moment: str) -> str:
    """FROM and WHERE for the later solves of a reminder's player. `moment` is SQL."""
    return f"""FROM solves s WHERE s.guild_id = reminders.guild_id
        AND s.player_id = reminders.player_id AND s.solved > {moment}"""


def _played_since(moment: str) -> str:
    return f"(played > {moment} OR EXISTS (SELECT 1 {_solves_since(moment)}))"


async def reminded(db: Database, guild: int, at: int) -> list[int]:
    """The players whose reminders were on at that moment and are not off now, the oldest first."""
    sql = f"""SELECT player_id FROM reminders
        WHERE guild_id = $1 AND asked <= $2 AND {_played_since("$3")} ORDER BY asked, player_id"""
    return [player for (player,) in await db.fetch(sql, guild, at, at - REMINDER_LASTS)]


async def reminders(db: Database, guild: int, now: int) -> set[int]:
    """Unlike `reminded`, this has those who asked just after `now` but were stored sooner."""
    sql = f"SELECT player_id FROM reminders WHERE guild_id = $1 AND {_played_since('$2')}"
    return {player for (player,) in await db.fetch(sql, guild, now - REMINDER_LASTS)}


def add_reminder(guild: int, player: int, at: int) -> Statement:
    again = "(guild_id, player_id) DO UPDATE SET asked = excluded.asked, played = excluded.played"
    return insert("reminders", again, guild_id=guild, player_id=player, asked=at, played=at)


def renew_reminder(guild: int, player: int, at: int) -> Statement:
    sql = f"""UPDATE reminders SET played = $3
        WHERE guild_id = $1 AND player_id = $2 AND {_played_since("$4")}"""
    return Statement(sql, (guild, player, at, at - REMINDER_LASTS))


def remove_reminder(guild: int, player: int) -> Statement:
    sql = "DELETE FROM reminders WHERE guild_id = $1 AND player_id = $2"
    return Statement(sql, (guild, player))


async def renew_reminders_by_solves(db: Database, now: int) -> None:
    """Those that are about to be dropped as expired take the time of any later solve."""
    solves, before = _solves_since("$1"), now - REMINDER_LASTS
    saved = f"played <= $1 AND EXISTS (SELECT 1 {solves})"
    if await db.fetch(f"SELECT 1 FROM reminders WHERE {saved} LIMIT 1", before):
        sql = f"UPDATE reminders SET played = (SELECT max(s.solved) {solves}) WHERE {saved}"
        await db.write([Statement(sql, (before,))])


# Figures. None of them counts a barred player.

#: SQL for the streak of the player `p` just after the puzzle `$2`. Each later solve has added one.
#: It is 0 or less if that streak has ended and another has begun.
_STREAK_THEN = f"""p.streak - CASE WHEN p.last_daily <= $2 THEN 0 ELSE (
    SELECT count(*) FROM finds f WHERE {DAILY_FINDS} AND f.player_id = p.player_id AND f.daily > $2
) END"""


async def milestone_streaks(db: Database, guild: int, number: int) -> list[tuple[str, int]]:
    """The name and streak of each player who reached a milestone by solving that puzzle."""
    # No streak is longer than the number of its last puzzle.
    if not (lengths := ", ".join(map(str, filter(is_milestone, range(number + 1))))):
        return []
    sql = f"""SELECT name, {_STREAK_THEN} FROM players p
        WHERE p.guild_id = $1 AND p.last_daily >= $2 AND {_STREAK_THEN} IN ({lengths})
        AND EXISTS (SELECT 1 {solves_of("$2")} AND f.player_id = p.player_id)"""
    return [(name, days) for name, days in await db.fetch(sql, guild, number)]


async def week(db: Database, guild: int, before: int, start: int, end: int) -> list[PlayerWeek]:
    """The solves from `start` to `end`, beside those from `before` to `start`. Not practice."""
    players: dict[int, PlayerWeek] = {}

    def take(rows: Sequence[Row]) -> None:
        for name, player, *figures in rows:
            solved, old_solves, old_time, new_solves, new_time = map(int, figures)
            theirs = players.setdefault(player, PlayerWeek(name))
            theirs.solved += solved
            if old_solves and new_solves:
                theirs.paces.append((Pace(old_solves, old_time), Pace(new_solves, new_time)))

    timed = f"aided = 0 AND solve_time < {LONGEST_TIME}"
    paces = ", ".join(
        f"count(CASE WHEN {when} AND {timed} THEN 1 END), "
        f"sum(CASE WHEN {when} AND {timed} THEN solve_time ELSE 0 END)"
        for when in ("solved < $3", "solved >= $3")
    )
    sql = f"""SELECT name, by_level.* FROM (
        SELECT player_id, count(CASE WHEN solved >= $3 THEN 1 END), {paces} FROM solves
        WHERE guild_id = $1 AND solved >= $2 AND solved < $4 AND practice = 0
        GROUP BY player_id, level
    ) AS by_level JOIN players p ON p.guild_id = $1 AND p.player_id = by_level.player_id
    WHERE barred = 0"""
    await db.scan(take, sql, guild, before, start, end)
    return list(players.values())


async def longest_streaks(
    db: Database, guild: int, monday: date, number: int
) -> list[tuple[str, int]]:
    """Names and lengths of the longest as that week began, of those that reached that puzzle."""
    ((last_of_week,),) = await db.fetch(
        "SELECT coalesce(max(number), 0) FROM dailies WHERE guild_id = $1 AND day < $2",
        guild,
        str(monday),
    )
    sql = f"""SELECT name, days FROM (
        SELECT name, days, rank() OVER (ORDER BY days DESC) AS ranked FROM (
            SELECT name, {_STREAK_THEN} AS days FROM players p
            WHERE p.guild_id = $1 AND barred = 0 AND streak > 1 AND last_daily + spare + 1 >= $3
        ) AS alive
    ) AS by_length WHERE ranked = 1"""
    return [(name, days) for name, days in await db.fetch(sql, guild, last_of_week, number)]
