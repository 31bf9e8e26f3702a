"""A puzzle's level by name, and its dice, target and operators as a player types them."""

import re

from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.present.reply import Problem
from solver import Level
from solver.expression import Operator
from solver.puzzle import FACES, TARGETS, WHITE_DICE
from solver.reading.characters import fold
from solver.tutoring.restricted import OPERATORS

MAX_DICE_TEXT = MAX_OPERATORS_LENGTH = 100

_DIE_PICTURES = str.maketrans("⚀⚁⚂⚃⚄⚅", "123456")
_DICE = re.compile(r"[0-9\s,;/×()\[\]{}`]*")
#: Dashes or dots separate dice only if the same one joins three or more digits, as in "2-2-4-5-6".
#: Otherwise "-2" and "2.5" would be taken for dice.
_EVENLY_JOINED = re.compile(r"[0-9]([-.])[0-9](?:\1[0-9])+")
#: How each operator may be typed, once folded and in lower case. Folding turns ー into a minus.
_SPELLINGS: dict[Operator, str] = {
    "+": r"\+|plus|add(?:ition)?|(?:たし|足し)(?:ざん|算)|たす|足す|プラス",
    "−": r"-|minus|sub(?:tract(?:ion)?)?|(?:ひき|引き)(?:ざん|算)|ひく|引く|マイナス",
    "×": r"[×x*]|times|mul(?:tiply|tiplication)?|(?:かけ|掛け)(?:ざん|算)|かける|掛ける",
    "÷": r"[÷/:]|div(?:ide|ision)?|(?:わり|割り)(?:ざん|算)|わる|割る",
}
# The quotes are for Windows' command prompt, which passes single ones on.
_SEPARATORS = r"[\s,']|and|と"
_USUAL_OPERATORS = ("+ −", "+ − ×", "+ − × ÷")
LEVELS = {
    Level.EASY: marked("Easy"),
    Level.MEDIUM: marked("Medium"),
    Level.HARD: marked("Hard"),
    Level.EXPERT: marked("Expert"),
}


def read_dice(t: Language, text: str) -> tuple[int, ...]:
    """Five faces in ascending order, typed as `2 2 4 5 6`, `22456`, `2,2,4,5,6` or the like."""
    typed = fold(text[: MAX_DICE_TEXT + 1]).translate(_DIE_PICTURES).strip()
    if len(text) > MAX_DICE_TEXT or not (_DICE.fullmatch(typed) or _EVENLY_JOINED.fullmatch(typed)):
        raise Problem(t("Type the dice as five numbers from 1 to 6, like `2 2 4 5 6`."))
    numbers = re.findall("[0-9]+", typed)
    # With fewer than five numbers, the dice were typed without spaces, so each digit is a die.
    dice = [int(face) for face in (numbers if len(numbers) >= WHITE_DICE else "".join(numbers))]
    if len(dice) != WHITE_DICE:
        raise Problem(
            t(
                "Jamaica has five white dice, not {count}. Type them like `2 2 4 5 6`.",
                count=len(dice),
            )
        )
    for die in dice:
        if die not in FACES:
            raise Problem(
                t("No white die shows {number}. Use numbers from 1 to 6.", number=code(die))
            )
    return tuple(sorted(dice))


def read_target(t: Language, target: int) -> int:
    """`target`, if the two black dice can show it."""
    if target not in TARGETS:
        raise Problem(
            t(
                "The black dice can't show {target}. Choose a target with two digits, "
                "each from 1 to 6, like {nearest}.",
                target=target,
                nearest=min(TARGETS, key=lambda possible: abs(possible - target)),
            )
        )
    return target


def operators_in(text: str) -> tuple[Operator, ...]:
    """The operators named in the text, or none if any part of it is not understood.

    >>> operators_in("times, ＋ and -")
    ('+', '−', '×')
    """
    if len(text) > MAX_OPERATORS_LENGTH:
        return ()
    text = fold(text).lower()
    if re.sub("|".join([*_SPELLINGS.values(), _SEPARATORS]), "", text):
        return ()
    return tuple(operator for operator in OPERATORS if re.search(_SPELLINGS[operator], text))


def read_operators(t: Language, text: str | None) -> tuple[Operator, ...] | None:
    """For a command's option. None if it is left out or names all four, which is the same."""
    operators = OPERATORS if text is None else operators_in(text)
    if not operators:
        raise Problem(
            t(
                "I can't read {text} as operators. Give signs such as `+ -` or `+ - x`.",
                text=code(text),
            )
        )
    return None if operators == OPERATORS else operators


def suggested_operators(typed: str) -> list[str]:
    """What has been typed, if it can be read, and then the order in which schools teach them.

    >>> suggested_operators("x+")
    ['+ ×', '+ −', '+ − ×', '+ − × ÷']
    """
    return list(dict.fromkeys(filter(None, [" ".join(operators_in(typed)), *_USUAL_OPERATORS])))


def level_name(t: Language, level: Level) -> str:
    return t(LEVELS[level])
