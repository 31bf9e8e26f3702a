"""The rounds before the latest, which players may still be answering.

A won roll can stay open while later ones show, and a player on a phone can be typing when the next
roll comes. So a place keeps a list of its last rounds, `Game.kept_rounds`, and an answer is judged
against the one that it was meant for: it scores if it is in time for that one, and is never marked
wrong for a newer one.

Each older round is kept inside a copy of its game as that then stood, so that the same rules and
the same messages work on it as on the latest.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from bot.game.actions import Answer, GiveUp, Hint, Look, Move, Posted, UseKeypad, WinPosted
from bot.game.events import Result, Scored
from bot.game.rules import answers
from bot.game.rules.fit import is_correct, verdict_with_dice
from bot.game.rules.moves import takes_answers
from bot.game.rules.rounds import OLDER_ROUNDS, recall, with_older, with_round
from bot.game.standings import add_find
from bot.game.state import Game, Phase

#: For this long after a round, even a wrong answer with its dice is taken to be meant for it.
_STILL_TYPING = 60_000

#: The actions that can be about an older round.
AboutARound: TypeAlias = Answer | UseKeypad | Hint | GiveUp | Look | Posted | WinPosted


def older_round_for(game: Game, action: AboutARound) -> Game | None:
    """The older round that the action is about, or None if it is about the latest."""
    if not game.older_rounds:
        return None
    if isinstance(action, Posted | WinPosted):
        return _named(game, (action.game, action.number))
    if isinstance(action, Hint | GiveUp):
        named = _named(game, action.round_id)
        return named if named and named.round.is_open else None
    # An old button says which round it is for. The latest roll's Answer button says less: it is the
    # one in sight, so a slow player may well send their answer to an older roll through it.
    if action.round_id not in (None, game.round_id) or not isinstance(action, Answer):
        return _named(game, action.round_id)
    meant = game if action.exact else _round_answered(game, action)
    return None if meant is game else meant


def _round_answered(game: Game, answer: Answer) -> Game:
    rounds = game.kept_rounds
    # Two rolls can have a solution in common, and reading the channel back must not score it twice.
    if scored_in := next((e for e in rounds if answers.has_scored_in(e.round, answer)), None):
        return scored_in
    if _sent_before(game, answer):
        rounds = tuple(each for each in rounds if not _sent_before(each, answer)) or rounds[-1:]
        # When the list is full, an old message with none of its dice is likely to be an answer to a
        # roll that has dropped off. Read back, it must not become a failed try at another. The
        # latest round passes it over, as it does anything that was sent before it.
        is_full = len(game.older_rounds) == OLDER_ROUNDS
        return _closest(rounds, answer) or (game if is_full else rounds[0])
    # Most answers have the dice of no older roll. Counting them spares a second judging.
    if not any(verdict_with_dice(each, answer.text) for each in game.older_rounds):
        return game
    return _closest(rounds, answer) or game


def _named(game: Game, round_: tuple[int, int] | None) -> Game | None:
    return next((each for each in game.older_rounds if each.round_id == round_), None)


def _closest(rounds: tuple[Game, ...], answer: Answer) -> Game | None:
    """The newest round that the answer is right for, or else the newest whose dice it uses.

    Either way, one that is open comes before any that has closed.
    """
    rounds = tuple(sorted(rounds, key=lambda each: not takes_answers(each, answer.at)))
    verdicts = [(each, verdict_with_dice(each, answer.text)) for each in rounds]
    right_for = (each for each, verdict in verdicts if is_correct(verdict))
    tried = (each for each, verdict in verdicts if verdict and _may_be_typing(each, answer))
    return next(right_for, None) or next(tried, None)


def _may_be_typing(game: Game, answer: Answer) -> bool:
    closes = game.round.closes
    return closes is None or game.phase is Phase.OPEN or answer.at <= closes + _STILL_TYPING


def _sent_before(game: Game, answer: Answer) -> bool:
    return not answer.direct and game.latest is not None and answer.at < game.round.started


def apply(game: Game, older: Game, action: AboutARound, step: Callable[[Game], Result]) -> Result:
    """`step` applies the action to a game's latest round, and is given the older round's game.

    The events are about that round, and so carry its game as that then stood.
    """
    older = recall(game, older)
    changed, events = step(older)
    answered = isinstance(action, Answer) and bool(events) and not _sent_before(game, action)
    if isinstance(action, Move) and (answered or isinstance(action, UseKeypad)):
        game = _note_player(game, action)
    if changed is older:
        return game, events
    for event in events:
        if isinstance(event, Scored) and older.id == game.id:
            # Each later round's message shows the standings that the round before it left.
            for between in game.older_rounds:
                if between.id == game.id and between.round.number > older.round.number:
                    game = with_older(game, _carry_over(between, event))
            game = _carry_over(game, event)
    return with_older(game, changed), events


def _carry_over(game: Game, scored: Scored) -> Game:
    """Add a find in an older round of the same game to a later round's standings."""
    finder, opening = scored.game.player(scored.find.player), game.mode.opening
    if not opening.has_room_for(game, finder.id):
        return game
    game = opening.admit(replace(game, names=game.names | {finder.id: finder.name}), finder)
    return add_find(game, scored.find, scored.game.round)


def _note_player(game: Game, action: Move) -> Game:
    """The player is evidently there, so the latest round waits for them, but does not rate them."""
    player = action.player
    if game.phase is not Phase.OPEN or not game.mode.open_to_all:
        return game
    if game.mode.opening.has_members:
        return game.mode.opening.admit(game, player)
    if game.round.answered_before.get(player.id, -1) >= action.at:
        return game
    game = replace(game, names=game.names | {player.id: player.name})
    return with_round(game, answered_before=game.round.answered_before | {player.id: action.at})
