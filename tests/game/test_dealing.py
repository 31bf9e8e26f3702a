from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import combinations_with_replacement, count, product
from random import Random

import pytest

from bot.game.dealing import daily_puzzle, deal, deal_of
from bot.game.modes import HUNT, ROLL
from bot.game.refusals import Refusal, Why
from bot.game.settings import GuildSettings
from bot.game.state import Request
from solver import Level, Puzzle, Rules, difficulty, solve
from solver.lookup import look_up
from solver.puzzle import FACES, TARGETS
from tests.support.table import MANY, NONE, refused

DEFAULTS = GuildSettings()
ANY_ROLL = GuildSettings(impossible_rolls=True)


class Unlucky(Random):
    """Rolls only 1 1 1 1 1 → 66, which has no solution, and then draws the given ticket."""

    ticket = 0
    tickets = None

    def choices(self, population, k):
        return [1] * k

    def choice(self, population):
        return 66 if population == TARGETS else super().choice(population)

    def randrange(self, stop):
        self.tickets = stop
        return self.ticket


def suits(puzzle, request):
    rules = Rules(fractions=bool(request.fractions))
    solutions, level = look_up(puzzle.dice, puzzle.target, rules)
    return solutions >= request.mode.scoring.min_solutions and request.level in (None, level)


def deals(request, settings=DEFAULTS, times=10):
    rng = Random(1)
    return [deal(request, settings, rng) for _ in range(times)]


def test_a_plain_roll_is_solvable_and_played_on_the_default_terms():
    for dealt in deals(Request(ROLL), times=60):
        assert dealt.solutions == len(solve(dealt.puzzle)) > 0
        assert dealt.level is difficulty(dealt.puzzle).level
        assert (dealt.duration, dealt.grace, dealt.rules) == (120_000, 10_000, Rules())
        assert dealt.for_points and not dealt.blind


def test_each_hand_keeps_the_share_that_real_dice_give_it():
    """Five different faces are 9% of rolls, but only 2% of hands."""
    faces = Counter(len(set(d.puzzle.dice)) for d in deals(Request(ROLL, target=12), times=500))
    assert 30 < faces[5] < 65


@pytest.mark.parametrize(
    "request_",
    [
        Request(ROLL),
        Request(HUNT, Level.EXPERT),
        Request(ROLL, target=61),
        Request(ROLL, dice=(6, 1, 2, 1, 1)),
    ],
)
def test_a_seed_deals_the_first_of_its_rolls_that_suits(request_):
    dice = Random(1)
    rolls = (
        Puzzle(request_.dice or dice.choices(FACES, k=5), request_.target or dice.choice(TARGETS))
        for _ in count()
    )
    for dealt in deals(request_, times=30):
        assert dealt.puzzle == next(roll for roll in rolls if suits(roll, request_))


@pytest.mark.parametrize(
    "request_",
    [
        Request(ROLL, level=Level.HARD, target=43, fractions=True),
        Request(HUNT, target=65),
        Request(ROLL, dice=(5, 1, 1, 2, 1)),
    ],
)
def test_when_no_roll_suits_the_draw_has_one_ticket_for_each_roll_that_would(request_, monkeypatch):
    monkeypatch.setattr("bot.game.dealing._MOST_ROLLS", 1)
    hands = [request_.dice] if request_.dice else product(FACES, repeat=5)
    targets = [request_.target] if request_.target else TARGETS
    rolls = (Puzzle(hand, target) for hand in hands for target in targets)
    fair = Counter(roll for roll in rolls if suits(roll, request_))

    rng, drawn = Unlucky(), Counter()
    for rng.ticket in range(fair.total()):
        drawn[deal(request_, DEFAULTS, rng).puzzle] += 1
    assert len(fair) > 1
    assert (drawn, rng.tickets) == (fair, fair.total())


def test_a_draw_with_nothing_chosen_is_among_all_the_solvable_rolls():
    rng = Unlucky()
    assert deal(Request(ROLL), DEFAULTS, rng).solutions
    assert rng.tickets == 253_720


def test_no_request_searches_and_each_gets_what_it_asked_for_or_nothing_suits(monkeypatch):
    monkeypatch.setattr("solver.solution._solutions", lambda *_: pytest.fail("solved"))
    monkeypatch.setattr("solver.search._endings", lambda *_: pytest.fail("searched"))
    rng = Random(1)
    for mode, level, fractions, dice, target in product(
        [ROLL, HUNT], [None, *Level], [False, True], [None, NONE.dice, MANY.dice], [None, 11, 66]
    ):
        request = Request(mode, level, fractions=fractions, dice=dice, target=target)
        with suppress(Refusal):
            deal(request, ANY_ROLL, rng)
        # A puzzle given whole is played at whatever level it has.
        asked = replace(request, level=None) if dice and target else request
        try:
            assert suits(deal(request, DEFAULTS, rng).puzzle, asked)
        except Refusal:
            hands = [dice] if dice else combinations_with_replacement(FACES, 5)
            every = product(hands, [target] if target else TARGETS)
            assert not any(suits(Puzzle(*each), asked) for each in every)
    for rules in (Rules(), Rules(fractions=True)):
        assert deal_of(daily_puzzle(rules, rng), rules, duration=1).solutions


@pytest.mark.parametrize("level", Level)
def test_a_request_overrides_the_servers_settings(level):
    settings = GuildSettings(difficulty=Level.EASY, seconds=30, fractions=True, negatives=True)
    for dealt in deals(Request(ROLL, level=level, seconds=45, fractions=False), settings, times=3):
        assert (dealt.level, dealt.duration) == (level, 45_000)
        assert dealt.rules == Rules(fractions=False, negatives=True)


def test_what_is_not_asked_for_follows_the_server():
    settings = GuildSettings(difficulty=Level.HARD, seconds=30, grace=0, fractions=True)
    terms = {
        (d.level, d.duration, d.grace, d.rules) for d in deals(Request(ROLL), settings, times=3)
    }
    assert terms == {(Level.HARD, 30_000, 0, Rules(fractions=True))}


@pytest.mark.parametrize("level", [None, *Level])
def test_a_hunt_has_five_minutes_and_five_solutions_even_with_impossible_rolls(level):
    for dealt in deals(Request(HUNT, level), ANY_ROLL, times=2):
        assert dealt.solutions >= 5 and dealt.duration == 300_000 and not dealt.blind


def test_with_impossible_rolls_any_roll_is_dealt_and_an_impossible_one_is_medium():
    dealt = deals(Request(ROLL), ANY_ROLL, times=60)
    assert all(each.blind for each in dealt)
    assert {each.level for each in dealt if not each.solutions} == {Level.MEDIUM}


@pytest.mark.parametrize(
    "chosen", [{"dice": MANY.dice}, {"target": 23}, {"dice": MANY.dice, "target": 23}]
)
def test_a_puzzle_chosen_even_in_part_is_kept_and_earns_no_points(chosen):
    (dealt,) = deals(Request(ROLL, **chosen), GuildSettings(difficulty=Level.EXPERT), times=1)
    assert {name: getattr(dealt.puzzle, name) for name in chosen} == chosen
    assert not dealt.for_points


@pytest.mark.parametrize(
    ("request_", "why"),
    [
        (Request(ROLL, dice=NONE.dice, target=66), Why.UNSOLVABLE),
        (Request(ROLL, dice=(3, 3, 8, 8), target=24), Why.NEEDS_FRACTIONS),
        (Request(ROLL, dice=(2, 2, 4, 4, 6), target=33), Why.NEEDS_FRACTIONS),
        (Request(ROLL, dice=NONE.dice, target=66, fractions=True), Why.UNSOLVABLE),
        (Request(HUNT, dice=(1, 1, 1, 1, 4), target=13), Why.TOO_FEW_SOLUTIONS),
        (Request(ROLL, dice=NONE.dice), Why.NO_SUCH_ROLL),
    ],
)
def test_a_request_that_nothing_fits_is_refused_with_the_reason(request_, why):
    with refused(why):
        deals(request_)


def test_the_daily_puzzle_is_medium_or_hard():
    rng = Random(1)
    levels = {difficulty(daily_puzzle(Rules(), rng)).level for _ in range(12)}
    assert levels == {Level.MEDIUM, Level.HARD}
