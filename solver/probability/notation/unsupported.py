"""Other bots' notation that is not read here, recognised so that a refusal can name it."""

import re

from solver.probability.errors import Fault

_END_OF_WORD = "(?![a-z])"
# Each pattern is tried where reading stopped, and the first that matches names the fault.
_PATTERNS = [
    (re.compile(pattern), fault)
    for pattern, fault in (
        # A command to another bot, and BCDice's D66 with its digits sorted.
        (r"^[/!.][^\W\d_]|(?<=d66)[as]", Fault.WORDS),
        (r"(?<=df)\.[0-9]", Fault.FATE_VARIANT),
        (rf"r{_END_OF_WORD}", Fault.AMBIGUOUS_REROLL),
        (rf"(e|xo|ra){_END_OF_WORD}|(?<=!)[0-9:]", Fault.AMBIGUOUS_EXPLOSION),
        (rf"x{_END_OF_WORD}", Fault.AMBIGUOUS_X),
        (r"rep(eat)?\s*[0-9]|[0-9]+\s*d|;", Fault.SEVERAL_ROLLS),
        (r"(?<=!)p", Fault.PENETRATING),
        (rf"uo?{_END_OF_WORD}", Fault.UNIQUE),
        (rf"(s[ad]?|cf)(?![a-z0-9])|cf{_END_OF_WORD}", Fault.DISPLAY_ONLY),
        (r"\.[0-9]", Fault.DECIMAL),
        (r"[%^√²³]|(?<=\*)\*|(?<=/)/", Fault.OTHER_MATHS),
        (r"(abs|sqrt|pow|exp|log|sign|sin|cos|tan)\s*\(", Fault.OTHER_MATHS),
        (rf"[{{,]|(?<=\))([kdp][hl]?|rr|ro|mi|ma){_END_OF_WORD}", Fault.GROUP),
        (r"[\[#]|[^\W\d_]|\([^\W\d_]{3}", Fault.WORDS),
    )
]


def unsupported(plain: str, position: int) -> Fault | None:
    """What stands at `position` of the text, which has been made lower-case and half-width."""
    return next((fault for pattern, fault in _PATTERNS if pattern.match(plain, position)), None)
