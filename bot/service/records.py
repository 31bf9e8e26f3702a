"""What each event leaves in the database, beside the game's own state."""

import asyncio

from bot.game import rating
from bot.game.events import Challenged, Event, Rolled, RoundEnded, Scored
from bot.game.settings import GuildSettings
from bot.game.state import Find, Game, Player
from bot.store import games, guilds, scores
from bot.store.database import Database, Statement

#: Rating costs the square of the number of players; past this many it leaves the event loop.
_FEW_PLAYERS = 12


def statements_for(event: Event, settings: GuildSettings) -> list[Statement]:
    match event:
        case Challenged(game):
            return [guilds.add(game.guild)]
        case Rolled(game):
            return [guilds.add(game.guild), games.add_round(game)]
        case Scored(game, find):
            return _scored(game, find, settings)
    return []


def _scored(game: Game, find: Find, settings: GuildSettings) -> list[Statement]:
    statements = [
        games.add_find(game, find, settings.season),
        scores.set_name(game.guild, Player(find.player, game.names[find.player])),
    ]
    if not game.round.deal.scoring:
        return statements
    # The daily puzzle is no race, so solving it is not a win.
    wins = int(find.won and not game.daily)
    entry = scores.Entry(find.player, find.at, find.points, wins, game.request.mode, find.source)
    statements += scores.enter(game.guild, settings, entry)
    if find.won and game.round.deal.solutions:
        time = game.round.time_of(find)
        statements.append(scores.offer_time(game.guild, settings.season, find.player, time))
    if game.daily:
        statements.append(scores.extend_streak(game.guild, find.player, game.daily))
    return statements


def contest_in(events: list[Event]) -> Game | None:
    """The game, if a round has just ended that moves its players' ratings."""
    ended = (event.game for event in events if isinstance(event, RoundEnded))
    return next((game for game in ended if rating.merits(game.round)), None)


async def new_ratings(db: Database, game: Game, season: int) -> list[Statement]:
    merit = rating.merits(game.round)
    before = await scores.skills(db, game.guild, season, merit)
    if len(merit) <= _FEW_PLAYERS:
        after = rating.rate(merit, before)
    else:
        after = await asyncio.to_thread(rating.rate, merit, before)
    return [
        statement
        for player, skill in after.items()
        for statement in scores.set_skill(
            game.guild, season, Player(player, game.names[player]), skill
        )
    ]
