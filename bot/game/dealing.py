"""Rolling a puzzle that suits a request. Puzzles are looked up, not solved, so this is quick."""

from bisect import bisect
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from random import Random

from bot.game.refusals import Refusal, Why
from bot.game.settings import GuildSettings
from bot.game.state import DIRECT_MESSAGES, TERMINAL, Deal, Game, Request
from solver import Level, Puzzle, Rules
from solver.expression import Operator
from solver.lookup import look_up, ways_to_roll
from solver.puzzle import FACES, TARGETS, WHITE_DICE
from solver.search import Hand
from solver.tutoring.restricted import OPERATORS, can_solve

#: After this many rolls, what is asked for is so rare that it is drawn from a list instead. The
#: odds are the same either way, but a change here changes the rare rolls that a seed gives.
_MOST_ROLLS = 500
_WAYS_TO_ROLL = ways_to_roll()
_GENTLE_LEVELS = (Level.EASY, Level.MEDIUM)
#: A channel that has had no roll for this long starts again with a gentle one.
_LONG_QUIET = 3_600_000


@dataclass(frozen=True, slots=True)
class _Wanted:
    """What a puzzle must be like. Whatever is None may be anything."""

    rules: Rules
    levels: tuple[Level, ...] | None
    min_solutions: int
    hand: Hand | None = None
    target: int | None = None
    operators: tuple[Operator, ...] | None = None
    besides: Collection[Puzzle] = ()

    def suits(self, hand: Hand, target: int) -> bool:
        solutions, level = look_up(hand, target, self.rules)
        if solutions < self.min_solutions or not (self.levels is None or level in self.levels):
            return False
        if self.operators and not can_solve(hand, target, self.rules, self.operators):
            return False
        return not self.besides or Puzzle(hand, target) not in self.besides

    def all_that_suit(self) -> Iterator[tuple[Hand, int]]:
        hands = [self.hand] if self.hand else _WAYS_TO_ROLL
        targets = [self.target] if self.target else TARGETS
        return ((hand, target) for hand in hands for target in targets if self.suits(hand, target))


def calls_for_gentle_roll(guild: int, before: Game | None, at: int) -> bool:
    """Whether a channel's players may be new, or discouraged. `before` is its latest game."""
    if guild == TERMINAL:
        return False  # It is no channel, and there a seed alone decides the rolls.
    if before is None or not before.kept_rounds:
        return True
    last = before.kept_rounds[0].round
    return not last.finds or at - last.started >= _LONG_QUIET


def deal(
    request: Request,
    settings: GuildSettings,
    rng: Random,
    *,
    for_points: bool = True,
    gentle: bool = False,
    level: Level | None = None,
    besides: Collection[Puzzle] = (),
) -> Deal:
    """A puzzle that suits, with the odds of re-rolling real dice. Raises `Refusal`.

    Unless the request chooses its level, dice or target, it is of this `level`, or else of the
    server's, or else with `gentle` easy or medium. It is none of `besides`.
    """
    terms, rules = request.mode.scoring, settings.rules(request.fractions)
    blind = settings.impossible_rolls and terms.may_be_impossible and request.level is None
    levels = None if blind else _levels_for(request, level or settings.difficulty, gentle=gentle)
    min_solutions = 0 if blind else terms.min_solutions
    hand = tuple(sorted(request.dice)) if request.dice else None
    wanted = _Wanted(rules, levels, min_solutions, hand, request.target, request.operators, besides)
    puzzle = _roll(wanted, rng)
    if puzzle is None and request.operators and request.level is None:
        # The operators were asked for and the level was not, so it is the level that gives way.
        puzzle = _roll(replace(wanted, levels=None), rng)
    if puzzle is None:
        raise Refusal(_why_not(request, rules), number=terms.min_solutions)
    has_rivals = terms.competitive and not request.mode.private
    return deal_of(
        puzzle,
        rules,
        duration=(request.seconds or terms.seconds or settings.seconds) * 1000,
        grace=settings.grace * 1000 if has_rivals else 0,
        blind=blind,
        for_points=for_points and terms.competitive and not request.by_hand,
        operators=request.operators or OPERATORS,
    )


def next_deal(game: Game, settings: GuildSettings, rng: Random, at: int) -> Deal:
    """For the next round of a game in a channel."""
    gentle = calls_for_gentle_roll(game.guild, game, at)
    for_points = game.guild != DIRECT_MESSAGES
    return deal(game.request, settings, rng, for_points=for_points, gentle=gentle)


def deal_several(request: Request, settings: GuildSettings, rng: Random, count: int) -> list[Deal]:
    """Different puzzles, the lower levels first. They are gentle unless a level is chosen."""
    deals: dict[Puzzle, Deal] = {}
    for _ in range(count):
        dealt = deal(request, settings, rng, gentle=True, besides=deals)
        deals[dealt.puzzle] = dealt
    return sorted(deals.values(), key=lambda dealt: dealt.level.rank)


def _levels_for(request: Request, usual: Level | None, *, gentle: bool) -> tuple[Level, ...] | None:
    """None if any level will do."""
    if request.dice is not None and request.target is not None:
        return None  # A puzzle that is given whole is played at whatever level it has.
    # One that is given in part is not held to the server's level.
    if level := request.level if request.by_hand else request.level or usual:
        return (level,)
    return _GENTLE_LEVELS if gentle and not request.by_hand else None


def daily_puzzle(rules: Rules, rng: Random, level: Level | None = None) -> Puzzle:
    level = level or rng.choice((Level.MEDIUM, Level.HARD))
    puzzle = _roll(_Wanted(rules, (level,), min_solutions=1), rng)
    assert puzzle is not None, "every level has puzzles"
    return puzzle


def deal_of(
    puzzle: Puzzle,
    rules: Rules,
    *,
    duration: int,
    grace: int = 0,
    blind: bool = False,
    for_points: bool = True,
    operators: tuple[Operator, ...] = OPERATORS,
) -> Deal:
    """The deal for a puzzle that is already chosen. An impossible one counts as medium."""
    solutions, level = look_up(puzzle.dice, puzzle.target, rules)
    level = level or Level.MEDIUM
    return Deal(puzzle, rules, level, solutions, duration, grace, blind, for_points, operators)


def _roll(wanted: _Wanted, rng: Random) -> Puzzle | None:
    """Re-roll whatever is left open until the puzzle suits. None if no puzzle does."""
    # Given dice or a target, there are few puzzles to check, and often none of them suits.
    if (wanted.hand or wanted.target) and not any(wanted.all_that_suit()):
        return None
    for _ in range(_MOST_ROLLS):
        hand = wanted.hand or tuple(sorted(rng.choices(FACES, k=WHITE_DICE)))
        target = wanted.target or rng.choice(TARGETS)
        if wanted.suits(hand, target):
            return Puzzle(hand, target)
    return _draw(wanted, rng)


def _draw(wanted: _Wanted, rng: Random) -> Puzzle | None:
    """A raffle among the puzzles that suit, with exactly the odds of re-rolling for ever.

    Targets are equally likely, so a puzzle holds one ticket for each way to roll its hand.
    Dice that were chosen are not rolled, so then each puzzle holds just one.
    """
    entries = list(wanted.all_that_suit())
    if not entries:
        return None
    tickets = (1 if wanted.hand else _WAYS_TO_ROLL[hand] for hand, _ in entries)
    tickets_so_far = list(accumulate(tickets))
    ticket = rng.randrange(tickets_so_far[-1])
    return Puzzle(*entries[bisect(tickets_so_far, ticket)])


def _why_not(request: Request, rules: Rules) -> Why:
    if request.operators:
        return Why.TOO_FEW_OPERATORS
    if request.dice is None or request.target is None:
        return Why.NO_SUCH_ROLL
    puzzle = Puzzle(request.dice, request.target)
    if look_up(puzzle.dice, puzzle.target, rules).solutions:
        return Why.TOO_FEW_SOLUTIONS
    with_fractions = look_up(puzzle.dice, puzzle.target, Rules(fractions=True)).solutions
    return Why.NEEDS_FRACTIONS if with_fractions else Why.UNSOLVABLE
