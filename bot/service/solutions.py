"""Listing a puzzle's solutions without spoiling it for anybody else."""

from dataclasses import replace
from typing import NamedTuple

from bot.game.actions import Look
from bot.game.events import SatOut
from bot.game.play.moves import may_stop
from bot.game.refusals import Refusal, Why
from bot.game.reports import Listing, Subject
from bot.game.state import Aim, Game
from bot.service.daily import start_daily
from bot.service.games import Games
from bot.service.starting import is_daily, open_with
from bot.service.visit import Visit
from bot.store import games as stored_games
from solver import Puzzle


class Peek(NamedTuple):
    #: Others are still working on the puzzle.
    secret: bool
    sat_out: bool
    #: The open round of it in the asker's channel.
    here: Game | None


async def subject_asked_for(
    games: Games, visit: Visit, puzzle: Puzzle | None, fractions: bool | None
) -> Subject:
    """The given puzzle, or else the channel's latest. That one keeps the rules it was played by."""
    subject = await stored_games.latest_round(games.db, visit.guild, visit.channel)
    if puzzle and (subject is None or subject.puzzle != puzzle):
        subject = Subject(puzzle, (await games.guilds.settings(visit.guild)).rules())
    if subject is None:
        raise Refusal(Why.NO_ROLL_YET)
    if fractions is None:
        return subject
    return subject._replace(rules=replace(subject.rules, fractions=fractions))


async def subject_of(games: Games, visit: Visit, round_: Aim) -> Subject:
    if subject := await stored_games.past_round(games.db, visit.guild, round_):
        return subject
    raise Refusal(Why.OUT_OF_DATE)


async def list_solutions(games: Games, visit: Visit, subject: Subject) -> Listing:
    secret, sat_out, here = await look(games, visit, subject.puzzle)
    finders = await stored_games.finders(games.db, subject.played_in) if subject.played_in else {}
    stoppable = here and may_stop(here, visit.player.id, moderator=visit.moderator)
    return Listing(subject, finders, secret, sat_out, here if stoppable else None)


async def look(games: Games, visit: Visit, puzzle: Puzzle) -> Peek:
    """Sit the player out wherever the puzzle is open in their server."""
    rounds = open_with(games, visit, puzzle)
    here = next((game for game in rounds if game.channel == visit.channel), None)
    daily = await is_daily(games, visit, puzzle)
    if daily:
        try:
            # Their game of it has to exist, to remember that they are out.
            rounds.append(await start_daily(games, visit))
        except Refusal as refusal:
            if refusal.why is not Why.DAILY_ALREADY_SEEN:
                raise
    sat_out = [await _sit_out(games, visit, game) for game in rounds]
    return Peek(daily or bool(rounds), any(sat_out), here)


async def _sit_out(games: Games, visit: Visit, game: Game) -> bool:
    try:
        outcome = await games.act(game.place, Look(visit.player, visit.at, game.aim))
    except Refusal as refusal:
        # The place has moved on meanwhile, to a puzzle that the player has not seen.
        if refusal.why in (Why.ROUND_OVER, Why.NO_GAME):
            return False
        raise
    return any(isinstance(event, SatOut) for event in outcome.events)
