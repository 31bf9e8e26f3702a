"""Spellings on which communities differ.

A dispute finds its places in a text, and says for each what every community means there, in a
spelling of ours that nobody disputes. Where the grammar reads the place as it stands, that is the
option of `OWN`, and it comes first.
"""

import re
from collections.abc import Callable, Iterator

from solver.probability.dice_errors import MAX_LENGTH, MAX_OPERATIONS
from solver.probability.notation.dialects.agreed import MIXED_POOL
from solver.probability.notation.dialects.disputed_modifiers import ABOUT_MODIFIERS
from solver.probability.notation.dialects.meanings import (
    AVRAE,
    BCDICE,
    DICE_MAIDEN,
    OWN,
    Dispute,
    Meaning,
    Option,
    Options,
    Site,
)
from solver.probability.notation.dialects.rounding import after_brackets, both_roundings
from solver.probability.notation.dialects.typed_dice import (
    MODIFIER,
)


def _of_pattern(pattern: str, options_for: Callable[[re.Match[str]], Options]) -> Dispute:
    compiled = re.compile(pattern, re.ASCII)

    def sites(text: str) -> Iterator[Site]:
        for found in compiled.finditer(text):
            if options := options_for(found):
                yield Site(*found.span(), options)

    return sites


def _leading_sign(found: re.Match[str]) -> Options:
    """`+d20`, `-d20`"""
    sign, sides = found.groups()
    better = sign == "+"
    twice = f"2d{sides}k{'h' if better else 'l'}1"
    if sides == "%":  # Low is good, and only the tens are rolled twice.
        twice = f"((2d10k{'l' if better else 'h'}1-1)*10+d10)"
    return {
        OWN: Option(Meaning.SIGN, f"{'' if better else '-'}1d{sides}"),
        DICE_MAIDEN: Option(Meaning.ADVANTAGE if better else Meaning.DISADVANTAGE, twice),
    }


def _spaced_drop(found: re.Match[str]) -> Options:
    """`4d6+2 d1`"""
    dice, count, arithmetic, number = found.groups()
    if int(number) >= int(count):
        return {}
    return {
        OWN: Option(Meaning.MORE_DICE, f"{dice}{arithmetic}d{number}"),
        DICE_MAIDEN: Option(Meaning.DROP, f"{dice}dl{number}{arithmetic}"),
    }


def _keep_of_mixed_pool(found: re.Match[str]) -> Options:
    """`d8+2d10kh2`, where keeping two of the last two would change nothing."""
    if int(found[3] or 1) != int(found[6] or 1):
        return {}
    return {
        OWN: Option(Meaning.KEEP_OF_LAST, "".join(found.groups()[:4])),
        "Cortex": Option(Meaning.KEEP_OF_ALL, None),
    }


def _over_or_under(found: re.Match[str]) -> Options:
    """`d100 vs 45`, `3d6 vs 12`"""
    roll, three_d6 = found.groups()
    over, under = ("D&D", "GURPS") if three_d6 else ("Rolemaster", "Call of Cthulhu")
    at_least = Option(Meaning.ROLL_OVER, f"{roll.rstrip(' ')}>=")
    return {
        OWN: at_least,
        over: at_least,
        under: Option(Meaning.ROLL_UNDER, f"{roll.rstrip(' ')}<="),
    }


def _times_attack(text: str) -> Iterator[Site]:
    """`2*attack(…)`, `attack(…)*2`"""
    done = 0
    for found in re.finditer(r"(?:(?<![\w/*])(\d++) *\* *)?(attack) *\(", text, re.ASCII):
        end = after_brackets(text, found.start(2))
        attack = text[found.start(2) : end]
        after = None if found[1] else re.match(r" *\* *(\d++)(?! *[db])", text[end:], re.ASCII)
        times = int(found[1] or (after[1] if after else 1))
        if times > 1 and found.start() >= done:
            done = end + (after.end() if after else 0)
            fits = times <= MAX_OPERATIONS and times * (len(attack) + 1) < MAX_LENGTH
            several = f"({'+'.join([attack] * times)})" if fits else None
            options = {
                OWN: Option(Meaning.ONE_ATTACK, f"{times}*({attack})"),
                "D&D": Option(Meaning.SEVERAL_ATTACKS, several),
            }
            yield Site(found.start(), done, options)


def _when_to_round(text: str) -> Iterator[Site]:
    """`d6/2*3`, `ceil(d6/2+1)`"""
    if texts := both_roundings(text):
        at_once, at_end = (
            Option(Meaning.ROUND_AT_ONCE, texts[0]),
            Option(Meaning.ROUND_AT_END, texts[1]),
        )
        yield Site(0, len(text), {OWN: at_once, BCDICE: at_once, AVRAE: at_end})


#: Each gets the text that those before it have made. Rounding is last, as it needs the grammar.
DISPUTES: tuple[Dispute, ...] = (
    _of_pattern(
        rf"^ *([-+])d(\d++|%)(?!{MODIFIER}| *(?:adv|dis|with|[adns](?![a-z])))", _leading_sign
    ),
    _of_pattern(r"^ *((\d++)d\d++)((?: *[-+*/] *\d++)++) +d(\d++)", _spaced_drop),
    _of_pattern(MIXED_POOL, _keep_of_mixed_pool),
    _of_pattern(
        r"^ *((?:(3 *d *6)|1? *d *(?:100|%))(?: *[-+] *\d++)*+ *\0?) *vs\.? *+(?=\d[^db]*$)",
        _over_or_under,
    ),
    *ABOUT_MODIFIERS,
    _times_attack,
    _when_to_round,
)
