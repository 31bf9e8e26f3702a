"""The end of a season: its ceremony, its result, and who has been given the champions' role."""

from collections.abc import Sequence

from bot.game.results import Ceremony, Line
from bot.store.database import Database, Row, Statement
from bot.store.moderation import BARRED

_SEASON = "guild_id = $1 AND season = $2"


def require_current(guild: int, season: int) -> Statement:
    """The whole write is refused if that season has ended since the write was decided.

    On PostgreSQL this also locks the server's row, so the season cannot end before the commit. It
    goes last, so that the server's other writes wait only for the commit.
    """
    sql = f"UPDATE guilds SET season = season WHERE {_SEASON}"
    return Statement(sql, (guild, season), guard=True)


def end(ceremony: Ceremony, next_due: int | None) -> list[Statement]:
    """The whole write is refused unless that season is the current one."""
    guild, season = ceremony.guild, ceremony.season
    return [
        Statement(
            f"UPDATE guilds SET season = season + 1, season_due = $3 WHERE {_SEASON}",
            (guild, season, next_due),
            guard=True,
        ),
        Statement(
            """INSERT INTO ceremonies (guild_id, season, ended, channel_id, locale)
            VALUES ($1, $2, $3, $4, $5)""",
            (guild, season, ceremony.ended, ceremony.channel, ceremony.locale),
        ),
    ]


def set_due(guild: int, at: int | None) -> Statement:
    return Statement("UPDATE guilds SET season_due = $2 WHERE guild_id = $1", (guild, at))


async def guilds_due(db: Database, now: int) -> list[int]:
    sql = "SELECT guild_id FROM guilds WHERE season_due <= $1 AND left_at IS NULL"
    return [guild for (guild,) in await db.fetch(sql, now)]


# The ceremony


async def ceremonies(db: Database, now: int, guild: int | None) -> list[Ceremony]:
    """Those that are due, oldest first."""
    sql = """SELECT guild_id, season, ended, channel_id, locale, settled, reopened
        FROM ceremonies WHERE due <= $1"""
    if guild is None:
        rows = await db.fetch(f"{sql} ORDER BY season", now)
    else:
        rows = await db.fetch(f"{sql} AND guild_id = $2 ORDER BY season", now, guild)
    return [Ceremony(*row)._replace(settled=bool(row[5])) for row in rows]


def set_posted(ceremony: Ceremony) -> Statement:
    sql = f"UPDATE ceremonies SET channel_id = NULL WHERE {_SEASON}"
    return Statement(sql, (ceremony.guild, ceremony.season))


#: A ceremony is not over while its podium is unposted, or if it was reopened after being read.
_NOTHING_ELSE_LEFT = f"{_SEASON} AND channel_id IS NULL AND reopened = $3"


def finish(ceremony: Ceremony) -> Statement:
    sql = f"DELETE FROM ceremonies WHERE {_NOTHING_ELSE_LEFT}"
    return Statement(sql, (ceremony.guild, ceremony.season, ceremony.reopened))


def postpone(ceremony: Ceremony, until: int) -> Statement:
    sql = f"UPDATE ceremonies SET due = $4 WHERE {_NOTHING_ELSE_LEFT}"
    return Statement(sql, (ceremony.guild, ceremony.season, ceremony.reopened, until))


def reopen_for(guild: int, player: int) -> Statement:
    """Have the roles looked at again, if the player holds one or won the latest season."""
    return Statement(
        """INSERT INTO ceremonies (guild_id, season, ended, locale, settled)
        SELECT guild_id, season - 1, 0, '', 1 FROM guilds g WHERE guild_id = $1 AND (
            EXISTS (SELECT 1 FROM champions WHERE guild_id = $1 AND player_id = $2)
            OR EXISTS (SELECT 1 FROM podiums p WHERE p.guild_id = $1 AND player_id = $2
                AND p.season = g.season - 1 AND place = 1)
        )
        ON CONFLICT (guild_id, season) DO UPDATE SET due = 0, reopened = ceremonies.reopened + 1""",
        (guild, player),
    )


# The result

_SCORERS = f"""SELECT player_id, points FROM totals
    WHERE {_SEASON} AND period = 'all' AND points > 0 AND player_id NOT IN ({BARRED})"""


async def anybody_scored(db: Database, guild: int, season: int) -> bool:
    return bool(await db.fetch(f"{_SCORERS} LIMIT 1", guild, season))


async def scorers(db: Database, guild: int, season: int) -> list[tuple[int, int]]:
    """Each player who is not barred and their points, most points first."""
    rows: list[Row] = []
    await db.scan(rows.extend, f"{_SCORERS} ORDER BY points DESC, player_id", guild, season)
    return [(player, points) for player, points in rows]


def settle(ceremony: Ceremony, leaders: Sequence[tuple[int, int]]) -> list[Statement]:
    """Store each leader's place and points, given best first. It is refused a second time.

    A leader who has deleted their data meanwhile is left out, and their place stays empty.
    """
    guild, season = ceremony.guild, ceremony.season
    places: dict[int, int] = {}
    statements = []
    for position, (player, points) in enumerate(leaders, 1):
        place = places.setdefault(points, position)
        statements += [
            _lock_if_present(guild, player),
            Statement(
                f"""INSERT INTO podiums (guild_id, season, player_id, place, points)
                SELECT guild_id, season, player_id, CAST($4 AS INTEGER), points FROM totals
                WHERE {_SEASON} AND player_id = $3 AND period = 'all' ON CONFLICT DO NOTHING""",
                (guild, season, player, place),
            ),
        ]
    settled = f"UPDATE ceremonies SET settled = 1 WHERE {_SEASON} AND settled = 0"
    return [*statements, Statement(settled, (guild, season), guard=True)]


def _lock_if_present(guild: int, player: int) -> Statement:
    """Keep the write apart from the player's deletion, without bringing them back after one."""
    sql = "UPDATE players SET name = name WHERE guild_id = $1 AND player_id = $2"
    return Statement(sql, (guild, player))


async def result(db: Database, guild: int, season: int) -> list[Line]:
    """The places that were settled, less those of players who are barred or gone."""
    rows = await db.fetch(
        f"""SELECT place, player_id, name, points
        FROM podiums JOIN players USING (guild_id, player_id)
        WHERE {_SEASON} AND barred = 0 ORDER BY place, player_id""",
        guild,
        season,
    )
    return [Line(place, player, name, points, False) for place, player, name, points in rows]


async def champions(db: Database, guild: int, season: int) -> list[Line]:
    return [line for line in await result(db, guild, season) if line.rank == 1]


# The role


async def roles_given(db: Database, guild: int) -> set[tuple[int, int]]:
    """Each player who may hold a champion's role in the server, and the role."""
    rows = await db.fetch(
        """SELECT player_id, role_id FROM champions WHERE guild_id = $1
        UNION SELECT holder_id, role_id FROM role_removals WHERE guild_id = $1""",
        guild,
    )
    return {(player, role) for player, role in rows}


def note_role(guild: int, player: int, role: int) -> list[Statement]:
    """The whole write is refused if the player has deleted their data meanwhile."""
    sql = """INSERT INTO champions (guild_id, player_id, role_id) VALUES ($1, $2, $3)
        ON CONFLICT DO NOTHING"""
    present = _lock_if_present(guild, player)._replace(guard=True)
    return [present, Statement(sql, (guild, player, role))]


def drop_role(guild: int, player: int, role: int) -> list[Statement]:
    return [
        Statement(
            f"DELETE FROM {table} WHERE guild_id = $1 AND {who} = $2 AND role_id = $3",
            (guild, player, role),
        )
        for table, who in (("champions", "player_id"), ("role_removals", "holder_id"))
    ]


def give_up_roles(guild: int, player: int, fingerprint: str, at: int) -> list[Statement]:
    """For the write that deletes a player: keep just enough to take their roles back afterwards."""
    sql = """INSERT INTO role_removals (guild_id, holder_id, role_id, fingerprint, requested)
        SELECT guild_id, player_id, role_id, CAST($3 AS TEXT), CAST($4 AS BIGINT) FROM champions
        WHERE guild_id = $1 AND player_id = $2 ON CONFLICT DO NOTHING"""
    return [
        _lock_if_present(guild, player),
        Statement(sql, (guild, player, fingerprint, at)),
        reopen_for(guild, player),
    ]


async def guilds_removing_from(db: Database, player: int) -> list[int]:
    sql = "SELECT DISTINCT guild_id FROM role_removals WHERE holder_id = $1"
    return [guild for (guild,) in await db.fetch(sql, player)]
