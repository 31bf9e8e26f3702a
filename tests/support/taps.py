"""Entering an expression on a keypad, as a player would."""

from bot.game.keypad import POSITIONS, SIGNS, Keypad
from solver.expression import Step

KEYS = {sign: key for key, sign in SIGNS.items()}


def enter(expression, puzzle, rules):
    """The keypad with the whole expression worked out on it, and the keys that were tapped."""
    keypad, keys = Keypad.after("", puzzle, rules), ""
    for left, sign, right in _steps(expression):
        made_from = [operand.expression for operand in keypad.operands]
        carries_on = keypad.selected is not None and made_from[keypad.selected] == left
        first = keypad.selected if carries_on else made_from.index(left)
        made_from[first] = None
        step = KEYS[sign] + POSITIONS[made_from.index(right)]
        for key in step if carries_on else POSITIONS[first] + step:
            keypad, keys = keypad.tap(key), keys + key
    return keypad, keys


def _steps(expression):
    if not isinstance(expression, Step):
        return []
    return [*_steps(expression.right), *_steps(expression.left), expression]


# On the real message.


def rows(pad):
    return [row["components"] for row in pad.raw.components]


def id_of(pad, label):
    """Of equal numbers, one that is not selected."""
    same = [button for row in rows(pad) for button in row if button["label"] == label]
    return max(same, key=lambda button: button["style"])["custom_id"]


async def tap(player, pad, keys):
    for label in keys.split():
        await player.click(pad.raw, custom_id=id_of(pad, label))
