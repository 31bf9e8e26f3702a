"""Why an answer did not count, in one line."""

from collections.abc import Sequence

from bot.present.language import Language, marked
from bot.present.markdown import code
from solver.expression import Expression, Number, show
from solver.judge import MAX_LENGTH, Kind, Verdict
from solver.puzzle import Puzzle
from solver.reading.parser import Fault

#: Sample answers, by the dice that they use. There are two so that the one shown never uses the
#: dice of the puzzle in play, which it might give away.
_EXAMPLES = {(1, 2, 3, 4, 5): "(1 + 2) × 3 + 4 × 5", (1, 2, 3, 4, 6): "(1 + 2) × 3 + 4 × 6"}
_MOST_NUMBERS_LISTED = 5
_LONGEST_QUOTED = 60

_FAULTS = {
    Fault.UNCLOSED_BRACKET: marked("The bracket that starts {where} is never closed."),
    Fault.UNOPENED_BRACKET: marked("The bracket that ends {where} was never opened."),
    Fault.MISMATCHED_BRACKET: marked(
        "The bracket that ends {where} is a different shape from the one it closes."
    ),
    Fault.MISSING_NUMBER: marked("A number is missing next to the last sign in {where}."),
    Fault.MISSING_OPERATOR: marked("Put + − × or ÷ between the last two numbers in {where}."),
    Fault.POWER: marked("No powers, as in {where}: use only + − × ÷ and brackets."),
    Fault.ROOT: marked("No roots, as in {where}: use only + − × ÷ and brackets."),
    Fault.DECIMAL: marked("No decimals, as in {where}: use each die as a whole number."),
    Fault.FLOOR_DIVISION: marked("No rounding down, as in {where}: divide with one / or ÷."),
    Fault.PERCENT: marked(
        "No percentages or remainders, as in {where}: use only + − × ÷ and brackets."
    ),
    Fault.FACTORIAL: marked("No factorials, as in {where}: use only + − × ÷ and brackets."),
    Fault.UNKNOWN_SYMBOL: marked(
        "I can't read the last sign in {where}: use only + − × ÷ and brackets."
    ),
}


def reason(t: Language, verdict: Verdict, puzzle: Puzzle) -> str:
    """What is wrong with an answer. Raises ValueError for a correct one."""
    match verdict:
        case Verdict(kind=Kind.TOO_LONG):
            return t("That is too long: an answer has at most {most} characters.", most=MAX_LENGTH)
        case Verdict(kind=Kind.NOT_AN_ANSWER):
            return _how_to_answer(t, puzzle)
        case Verdict(kind=Kind.UNREADABLE, fault=Fault() as fault):
            return t(_FAULTS[fault], where=code(verdict.excerpt))
        case Verdict(kind=Kind.WRONG_DICE):
            return _wrong_dice(t, verdict, puzzle)
        case Verdict(kind=Kind.DIVISION_BY_ZERO):
            return t("{step} divides by zero, which can't be done.", step=_quote(verdict.step))
        case Verdict(kind=Kind.WRONG_VALUE):
            return _wrong_value(t, verdict, puzzle)
        case Verdict(kind=Kind.NEGATIVE_STEP):
            return t(
                "So close! It makes {target}, but {step} is below zero, and no step may be. "
                "Try another order.",
                target=puzzle.target,
                step=_quote(verdict.step),
            )
        case Verdict(kind=Kind.FRACTION_STEP):
            return t(
                "So close! It makes {target}, but {step} is a fraction, "
                "and every division must come out whole.",
                target=puzzle.target,
                step=_quote(verdict.step),
            )
    raise ValueError(f"nothing is wrong with a verdict of {verdict.kind}")


def _how_to_answer(t: Language, puzzle: Puzzle) -> str:
    return t(
        "Make {target} from {dice}, using each once, and send just the arithmetic. "
        "With other dice, an answer looks like {example}.",
        target=puzzle.target,
        dice=_list(puzzle.dice),
        example=code(next(text for dice, text in _EXAMPLES.items() if dice != puzzle.dice)),
    )


def _wrong_dice(t: Language, verdict: Verdict, puzzle: Puzzle) -> str:
    if verdict.joined:
        return t(
            "Dice can't be joined into one number, as in {numbers}. Put + − × or ÷ between them.",
            numbers=_one_by_one(t, verdict.joined),
        )
    # With two dice to spare for each, the player has probably made these numbers in their head.
    if 0 < 2 * len(verdict.invented) <= len(verdict.unused) and not verdict.reused:
        return t(
            "Show how you make {numbers} from the dice. Not used yet: {unused}.",
            numbers=_one_by_one(t, verdict.invented),
            unused=_list(verdict.unused),
        )
    sentences = [
        t(sentence, numbers=_list(numbers))
        for sentence, numbers in [
            (marked("Not on the dice: {numbers}."), verdict.invented),
            (marked("Used too often: {numbers}."), verdict.reused),
            (marked("Left out: {numbers}."), verdict.unused),
        ]
        if numbers
    ]
    if not sentences:
        return t(
            "These results were never joined: {numbers}. Add a step that puts them together.",
            numbers=_list(verdict.left_over),
        )
    return " ".join([*sentences, t("Use each of {dice} exactly once.", dice=_list(puzzle.dice))])


def _wrong_value(t: Language, verdict: Verdict, puzzle: Puzzle) -> str:
    if verdict.step is None:
        fault = t(
            "{expression} makes {value}, not {target}.",
            expression=_quote(verdict.expression),
            value=_number(verdict.value),
            target=puzzle.target,
        )
    else:
        fault = t(
            "Check your working: {step} makes {value}, not {claimed}.",
            step=_quote(verdict.step),
            value=_number(verdict.value),
            claimed=_number(verdict.claimed),
        )
    if not verdict.left_to_right:
        return fault
    return " ".join([fault, t("× and ÷ come before + and −, so brackets would help.")])


def _quote(expression: Expression | None) -> str:
    return code("" if expression is None else shortened(show(expression)))


def _number(number: Number | None) -> str:
    return shortened(str(number).replace("-", "−"))


def _list(numbers: Sequence[Number]) -> str:
    listed = " ".join(map(_number, numbers[:_MOST_NUMBERS_LISTED]))
    return code(shortened(listed + " …" * (len(numbers) > _MOST_NUMBERS_LISTED)))


def _one_by_one(t: Language, numbers: Sequence[Number]) -> str:
    """For a sentence about one number or two, in which `1 3` would be read as thirteen."""
    if len(numbers) != 2:
        return _list(numbers)
    return t("{one} and {other}", one=_list(numbers[:1]), other=_list(numbers[1:]))


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTED else text[: _LONGEST_QUOTED - 1] + "…"
