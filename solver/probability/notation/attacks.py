"""The rules of `attack(d20+5, 15, 2d6+3)`: its natural d20, and what a critical hit rolls."""

from dataclasses import replace

from solver.probability.dice import Dice
from solver.probability.errors import Fault
from solver.probability.notation.operations import checked, product
from solver.probability.notation.tokens import Tokens
from solver.probability.query import Attack, Extreme, Product, Quotient, Roll, Signed

#: The cost of damage is estimated three times: once as it is, and twice over for a critical hit.
#: With more terms than this, even refusing a query would be slow.
_MOST_TERMS = 60


def attack(tokens: Tokens, arguments: list[Roll], start: int) -> Roll:
    """The attack as a roll. A refusal points at the position `start`."""
    if len(arguments) != 3:
        raise tokens.error(Fault.BAD_ATTACK, start)
    to_hit, armour, damage = arguments
    inside = [term for roll in arguments for term, _ in roll.walk()]
    tokens.attack_terms += len(inside)
    if tokens.attack_terms > _MOST_TERMS:
        raise tokens.error(Fault.TOO_MUCH_WORK, 0)
    d20s = [t for t, minus in to_hit.terms if isinstance(t, Dice) and _is_natural(t) and not minus]
    nested = any(isinstance(term, Attack) for term in inside)
    if nested or len(d20s) != 1 or to_hit.endless or armour.endless:
        raise tokens.error(Fault.BAD_ATTACK, start)
    bonus = Roll(
        tuple(other for other in to_hit.terms if other != Signed(d20s[0])), to_hit.constant
    )
    critical = _dice_twice(damage)
    # Check the products again. An endless roll's factor must not be negative, and doubling the
    # dice can make it so: 6 − d6 never is, but 6 − 2d6 can be.
    for term, _ in critical.walk():
        if isinstance(term, Product):
            product(tokens, *term.operands, start)
    whole = Attack((to_hit, armour, damage), d20s[0], bonus.minus(armour), critical)
    return checked(tokens, whole, start)


def with_d20(attack: Attack, d20: Dice) -> Attack:
    """The same attack, made with another natural d20."""
    to_hit, armour, damage = attack.operands
    terms = tuple(Signed(d20) if term == Signed(attack.d20) else term for term in to_hit.terms)
    return replace(attack, operands=(Roll(terms, to_hit.constant), armour, damage), d20=d20)


def _is_natural(dice: Dice) -> bool:
    """Whether the dice come to one face of a d20."""
    one_d20 = dice.numbered and (dice.sides, dice.kept) == (20, 1)
    return one_d20 and not dice.success and dice.again_from is None


def _dice_twice(roll: Roll) -> Roll:
    """With its dice rolled twice where they stand, except in a divisor or a comparison."""
    terms = []
    for term, subtracted in roll.terms:
        if isinstance(term, Dice):
            terms.append(Signed(term, subtracted))
        elif isinstance(term, Extreme):
            term = replace(term, operands=tuple(map(_dice_twice, term.operands)))
        elif isinstance(term, Product | Quotient):
            left, right = term.operands
            right = _dice_twice(right) if isinstance(term, Product) else right
            term = replace(term, operands=(_dice_twice(left), right))
        terms.append(Signed(term, subtracted))
    return Roll(tuple(terms), roll.constant)
