"""What each event leaves behind, beside the game's own state: rows, ratings and a metric."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, assert_never

from bot.game import events, rating
from bot.game.events import Event
from bot.game.settings import GuildSettings
from bot.game.state import NOBODY, Find, Game
from bot.service.play import looks
from bot.store import guilds
from bot.store.database import Database, Statement
from bot.store.play import games, marks, parties
from bot.store.scoring import scores, solo

#: Rating costs the square of the number of players; past this many it leaves the event loop.
_FEW_PLAYERS = 12


class Record(NamedTuple):
    statements: Sequence[Statement] = ()
    #: The game, if its round has just ended and moves its players' ratings.
    to_rate: Game | None = None
    #: It writes rows of several players, so it takes its turn with other such writes.
    for_many: bool = False
    #: What became of an answer, as the metrics name it.
    verdict: str | None = None
    #: It is an answer that earned nothing and cost nothing.
    fruitless: bool = False


def record_of(event: Event, settings: GuildSettings) -> Record:
    game = event.game
    match event:
        case events.Challenged() | events.LobbyOpened():
            return Record([guilds.add(game.guild)])
        case events.Rolled():
            return Record([guilds.add(game.guild), games.add_round(game)])
        case events.Scored():
            owed = [marks.owe(game, event.find)] if event.in_chat else []
            return Record(_scored(event, settings) + owed, verdict="scored")
        case events.Missed():
            return Record(verdict=event.verdict.kind.value, fruitless=True)
        case events.Repeated():
            return Record(verdict="repeated", fruitless=True)
        case events.Unscored():
            return Record(verdict="unscored", fruitless=True)
        case events.Miscalled():
            return Record(verdict="miscalled")
        case events.Hinted():
            return Record(looks.notes_of(game, [event.player], game.round.touched))
        case events.RoundEnded():
            return _round_ended(game)
        case events.GameEnded():
            return Record(parties.add_members(game), for_many=bool(game.members))
        case (
            events.CalledOff()
            | events.Accepted()
            | events.Joined()
            | events.Left()
            | events.ShownAgain()
            | events.Moved()
            | events.Queued()
            | events.Updated()
            | events.InvitationUpdated()
            | events.Redelivered()
            | events.SatOut()
        ):
            return Record()
    assert_never(event)


def _scored(scored: events.Scored, settings: GuildSettings) -> list[Statement]:
    game, find = scored.game, scored.find
    statements = [
        scores.set_name(game.guild, game.player(find.player)),
        games.add_find(scored, settings.season),
    ]
    if not game.round.deal.scoring:
        return statements
    statements += _pay(game, find, scored.earned, settings, timed=scored.timed)
    if scored.solo and scored.earned and settings.solo_points is not None:
        today = settings.start_of(settings.day_of(find.at))
        statements.append(solo.require_within(game.guild, find.player, today, settings.solo_points))
    if game.mode.counts_streak:
        statements += scores.extend_streak(game.guild, find.player, game.daily)
    return statements


def _pay(
    game: Game, find: Find, points: int, settings: GuildSettings, *, timed: bool = True
) -> list[Statement]:
    """Enter the points, and if the find has won, the win and its time."""
    wins = int(find.won and game.mode.counts_wins)
    entry = scores.Entry(find.player, find.at, points, wins, game.mode.name, find.source)
    statements = scores.enter(game.guild, settings, entry)
    # Calling a roll impossible is not solving it, so it sets no best time.
    if find.won and timed and game.round.deal.solutions:
        time = game.round.time_of(find)
        statements.append(scores.offer_time(game.guild, settings.season, find.player, time))
    return statements


def _round_ended(game: Game) -> Record:
    round_, statements = game.round, []
    if round_.win is None:
        # The end of such a round shows a solution.
        shown_to = [game.starter, *round_.out, *round_.answered]
        statements = looks.notes_of(game, shown_to, game.wakes)
    to_rate = game if rating.merits(game) else None
    return Record(statements, to_rate, for_many=bool(to_rate or statements))


async def bonuses_of(db: Database, game: Game, settings: GuildSettings) -> Record:
    """What a sealed round's end adds to its finds: in the season of each, and not if it is void."""
    seasons = await parties.seasons_of_finds(db, game.aim)
    statements = []
    for find in game.round.finds:
        # The find that has ended the round is not stored yet, and belongs to the current season.
        season = seasons.get(find.player, settings.season)
        if find.player != NOBODY and season and (find.won or find.bonuses):
            statements += [
                scores.lock_player(game.guild, game.player(find.player)),
                parties.settle_find(game, find),
                *_pay(game, find, len(find.bonuses), replace(settings, season=season)),
            ]
    return Record(statements, for_many=bool(statements))


async def withheld_points_of(db: Database, game: Game, settings: GuildSettings) -> Record:
    """Pay in full a first answer that looked like playing alone, now that others have followed."""
    sources = {(find.player, find.at): find.source for find in game.round.finds}
    statements = []
    for player, at, points, season in await solo.withheld_in(db, game.aim):
        if source := sources.get((player, at)):
            entry = scores.Entry(player, at, points, 0, game.mode.name, source)
            statements.append(scores.lock_player(game.guild, game.player(player)))
            statements += scores.enter(game.guild, replace(settings, season=season), entry)
    return Record([*statements, solo.release(game.aim)], for_many=True)


async def new_ratings(db: Database, game: Game, season: int) -> list[Statement]:
    merit = rating.merits(game)
    before = await scores.skills(db, game.guild, season, merit)
    if len(merit) <= _FEW_PLAYERS:
        after = rating.rate(merit, before)
    else:
        after = await asyncio.to_thread(rating.rate, merit, before)
    statements = []
    for player, skill in after.items():
        statements += scores.set_skill(game.guild, season, game.player(player), skill)
    return statements
