"""A player's rating, which measures them against the puzzles and never against their rivals.

Each rated round gives each player who tried it a *performance*, on the same scale as the rating.
It depends only on the roll's level and on their own time. A solve moves the rating a fixed share of
the way up to the performance, and never down. A try without a solve moves it down.

Two promises follow, for players who start equal:

- Whoever solves all that another solves, and no slower, is rated no lower. Their performance is
  never the worse, and `adjusted` never gives less for a higher rating or a better performance.
- Whoever solves every rated round stands above a newcomer. The slowest solve performs above a
  newcomer's rating, and no solve lowers a rating.

Anything else that counted, such as hints, a hunt's later finds or larger steps for new players,
could put a slower solver ahead of a faster one.
"""

from collections.abc import Collection, Mapping
from math import ceil, log2

from bot.game.standings import present
from bot.game.state import NOBODY, Game
from solver import Level

NEWCOMER = 1_000
#: A rating is provisional until it rests on this many rounds.
ESTABLISHED = 10

#: A round moves a rating by one part in this many of its distance from the performance.
_STEPS = 16
#: A solve performs at `_SLOWEST_SOLVE` or more. In its level's par time it performs `_PER_DOUBLING`
#: higher, and a quick one gains nearly that much again each time that its speed doubles.
_SLOWEST_SOLVE, _PER_DOUBLING = 1_100, 200
_PAR_SECONDS = {Level.EASY: 40, Level.MEDIUM: 60, Level.HARD: 90, Level.EXPERT: 135}
#: Nobody reads a roll and answers in less. A shorter time is an accident of the clocks.
_LEAST_SECONDS = 2
#: The performance of a try without a solve. A harder roll is less of a loss.
_UNSOLVED = {Level.EASY: 750, Level.MEDIUM: 800, Level.HARD: 850, Level.EXPERT: 900}


def adjusted(rating: int, level: Level, time: int | None) -> int:
    """The rating after a round. `time` is in milliseconds, or None for a try without a solve.

    >>> [adjusted(1_000, Level.MEDIUM, time) for time in (10_000, 60_000, 600_000, None)]
    [1042, 1019, 1008, 987]
    """
    if time is None:
        return rating - max(ceil((rating - _UNSOLVED[level]) / _STEPS), 1)
    speed = _PAR_SECONDS[level] / max(time / 1000, _LEAST_SECONDS)
    performance = _SLOWEST_SOLVE + _PER_DOUBLING * log2(1 + speed)
    return rating + max(ceil((performance - rating) / _STEPS), 0)


def who_tried(game: Game) -> set[int]:
    """Who tried the latest round. Every member of a party has, unless they are away."""
    return (game.round.tried | present(game)) - {NOBODY}


def is_rated(game: Game, disqualified: Collection[int] = ()) -> bool:
    """Whether the latest round earns points, and two or more tried it."""
    return game.round.deal.for_points and len(who_tried(game).difference(disqualified)) > 1


def after_round(
    game: Game, ratings: Mapping[int, int], disqualified: Collection[int] = ()
) -> dict[int, int]:
    """The new rating of each player who is rated for the latest round, which has closed.

    Those missing from `ratings` are newcomers. A repeat is neither a solve nor a loss.
    """
    if not is_rated(game, disqualified):
        return {}
    round_ = game.round
    # Latest first, so that in a hunt each player is left with the time of their first find.
    finds = sorted(round_.finds, key=lambda find: -find.at)
    times = {find.player: round_.time_of(find) for find in finds}
    return {
        player: adjusted(ratings.get(player, NEWCOMER), round_.deal.level, times.get(player))
        for player in sorted(who_tried(game).difference(disqualified, round_.only_repeated))
    }
