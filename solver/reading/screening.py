"""Ruling out ordinary chat in about a microsecond, since every message in a round is looked at."""

import re

from solver.puzzle import FACES, Puzzle
from solver.reading.characters import INVISIBLE, fold_words
from solver.reading.mistakes import DICE_IN_A_CLAIM, DICE_IN_AN_ATTEMPT
from solver.reading.vocabulary import VOCABULARIES

_DIGITS = {
    word: str(number)
    for row in VOCABULARIES.values()
    for word, number in row.numbers.items()
    if number in FACES
}
_ALL_WORDS = tuple(_DIGITS)
_ASCII_WORDS = tuple(word for word in _DIGITS if word.isascii())
_NOT_DIGITS = bytes(code for code in range(128) if not chr(code).isdigit())
_LARGER_NUMBER = re.compile(
    "|".join(
        word
        for row in VOCABULARIES.values()
        for word, number in row.numbers.items()
        if number not in FACES and (number < 20 or number % 10 == 0)
    )
)
#: A character that is a digit, may start a number word, or may hide one until it is folded.
_SUSPECT = re.compile(
    "[0-9０-９🔟Ａ-Ｚａ-ｚ{}{}]".format(
        "".join(word[0] + word[0].upper() for word in _DIGITS if not word.isascii()),
        "".join(sorted(INVISIBLE - {"\ufe0f"})),
    )
)


def digits_in(text: str) -> str:
    """The text's digits, and then one for each word in it that may name a die.

    >>> digits_in("Two times ２３")
    '232'
    """
    words = _ASCII_WORDS
    if not text.isascii() and _SUSPECT.search(text):
        text, words = fold_words(text), _ALL_WORDS
    text = text.lower()
    digits = text.encode("ascii", "ignore").translate(None, _NOT_DIGITS).decode()
    for word in words:
        if word in text:
            digits += _DIGITS[word] * text.count(word)
    return digits


def has_too_few_dice(text: str, puzzle: Puzzle) -> bool:
    """True only of a text that can be neither a right answer nor an attempt."""
    digits = digits_in(text)
    if len(digits) < DICE_IN_A_CLAIM:
        return True
    faces = str(puzzle.dice)
    dice = [digit for digit in digits if digit in faces]
    if len(dice) != DICE_IN_A_CLAIM or len(puzzle.dice) < DICE_IN_AN_ATTEMPT:
        return len(dice) < DICE_IN_A_CLAIM
    # Two dice are an attempt only if they make the target, by themselves or with other numbers.
    if len(digits) > len(dice) or _LARGER_NUMBER.search(fold_words(text)):
        return False
    low, high = sorted(map(int, dice))
    return puzzle.target not in (low + high, high - low, low * high, low and high // low)
