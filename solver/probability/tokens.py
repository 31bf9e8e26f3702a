"""Text to tokens, each knowing where it was typed."""

import re

from solver.probability.errors import MAX_LENGTH, MAX_NUMBER, DiceError, Fault

END = ""

# Each character maps to exactly one, so that an error's position is also right in the text as it
# was typed. Unicode's own normalisation (NFKC) is not used because it would turn 2² into 22.
_PLAIN = {wide: ord(chr(wide - 0xFEE0).lower()) for wide in range(0xFF01, 0xFF5F)}
_PLAIN |= {capital: capital + 32 for capital in range(ord("A"), ord("Z") + 1)}
_PLAIN |= dict.fromkeys(map(ord, "−‐‑‒–—―ー➖"), ord("-"))
_PLAIN |= dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufe0f\ufeff"), ord(" "))
_PLAIN |= str.maketrans("➕≦≧⩽⩾〜。", "+≤≥≤≥~.")

_TOKEN = re.compile(r"[0-9]+|(?:dis)?advantage|adv|dis|[kd][hl]|ro|[=!<>]=|\.\.|\S")
_SPELLINGS = {
    "==": "=",
    "!=": "≠",
    "<=": "≤",
    ">=": "≥",
    "~": "..",
    "k": "kh",
    "advantage": "adv",
    "disadvantage": "dis",
}


class Tokens:
    """A cursor over the tokens of `text`. `next` is the one to be read, or END."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise DiceError(Fault.TOO_LONG, text, MAX_LENGTH)
        self.text = text
        self._matches = _TOKEN.finditer(text.translate(_PLAIN))
        self.next, self.position = END, 0
        self.advance()

    def advance(self) -> str:
        """Read one token."""
        token = self.next
        if match := next(self._matches, None):
            self.next, self.position = _SPELLINGS.get(match[0], match[0]), match.start()
        else:
            self.next, self.position = END, len(self.text)
        return token

    def take(self, token: str) -> bool:
        """Read `token` if it is next."""
        if self.next != token:
            return False
        self.advance()
        return True

    def take_number(self) -> int | None:
        """Read a number if one is next."""
        if not "0" <= self.next[:1] <= "9":
            return None
        # Counting digits first keeps clear of Python's limit on converting long numbers.
        digits = self.next.lstrip("0") or "0"
        if len(digits) > 10 or int(digits) > MAX_NUMBER:
            raise self.error(Fault.NUMBER_TOO_BIG)
        self.advance()
        return int(digits)

    def number(self) -> int:
        number = self.take_number()
        if number is None:
            raise self.error(Fault.MISSING_NUMBER)
        return number

    def error(self, kind: Fault, position: int | None = None) -> DiceError:
        return DiceError(kind, self.text, self.position if position is None else position)
