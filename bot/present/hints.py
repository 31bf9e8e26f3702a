"""The words of a hint, for a child. They are the same in chat, in private and in the terminal."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from bot.present.language import Language
from bot.present.markdown import code
from solver import Hint, Puzzle
from solver.expression import show, value
from solver.tutoring.hints import Method
from solver.tutoring.steps import worked


def hint_lines(t: Language, puzzle: Puzzle, shown: Sequence[Hint]) -> Iterator[str]:
    """Every hint so far, since the newest takes the place of those before it."""
    for hint in shown:
        if hint.total is not None and hint.total < puzzle.target:
            yield t("Adding all the dice gives only {total}, so try multiplying.", total=hint.total)
        yield _line(t, puzzle, hint)


def _line(t: Language, puzzle: Puzzle, hint: Hint) -> str:
    match hint.method:
        case Method.NEAR | Method.FACTORS | Method.OVERSHOOT | Method.MAKE_TEN | Method.SPLIT:
            return t("{statement} {question}", statement=_step(t, hint), question=_which(t, hint))
        case Method.SHARE_OUT:
            step, (left, right) = hint.steps[-1], hint.sides
            return t(
                "Share out the dice: make {left} from {left_dice}, and {right} from {right_dice}.",
                left=step.left,
                left_dice=_dice(left),
                right=step.right,
                right_dice=_dice(right),
            )
        case Method.FEWER_DICE if len(puzzle.dice) - len(hint.spare) == 1:
            return t("One die is {target} already. Can the others cancel?", target=puzzle.target)
        case Method.FEWER_DICE:
            return t(
                "Start small: two of the dice make {target} by themselves. Which two?",
                target=puzzle.target,
            )
        case Method.CANCEL:
            return _cancel(t, hint)
        case Method.COMPARE_TOTAL:
            return t(
                "Adding all the dice gives {total}, which is {excess} too many. "
                "You need only adding and taking away.",
                total=hint.total,
                excess=sum(puzzle.dice) - puzzle.target,
            )
        case Method.TAKE_AWAY:
            return t(
                "Take a die away instead of adding it, and the total drops by twice that die. "
                "What must you take away to drop by {excess}?",
                excess=sum(puzzle.dice) - puzzle.target,
            )
        case Method.ADD_ALL:
            return t("It's a plain sum: adding is enough.")
    assert_never(hint.method)


def _step(t: Language, hint: Hint) -> str:
    step = hint.steps[-1]
    result, shown = step.result, code(step.operation)
    match hint.method:
        case Method.NEAR:
            return t(
                "{result} is close to {near}: it is {step}.",
                result=result,
                near=step.left,
                step=shown,
            )
        case Method.FACTORS:
            return t("Look for a multiplication: {result} is {step}.", result=result, step=shown)
        case Method.OVERSHOOT:
            return t("Go past {result}, then come back: {step}.", result=result, step=shown)
        case Method.MAKE_TEN:
            return t("Look for a ten: {result} is {step}.", result=result, step=shown)
    return t("Think of {result} as {step}.", result=result, step=shown)


def _which(t: Language, hint: Hint) -> str:
    """Says how many dice each number takes. Otherwise the 1s of `1 + 1` would pass for two dice."""
    step, (left, right) = hint.steps[-1], map(len, hint.sides)
    if left > 1 and right > 1:
        return t(
            "Which {left_count} dice make {left}, and which {right_count} make {right}?",
            left_count=left,
            left=step.left,
            right_count=right,
            right=step.right,
        )
    number, count = (step.left, left) if left > 1 else (step.right, right)
    if step.left == step.right:
        return t(
            "One {number} is a die. Which {count} dice make the other?", number=number, count=count
        )
    return t("Which {count} dice make {number}?", count=count, number=number)


def _cancel(t: Language, hint: Hint) -> str:
    assert hint.cancel is not None
    spare, last = hint.cancel.right, worked(hint.cancel)
    same = {"step": code(last.operation), "target": last.result}
    if len(hint.spare) == 1:
        return t("Keep a `1` for last, since {step} is still {target}.", **same)
    if isinstance(spare, int):
        return t(
            "Make {number} from the spare dice {dice}, since {step} is still {target}.",
            number=spare,
            dice=_dice(hint.spare),
            **same,
        )
    return t(
        "The spare dice can cancel: {spare} makes {number}, and {step} is still {target}.",
        spare=code(show(spare)),
        number=value(spare),
        **same,
    )


def _dice(dice: tuple[int, ...]) -> str:
    return code(" ".join(map(str, dice)))
