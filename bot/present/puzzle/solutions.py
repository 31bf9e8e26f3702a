"""The list of a puzzle's distinct solutions."""

from dataclasses import replace
from functools import partial

from bot.game.reports import Listing, Subject
from bot.present.language import Language
from bot.present.markdown import code
from bot.present.play import buttons, phrases
from bot.present.presses import SolutionsPage
from bot.present.puzzle.levels import level_name
from bot.present.reply import Button, Reply
from solver import Puzzle, Rules, Solution, difficulty, solve

#: Solutions on a page, without their steps and with them.
PAGE, PAGE_WITH_STEPS = 20, 6


def page_count(listing: Listing, *, steps: bool = False) -> int:
    found = solve(listing.subject.puzzle, listing.subject.rules)
    return max(-(-len(found) // _page_size(steps)), 1)


def solutions(t: Language, listing: Listing, page: int, *, steps: bool = False) -> Reply:
    puzzle, rules, finders = listing.subject.puzzle, listing.subject.rules, listing.finders
    found, pages, size = solve(puzzle, rules), page_count(listing, steps=steps), _page_size(steps)
    page = max(min(page, pages - 1), 0)
    lines = [f"## {puzzle}", _summary(t, puzzle, rules)]
    for solution in found[page * size : (page + 1) * size]:
        names = ", ".join(phrases.short(name) for name in finders.get(solution.key, ())[:3])
        lines.append(code(solution) + (f" ✅ {names}" if names else ""))
        if steps:
            lines.append(f"-# {_steps(solution)}")
    if pages > 1:
        lines.append(t("-# Page {page} of {pages}", page=page + 1, pages=pages))
    if not rules.fractions and (more := len(solve(puzzle, Rules(fractions=True))) - len(found)):
        lines.append(_fractions_help(t, more, solvable=bool(found)))
    to_page = partial(_press, listing.subject, steps=steps)
    return Reply("\n".join(lines), buttons=buttons.paging(t, to_page, page, more=page + 1 < pages))


def step_by_step(t: Language, solution: Solution) -> str:
    """One line, which the judge accepts if a player copies it."""
    return t("Step by step: {steps}", steps=_steps(solution))


def secret_solutions(t: Language, listing: Listing, page: int, *, steps: bool = False) -> Reply:
    """The list of a puzzle that is still being played, with why it is private."""
    reply = solutions(t, listing, page, steps=steps)
    if listing.sat_out:
        why = t("👀 Only you can see this. The roll is still open, so you now sit it out.")
    else:
        why = t("👀 Only you can see this, since others are still playing the roll.")
    stop = (buttons.stop(t, listing.stoppable),) if listing.stoppable else ()
    return Reply(f"{why}\n{reply.text}", buttons=reply.buttons + stop, private=True)


def confirm_look(t: Language, subject: Subject, page: int, *, steps: bool = False) -> Reply:
    text = t("This puzzle is still open. If you look at its solutions, you can't score on it.")
    look = Button(t("Look, and sit out"), _press(subject, page, steps=steps, sure=True), "danger")
    return Reply(text, buttons=(look, buttons.cancel(t)), private=True)


def _page_size(steps: bool) -> int:
    return PAGE_WITH_STEPS if steps else PAGE


def _press(subject: Subject, page: int, *, steps: bool, sure: bool = False) -> SolutionsPage:
    return replace(SolutionsPage.of(subject, page, sure=sure), steps=steps)


def _steps(solution: Solution) -> str:
    return ", ".join(map(code, solution.steps))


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


def half_a_puzzle(t: Language) -> str:
    return t("Give both `dice` and `target`, or neither for this channel's latest roll.")
