"""Who is playing a round, and whether a player has it to themselves.

People think in silence. So the bot is slow to conclude that a player is alone, since only then do
hints, giving up and the next roll come without a wait.
"""

from bot.game.modes import Contest, Length
from bot.game.play import party
from bot.game.play.sides import players_of
from bot.game.state import DIRECT_MESSAGES, TERMINAL, Game

#: How long an answer in the round before keeps a player taking part.
RECENT = 600_000
#: In company, the first part of a round has no hints, and giving up cannot end it.
THINKING_TIME = 30_000


def taking_part(game: Game, at: int) -> set[int]:
    """The players whom the round waits for."""
    if not game.mode.open_to_all:
        return players_of(game)
    if game.mode.contest is Contest.SEALED:
        return party.present(game)
    round_ = game.round
    players = {player for player, when in round_.earlier.items() if at - when <= RECENT}
    players.update(round_.answered)
    if round_.roller is not None:
        players.add(round_.roller)
    return players


def in_company(game: Game, player: int, at: int, others_wrote: int | None) -> bool:
    """Whether somebody other than the player may be working on the latest round."""
    if game.mode.private or game.guild in (DIRECT_MESSAGES, TERMINAL):
        return False
    several_rounds = game.mode.length is Length.UNTIL_STOPPED or game.request.rounds > 1
    if several_rounds and game.round.number == 1:
        return True
    roll_before = game.before.round.started if game.before else 0
    if others_wrote is not None and others_wrote >= roll_before:
        return True
    return bool(taking_part(game, at) - {player})


def given_up_at(game: Game) -> int | None:
    """When the round ends, if everybody in it gave up too early to end it at once."""
    round_, at = game.round, game.round.started + THINKING_TIME
    if not round_.gave_up or game.mode.contest is Contest.SEALED:
        return None
    return at if taking_part(game, at) <= set(round_.gave_up) else None
