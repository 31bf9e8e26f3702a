from random import Random

from bot.game import learning
from bot.game.modes import PRACTICE
from bot.game.settings import GuildSettings
from bot.game.state import Request
from solver import Level
from tests.support.learners import PLAYERS, practise


def test_weak_and_strong_players_each_settle_where_they_solve_most_puzzles_but_not_all():
    (weak, low), (strong, high) = (practise(PLAYERS[name], 400) for name in ("weak", "strong"))
    assert 0.7 < weak < 0.97 and 0.7 < strong < 0.97
    assert low.most_common(1)[0][0] is Level.EASY
    assert high[Level.HARD] + high[Level.EXPERT] > 300


def test_no_recent_puzzle_comes_again_even_at_the_rarest_level():
    rng, learner, request = Random(1), learning.Learner(), Request(PRACTICE, Level.EXPERT)
    for _ in range(300):
        _, learner = learning.deal_for(learner, request, GuildSettings(), rng)
        assert len(set(learner.recent)) == len(learner.recent) <= learning.REMEMBERED
