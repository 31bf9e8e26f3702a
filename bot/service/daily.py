"""The daily puzzle: one for each server and day, and a private round of it for each player."""

from dataclasses import replace

from bot.game.actions import Start
from bot.game.dealing import daily_puzzle, deal_of
from bot.game.modes import DAILY
from bot.game.refusals import Refusal, Why
from bot.game.reports import Board, Daily, DailyResult
from bot.game.state import Game, Phase, Request
from bot.service.games import Games
from bot.service.starting import new_game
from bot.service.visit import Visit
from bot.store import dailies, erasures, guilds
from bot.store import games as stored_games


async def todays(games: Games, guild: int, at: int) -> Daily:
    """Rolled when first wanted and then stored, so nothing in the source predicts it."""
    settings = await games.guilds.settings(guild)
    day = settings.day_of(at)
    latest = await dailies.latest(games.db, guild)
    # After a move to an earlier time zone the latest puzzle can be tomorrow's. It stays.
    if latest and latest.day >= day:
        return latest
    puzzle = daily_puzzle(settings.rules(), games.rng)
    daily = Daily(latest.number + 1 if latest else 1, day, puzzle, settings.rules())
    await games.db.write(
        [
            guilds.add(guild),
            dailies.add(guild, daily),
            dailies.set_due(guild, 0),
            erasures.drop_dailies_before(guild, daily.number),
        ]
    )
    # Read it back: another request may have stored this number first. Around midnight that can be
    # a puzzle for the day before, and then one more is rolled.
    return await todays(games, guild, at)


async def start_daily(games: Games, visit: Visit) -> Game:
    """Start the player's clock, unless they have already seen today's puzzle."""
    visit.require_server()
    daily = await todays(games, visit.guild, visit.at)
    ends = (await games.guilds.settings(visit.guild)).end_of(daily.day)
    deal = deal_of(daily.puzzle, daily.rules, duration=ends - 1 - visit.at)
    game = replace(new_game(visit, Request(DAILY), deal), daily=daily.number)
    async with games.turns.of_player(visit.player.id):
        if await erasures.saw_daily(games.db, visit.player.id, visit.guild, daily.number):
            raise Refusal(Why.DAILY_ALREADY_SEEN, until=ends)
        outcome = await games.act(game.place, Start(game, visit.at))
    return outcome.events[-1].game


async def result_of(games: Games, visit: Visit, game: Game) -> DailyResult | None:
    """None while the player can still solve the puzzle."""
    if game.phase is Phase.OPEN and not game.round.out:
        return None
    settings = await games.guilds.settings(game.guild)
    return DailyResult(
        game,
        streak=await dailies.streak(games.db, game.guild, game.starter),
        board=await board_of(games, visit, game.daily),
        next_at=settings.end_of(settings.day_of(visit.at)),
    )


async def board_of(games: Games, visit: Visit, number: int) -> Board:
    return await dailies.board(games.db, visit.guild, number, visit.player.id)


async def solved(games: Games, visit: Visit, number: int) -> tuple[Game, int]:
    """The game in which the player solved that puzzle, and their streak.

    Raises `Refusal` if they have not, or have since opened a later puzzle, which replaced the game.
    """
    game = (await stored_games.load(games.db, visit.place(DAILY.slot))).game
    if game is None or game.daily != number or not game.round.win:
        raise Refusal(Why.ROUND_OVER, mode=DAILY)
    return game, await dailies.streak(games.db, game.guild, game.starter)


async def guilds_due(games: Games) -> list[int]:
    """The servers that need `open_day`."""
    return await dailies.guilds_due(games.db, games.now())


async def open_day(games: Games, guild: int) -> tuple[Daily, int] | None:
    """Make today's puzzle. If it is still to be announced, return it and the channel for that.

    The server then stays due until `finish_opening`, so a crash cannot lose the announcement.
    """
    daily = await todays(games, guild, games.now())
    channel = (await games.guilds.settings(guild)).daily_channel
    if channel is not None and not daily.announced:
        return daily, channel
    await finish_opening(games, guild, daily, announced=False)
    return None


async def finish_opening(games: Games, guild: int, daily: Daily, *, announced: bool) -> None:
    """Leave the server alone until its next midnight."""
    tomorrow = (await games.guilds.settings(guild)).end_of(daily.day)
    noted = [dailies.set_announced(guild, daily.number)] if announced else []
    await games.db.write([*noted, dailies.set_due(guild, tomorrow)])
