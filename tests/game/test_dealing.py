from collections import Counter
from random import Random

import pytest

from bot.game.dealing import daily_puzzle, deal
from bot.game.modes import HUNT
from bot.game.refusals import Why
from bot.game.settings import GuildSettings
from bot.game.state import Request
from solver import Level, Rules, difficulty, solve
from tests.support.table import MANY, NONE, refused

DEFAULTS = GuildSettings()
ANY_ROLL = GuildSettings(impossible_rolls=True)


def deals(request, settings=DEFAULTS, times=10):
    rng = Random(1)
    return [deal(request, settings, rng) for _ in range(times)]


def test_a_plain_roll_is_solvable_and_played_on_the_default_terms():
    for dealt in deals(Request(), times=60):
        assert dealt.solutions == len(solve(dealt.puzzle)) > 0
        assert dealt.level is difficulty(dealt.puzzle).level
        assert (dealt.duration, dealt.grace, dealt.rules) == (120_000, 10_000, Rules())
        assert dealt.scoring and not dealt.blind


def test_each_hand_keeps_the_share_that_real_dice_give_it():
    """Five different faces are 9% of rolls, but only 2% of hands."""
    faces = Counter(len(set(d.puzzle.dice)) for d in deals(Request(target=12), times=500))
    assert 30 < faces[5] < 65


@pytest.mark.parametrize("level", Level)
def test_a_request_overrides_the_servers_settings(level):
    settings = GuildSettings(difficulty=Level.EASY, seconds=30, fractions=True, negatives=True)
    for dealt in deals(Request(level=level, seconds=45, fractions=False), settings, times=3):
        assert (dealt.level, dealt.duration) == (level, 45_000)
        assert dealt.rules == Rules(fractions=False, negatives=True)


def test_what_is_not_asked_for_follows_the_server():
    settings = GuildSettings(difficulty=Level.HARD, seconds=30, grace=0, fractions=True)
    terms = {(d.level, d.duration, d.grace, d.rules) for d in deals(Request(), settings, times=3)}
    assert terms == {(Level.HARD, 30_000, 0, Rules(fractions=True))}


@pytest.mark.parametrize("level", [None, *Level])
def test_a_hunt_has_five_minutes_and_five_solutions_even_with_impossible_rolls(level):
    for dealt in deals(Request(HUNT, level), ANY_ROLL, times=2):
        assert dealt.solutions >= 5 and dealt.duration == 300_000 and not dealt.blind


def test_with_impossible_rolls_any_roll_is_dealt_and_an_impossible_one_is_medium():
    dealt = deals(Request(), ANY_ROLL, times=60)
    assert all(each.blind for each in dealt)
    assert {each.level for each in dealt if not each.solutions} == {Level.MEDIUM}


@pytest.mark.parametrize(
    "chosen", [{"dice": MANY.dice}, {"target": 23}, {"dice": MANY.dice, "target": 23}]
)
def test_a_puzzle_chosen_even_in_part_is_kept_and_earns_no_points(chosen):
    (dealt,) = deals(Request(**chosen), GuildSettings(difficulty=Level.EXPERT), times=1)
    assert {name: getattr(dealt.puzzle, name) for name in chosen} == chosen
    assert not dealt.scoring


@pytest.mark.parametrize(
    ("request_", "why"),
    [
        (Request(dice=NONE.dice, target=66), Why.UNSOLVABLE),
        (Request(dice=(3, 3, 8, 8), target=24), Why.NEEDS_FRACTIONS),
        (Request(dice=NONE.dice), Why.NO_SUCH_ROLL),
    ],
)
def test_a_request_that_nothing_fits_is_refused_with_the_reason(request_, why):
    with refused(why):
        deals(request_)


def test_the_daily_puzzle_is_medium_or_hard():
    rng = Random(1)
    levels = {difficulty(daily_puzzle(Rules(), rng)).level for _ in range(12)}
    assert levels == {Level.MEDIUM, Level.HARD}
