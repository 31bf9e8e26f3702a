"""Ending a season, and what follows: its podium and its champions' role."""

from bot.game.reports import Ceremony
from bot.store.database import Database, Statement


def end(ceremony: Ceremony, next_due: int | None) -> list[Statement]:
    """The whole write is refused unless that season is the current one."""
    guild, season = ceremony.guild, ceremony.season
    return [
        Statement(
            "UPDATE guilds SET season = season + 1, season_due = $3 "
            "WHERE guild_id = $1 AND season = $2",
            (guild, season, next_due),
            guard=True,
        ),
        Statement(
            """INSERT INTO ceremonies (guild_id, season, ended, channel_id, locale)
            VALUES ($1, $2, $3, $4, $5)""",
            ceremony,
        ),
    ]


def set_due(guild: int, at: int | None) -> Statement:
    return Statement("UPDATE guilds SET season_due = $2 WHERE guild_id = $1", (guild, at))


async def guilds_due(db: Database, now: int) -> list[int]:
    sql = "SELECT guild_id FROM guilds WHERE season_due <= $1 AND left_at IS NULL"
    return [guild for (guild,) in await db.fetch(sql, now)]


async def ceremonies(db: Database, guild: int | None) -> list[Ceremony]:
    sql = "SELECT guild_id, season, ended, channel_id, locale FROM ceremonies"
    if guild is None:
        rows = await db.fetch(f"{sql} ORDER BY season")
    else:
        rows = await db.fetch(f"{sql} WHERE guild_id = $1 ORDER BY season", guild)
    return [Ceremony(*row) for row in rows]


_CEREMONY = "WHERE guild_id = $1 AND season = $2"


def set_posted(ceremony: Ceremony) -> Statement:
    sql = f"UPDATE ceremonies SET channel_id = NULL {_CEREMONY}"
    return Statement(sql, (ceremony.guild, ceremony.season))


def finish(ceremony: Ceremony) -> Statement:
    return Statement(f"DELETE FROM ceremonies {_CEREMONY}", (ceremony.guild, ceremony.season))


async def winners(db: Database, guild: int, season: int) -> dict[int, str]:
    """The names of those with the most points, by their ids."""
    in_season = "guild_id = $1 AND season = $2 AND period = 'all'"
    rows = await db.fetch(
        f"""SELECT player_id, name FROM totals JOIN players USING (guild_id, player_id)
        WHERE {in_season} AND points > 0
        AND points = (SELECT max(points) FROM totals WHERE {in_season}) ORDER BY player_id""",
        guild,
        season,
    )
    return {row[0]: row[1] for row in rows}


async def roles_given(db: Database, guild: int) -> set[tuple[int, int]]:
    """Each player who holds a champion's role in the server, and the role."""
    rows = await db.fetch("SELECT player_id, role_id FROM champions WHERE guild_id = $1", guild)
    return {(player, role) for player, role in rows}


async def roles_of(db: Database, player: int) -> list[tuple[int, int]]:
    """Each server in which the player holds a champion's role, and the role."""
    rows = await db.fetch("SELECT guild_id, role_id FROM champions WHERE player_id = $1", player)
    return [(guild, role) for guild, role in rows]


def note_role(guild: int, player: int, role: int) -> Statement:
    """Does nothing if the player has deleted their data meanwhile."""
    return Statement(
        """INSERT INTO champions (guild_id, player_id, role_id)
        SELECT guild_id, player_id, CAST($3 AS BIGINT) FROM players
        WHERE guild_id = $1 AND player_id = $2 ON CONFLICT DO NOTHING""",
        (guild, player, role),
    )


def drop_role(guild: int, player: int, role: int) -> Statement:
    sql = "DELETE FROM champions WHERE guild_id = $1 AND player_id = $2 AND role_id = $3"
    return Statement(sql, (guild, player, role))
