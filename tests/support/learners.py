"""Simulated players who practise on the pure core, with real deals."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from random import Random

from bot.game import learning
from bot.game.modes import PRACTICE
from bot.game.settings import GuildSettings
from bot.game.state import Ending, Find, Request, Round
from solver import Level

#: Each kind of player's median time on an easy puzzle, in seconds.
PLAYERS = {"weak": 80, "middling": 35, "strong": 15}
#: How many times longer each level takes, and after how many seconds anybody gives up.
SLOWER, PATIENCE = dict(zip(Level, (1, 2, 3.5, 6), strict=True)), 180


def practise(typical, puzzles, seed=1):
    """The share of the puzzles that were solved, and how many were of each level."""
    rng, learner, solved, levels = Random(seed), learning.Learner(), 0, Counter()
    for _ in range(puzzles):
        deal, learner = learning.deal_for(learner, Request(PRACTICE), GuildSettings(), rng)
        seconds = typical * SLOWER[deal.level] * rng.lognormvariate(0, 0.6)
        round_ = Round(1, deal, 0, None, 0, None, ending=Ending.GAVE_UP)
        if seconds <= PATIENCE:
            find = Find(1, "", "", round(seconds * 1000), 0, True, 0)
            round_ = replace(round_, ending=Ending.SOLVED, finds=(find,))
        learner = learning.after(learner, round_)
        solved += seconds <= PATIENCE
        levels[deal.level] += 1
    return Fraction(solved, puzzles), levels
