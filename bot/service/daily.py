"""The daily puzzle: one for each server and day, and a private round of it for each player."""

import asyncio

from bot.game.actions import Start
from bot.game.dealing import daily_puzzle, terms
from bot.game.state import Game, Request
from bot.service.games import Games
from bot.service.starting import Visit
from bot.store import dailies, guilds
from bot.store.dailies import Daily


async def todays(games: Games, guild: int, at: int) -> Daily:
    """Rolled when first wanted and then stored, so nothing in the source predicts it."""
    settings = await games.guilds.settings(guild)
    day = settings.day_of(at)
    latest = await dailies.latest(games.db, guild)
    # After a move to an earlier time zone the latest puzzle can be tomorrow's. It stays.
    if latest and latest.day >= day:
        return latest
    puzzle = await asyncio.to_thread(daily_puzzle, settings.rules(), games.rng)
    daily = Daily(latest.number + 1 if latest else 1, day, puzzle, settings.rules())
    await games.db.write([guilds.add(guild), dailies.add(guild, daily), dailies.set_due(guild, 0)])
    # Another request may have taken the number first, and around midnight for the day before.
    return await todays(games, guild, at)


async def start_daily(games: Games, visit: Visit) -> Game:
    """Start the player's clock, unless they have already seen today's puzzle."""
    daily = await todays(games, visit.guild, visit.at)
    settings = await games.guilds.settings(visit.guild)
    duration = settings.end_of(daily.day) - 1 - visit.at
    game = Game(
        id=visit.id,
        guild=visit.guild,
        channel=visit.channel,
        request=Request(mode="daily"),
        starter=visit.player.id,
        names={visit.player.id: visit.player.name},
        locale=visit.locale,
        seats=(visit.player.id,),
        daily=daily.number,
        upcoming=terms(daily.puzzle, daily.rules, duration=duration),
    )
    events = (await games.act(visit.seat, Start(game, visit.at))).events
    return events[-1].game
