"""Seasons: ending one starts a server's boards afresh, and is followed by a ceremony.

The write that ends a season also stores its `Ceremony`, which stays until three steps are done:

1. `settle` finds which leaders are still in the server, and stores the result. It is then fixed.
2. `post_podium` puts the podium in the outbox. `podium_of` makes it from the stored result.
3. `move_roles` makes those who hold the champions' role match those who should.

Each step can be cut short and run again. When a champion is barred, has a bar lifted or deletes
their data, that same write reopens the latest ceremony for its last step.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeAlias

from bot.game.outbox import Post, SeasonPodium
from bot.game.refusals import Refusal, Why
from bot.game.results import Ceremony, Podium
from bot.game.settings import GuildSettings
from bot.service.caller import Caller
from bot.service.engine.games import Games
from bot.service.guilds import current_settings, end_if_due, start_next
from bot.store import outbox, scores, seasons
from bot.store.database import Conflict, Database

#: How many players a podium names.
_PLACES = 10
#: A podium also names the champions of this many seasons before.
_PAST_SEASONS = 5
#: How long to wait when Discord refuses to move a role, which only an admin can put right.
_AFTER_A_REFUSAL = 3_600_000
#: Whether a player has left the server.
HasLeft: TypeAlias = Callable[[int], Awaitable[bool]]
#: Gives a player a role, or with False takes it back. It returns False if Discord refuses.
SetRole: TypeAlias = Callable[[int, int, bool], Awaitable[bool]]


async def settings_now(games: Games, guild: int) -> GuildSettings:
    """The server's settings, once any monthly season that is overdue has been ended."""
    return await current_settings(games.db, games.guilds, guild, games.now())


def existing_season(settings: GuildSettings, season: int | None) -> int:
    """The season asked for, or else the current one."""
    if season and season > settings.season:
        raise Refusal(Why.NO_SUCH_SEASON, number=settings.season)
    return season or settings.season


async def end_season(games: Games, caller: Caller, season: int) -> Ceremony:
    """The season is named, so that two requests cannot end two. Its podium goes in this channel."""
    ceremony = Ceremony(caller.guild, season, caller.at, caller.channel, caller.locale)
    async with games.guilds.changing(caller.guild) as settings:
        try:
            await start_next(games.db, settings, ceremony)
        except Conflict:
            raise Refusal(Why.OUT_OF_DATE) from None
    return ceremony


async def guilds_due(games: Games) -> list[int]:
    """The servers that need `end_month`."""
    return await seasons.guilds_due(games.db, games.now())


async def end_month(games: Games, guild: int, locale: str | None) -> Ceremony | None:
    """End a monthly season that is due. `locale` is the server's own, if it has one."""
    return await end_if_due(games.db, games.guilds, guild, games.now(), locale or "")


async def unfinished(games: Games, guild: int | None = None) -> list[Ceremony]:
    """The ceremonies that have a step to do now, oldest first."""
    return await seasons.ceremonies(games.db, games.now(), guild)


async def settle(games: Games, ceremony: Ceremony, has_left: HasLeft) -> None:
    """Store the season's result, passing over those who have left, unless it is stored already."""
    if ceremony.settled:
        return
    leaders: list[tuple[int, int]] = []
    for player, points in await seasons.scorers(games.db, ceremony.guild, ceremony.season):
        # All who share first place are champions, even if the podium has no room to name them.
        if len(leaders) >= _PLACES and points < leaders[0][1]:
            break
        if not await has_left(player):
            leaders.append((player, points))
    # This locks several players, so it takes its turn with the ends of rounds, which do too.
    async with games.turns.at(("many players", ceremony.guild)):
        with suppress(Conflict):
            await games.db.write(seasons.settle(ceremony, leaders))


async def podium_of(games: Games, guild: int, season: int) -> Podium:
    db, past = games.db, {}
    for earlier in reversed(range(max(season - _PAST_SEASONS, 1), season)):
        if champions := await seasons.champions(db, guild, earlier):
            past[earlier] = [line.name for line in champions]
    return Podium(season, (await seasons.result(db, guild, season))[:_PLACES], past)


async def post_podium(games: Games, ceremony: Ceremony, channel: int, locale: str) -> Post:
    post = games.new_post(ceremony.guild, channel, SeasonPodium(ceremony.season, locale))
    await games.db.write([seasons.set_posted(ceremony), outbox.add(post)])
    return post


async def move_roles(games: Games, ceremony: Ceremony, role: int | None, set_role: SetRole) -> None:
    """Leave the role with just this season's champions. That finishes the ceremony.

    If Discord refuses, the ceremony is tried again later. One for a season that is no longer the
    latest leaves the roles to its successor.
    """
    db, guild = games.db, ceremony.guild
    is_latest = ceremony.season >= (await games.guilds.settings(guild)).season - 1
    if is_latest and not await _match_roles(db, ceremony, role, set_role):
        await db.write([seasons.postpone(ceremony, games.now() + _AFTER_A_REFUSAL)])
    else:
        await db.write([seasons.finish(ceremony)])


async def _match_roles(db: Database, ceremony: Ceremony, role: int | None, set_: SetRole) -> bool:
    """False if Discord refused anything.

    A role is noted before it is given, and forgotten only after it is taken back. So wherever this
    is cut short, nobody holds a role that the next attempt does not know of.
    """
    guild, all_done = ceremony.guild, True
    champions = await seasons.champions(db, guild, ceremony.season)
    wanted = {(line.player, role) for line in champions} if role else set()
    given = await seasons.roles_given(db, guild)
    for player, old_role in given - wanted:
        if await set_(player, old_role, False):
            await db.write(seasons.drop_role(guild, player, old_role))
            if await scores.name_of(db, guild, player) is None:
                await db.wipe_deleted()  # That was the last of a deleted player's data.
        else:
            all_done = False
    for player, new_role in wanted:
        try:
            await db.write(seasons.note_role(guild, player, new_role))
        except Conflict:  # They have just deleted their data.
            continue
        if not await set_(player, new_role, True):
            all_done = False
            if (player, new_role) not in given:
                await db.write(seasons.drop_role(guild, player, new_role))
    return all_done


async def guilds_removing_role(games: Games, player: int) -> list[int]:
    """The servers in which a player who has deleted their data still holds a champion's role."""
    return await seasons.guilds_removing_from(games.db, player)
