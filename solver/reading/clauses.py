"""Cutting settled tokens into *clauses*: the stretches of arithmetic between breaks.

A break is a comma, line break, arrow, full stop or word. The hard cases are a sign that is only
punctuation ("4*6-5+2+2 - easy"), and two steps with only a space between them ("6-2=4 4*4=16").
"""

from dataclasses import dataclass, field, replace

from solver.puzzle import Puzzle
from solver.reading.context import answer_starts_at
from solver.reading.tokens import (
    DOUBTFUL_BREAK,
    ENDS_OPERAND,
    STARTS_OPERAND,
    Is,
    Token,
    at,
    holds_every_die,
    with_neighbours,
)

_BREAKS = frozenset({Is.BREAK, Is.ARROW, Is.STOP, Is.WORD, Is.MARK, Is.NOTHING})


@dataclass(slots=True)
class Clause:
    tokens: list[Token]
    #: The breaks since the clause before, and up to the next. Neighbours share the list between.
    before: list[Token]
    after: list[Token] = field(default_factory=list)


def cut(tokens: list[Token], puzzle: Puzzle) -> list[Clause]:
    clauses = [Clause([], [])]
    enclosed = _inside_brackets(tokens)
    for index, token in enumerate(tokens):
        clause = clauses[-1]
        if clause.tokens and _is_unmarked_break(clause.tokens, tokens, index, puzzle):
            clause = Clause([], clause.after)
            clauses.append(clause)
        if token.symbol == "\n" and (index in enclosed or _wraps(clause.tokens, puzzle)):
            continue
        if _is_factorial(tokens, index):
            token.kind = Is.SUFFIX
        if index in enclosed or not _is_break(clause.tokens, tokens, index, puzzle):
            clause.tokens.append(token)
        elif clause.tokens:
            clause.after.append(token)
            clauses.append(Clause([], clause.after))
        else:
            clause.before.append(token)
    return [clause for clause in clauses if clause.tokens]


def with_slashes_as_breaks(tokens: list[Token]) -> list[Token]:
    """Takes each slash between a stated result and a new step for a comma: "4+6=10 / 10x6=60"."""
    return [
        replace(token, kind=Is.BREAK, symbol=DOUBTFUL_BREAK)
        if token.text == "/"
        and at(tokens, index - 2).kind is Is.EQUALS
        and (after.kind is Is.OPEN or at(tokens, index + 2).kind in (Is.SIGN, Is.OPEN))
        else token
        for index, _, token, after in with_neighbours(tokens)
    ]


def _inside_brackets(tokens: list[Token]) -> set[int]:
    inside: set[int] = set()
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if token.kind is Is.OPEN:
            opened.append(index)
        elif token.kind is Is.CLOSE and opened:
            inside.update(range(opened.pop() + 1, index))
    return inside


def _wraps(clause: list[Token], puzzle: Puzzle) -> bool:
    """Whether a line break comes in the middle of an expression, just after a sign."""
    return bool(clause) and clause[-1].kind is Is.SIGN and not holds_every_die(clause, puzzle.dice)


def _is_factorial(tokens: list[Token], index: int) -> bool:
    """Whether it is a "!" after which the arithmetic goes on: "4!+2", but not "4+2!"."""
    token = tokens[index]
    if token.symbol != "!" or token.spaced or at(tokens, index - 1).kind not in ENDS_OPERAND:
        return False
    after = at(tokens, index + 1)
    if after.kind is Is.SIGN:
        return at(tokens, index + 2).kind in STARTS_OPERAND
    return after.kind in (Is.CLOSE, Is.EQUALS) or (after.kind is Is.NUMBER and not after.spaced)


def _is_break(clause: list[Token], tokens: list[Token], index: int, puzzle: Puzzle) -> bool:
    """Whether the token ends the clause so far, or is punctuation before the next."""
    token, after = tokens[index], at(tokens, index + 1)
    match token.kind:
        case Is.WORD:
            # In "1 + 🎉 4*6…" the word must not cut the 1 off.
            kinds = [each.kind for each in clause[1:]]
            return kinds[:1] != [Is.SIGN] or not set(kinds[1:]) <= {Is.WORD}
        case Is.SIGN if clause:
            return _is_punctuation(clause, tokens, index, puzzle)
        case Is.SIGN:
            return _is_leading_punctuation(tokens, index, puzzle)
        case Is.SUFFIX:  # "^ this"
            return not (clause or token.spelled or after.kind in STARTS_OPERAND)
        case Is.MARK if clause and clause[-1].kind is not Is.EQUALS:
            # An unknown symbol inside arithmetic ("4*6&2") stays there, to be reported.
            is_inside = clause[-1].kind is Is.SIGN or after.kind in STARTS_OPERAND
            is_between = token.symbol in "|&" and _parts_tries(clause, tokens, index + 1, puzzle)
            return _ends_with_result(clause) or is_between or not is_inside
    return token.kind in _BREAKS


def _is_leading_punctuation(tokens: list[Token], index: int, puzzle: Puzzle) -> bool:
    """Whether a sign with no arithmetic before it is punctuation: "answer: …", "got it -- …"."""
    token, after = tokens[index], at(tokens, index + 1)
    if token.symbol == ":":  # It divides only in a step that carries on: "6*4, :3".
        starts_step = token.spaced and at(tokens, index - 1).kind in (Is.BREAK, Is.ARROW)
        if not starts_step or answer_starts_at(tokens, index + 1, puzzle):
            return True
    is_doubled = token.symbol == after.symbol and at(tokens, index + 2).spaced
    return is_doubled or after.kind not in STARTS_OPERAND | {Is.SIGN}


def _is_punctuation(clause: list[Token], tokens: list[Token], index: int, puzzle: Puzzle) -> bool:
    """Whether a sign after some arithmetic is only punctuation."""
    token, after = tokens[index], at(tokens, index + 1)
    match token.symbol:
        case "*" if after.kind in _BREAKS:  # a correction star
            is_whole = holds_every_die(clause, puzzle.dice) or _ends_with_result(clause)
            return is_whole or after.kind is Is.NOTHING
        case ":" if after.kind in _BREAKS:  # "…: easy"
            return after.kind is not Is.NOTHING
        case ":" if after.spaced and not token.spaced:  # "23: …" and "…: 23"
            if len(clause) == 1 and _is_target(clause[0], puzzle):
                return holds_every_die(tokens[index:], puzzle.dice)
            return _is_target(after, puzzle) and holds_every_die(clause, puzzle.dice)
        case "-":  # "… - easy"
            return after.kind is Is.WORD
        case "/" if token.spaced:  # "… /s", or between two tries
            is_tag = after.kind is Is.WORD and not after.spaced
            return is_tag or _parts_tries(clause, tokens, index + 1, puzzle)
    return False


def _is_unmarked_break(
    clause: list[Token], tokens: list[Token], index: int, puzzle: Puzzle
) -> bool:
    """Whether a new clause starts here with only a space before it, or less."""
    token = tokens[index]
    if token.text == "*" and token.spaced and not at(tokens, index + 1).spaced:
        return _parts_tries(clause, tokens, index, puzzle)  # a correction star
    if token.kind not in (Is.NUMBER, Is.OPEN) or clause[-1].kind not in ENDS_OPERAND:
        return False
    after, beyond = at(tokens, index + 1), at(tokens, index + 2)
    if token.kind is Is.OPEN and _is_target(after, puzzle) and beyond.kind is Is.CLOSE:  # "… (23)"
        return token.spaced or holds_every_die(clause, puzzle.dice)
    if not token.spaced:
        return False
    numbers = [each for each in clause[:4] if each.kind not in (Is.OPEN, Is.CLOSE)]
    if len(numbers) == 1 and _is_target(numbers[0], puzzle):  # "23 …" and "(23) …"
        return True
    if _is_target(token, puzzle) and after.kind is not Is.SIGN:  # "… 23"
        return clause[-1].kind is Is.NUMBER or holds_every_die(clause, puzzle.dice)
    if _ends_with_result(clause):  # "6-2=4 4*4=16", "… = 23 (20+3)"
        if token.kind is Is.NUMBER:
            return after.kind in (Is.SIGN, Is.OPEN)
        return _is_target(clause[-1], puzzle) or _bracket_leads_on(tokens, index)
    if token.kind is Is.OPEN and after.value + at(tokens, index + 3).value == puzzle.target:
        is_black_dice = beyond.symbol == "+" and after.value % 10 == 0  # "… (20+3)"
        if is_black_dice and holds_every_die(clause, puzzle.dice):
            return True
    return _parts_tries(clause, tokens, index, puzzle)


def _is_target(token: Token, puzzle: Puzzle) -> bool:
    """Whether it is the target, and cannot be a die instead."""
    is_a_die = puzzle.target in puzzle.dice
    return token.kind is Is.NUMBER and token.value == puzzle.target and not is_a_die


def _ends_with_result(clause: list[Token]) -> bool:
    return at(clause, len(clause) - 2).kind is Is.EQUALS and clause[-1].kind in ENDS_OPERAND


def _bracket_leads_on(tokens: list[Token], start: int) -> bool:
    """Whether a sign follows the bracket, as in the second step of "6-2=4 (2+5)+4*4"."""
    ends = (index for index in range(start, len(tokens)) if tokens[index].kind is Is.CLOSE)
    return at(tokens, next(ends, len(tokens)) + 1).kind is Is.SIGN


def _parts_tries(clause: list[Token], tokens: list[Token], index: int, puzzle: Puzzle) -> bool:
    """Whether the clause is a whole answer, and another starts at the index."""
    # A row of numbers may hold every die too, so the clause must end in arithmetic.
    signs = sum(token.kind is Is.SIGN for token in clause[-12:])
    return (
        signs > 1
        and answer_starts_at(tokens, index, puzzle)
        and holds_every_die(clause, puzzle.dice)
    )
