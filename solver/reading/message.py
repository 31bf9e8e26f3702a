"""Finding what may be an answer in a message.

A message that is only arithmetic, on enough of the dice, is an *attempt*, and is judged even if it
is wrong. Any message may also hold *candidates*: stretches that count only if they are right.
"""

import re
from collections.abc import Iterator

from solver.puzzle import MIN_NUMBERS, Puzzle
from solver.reading import markup, words
from solver.reading.characters import fold

_DICE_IN_AN_ATTEMPT = 3
#: How many characters of candidates are tried for one message, so that no message can keep the
#: judge busy for long. It is four times the longest answer.
_SEARCH_BUDGET = 1_200

_DIGIT = re.compile("[0-9０-９🔟]")
_DIGITS = re.compile("[0-9]+")
_NUMBER = re.compile(r"[0-9]*\.[0-9]+|[0-9]+")
_OPERATOR = re.compile(r"[-+*/:×÷^]|[0-9)\]}] *[(\[{]|[)\]}] *[0-9]")
#: The usual answer: plain arithmetic, which can skip the search for formatting and words.
_BARE = re.compile(r"\(*[0-9]+\)*(?: ?[-+*/×÷] ?\(*[0-9]+\)*)+(?: ?= ?[0-9]+)?")
#: Numbers that end with a line break or a colon, as when a player copies the puzzle out first.
_HEADING = re.compile(r"(?:\A|(?<=w))[ ,=#]*[0-9][0-9 ,=#]*(?:\n|: )")


def has_too_few_dice(text: str, puzzle: Puzzle) -> bool:
    """Whether too few of the digits are on the dice. This cheaply rules out most ordinary chat."""
    digits = _DIGIT.findall(text)
    if len(digits) < MIN_NUMBERS:
        return True
    on_dice = str(puzzle.dice)
    return sum([digit in on_dice for digit in fold("".join(digits))]) < _dice_needed(puzzle)


def readings(text: str, puzzle: Puzzle) -> Iterator[str]:
    """Each way to read the message, masked by `words.mask`. The most obvious comes first."""
    folded = fold(text)
    if _BARE.fullmatch(folded):
        yield folded
        return
    for reading in markup.readings(folded):
        masked = words.mask(reading)
        yield masked
        if (heading := _HEADING.search(masked)) and _repeats_puzzle(heading[0], puzzle):
            yield _HEADING.sub(markup.blank, masked, count=1)


def is_attempt(masked: str, puzzle: Puzzle) -> bool:
    """Whether a reading deserves a verdict even if it is wrong."""
    if words.has_words(masked) or not _OPERATOR.search(masked):
        return False
    dice = [n for n in _NUMBER.findall(masked) if "." not in n and int(n) in puzzle.dice]
    return len(dice) >= _dice_needed(puzzle)


def candidates(masked_readings: Iterator[str], puzzle: Puzzle) -> Iterator[str]:
    """The stretches that hold every die, and so might be a right answer, likeliest first."""
    budget, seen = _SEARCH_BUDGET, set()
    for masked in masked_readings:
        if not _has_every_die(masked, puzzle):
            continue
        for stretch in _stretches(masked, most_steps=len(puzzle.dice) - 1):
            if stretch not in seen and _has_every_die(stretch, puzzle):
                budget -= len(stretch)
                if budget < 0:
                    return
                yield stretch
            seen.add(stretch)


def _stretches(masked: str, most_steps: int) -> Iterator[str]:
    """Each passage of arithmetic alone, then neighbouring passages joined together.

    Joining them finds working that has words between its steps: "6-2=4 and then 4*4=16".
    """
    for signed in (False, True):
        passages = [p for p in words.passages(masked, signed=signed) if _OPERATOR.search(p)]
        for size in range(1, most_steps + 1):
            for start in range(len(passages) - size + 1):
                yield ",".join(passages[start : start + size])


def _dice_needed(puzzle: Puzzle) -> int:
    return min(_DICE_IN_AN_ATTEMPT, len(puzzle.dice))


def _has_every_die(masked: str, puzzle: Puzzle) -> bool:
    written = [int(number) for number in _DIGITS.findall(masked)]
    return all(written.count(die) >= puzzle.dice.count(die) for die in puzzle.dice)


def _repeats_puzzle(heading: str, puzzle: Puzzle) -> bool:
    """Whether a heading is just the dice, the target or both: `2 2 4 5 6 → 23`, `23:`."""
    digits = "".join(_DIGITS.findall(heading))
    dice = sorted("".join(map(str, puzzle.dice)))
    return sorted(digits) == dice or sorted(digits.removesuffix(str(puzzle.target))) in (dice, [])
