"""Rewriting runs of tokens that say something in a roundabout way, such as "add 4 and 6"."""

from solver.puzzle import Puzzle
from solver.reading.tokens import (
    ENDS_OPERAND,
    NOTHING,
    STARTS_OPERAND,
    Is,
    Token,
    at,
    with_neighbours,
)
from solver.reading.vocabulary import VOCABULARIES

_KANJI_DIGITS = frozenset("一二三四五六七八九十")
#: Each phrase of the vocabularies, with None for its numbers, and the symbols that it stands for.
_PHRASES = {
    tuple(None if word in "AB" else word for word in phrase.split()): meaning.split()
    for row in VOCABULARIES.values()
    for phrase, meaning in row.phrases.items()
}
_LENGTHS = sorted({len(phrase) for phrase in _PHRASES}, reverse=True)


def rewrite(tokens: list[Token], puzzle: Puzzle) -> list[Token]:
    tokens = _without_copied_dice(tokens, puzzle)
    if any(token.spelled for token in tokens):
        tokens = _without_fillers(_in_sign_order(_with_kanji_signs(tokens, puzzle)))
    return tokens


def _in_sign_order(tokens: list[Token]) -> list[Token]:
    """Puts the sign between the numbers, where a phrase has it before or after them."""
    words = tuple(None if each.kind in (Is.NUMBER, Is.DECIMAL) else each.text for each in tokens)
    result: list[Token] = []
    index = 0
    while index < len(tokens):
        phrase = next((p for n in _LENGTHS if (p := words[index : index + n]) in _PHRASES), ())
        said, index = tokens[index : index + (len(phrase) or 1)], index + (len(phrase) or 1)
        # "4 add 6 and 2 add 5" only seems to have the phrase "add 6 and 2" in it.
        is_mid_sum = at(result, len(result) - 1).kind in ENDS_OPERAND and said[0].kind is Is.SIGN
        if not phrase or is_mid_sum:
            result += said
            continue
        numbers = [token for token, word in zip(said, phrase, strict=True) if word is None]
        for symbol in _PHRASES[phrase]:
            if symbol in "AB":
                result.append(numbers["AB".index(symbol)])
            else:
                kind = Is.BREAK if symbol == "," else Is.SIGN
                result.append(Token(kind, symbol, said[0].start, said[-1].end, spelled=True))
    return result


def _without_copied_dice(tokens: list[Token], puzzle: Puzzle) -> list[Token]:
    """Drops the dice where a player has copied them out: `2 2 4 5 6`, `2,2,4,5,6`, `22456`."""
    digits = sorted("".join(map(str, puzzle.dice)))
    for start, before, token, _ in with_neighbours(tokens):
        if token.kind is not Is.NUMBER or before.kind in (Is.NUMBER, Is.EQUALS):
            continue
        copied, end = "", start
        while len(copied) < len(digits) and at(tokens, end).kind is Is.NUMBER:
            copied += tokens[end].symbol
            end += 2 if at(tokens, end + 1).text == "," else 1
        if len(copied) == len(digits) > 3 and sorted(copied) == digits:
            signs = {sign.symbol for sign in (before, at(tokens, end)) if sign.kind is Is.SIGN}
            if signs <= {":"}:
                return [*tokens[:start], Token(Is.BREAK, "\n"), *tokens[end:]]
    return tokens


def _with_kanji_signs(tokens: list[Token], puzzle: Puzzle) -> list[Token]:
    """Reads 十 as a plus and 一 as a minus where they stand between numbers.

    So 二十三 is 2 + 3, unless it is the target or is stated as a result: then it is 23.
    """
    result: list[Token] = []
    stated = {puzzle.target}
    for _, _, token, after in with_neighbours(tokens):
        if token.kind is not Is.NUMBER or token.text[:1] not in _KANJI_DIGITS:
            result.append(token)
            continue
        before = result[-1] if result else NOTHING
        tens, units = divmod(int(token.value), 10)
        follows, leads = before.kind in ENDS_OPERAND, after.kind in STARTS_OPERAND
        if before.kind is Is.EQUALS:
            stated.add(int(token.value))
        if token.value == 1 and follows and leads:
            result.append(_part_of(token, Is.SIGN, "-"))
        elif (
            (tens > 1 or (tens == 1 and follows))
            and (units or leads)
            and (follows or token.value not in stated)
        ):
            result += [_part_of(token, Is.NUMBER, str(tens))] if tens > 1 else []
            result.append(_part_of(token, Is.SIGN, "+"))
            result += [_part_of(token, Is.NUMBER, str(units))] if units else []
        else:
            result.append(token)
    return result


def _part_of(numeral: Token, kind: Is, symbol: str) -> Token:
    value = int(symbol) if kind is Is.NUMBER else 0
    return Token(kind, symbol, numeral.start, numeral.end, False, spelled=True, value=value)


def _without_fillers(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    for token in tokens:
        if token.kind in STARTS_OPERAND:
            kept = len(result)
            while at(result, kept - 1).kind is Is.FILLER:
                kept -= 1
            sign = at(result, kept - 1)
            if sign.kind is Is.SIGN and (sign.spelled or sign.symbol not in "-:"):
                del result[kept:]
        result.append(token)
    return result
