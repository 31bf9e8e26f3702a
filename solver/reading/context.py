"""Deciding by its neighbours what each doubtful token is.

"times" multiplies in "4 times 6", but not in "I tried 4 times". The 2 of "try 2:" is no die, and
the brackets of "(I think)" group nothing. Each function here settles one such doubt, in place.
Afterwards all talk is `Is.WORD`, and every number, sign and bracket that is left is arithmetic.
"""

from itertools import takewhile

from solver.puzzle import FACES, Puzzle
from solver.reading.tokens import (
    ENDS_OPERAND,
    NOTHING,
    STARTS_OPERAND,
    Is,
    Token,
    at,
    holds_every_die,
    with_neighbours,
)

_TALK = frozenset({Is.WORD, Is.LINK, Is.FILLER, Is.LABEL, Is.UNIT, Is.BETWEEN})
_PAUSES = frozenset({Is.BREAK, Is.ARROW, Is.STOP})
_ARITHMETIC = STARTS_OPERAND | ENDS_OPERAND | {Is.SIGN}
#: How many tokens are searched for the dice of an answer that starts at a given place.
_LOOK_AHEAD = 40


def settle(tokens: list[Token], puzzle: Puzzle) -> None:
    _settle_numbers_in_talk(tokens, puzzle)
    if any(token.spelled for token in tokens):
        # A number word needs a sign beside it, and a sign word needs a number, so each can
        # turn the other into talk.
        _settle_sign_words(tokens)
        _settle_number_words(tokens)
        _settle_sign_words(tokens)
        _settle_links(tokens)
    _settle_brackets(tokens)


def answer_starts_at(tokens: list[Token], index: int, puzzle: Puzzle) -> bool:
    """Whether the unbroken arithmetic that starts here has every die in it."""
    ahead = tokens[index : index + _LOOK_AHEAD]
    return holds_every_die(takewhile(lambda token: token.kind in _ARITHMETIC, ahead), puzzle.dice)


def _settle_numbers_in_talk(tokens: list[Token], puzzle: Puzzle) -> None:
    for index, before, token, after in with_neighbours(tokens):
        if token.kind not in (Is.NUMBER, Is.DECIMAL):
            continue
        if _is_label(tokens, index, puzzle):
            token.kind = Is.WORD
        elif after.symbol == "%" and at(tokens, index + 2).kind not in _ARITHMETIC:
            if before.kind not in (Is.SIGN, Is.OPEN):  # "100% sure"
                token.kind = after.kind = Is.WORD
        elif _counts_units(tokens, index):
            token.kind = Is.WORD
        elif after.kind is Is.WORD and not after.spaced and after.symbol[0].isascii():
            _keep_if(token, not (token.spaced and before.kind in ENDS_OPERAND))  # "… 2ez"


def _is_label(tokens: list[Token], index: int, puzzle: Puzzle) -> bool:
    """Whether the number belongs to the word before it: "try 2", "#3", "Q1", "take 2:"."""
    before, after = at(tokens, index - 1), at(tokens, index + 1)
    named = before.kind is Is.LABEL or before.symbol == "#"
    attached = before.kind is Is.WORD and before.symbol.isascii() and not tokens[index].spaced
    if after.symbol == ":" and not after.spaced:
        # "take 2:" is a label, unless it subtracts from something.
        named |= before.kind is Is.BETWEEN and at(tokens, index - 2).kind not in ENDS_OPERAND
        is_spaced = at(tokens, index + 2).spaced
        if named and is_spaced:
            return True
        # In "try 6:2+…" and "ok6: 2+…" the colon divides, if the answer needs this number.
        is_doubtful = named or (attached and is_spaced)
        return is_doubtful and holds_every_die(tokens[index + 2 :], puzzle.dice)
    if not (named or attached):
        return False
    if after.kind is Is.NUMBER:
        return True
    # Likewise in "try 2 (4+6)…" and "try 2 - 4*6…".
    if after.spaced and (after.kind is Is.OPEN or (named and after.symbol == "-")):
        return answer_starts_at(tokens, index + 1, puzzle)
    return named and after.kind not in (Is.SIGN, Is.OPEN, Is.SUFFIX, Is.BETWEEN)


def _counts_units(tokens: list[Token], index: int) -> bool:
    """Whether the number is talk such as "10 seconds", rather than the end of the arithmetic."""
    before, after, beyond = at(tokens, index - 1), at(tokens, index + 1), at(tokens, index + 2)
    # "point" and 点 count points, except in "2 point 5".
    is_points = after.spelled and after.symbol == "." and beyond.kind is not Is.NUMBER
    if after.kind is not Is.UNIT and not is_points:
        return False
    if before.kind is Is.SIGN and at(tokens, index - 2).kind in ENDS_OPERAND:
        # Only the spaces tell "… - 10 seconds" from a subtraction.
        return before.symbol == "-" and before.spaced
    return before.kind is not Is.CLOSE or tokens[index].spaced


def _settle_sign_words(tokens: list[Token]) -> None:
    """A word for a sign or bracket is one only with a number where that would have one."""
    for index, before, token, after in with_neighbours(tokens):
        if not token.spelled:
            continue
        # Whether it follows a number or bracket, and whether it leads to one.
        follows = before.kind in ENDS_OPERAND
        leads = after.kind in STARTS_OPERAND or (
            after.symbol in ("-", "ー") and at(tokens, index + 2).kind in STARTS_OPERAND
        )
        match token.kind:
            case Is.SIGN if token.symbol == "ー" and not leads:  # the long vowel of "だよー"
                token.kind = Is.WORD if before.kind in _TALK else Is.MARK
            case Is.SIGN:
                # "4*6x" has lost a number, while "4*6 x" is signed with a kiss.
                ends_row = token.text == "x" and not token.spaced and after.symbol in ("", "\n")
                _keep_if(token, leads or (follows and (ends_row or _is_interrupted(tokens, index))))
            case Is.OPEN | Is.PREFIX:
                _keep_if(token, leads)
            case Is.CLOSE:
                _keep_if(token, follows)
            case Is.SUFFIX:
                starts_number = leads and not after.spaced  # 百六
                _keep_if(token, follows or starts_number or before.kind in (Is.LINK, Is.BREAK))
            case Is.EQUALS:
                # A comma may stand on either side: "4+6, which is 10", "4+6は、10".
                paused = before.symbol == "," and at(tokens, index - 2).kind in ENDS_OPERAND
                _keep_if(token, (leads or after.symbol == ",") and (follows or paused))
            case Is.BETWEEN if follows and leads:  # "6 take 2", "6 mod 2"
                token.kind = Is.SIGN if token.symbol in "-×" else Is.SUFFIX
            case Is.BETWEEN if token.symbol == "-" and _is_short_step(tokens, index):
                token.kind = Is.SIGN
            case Is.BETWEEN:
                token.kind = Is.WORD if token.text.isalpha() or " " in token.text else Is.MARK
            case Is.FILLER | Is.LABEL | Is.UNIT:
                token.kind = Is.WORD


def _is_interrupted(tokens: list[Token], index: int) -> bool:
    """Whether one word or break parts a sign word from its number: "… plus about 2".

    The sign must stay, or the 2 would pass for talk. In "I tried 3 times, 4*6…" it is talk itself.
    """
    return (
        len(tokens[index].text) > 1  # an x or ❌ may only mark a try as wrong
        and at(tokens, index - 2).kind not in _TALK
        and at(tokens, index + 1).kind in (Is.WORD, Is.BREAK)
        and at(tokens, index + 2).kind in STARTS_OPERAND
    )


def _is_short_step(tokens: list[Token], index: int) -> bool:
    """Whether the word and one number are a step after another: the "take 5" of "6x10, take 5"."""
    earlier = (each for each in reversed(tokens[:index]) if each.kind not in _PAUSES | {Is.LINK})
    return (
        tokens[index].text.isalpha()
        and next(earlier, NOTHING).kind in ENDS_OPERAND
        and at(tokens, index + 1).kind is Is.NUMBER
        and at(tokens, index + 2).kind not in _ARITHMETIC
    )


def _keep_if(token: Token, is_arithmetic: bool) -> None:
    if not is_arithmetic:
        token.kind = Is.WORD


def _settle_number_words(tokens: list[Token]) -> None:
    """A word for a number is one only beside a sign."""
    for index, before, token, after in with_neighbours(tokens):
        if token.kind is not Is.NUMBER or not token.spelled:
            continue
        if after.kind in (Is.BREAK, Is.LINK) and at(tokens, index + 2).kind is Is.SIGN:
            after = tokens[index + 2]  # "four, plus six"
        if token.value == 1 and before.kind in _TALK and not _is_plain_sign(after):
            token.kind = Is.WORD  # "this one - 4*6…", "this one is 4*6…"
        elif token.value in FACES and after.kind is Is.WORD and not _is_plain_sign(before):
            _keep_if(token, before.kind is Is.SIGN and token.value != 1)  # "… is one way"
        else:
            _keep_if(
                token,
                before.kind in (Is.SIGN, Is.EQUALS, Is.OPEN, Is.CLOSE, Is.PREFIX, Is.SUFFIX)
                or after.kind in (Is.SIGN, Is.EQUALS, Is.SUFFIX)
                or (after.kind is Is.OPEN and (after.spelled or not after.spaced)),
            )


def _is_plain_sign(token: Token) -> bool:
    """Whether it is a sign that cannot be punctuation, as a colon or a dash between spaces can."""
    punctuation = token.symbol == ":" or (token.symbol == "-" and token.spaced)
    return token.kind is Is.SIGN and (token.spelled or not punctuation)


def _settle_links(tokens: list[Token]) -> None:
    """A link such as "then" is as good as a comma between two steps, and is talk anywhere else."""
    solid = [token for token in tokens if token.kind not in _PAUSES]
    links: list[Token] = []
    before = NOTHING
    for token in [*solid, NOTHING]:
        if token.kind is Is.LINK:
            links.append(token)
            continue
        joins = before.kind in ENDS_OPERAND and token.kind in _ARITHMETIC
        for link in links:
            link.kind = Is.BREAK if joins else Is.WORD
        before, links = token, []


def _settle_brackets(tokens: list[Token]) -> None:
    """Finds the brackets of asides and faces, and those that go round a whole step."""
    # Each open bracket, with the kinds of token that have been seen inside it.
    opened: list[tuple[int, set[Is]]] = []
    for index, before, token, _ in with_neighbours(tokens):
        if token.kind is Is.OPEN:
            opened.append((index, set()))
        elif token.kind is Is.CLOSE and opened:
            start, inside = opened.pop()
            _settle_pair(tokens, start, index, inside)
            if opened:
                opened[-1][1].update(inside)
        elif token.kind is Is.CLOSE:
            _keep_if(token, before.kind is not Is.WORD)  # "a)"
        elif opened and token.symbol != "\n":
            opened[-1][1].add(token.kind)
    # A bracket that is never closed is a mistake, unless it is part of ":(" or opens a remark.
    for index, _ in opened:
        eyes, after = at(tokens, index - 1), at(tokens, index + 1)
        is_face = eyes.symbol in (":", ";", "'", "-") and not tokens[index].spaced and after.spaced
        if is_face or after.kind is Is.WORD:
            tokens[index].kind = Is.WORD


def _settle_pair(tokens: list[Token], start: int, end: int, inside: set[Is]) -> None:
    """The pair is talk in "(I think)", and two breaks in "(6-2=4)" unless that is an operand."""
    before, after = at(tokens, start - 1), at(tokens, end + 1)
    if inside - {Is.SIGN} and not inside & {Is.NUMBER, Is.DECIMAL}:
        for token in tokens[start : end + 1]:
            token.kind = Is.WORD
    elif inside & {Is.WORD, Is.EQUALS, Is.BREAK, Is.ARROW}:
        multiplies = before.kind in ENDS_OPERAND and not tokens[start].spaced
        is_operand = (
            (_is_plain_sign(before) and at(tokens, start - 2).kind in ENDS_OPERAND)
            or (multiplies and Is.EQUALS not in inside)
            or (after.kind is Is.SIGN and not after.spaced)
        )
        if not is_operand:
            tokens[start].kind = tokens[end].kind = Is.BREAK
