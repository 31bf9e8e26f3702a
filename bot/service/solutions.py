"""Listing a puzzle's solutions without spoiling it for anybody else."""

from dataclasses import replace
from typing import NamedTuple

from bot.game.actions import Look
from bot.game.events import SatOut
from bot.game.modes import DAILY
from bot.game.refusals import Refusal, Why
from bot.game.results import AskedPuzzle, Listing
from bot.game.rules.moves import has_a_chance, may_stop
from bot.game.state import TERMINAL, Game, Phase, RoundId
from bot.service.caller import Caller
from bot.service.daily import start_daily
from bot.service.engine.games import Games
from bot.service.engine.records import note_look
from bot.service.playing import practice_in_hand
from bot.service.starting import is_public_to, open_with, playable_daily
from bot.store import classwork
from bot.store import games as stored_games
from solver import Puzzle

#: For this long after a roll has closed, a player who asks for solutions may still mean that one.
_STILL_CURIOUS = 120_000


class Peek(NamedTuple):
    #: Others are still working on the puzzle.
    secret: bool
    sat_out: bool
    #: The open round of it in the asker's channel.
    here: Game | None


async def puzzle_asked_for(
    games: Games, caller: Caller, puzzle: Puzzle | None, fractions: bool | None
) -> AskedPuzzle:
    """The given puzzle, or else the latest here. That one keeps the rules it was played by."""
    if practice := practice_in_hand(games, caller):
        asked: AskedPuzzle | None = AskedPuzzle(
            practice.round.deal.puzzle, practice.round.deal.rules
        )
    else:
        asked = await stored_games.latest_round(games.db, caller.guild, caller.channel)
    if puzzle and (asked is None or asked.puzzle != puzzle):
        asked = AskedPuzzle(puzzle, (await games.guilds.settings(caller.guild)).rules())
    if asked is None:
        raise Refusal(Why.NO_ROLL_YET)
    if fractions is None:
        return asked
    return asked._replace(rules=replace(asked.rules, fractions=fractions))


def rolls_to_choose_from(games: Games, caller: Caller) -> list[Game]:
    """The channel's rolls that a player who names none may mean, newest first, if more than one.

    A roll can appear while they are typing the command. So the one before it is among them, for a
    while, even if it has closed.
    """
    latest = games.game_at(caller.place())
    if latest is None or practice_in_hand(games, caller):
        return []
    rounds = latest.kept_rounds
    is_running = bool(rounds) and rounds[0].round.is_open and len(rounds) > 1
    follows = is_running and caller.at - (rounds[1].round.closes or 0) <= _STILL_CURIOUS
    choices = [e for n, e in enumerate(rounds) if e.round.is_open or (n == 1 and follows)]
    return choices if len(choices) > 1 else []


async def puzzle_of(games: Games, caller: Caller, round_: RoundId) -> AskedPuzzle:
    if asked := await stored_games.past_round(games.db, caller.guild, round_):
        return asked
    raise Refusal(Why.OUT_OF_DATE)


async def list_solutions(games: Games, caller: Caller, asked: AskedPuzzle) -> Listing:
    secret, sat_out, here = await look(games, caller, asked.puzzle)
    finders = await _finders(games, caller, asked)
    stoppable = here and may_stop(here, caller.player.id, moderator=caller.moderator)
    homework = await classwork.is_set_for_home(
        games.db, caller.guild, caller.player.id, asked.puzzle, caller.at
    )
    game = here if stoppable else None
    return Listing(asked, finders, secret or homework, sat_out, game, homework)


async def _finders(games: Games, caller: Caller, asked: AskedPuzzle) -> dict[str, list[str]]:
    """Who gave which solution, without giving away any other player's that is still sealed."""
    if asked.played_in is None:
        return {}
    rounds = open_with(games, asked.puzzle, caller.at)
    game = next((each for each in rounds if each.round_id == asked.played_in), None)
    if game and game.mode.scoring.sealed:
        return {}
    if game is None or not any(map(game.round.hides, game.round.finds)):
        return await stored_games.finders(games.db, asked.played_in)
    finders: dict[str, list[str]] = {}
    for find in game.round.finds:
        may_see = not find.sealed or find.player == caller.player.id
        if may_see and find.player in game.names:
            finders.setdefault(find.key, []).append(game.names[find.player])
    return finders


async def would_sit_out(games: Games, caller: Caller, puzzle: Puzzle) -> bool:
    """Whether a look would cost the player a chance to score."""
    rounds = _within_reach(games, caller, puzzle)
    if any(has_a_chance(game, caller.player.id, caller.at) for game in rounds):
        return True
    daily = await playable_daily(games, caller, puzzle)
    if daily is None or not daily.is_todays:
        return False
    theirs = (await games.load(caller.place(DAILY.slot))).game
    return theirs is None or theirs.daily != daily.number


def _within_reach(games: Games, caller: Caller, puzzle: Puzzle) -> list[Game]:
    """The puzzle's open rounds in the caller's server, and those anywhere that they are in."""
    rounds = open_with(games, puzzle, caller.at)
    return [game for game in rounds if is_public_to(caller, game) or caller.player.id in game.names]


async def look(games: Games, caller: Caller, puzzle: Puzzle) -> Peek:
    """Sit the player out of the puzzle's open rounds.

    Those that this process cannot reach find the stored look later: see `service.engine.records`.
    """
    if caller.guild != TERMINAL:
        await games.db.write(note_look(caller.player.id, puzzle, caller.at))
    rounds = _within_reach(games, caller, puzzle)
    in_channel = (game for game in rounds if game.place == caller.place())
    here = next((game for game in in_channel if game.phase is Phase.OPEN), None)
    daily = await playable_daily(games, caller, puzzle)
    if daily and daily.is_todays:
        # Their game of it has to exist, to remember that they are out.
        theirs = await _open_daily(games, caller)
        if theirs and theirs.round.deal.puzzle == puzzle:
            rounds.append(theirs)
    sat_out = [await _sit_out(games, caller, game) for game in rounds]
    secret = daily is not None or any(game.mode.scoring.competitive for game in rounds)
    return Peek(secret, any(sat_out), here)


async def _open_daily(games: Games, caller: Caller) -> Game | None:
    """None if the player is barred, or has had their go with no game left to show for it."""
    try:
        return await start_daily(games, caller)
    except Refusal as refusal:
        if refusal.why in (Why.DAILY_ALREADY_SEEN, Why.BARRED):
            return None
        raise


async def _sit_out(games: Games, caller: Caller, game: Game) -> bool:
    try:
        outcome = await games.act(game.place, Look(caller.player, caller.at, game.round_id))
    except Refusal as refusal:
        # The place has moved on meanwhile, to a puzzle that the player has not seen.
        if refusal.why in (Why.ROUND_OVER, Why.NO_GAME):
            return False
        raise
    return any(isinstance(event, SatOut) for event in outcome.events)
