"""A second opinion on hints: each claim is checked against the dice, and not against a solution.

It shares nothing with the solver but the expression tree.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product

from solver.expression import Step

STEP_METHODS = {"near", "factors", "overshoot", "make_ten", "split"}


def check_hints(hints, puzzle, fractions, operators="+−×÷"):
    """Fails unless each hint is true and new, and all together leave a solution still to find."""
    about = (puzzle, hints)
    dice, target = puzzle.dice, puzzle.target
    spare = hints[0].spare
    needed = tuple(sorted((Counter(dice) - Counter(spare)).elements()))
    assert len(needed) + len(spare) == len(dice), about

    def makes(some, number):
        return number in _values(some, fractions, operators)

    # The numbers that have been asked for and not yet explained, each with the dice to make it.
    wanted = [(target, needed)]
    steps, said = (), set()
    for hint in hints:
        method = hint.method
        assert hint.spare == spare and hint.steps[: len(steps)] == steps, about
        assert (method, hint.steps) not in said, about
        said.add((method, hint.steps))
        assert bool(hint.steps) == (len(needed) > 2), about
        if hint.steps != steps:
            (step,) = hint.steps[len(steps) :]
            assert step.operator in operators, about
            assert _apply(step.left, step.operator, step.right, fractions) == step.result, about
            wanted.remove((step.result, tuple(sorted(hint.sides[0] + hint.sides[1]))))
            wanted += zip((step.left, step.right), hint.sides, strict=True)
            steps = hint.steps
        else:
            assert method not in STEP_METHODS, about
        assert all(makes(some, number) for number, some in wanted), about
        assert hint.total in (None, sum(dice)), about

        if method in STEP_METHODS:
            assert _suits(method, steps[-1]) and max(map(len, hint.sides)) > 1, about
        elif method == "share_out":
            sides = zip((steps[-1].left, steps[-1].right), hint.sides, strict=True)
            assert all(side in wanted and len(side[1]) > 1 for side in sides), about
        elif method == "fewer_dice":
            assert len(needed) <= 2, about
        elif method == "add_all":
            assert sum(dice) == target and hint is hints[-1], about
        elif method in ("compare_total", "take_away"):
            assert sum(dice) > target and {"+", "−"} <= set(operators), about
            taken = (some for size in range(1, len(dice)) for some in combinations(dice, size))
            assert any(sum(dice) - 2 * sum(some) == target for some in taken), about
        else:
            assert method == "cancel" and hint.cancel.left == target, about
            assert _evaluate(hint.cancel, fractions, operators) == target, about
            if len(needed) == 1:
                assert makes(spare, hint.cancel.right), about
            else:
                assert sorted(_dice_in(hint.cancel.right)) == list(spare), about
        if hint.total and method != "compare_total":
            assert hint.total < target and "×" in operators, about

    if spare:
        assert makes(spare, 0) or makes(spare, 1), about
    # Some number still has to be made from several dice, so the hints are not the whole answer.
    assert any(len(some) > 1 for _, some in wanted) or len(needed) == 1 < len(spare), about


def _suits(method, step):
    left, operator, right, result = step
    return {
        "near": operator in "+−" and abs(result - left) <= min(6, left / 4),
        "factors": operator == "×" and left > 1 and right > 1,
        "overshoot": left > result,
        "make_ten": (left, operator) == (10, "+"),
        "split": True,
    }[method]


def _apply(a, operator, b, fractions):
    """None if the step is against the rules."""
    if operator == "÷":
        if not b or (a % b and not fractions):
            return None
        return Fraction(a, b) if a % b else a // b
    result = a + b if operator == "+" else a * b if operator == "×" else a - b
    return result if result >= 0 else None


def _evaluate(expression, fractions, operators):
    if not isinstance(expression, Step):
        return expression
    left, operator, right = expression
    assert operator in operators
    a, b = (_evaluate(side, fractions, operators) for side in (left, right))
    return _apply(a, operator, b, fractions)


def _dice_in(expression):
    if not isinstance(expression, Step):
        return [expression]
    return _dice_in(expression.left) + _dice_in(expression.right)


@cache
def _values(dice, fractions, operators):
    if len(dice) == 1:
        return set(dice)
    cuts = {
        (tuple(sorted(order[:size])), tuple(sorted(order[size:])))
        for order in permutations(dice)
        for size in range(1, len(dice))
    }
    return {
        _apply(a, operator, b, fractions)
        for cut in cuts
        for a, b in product(*(_values(some, fractions, operators) for some in cut))
        for operator in operators
    } - {None}
