"""Dice notation to a `Question`. All of the text is read, or it is refused.

query      = roll [relation (roll | integer ".." integer)]
roll       = [sign] term {sign term}, with at most one "adv" or "dis" for each d20
term       = number | [number] "d" (number | "%" | "f") {modifier} | "adv" | "dis"
modifier   = "ro" number | "!" | ("kh" | "kl" | "dh" | "dl") [number] | "t" number
"""

from dataclasses import replace

from solver.probability.errors import MAX_NUMBER, Fault
from solver.probability.query import Condition, Dice, Question, Relation, Roll
from solver.probability.tokens import END, Tokens

_MIRRORED: dict[Relation, Relation] = {"=": "=", "≠": "≠", "<": ">", "≤": "≥", ">": "<", "≥": "≤"}
_RELATIONS: dict[str, Relation] = {relation: relation for relation in _MIRRORED}
_ADVANTAGE = ("adv", "dis")
_MODIFIERS = {"ro": "ro", "!": "!", "t": "t", "kh": "k", "kl": "k", "dh": "k", "dl": "k"}


def parse(text: str) -> Question:
    """A roll, with or without a comparison."""
    tokens = Tokens(text)
    return _question(_roll(tokens), tokens)


def parse_roll(text: str) -> Roll:
    """A roll without a comparison."""
    tokens = Tokens(text)
    roll = _roll(tokens)
    _finish(tokens)
    return _question(roll, tokens).roll


def parse_form(dice: str, total: str | None) -> Question:
    """The two boxes of a form, each read on its own: `3` means 3d6, and `8` means =8."""
    tokens = Tokens(dice)
    count = tokens.take_number()
    if count and tokens.next == END:
        roll = Roll((Dice(count, 6),))
    else:
        tokens = Tokens(dice)
        roll = _roll(tokens)
    if total is None or (total_tokens := Tokens(total)).next == END:
        return _question(roll, tokens)
    _finish(tokens)
    if not roll.dice:
        raise tokens.error(Fault.NO_DICE, 0)
    _refuse_dashed_range(Tokens(total))
    return _comparison(roll, total_tokens)


def _refuse_dashed_range(tokens: Tokens) -> None:
    """Refuse a total of `10-12`. It is meant as a range, but would be read as −2."""
    tokens.take("=")
    if tokens.take_number() is not None:
        dash = tokens.position
        if tokens.take("-") and tokens.take_number() is not None and tokens.next == END:
            raise tokens.error(Fault.BAD_RANGE, dash)


def _question(roll: Roll, tokens: Tokens) -> Question:
    if tokens.next in _RELATIONS:
        return _comparison(roll, tokens)
    _finish(tokens)
    if not roll.dice:
        raise tokens.error(Fault.NO_DICE, 0)
    return Question(roll)


def _comparison(left: Roll, tokens: Tokens) -> Question:
    written = tokens.next in _RELATIONS
    relation = _RELATIONS[tokens.advance()] if written else "="
    start = tokens.position
    right = _roll(tokens)
    # Dice typed as the total, with no comparison, are more likely the rest of the roll than a
    # question about a tie. Refuse rather than guess.
    if right.dice and not written:
        raise tokens.error(Fault.NO_COMPARISON, start)
    high = None
    if tokens.take(".."):
        high = -tokens.number() if _is_minus(tokens) else tokens.number()
        if right.dice or high < right.constant or relation not in ("=", "≠"):
            raise tokens.error(Fault.BAD_RANGE, start)
    _finish(tokens)
    if not (left.dice or right.dice):
        raise tokens.error(Fault.NO_DICE, 0)
    if not right.dice:
        low = right.constant
        return Question(left, Condition(relation, low, low if high is None else high))
    if left.endless and right.endless:
        raise tokens.error(Fault.EXPLODING_BOTH_SIDES, start)
    if not left.dice:
        return Question(right, Condition(_MIRRORED[relation], left.constant, left.constant))
    # Rolls are compared by subtracting the second from the first. Exploding dice cannot be
    # subtracted, so swap the two rolls.
    if right.endless:
        return Question(right, Condition(_MIRRORED[relation], 0, 0), left)
    return Question(left, Condition(relation, 0, 0), right)


def _finish(tokens: Tokens) -> None:
    if tokens.next != END:
        raise tokens.error(
            Fault.EXTRA_COMPARISON if tokens.next in _RELATIONS else Fault.UNEXPECTED
        )


def _is_minus(tokens: Tokens) -> bool:
    """Read a sign if there is one."""
    return tokens.next in ("+", "-") and tokens.advance() == "-"


def _roll(tokens: Tokens) -> Roll:
    terms: list[Dice] = []
    constant = 0
    while True:
        subtracted = _is_minus(tokens)
        start = tokens.position
        term = _term(tokens, subtracted)
        if isinstance(term, Dice):
            terms.append(term)
        else:
            constant += -term if subtracted else term
            if abs(constant) > MAX_NUMBER:
                raise tokens.error(Fault.NUMBER_TOO_BIG, start)
        if tokens.next in _ADVANTAGE:
            _grant_advantage(terms, tokens, follows_dice=isinstance(term, Dice))
        if tokens.next not in ("+", "-"):
            return Roll(tuple(terms), constant)


def _term(tokens: Tokens, subtracted: bool) -> Dice | int:
    start = tokens.position
    if tokens.next in _ADVANTAGE:  # `adv+5`, or `adv d20+5`
        word = tokens.advance()
        spelt_out = tokens.next in ("d", "1")
        d20 = _term(tokens, subtracted) if spelt_out else Dice(1, 20, subtracted=subtracted)
        if not (isinstance(d20, Dice) and _is_single_d20(d20)):
            raise tokens.error(Fault.ADVANTAGE_NEEDS_D20, start)
        return _rolled_twice(d20, word)
    count = tokens.take_number()
    if not tokens.take("d"):
        if count is None:
            raise tokens.error(Fault.MISSING_TERM)
        return count
    if count == 0:
        raise tokens.error(Fault.NO_DICE, start)
    fudge = tokens.take("f")
    sides = 3 if fudge else 100 if tokens.take("%") else tokens.number()
    if sides == 0:
        raise tokens.error(Fault.NO_SIDES, start)
    dice = Dice(count or 1, sides, fudge, subtracted)
    return _modified(dice, tokens, start) if tokens.next in _MODIFIERS else dice


def _modified(dice: Dice, tokens: Tokens, start: int) -> Dice:
    seen = set()
    while kind := _MODIFIERS.get(tokens.next):
        if kind in seen:
            raise tokens.error(Fault.REPEATED_MODIFIER)
        seen.add(kind)
        if kind == "k":
            dice = _with_keep(dice, tokens)
        elif tokens.take("ro"):
            dice = replace(dice, reroll=tokens.number())
        elif tokens.take("t"):
            dice = replace(dice, success=tokens.number())
        else:
            tokens.advance()
            dice = replace(dice, explodes=True)
    if dice.explodes:
        if dice.fudge or dice.sides == 1:
            raise tokens.error(Fault.CANNOT_EXPLODE, start)
        if "k" in seen:
            raise tokens.error(Fault.EXPLODING_KEEP, start)
        if dice.subtracted and dice.endless:
            raise tokens.error(Fault.EXPLODING_SUBTRACTED, start)
    return dice


def _with_keep(dice: Dice, tokens: Tokens) -> Dice:
    start = tokens.position
    word = tokens.advance()
    number = tokens.take_number()
    number = 1 if number is None else number
    dropped = number if word in ("dh", "dl") else dice.count - number
    if dropped < 0:
        raise tokens.error(Fault.KEEPS_TOO_MANY, start)
    if dropped >= dice.count:
        raise tokens.error(Fault.KEEPS_NONE, start)
    return replace(dice, dropped=dropped, keeps_lowest=dropped > 0 and word in ("kl", "dh"))


def _grant_advantage(terms: list[Dice], tokens: Tokens, follows_dice: bool) -> None:
    """Apply a trailing `adv` or `dis` to the d20 just before it, or else to the only d20 so far."""
    candidates = [i for i, dice in enumerate(terms) if _is_single_d20(dice)]
    if follows_dice and len(terms) - 1 in candidates:
        candidates = candidates[-1:]
    if len(candidates) != 1:
        raise tokens.error(Fault.ADVANTAGE_NEEDS_D20)
    terms[candidates[0]] = _rolled_twice(terms[candidates[0]], tokens.advance())


def _is_single_d20(dice: Dice) -> bool:
    return dice.count == 1 and dice.sides == 20 and not dice.explodes


def _rolled_twice(d20: Dice, word: str) -> Dice:
    return replace(d20, count=2, dropped=1, keeps_lowest=word == "dis")
