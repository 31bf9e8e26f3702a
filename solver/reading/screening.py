"""Ruling out ordinary chat in about a microsecond, since every message in a round is looked at.

Nothing is parsed here. Digits and number words are only counted, even inside other words.
"""

import re
from functools import lru_cache

from solver.puzzle import FACES, Puzzle
from solver.reading.characters import INVISIBLE, fold_words
from solver.reading.tokens import WORDS, Is
from solver.reading.vocabulary import VOCABULARIES
from solver.reading.working.mistakes import DICE_IN_A_CLAIM, DICE_IN_AN_ATTEMPT

_DIGITS = {
    word: str(number)
    for row in VOCABULARIES.values()
    for word, number in row.numbers.items()
    if number in FACES
}
#: Characters that may hide a number until they are folded. Keycaps and emoji need no folding.
_DISGUISED = re.compile(
    "[０-９🔟Ａ-Ｚａ-ｚ{}]".format("".join(sorted(INVISIBLE - {"\ufe0f", "\u20e3"})))
)
#: The words with which arithmetic can start.
_FIRST_WORDS = {
    word.partition(" ")[0]
    for word, (kind, _) in WORDS.items()
    if kind not in (Is.WORD, Is.LINK, Is.FILLER, Is.LABEL, Is.UNIT)
}
_DIGIT = re.compile("[0-9]")


def digits_in(text: str) -> str:
    """The text's digits, and then one for each word in it that may name a die.

    >>> digits_in("Two times ２３")
    '232'
    """
    text = fold_words(text)
    spelled = [digit * text.count(word) for word, digit in _DIGITS.items()]
    return "".join(_DIGIT.findall(text) + spelled)


def has_too_few_dice(text: str, puzzle: Puzzle) -> bool:
    """True only of a text that can be neither a right answer nor an attempt."""
    not_dice, ascii_words, words = _ways_to_write(puzzle.dice)
    if text.isascii():
        words = ascii_words
    elif _DISGUISED.search(text):
        text = fold_words(text)
    text = text.lower()
    # Deleting the other bytes is several times quicker than a regular expression.
    dice = text.encode("utf-8", "ignore").translate(None, not_dice)
    for word in words:
        if word in text:
            dice += _DIGITS[word].encode() * text.count(word)
    if len(dice) != DICE_IN_A_CLAIM or len(puzzle.dice) < DICE_IN_AN_ATTEMPT:
        return len(dice) < DICE_IN_A_CLAIM
    # There are just two dice. They are an attempt only with no talk around them...
    first_word = text.partition(" ")[0]
    if first_word.isascii() and first_word.isalpha() and first_word not in _FIRST_WORDS:
        return True
    # ...and only if they make the target, or there is another number to claim or help to make it.
    low, high = sorted(map(int, dice.decode()))
    makes_target = puzzle.target in (low + high, high - low, low * high, low and high // low)
    return not makes_target and len(digits_in(text)) == len(dice)


@lru_cache(maxsize=1_024)
def _ways_to_write(dice: tuple[int, ...]) -> tuple[bytes, tuple[str, ...], tuple[str, ...]]:
    """Every byte that is not a digit of the dice; the dice as ASCII words; and as any words."""
    digits = "".join(map(str, dice))
    words = tuple(word for word, digit in _DIGITS.items() if digit in digits)
    not_dice = bytes(code for code in range(256) if chr(code) not in digits)
    return not_dice, tuple(filter(str.isascii, words)), words
