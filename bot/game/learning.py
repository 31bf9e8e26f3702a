"""How practice follows a player: which level comes next, and which puzzles not to repeat."""

from functools import partial
from random import Random
from typing import NamedTuple

from bot.game.dealing import deal
from bot.game.refusals import Refusal
from bot.game.settings import GuildSettings
from bot.game.state import Deal, Ending, Request, Round
from solver import Level, Puzzle

#: This many solves in a row, each within `QUICK` and with no hint, move a player up a level.
RUN, QUICK = 3, 60_000
#: How many of a player's latest puzzles are not dealt again.
REMEMBERED = 50
_LEVELS = list(Level)


class Learner(NamedTuple):
    level: Level = Level.EASY
    #: Quick, unaided solves in a row at that level.
    run: int = 0
    #: Oldest first.
    recent: tuple[Puzzle, ...] = ()


def deal_for(
    learner: Learner,
    request: Request,
    settings: GuildSettings,
    rng: Random,
    *,
    for_points: bool = True,
) -> tuple[Deal, Learner]:
    """A puzzle that the player has not had lately, at their own level unless they chose one."""
    roll = partial(deal, request, settings, rng, for_points=for_points, level=learner.level)
    try:
        dealt = roll(besides=frozenset(learner.recent))
    except Refusal:
        dealt = roll()  # Some operators solve so few puzzles that the player has had them all.
    recent = (*learner.recent, dealt.puzzle)[-REMEMBERED:]
    return dealt, learner._replace(recent=recent)


def after(learner: Learner, round_: Round) -> Learner:
    """Where the player stands after a round whose level they did not choose themselves."""
    if round_.ending is Ending.GAVE_UP:
        return _moved(learner, -1)
    # With few operators the puzzle may be of another level, and then proves nothing about theirs.
    if round_.win is None or round_.deal.level is not learner.level:
        return learner
    quick = not round_.is_aided(round_.win.player) and round_.time_of(round_.win) <= QUICK
    run = learner.run + 1 if quick else 0
    return _moved(learner, +1) if run >= RUN else learner._replace(run=run)


def _moved(learner: Learner, by: int) -> Learner:
    index = _LEVELS.index(learner.level) + by
    level = _LEVELS[index] if 0 <= index < len(_LEVELS) else learner.level
    return learner._replace(level=level, run=0)
