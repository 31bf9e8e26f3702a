"""The disputes about one set of dice and its modifiers, such as `2d6ro2`. See `disputed.py`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from solver.probability.condition import Condition
from solver.probability.notation.dialects.meanings import (
    AVRAE,
    BCDICE,
    DICE_MAIDEN,
    FOUNDRY,
    OWN,
    ROLL20,
    RPG_DICE_ROLLER,
    Dispute,
    Meaning,
    Option,
    Options,
    Site,
)
from solver.probability.notation.dialects.typed_dice import (
    COMPARISON,
    DROPS,
    KEEPS,
    LIMITS,
    REROLLS,
    TERM,
    Modifier,
    TypedDice,
    typed_dice,
)
from solver.probability.notation.scanner import RELATIONS

#: For each bot: its words that reroll once, those that go on, and what a bare number picks.
_REROLLING = {
    OWN: (["ro"], ["rr", "ir"], "≤"),
    AVRAE: (["ro"], ["rr"], "="),
    DICE_MAIDEN: (["r"], ["ir"], "≤"),
    FOUNDRY: (["r"], ["rr"], "="),
    ROLL20: (["ro"], ["r"], "="),
    RPG_DICE_ROLLER: (["ro"], ["r"], ""),
}
#: The relations of the bots that do not have them all.
_RELATIONS_OF = {AVRAE: ("<", ">"), DICE_MAIDEN: (), ROLL20: ("<", ">", "=", "≤", "≥")}


def _faces(who: str, modifier: Modifier, bare: str = "=") -> Condition | None:
    """The faces that a modifier picks in a bot. None if it cannot be written so there."""
    relation = modifier.relation
    if modifier.number is None or (relation and relation not in _RELATIONS_OF.get(who, RELATIONS)):
        return None
    if who == ROLL20:  # There, `<` and `>` include the number.
        relation = {"<": "≤", ">": "≥"}.get(relation, relation)
    if not (relation or bare):
        return None
    return Condition(RELATIONS[relation or bare], modifier.number, modifier.number).inclusive()


def _picking(word: str, faces: Condition, usual: str = "") -> str:
    bare = faces.relation == usual and faces.low >= 0
    return f"{word}{'' if bare else faces.relation}{faces.low}"


def _rerolls(typed: TypedDice) -> Options:
    """`2d6ro2`, `2d6ro<2`, `4d6r1`"""
    options: Options = {}
    if not (reroll := typed.find(*REROLLS)):
        return options
    lowest = typed.dice.lowest_face
    for who, (once, again, bare) in _REROLLING.items():
        faces = _faces(who, reroll, bare)
        if reroll.number is None and who in (FOUNDRY, ROLL20, RPG_DICE_ROLLER):
            faces = Condition("=", lowest, lowest)
        if faces is None or reroll.word not in once + again:
            continue
        shown = faces
        if faces.low == lowest and faces.relation in "=≤":  # These are the same, so write them so.
            shown = Condition("=", lowest, lowest)
            faces = shown if reroll.relation == "=" else Condition("≤", lowest, lowest)
        word, meaning = (
            ("ro", Meaning.REROLL_ONCE) if reroll.word in once else ("rr", Meaning.REROLL_AGAIN)
        )
        bare_one = typed.dice.numbered and faces == Condition("≤", 1, 1)
        # The space keeps it apart from rpg-dice-roller's order of rerolling and exploding.
        space = " " if reroll.spaced or (typed.find("!", "!!") and not bare_one) else ""
        text = typed.text_with({reroll: space + _picking(word, faces, "≤" if bare_one else "")})
        options[who] = Option(meaning, text, shown)
    return options


def _keep_before_reroll(typed: TypedDice) -> Options:
    """`4d6kh3ro1`"""
    keep, again = typed.find(*KEEPS, *DROPS), typed.find("r", "ro", "rr", "e")
    if not (keep and again and typed.in_order(keep, again)) or again.spaced:
        return {}
    last = Option(Meaning.KEEP_LAST, typed.text_with({keep: again.text + keep.text, again: ""}))
    first = Option(Meaning.KEEP_FIRST, None)
    return {
        **dict.fromkeys((OWN, ROLL20, RPG_DICE_ROLLER), last),
        **dict.fromkeys((AVRAE, FOUNDRY), first),
    }


def _reroll_with_explosion(typed: TypedDice) -> Options:
    """`4d6!ro<3`"""
    reroll = typed.find("r", "ro")
    if not (reroll and typed.find("!", "!!")) or any(each.spaced for each in typed.modifiers):
        return {}
    if reroll.number is not None and not reroll.relation:
        return {}
    return {
        OWN: Option(Meaning.REROLL_EXPLODES, typed.text_with({reroll: f" {reroll.text}"})),
        RPG_DICE_ROLLER: Option(Meaning.REROLL_LAST, None),
    }


def _limit_with_reroll(typed: TypedDice) -> Options:
    """`d6ro1min3`"""
    reroll, limits = typed.find(*REROLLS), [m for m in typed.modifiers if m.word in LIMITS]
    faces = reroll and _faces(OWN, reroll, "≤")
    if not (reroll and faces and limits):
        return {}
    spelt_out = typed.find("min", "max")
    if not spelt_out and typed.in_order(reroll, limits[0]):
        return {}
    short = "".join(limit.word[:2] + limit.text.strip()[len(limit.word) :] for limit in limits)
    own = typed.text_with({**dict.fromkeys(limits, ""), reroll: reroll.text + short})
    bounds = {limit.word[:2]: limit.number for limit in limits}
    dice = replace(typed.dice, least=bounds.get("mi"), most=bounds.get("ma"))
    # We can count it only if the limits leave no face to reroll.
    rerolled = faces.matching(range(dice.limit(dice.lowest_face), dice.limit(dice.top_face) + 1))
    first = Option(Meaning.LIMIT_FIRST, None if rerolled else typed.text_with({reroll: ""}))
    return {OWN: Option(Meaning.LIMIT_LAST, own), RPG_DICE_ROLLER if spelt_out else AVRAE: first}


def _exploding(typed: TypedDice, faces: Condition) -> str | None:
    """The modifier by which these faces add a die, if they are all the highest."""
    top = typed.dice.top_face
    return f"ie{faces.low}" if faces.relation == "≥" or faces == Condition("=", top, top) else None


def _letter_e(typed: TypedDice) -> Options:
    """`3d6e6`"""
    options: Options = {}
    if not (letter := typed.find("e")):
        return options
    top = typed.dice.top_face
    picked = letter._replace(number=top) if letter.number is None else letter
    if faces := _faces(AVRAE, picked):
        # Avrae applies each modifier in turn, and only to the dice that there are by then.
        limit = typed.find(*LIMITS)
        in_turn = typed.find(*REROLLS) or (limit and typed.in_order(limit, letter))
        adding = None if in_turn else _exploding(typed, faces)
        options[AVRAE] = Option(
            Meaning.EXPLODE, adding and typed.text_with({letter: adding}), faces
        )
    if faces := _faces(DICE_MAIDEN, picked, "=" if picked.number == top else "≥"):
        text = typed.text_with({letter: "xo"}) if faces.low == top else None
        options[DICE_MAIDEN] = Option(Meaning.EXPLODE_ONCE, text, faces)
    return options


def _total_compared(typed: TypedDice, test: Modifier) -> Option:
    """Brackets say that a comparison is about the total."""
    changes = {test: f"){test.text}"}
    if (explosion := typed.find("!")) and typed.find("t", "cs"):
        changes[explosion] = f"{explosion.text}!"  # Or the brackets would make it add a die.
    return Option(Meaning.SUM, typed.text_with(changes, head=f"({typed.head}"))


def _comparison_after_explosion(typed: TypedDice) -> Options:
    """`2d10!>8`, `d6!!>4`, and `2d6!=5`, where the `!` is half of "not equal" to us."""
    for before, test in zip((None, *typed.modifiers), typed.modifiers, strict=False):
        mark = before if before and before.word in ("!", "!!") else None
        unequal = test.text.startswith("!=")
        if not (test.word or test.spaced) and (mark or unequal) and typed.has_face(test.number):
            break
    else:
        return {}
    # The grammar reads one comparison, after all the modifiers.
    ours = typed.find(COMPARISON) is test is typed.modifiers[-1]
    options = {OWN: _total_compared(typed, test)} if ours else {}
    adds_to_die = mark and (unequal or mark.word == "!!")
    alone = all(each in (mark, test) or each.word in REROLLS for each in typed.modifiers)
    for who in (RPG_DICE_ROLLER, ROLL20):
        if faces := _faces(who, test._replace(relation="=") if unequal else test):
            adding = _exploding(typed, faces)
            # rpg-dice-roller limits only a die's first roll, as if the others added to it.
            if adding and not alone and (adds_to_die or typed.find(*LIMITS)):
                adding = "!! " if faces.low == typed.dice.top_face else None
            if unequal and who == RPG_DICE_ROLLER and typed.find(*REROLLS):
                adding = None  # There, a rerolled die cannot explode.
            text = adding and typed.text_with({mark or test: "", test: adding})
            options[who] = Option(Meaning.EXPLODE, text, faces)
    return options


def _letters_cs(typed: TypedDice) -> Options:
    """`6d10cs>=8`"""
    mark = typed.find("cs")
    faces = _faces(OWN, mark, "") if mark else None
    if not (mark and faces):
        return {}
    count = Option(Meaning.COUNT, typed.text_with({mark: _picking("t", faces, "≥")}), faces)
    marked = Option(Meaning.MARK, typed.text_with({mark: ""}))
    return {OWN: count, FOUNDRY: count, ROLL20: marked, RPG_DICE_ROLLER: marked}


def _sum_or_count(typed: TypedDice) -> Options:
    """`12d6>=5`, `5d10>=6f1`"""
    test, failure = typed.find(COMPARISON), typed.find("f")
    if not (test and typed.has_face(test.number)) or typed.find("t", "xo"):
        return {}
    last = test == typed.modifiers[-1]
    if last and _kept(typed) < 2 and (typed.find(*KEEPS) or not typed.find("ie")):
        return {}  # The chance for one die is also its mean count.
    options = dict.fromkeys((OWN, AVRAE, BCDICE), _total_compared(typed, test)) if last else {}
    for who in (RPG_DICE_ROLLER, ROLL20):
        faces, failures = (
            _faces(who, test),
            failure and _faces(who, failure, "=" if who == ROLL20 else ""),
        )
        if faces and (failures or not failure):
            changes = {test: _picking("t", faces, "≥")}
            if failure and failures:
                changes[failure] = (
                    "f1" if failures == Condition("=", 1, 1) else _picking("f", failures)
                )
            if (explosion := typed.find("!")) and not typed.find(*LIMITS):
                changes[explosion] = f"ie{typed.dice.top_face}"
            meaning = Meaning.COUNT_LESS_FAILURES if failure else Meaning.COUNT
            options[who] = Option(meaning, typed.text_with(changes), faces, failures)
    return options


def _kept(typed: TypedDice) -> int:
    kept = typed.dice.count
    for modifier in typed.modifiers:
        number = 1 if modifier.number is None else modifier.number
        kept = number if modifier.word in KEEPS else kept - number * (modifier.word in DROPS)
    return kept


def _same_die_or_separate(typed: TypedDice) -> Options:
    """`3d6!kh2`, `4d6!dl1`, `d6!min3`"""
    explosion = typed.find("!")
    if not (explosion and typed.find(*KEEPS, *DROPS, *LIMITS)):
        return {}
    same = Option(Meaning.SAME_DIE, typed.text_with({explosion: explosion.text + "!"}))
    text = typed.text_with({explosion: f"ie{typed.dice.top_face}"})
    separate = Option(Meaning.SEPARATE_DICE, text)
    # rpg-dice-roller limits only a die's first roll, which comes to the same as our reading.
    others = (ROLL20, RPG_DICE_ROLLER) if typed.find(*KEEPS, *DROPS) else (FOUNDRY,)
    return {OWN: same, **dict.fromkeys(others, separate)}


@lru_cache(maxsize=16)
def _terms(text: str) -> list[tuple[int, int, TypedDice]]:
    found = [(term, typed_dice(*term.groups())) for term in TERM.finditer(text)]
    return [(*term.span(), typed) for term, typed in found if typed]


def _of_dice(options_for: Callable[[TypedDice], Options]) -> Dispute:
    def sites(text: str) -> Iterator[Site]:
        for start, end, typed in _terms(text):
            # In `3<3d6<6`, the second comparison is not a count.
            chained = options_for is _sum_or_count and text[:start].rstrip()[-1:] in [*"<>=≤≥"]
            if not chained and (options := options_for(typed)):
                yield Site(start, end, options)

    return sites


#: In the order in which they are settled.
ABOUT_MODIFIERS = (
    _of_dice(_keep_before_reroll),
    _of_dice(_reroll_with_explosion),
    _of_dice(_rerolls),
    _of_dice(_limit_with_reroll),
    _of_dice(_letter_e),
    _of_dice(_comparison_after_explosion),
    _of_dice(_letters_cs),
    _of_dice(_sum_or_count),
    _of_dice(_same_die_or_separate),
)
