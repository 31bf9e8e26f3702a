"""Whether a text is meant for a roll, which must be known before it can be judged as an answer.

A player can have several rolls in sight, and most of what is typed beside them is only talk.
"""

from typing import NamedTuple

from bot.game.state import Game
from solver import Kind, Verdict, judge
from solver.reading.screening import digits_in, has_too_few_dice
from solver.reading.vocabulary import calls_impossible


def is_plainly_chat(game: Game, text: str) -> bool:
    """A quick test that spares most talk the judge. What passes it may still be chat."""
    deals = (each.round.deal for each in game.kept_rounds)
    return all(not deal.blind and has_too_few_dice(text, deal.puzzle) for deal in deals)


def verdict_with_dice(game: Game, text: str) -> Verdict | None:
    """None unless the text is arithmetic on just the dice of the game's latest roll."""
    # Counting digits is far quicker than judging, and rules out most answers to another roll.
    if game.latest is None or dice_in(text, game) < len(game.round.deal.puzzle.dice):
        return None
    verdict = judge(text, game.round.deal.puzzle, game.round.deal.rules)
    unread = verdict.kind in (Kind.TOO_LONG, Kind.NOT_AN_ANSWER, Kind.UNREADABLE)
    # Steps that were never joined are `WRONG_DICE` too, but do have just these dice.
    return None if unread or verdict.unused or verdict.reused or verdict.invented else verdict


def dice_in(text: str, game: Game) -> int:
    """How many of the dice of the game's latest roll are among the text's digits and words."""
    dice, digits = game.round.deal.puzzle.dice if game.latest else (), digits_in(text)
    return sum(min(dice.count(die), digits.count(str(die))) for die in set(dice))


class Fit(NamedTuple):
    """How well a text suits a roll, for choosing among several. The greatest suits it best."""

    is_right: bool
    #: It has just the roll's dice, or calls a roll impossible that may be.
    is_about_it: bool
    dice: int
    is_open: bool


def fit_of(game: Game, text: str) -> Fit:
    """For the game's latest roll."""
    verdict = verdict_with_dice(game, text)
    is_about_it = verdict is not None or (game.round.deal.blind and calls_impossible(text))
    return Fit(is_correct(verdict), is_about_it, dice_in(text, game), game.round.is_open)


def is_correct(verdict: Verdict | None) -> bool:
    return verdict is not None and verdict.correct
