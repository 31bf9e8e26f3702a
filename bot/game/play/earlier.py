"""The round before the latest, which players may still be answering.

A player on a phone can be typing when the next roll comes. Their answer is judged against the roll
that it was meant for: it scores if it is in time for that one, and is never wrong for the new one.
"""

from dataclasses import replace
from typing import TypeAlias

from bot.game.actions import Answer, Look, Posted
from bot.game.events import Result, Scored
from bot.game.modes import Contest
from bot.game.play import answers, moves, party, timing
from bot.game.play.rounds import with_round
from bot.game.state import Find, Game, Phase, Player

#: For this long after a round, even a wrong answer with its dice is taken to be meant for it.
_STILL_TYPING = 60_000

#: The actions that can be about the round before.
MayBeLate: TypeAlias = Answer | Look | Posted


def is_meant(game: Game, action: MayBeLate) -> bool:
    """Whether the action is about the round before, and not the latest."""
    before = game.before
    if before is None:
        return False
    if isinstance(action, Posted):
        return before.aim == (action.game, action.number)
    # An old button says which round it is for. The latest roll's Answer button does not: it is
    # the only one left, so a slow player has to send their answer to the roll before through it.
    if action.aim not in (None, game.aim) or isinstance(action, Look):
        return action.aim == before.aim
    if _sent_before_the_roll(game, action):
        return True
    old = answers.verdict_with_dice(before, action.text)
    if old is None:
        return False
    new = answers.verdict_with_dice(game, action.text)
    if answers.is_correct(old):
        return not answers.is_correct(new)
    return new is None and action.at <= (before.round.closes or 0) + _STILL_TYPING


def _sent_before_the_roll(game: Game, action: Answer) -> bool:
    return not action.direct and game.latest is not None and action.at < game.round.started


def apply(game: Game, action: MayBeLate, now: int) -> Result:
    """The events are about the earlier round, and so carry the game as it was then."""
    assert game.before is not None
    match action:
        case Posted():
            before, events = timing.posted(game.before, action)
        case Look():
            before, events = moves.look(game.before, action)
        case Answer():
            # While the next round is being played, it is never too late to be told "too late".
            overtaken = game.phase is not Phase.OVER and not _sent_before_the_roll(game, action)
            before, events = answers.answer(game.before, action, now, overtaken=overtaken)
            if events and not _sent_before_the_roll(game, action):
                game = _note_player(game, action)
    if before is game.before:
        return game, events
    for event in events:
        if isinstance(event, Scored) and before.id == game.id:
            game = _carry_over(game, event.find, before.player(event.find.player))
    return replace(game, before=before), events


def _carry_over(game: Game, find: Find, finder: Player) -> Game:
    """Add a find of the same game's round before to the standings as they are now."""
    game = replace(game, names=game.names | {finder.id: finder.name})
    if game.mode.contest is Contest.SEALED:
        game = party.arrive(game, finder)
    return answers.award(game, find, settled=True)


def _note_player(game: Game, action: Answer) -> Game:
    """The player is evidently there, so the latest round waits for them, but does not rate them."""
    player = action.player
    if game.phase is not Phase.OPEN or not game.mode.open_to_all:
        return game
    if game.mode.contest is Contest.SEALED:
        return party.arrive(game, player)
    if game.round.earlier.get(player.id, -1) >= action.at:
        return game
    game = replace(game, names=game.names | {player.id: player.name})
    return with_round(game, earlier=game.round.earlier | {player.id: action.at})
