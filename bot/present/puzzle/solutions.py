"""The list of a puzzle's distinct solutions."""

from collections.abc import Mapping, Sequence

from bot.present.language import Language
from bot.present.markdown import code, escape
from bot.present.play import buttons
from bot.present.puzzle.levels import level_name
from bot.present.reply import Reply
from solver import Puzzle, Rules, difficulty, solve

PAGE = 20


def solutions(
    t: Language,
    puzzle: Puzzle,
    rules: Rules,
    finders: Mapping[str, Sequence[str]],
    page: int = 0,
    round_: tuple[int, int] = (0, 0),
) -> Reply:
    """`round_` is the game and round that `finders` come from, for the paging buttons to carry."""
    found = solve(puzzle, rules)
    page = max(min(page, (len(found) - 1) // PAGE), 0)
    lines = [f"## {puzzle}", _summary(t, puzzle, rules)]
    for solution in found[page * PAGE : (page + 1) * PAGE]:
        names = ", ".join(escape(_short(name)) for name in finders.get(solution.key, ())[:3])
        lines.append(code(solution) + (f" ✅ {names}" if names else ""))
    if len(found) > PAGE:
        lines.append(t("-# Page {page} of {pages}", page=page + 1, pages=-(-len(found) // PAGE)))
    if not rules.fractions and (more := len(solve(puzzle, Rules(fractions=True))) - len(found)):
        lines.append(_fractions_help(t, more, solvable=bool(found)))
    dice = "".join(map(str, puzzle.dice))
    args = (*round_, dice, puzzle.target, int(rules.fractions), int(rules.negatives))
    more_pages = len(found) > (page + 1) * PAGE
    return Reply("\n".join(lines), buttons=buttons.paging(t, "list", args, page, more=more_pages))


def _short(name: str) -> str:
    return name if len(name) <= 20 else f"{name[:19]}…"


def _summary(t: Language, puzzle: Puzzle, rules: Rules) -> str:
    count = len(solve(puzzle, rules))
    if count:
        facts = t.plural("**{n} solution**", "**{n} solutions**, easiest first", count)
        return f"{facts} · {level_name(t, difficulty(puzzle, rules).level)}"
    if rules.fractions or not solve(puzzle, Rules(fractions=True)):
        return t("**No solutions**, not even with fractions.")
    return t("**No solutions** in whole numbers.")


def _fractions_help(t: Language, count: int, *, solvable: bool) -> str:
    if solvable:
        return t("-# Allowing fractions would add {count}.", count=count)
    return t.plural(
        "With fractions there is {n}: set `fractions` to True to see it.",
        "With fractions there are {n}: set `fractions` to True to see them.",
        count,
    )


def looked(t: Language, *, sat_out: bool) -> str:
    if sat_out:
        return t("👀 Only you can see this. The roll is still open, so you now sit it out.")
    return t("👀 Only you can see this, since others are still playing the roll.")


def no_roll_yet(t: Language) -> str:
    return t("Nothing has been rolled here yet. Give `dice` and `target`, or `/jamaica roll`.")


def half_a_puzzle(t: Language) -> str:
    return t("Give both `dice` and `target`, or neither for this channel's latest roll.")
