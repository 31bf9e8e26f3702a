"""Looking at a puzzle's solutions without spoiling it for anybody else."""

from typing import NamedTuple

from bot.game.actions import Look
from bot.game.events import Refusal, SatOut, Why
from bot.game.state import Game
from bot.game.step import aim_of
from bot.service.daily import start_daily
from bot.service.games import Games
from bot.service.starting import Visit, is_daily, open_with
from solver import Puzzle


class Peek(NamedTuple):
    #: Others are still working on the puzzle, so only the asker may see the solutions.
    secret: bool
    sat_out: bool
    #: The open round of it in the asker's channel.
    here: Game | None


async def look(games: Games, visit: Visit, puzzle: Puzzle) -> Peek:
    """Sit the player out wherever the puzzle is open in their server."""
    rounds = open_with(games, visit, puzzle)
    here = next((game for game in rounds if game.channel == visit.channel), None)
    if await is_daily(games, visit, puzzle):
        rounds.append(await start_daily(games, visit))
    sat_out = [await _sit_out(games, visit, game) for game in rounds]
    return Peek(bool(rounds), any(sat_out), here)


async def _sit_out(games: Games, visit: Visit, game: Game) -> bool:
    try:
        outcome = await games.act(game.place, Look(visit.player, visit.at, aim_of(game)))
    except Refusal as refusal:
        # The place has moved on meanwhile, to a puzzle that the player has not seen.
        if refusal.why in (Why.ROUND_OVER, Why.NO_GAME):
            return False
        raise
    return any(isinstance(event, SatOut) for event in outcome.events)
