"""Dice notation to a `Question`. All of the text is read, or it is refused.

`scanner.py` makes tokens, and `grammar.py` reads them, with `modifiers.py` for each term of dice
and `operations.py` for what joins rolls. The grammar gives each spelling one meaning, Jamaica's
own, and knows nothing of other bots.

Ahead of it, `dialects/` rewrites their spellings as ours. Where communities differ, it gives a text
for each of them, and this module makes those the query's `Reading`s.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from solver.probability.dice_errors import MAX_READINGS, DiceError, Fault
from solver.probability.notation.dialects.agreed import in_our_spelling
from solver.probability.notation.dialects.disputed import DISPUTES
from solver.probability.notation.dialects.meanings import OWN, Dispute, Option
from solver.probability.notation.grammar import (
    COMPARING,
    read_form,
    read_lone_roll,
    read_text,
)
from solver.probability.notation.scanner import NEXT_BOX, Source, Tokens
from solver.probability.query import Question, Roll

#: A reading with one of these faults makes sense, but cannot be counted. Any other is no reading.
_NOT_COUNTED = {
    Fault.EXPLODING_KEEP,
    Fault.EXPLODING_SUBTRACTED,
    Fault.EXPLODING_BOTH_SIDES,
    Fault.EXPLODING_FACTOR,
    Fault.AMBIGUOUS_EXPLOSION,
    Fault.KEEP_WITH_COUNT,
    Fault.TOO_MANY_OPERATIONS,
    Fault.TOO_DEEP,
    Fault.TOO_MUCH_WORK,
    Fault.NUMBER_TOO_BIG,
}
#: A spelling is there to be typed, so it has only signs that are on a keyboard.
_TYPED = str.maketrans({"≤": "<=", "≥": ">=", "≠": "<>", "−": "-", "×": "*", "÷": "/"})


class Choice(NamedTuple):
    """One side of a dispute, and the bots or games that take it."""

    option: Option
    who: tuple[str, ...]


class Reading(NamedTuple):
    choices: tuple[Choice, ...]
    #: Both are None if it cannot be counted. The spelling asks for this reading alone.
    question: Question | None
    spelling: str | None
    #: Whether it is what the grammar makes of the text, and so what the library answers.
    own: bool


class Readings(NamedTuple):
    """At least one of them has a question. Our own, if there is one, is the first."""

    each: tuple[Reading, ...]
    #: Whether some were left out, to keep within `MAX_READINGS`.
    more: bool


def parse(text: str) -> Question:
    """A roll, with or without a comparison, in our own reading or else its only one."""
    return _own_or_only(text, read_text)


def parse_roll(text: str) -> Roll:
    """A roll without a comparison."""
    return _own_or_only(text, read_lone_roll).roll


def parse_form(dice: str, total: str | None) -> Readings:
    """Every reading of the two boxes of a form."""
    source = Source.of(dice) if total is None else Source.of(dice, total)
    return _readings(in_our_spelling(source), read_form)


def _own_or_only(text: str, read: Callable[[Source], Question]) -> Question:
    source = in_our_spelling(Source.of(text))
    try:
        return read(source)
    except DiceError:
        first, *others = _readings(source, read_text).each
        if others or first.question is None:
            raise
        if read is read_lone_roll and first.question != Question(first.question.roll):
            raise
        return first.question


class _Path(NamedTuple):
    """The text after some choices. It is None if we have no spelling for one of them."""

    source: Source | None
    choices: tuple[Choice, ...] = ()
    own: bool = True


def _readings(source: Source, read: Callable[[Source], Question]) -> Readings:
    paths, more = [_Path(source)], False
    for dispute in DISPUTES:
        paths = [branch for path in paths for branch in _branches(path, dispute)]
        more |= len(paths) > MAX_READINGS
        del paths[MAX_READINGS:]
    found: list[Reading] = []
    errors: list[DiceError] = []
    for rewritten, choices, own in paths:
        question = spelling = None
        if rewritten:
            rewritten = rewritten if own else in_our_spelling(rewritten)
            try:
                question = read(source if own else rewritten)
            except DiceError as error:
                errors.append(error)
                if error.kind not in _NOT_COUNTED:
                    if own:  # A mistake in our notation is not to be answered as another bot's.
                        raise
                    continue
            else:
                if any(question == reading.question for reading in found):
                    continue
                spelling = _spelling(rewritten, question)
                if rewritten.text != source.text or NEXT_BOX in source.text:
                    spelling = _undisputed(spelling)
                spelling = re.sub(" +", " ", spelling).translate(_TYPED)
        found.append(Reading(choices, question, spelling, own))
    if not any(reading.question for reading in found):
        try:
            read(source)
        except DiceError as error:
            errors.insert(0, error)
        # The reading that got furthest has found the real fault.
        raise max(errors, key=lambda error: (error.text != source.typed[0], error.position))
    if len(found) == 1:
        return Readings((found[0]._replace(own=True),), more=False)
    return Readings(tuple(found), more)


def _branches(path: _Path, dispute: Dispute) -> Iterator[_Path]:
    """Each community reads every place in the text its own way. Those that agree share a path."""
    sites = list(dispute(path.source.text)) if path.source else []
    if not (path.source and sites):
        yield path
        return
    sides: dict[tuple[Option, ...], list[str]] = {}
    for who in dict.fromkeys(who for site in sites for who in site.options):
        if who != OWN or all(OWN in site.options for site in sites):
            # A bot that does not know one of the spellings gets its first meaning.
            picked = [site.options.get(who) or next(iter(site.options.values())) for site in sites]
            sides.setdefault(tuple(picked), []).append(who)
    # Somebody who uses one bot's spelling may add ours to it, but hardly a second bot's.
    others = [set(choice.who) for choice in path.choices if OWN not in choice.who]
    fitting = {
        options: who
        for options, who in sides.items()
        if OWN in who or all(bots.intersection(who) for bots in others)
    }
    shown = next((i for i in range(len(sites)) if len({side[i] for side in sides}) > 1), None)
    for options, bots in sorted((fitting or sides).items(), key=lambda side: OWN not in side[1]):
        edits = [
            (site.start, site.end, option.text)
            for site, option in zip(sites, options, strict=True)
            if option.text is not None
        ]
        choice = () if shown is None else (Choice(options[shown], tuple(bots)),)
        rewritten = path.source.edited(edits) if len(edits) == len(sites) else None
        yield _Path(rewritten, path.choices + choice, path.own and OWN in bots)


def _spelling(source: Source, question: Question) -> str:
    """The text as one box."""
    dice, _, total = (box.strip() for box in source.text.partition(NEXT_BOX))
    if total.endswith(("+", "-")):
        total = str(question.condition)
    elif total and Tokens(source.boxes()[1]).next not in COMPARING:
        total = f"={total}"
    return f"{dice}{'d6' if dice.isdigit() else ''} {total}".strip()


def _undisputed(text: str) -> str:
    """Rewriting a text, or joining boxes, can make a new dispute. Our reading of it is meant."""
    path = _Path(Source(text, (text,), range(len(text) + 1)))
    for dispute in DISPUTES:
        path = next(_branches(path, dispute))
    return path.source.text if path.source else text
