"""What each event leaves behind, beside the game's own state: rows, ratings and a metric."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple, assert_never

from bot.game import events, rating
from bot.game.events import Event
from bot.game.settings import GuildSettings
from bot.game.state import Find, Game, Player
from bot.store import games, guilds, scores
from bot.store.database import Database, Statement

#: Rating costs the square of the number of players; past this many it leaves the event loop.
_FEW_PLAYERS = 12


class Record(NamedTuple):
    statements: Sequence[Statement] = ()
    #: The game, if its round has just ended and moves its players' ratings.
    to_rate: Game | None = None
    #: What became of an answer, as the metrics name it.
    verdict: str | None = None
    #: It is an answer that earned nothing and cost nothing.
    fruitless: bool = False


def record_of(event: Event, settings: GuildSettings) -> Record:
    game = event.game
    match event:
        case events.Challenged():
            return Record([guilds.add(game.guild)])
        case events.Rolled():
            return Record([guilds.add(game.guild), games.add_round(game)])
        case events.Scored():
            return Record(_scored(game, event.find, settings), verdict="scored")
        case events.Missed():
            return Record(verdict=event.verdict.kind.value, fruitless=True)
        case events.Repeated():
            return Record(verdict="repeated", fruitless=True)
        case events.Unscored():
            return Record(verdict="unscored", fruitless=True)
        case events.Miscalled():
            return Record(verdict="miscalled")
        case events.RoundEnded():
            return Record(to_rate=game if rating.merits(game.round) else None)
        case (
            events.CalledOff()
            | events.ShownAgain()
            | events.Queued()
            | events.Updated()
            | events.Redelivered()
            | events.Hinted()
            | events.SatOut()
            | events.GameEnded()
        ):
            return Record()
    assert_never(event)


def _scored(game: Game, find: Find, settings: GuildSettings) -> list[Statement]:
    statements = [
        scores.set_name(game.guild, Player(find.player, game.names[find.player])),
        games.add_find(game, find, settings.season),
    ]
    if not game.round.deal.scoring:
        return statements
    wins = int(find.won and game.mode.counts_wins)
    entry = scores.Entry(find.player, find.at, find.points, wins, game.mode.name, find.source)
    statements += scores.enter(game.guild, settings, entry)
    # Calling a roll impossible is not solving it, so it sets no best time.
    if find.won and game.round.deal.solutions:
        time = game.round.time_of(find)
        statements.append(scores.offer_time(game.guild, settings.season, find.player, time))
    if game.mode.counts_streak:
        statements.append(scores.extend_streak(game.guild, find.player, game.daily))
    return statements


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
