"""The list of a puzzle's distinct solutions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.game.results import AskedPuzzle, Listing
from bot.game.state import Game
from bot.present.language import Language
from bot.present.markdown import code
from bot.present.play import buttons, phrases
from bot.present.play.pages import Page
from bot.present.presses import SolutionsPage
from bot.present.puzzles import level_name
from bot.present.reply import Button, Reply, fits
from solver import Puzzle, Rules, Solution, difficulty, solve

#: Solutions on a page, without their steps and with them.
PAGE, PAGE_WITH_STEPS = 20, 6
#: How many a channel is shown after a round.
_FEW = 3
#: The most players who are named beside one solution.
_FINDERS_SHOWN = 3


class AllSolutions(SolutionsPage):
    """Unlike a page's button, it leaves its own message as it is, and replies in private."""

    code = "all"


def which_roll(t: Language, rolls: Sequence[Game], *, fractions: bool | None, steps: bool) -> Reply:
    choices = []
    for game in rolls:
        puzzle, rules = game.round.deal.puzzle, game.round.deal.rules
        rules = rules if fractions is None else replace(rules, fractions=fractions)
        press = SolutionsPage.of(AskedPuzzle(puzzle, rules, game.round_id), 0, steps=steps)
        label = t("{puzzle} (open)", puzzle=str(puzzle)) if game.round.is_open else str(puzzle)
        choices.append(Button(label, press))
    return Reply(
        t("Which roll's solutions? The newest is first."), buttons=tuple(choices), private=True
    )


def a_few_solutions(t: Language, listing: Listing, *, steps: bool = False) -> Reply:
    """The easiest, for a whole channel. Whoever wants the rest gets them in private."""
    puzzle, rules = listing.asked.puzzle, listing.asked.rules
    every = solve(puzzle, rules)
    if len(every) <= _FEW + 1:
        return solutions(t, listing, 0, steps=steps)
    entries = [
        _entry(each, listing.finders.get(each.key, []), _FINDERS_SHOWN, steps=steps)
        for each in every[:_FEW]
    ]
    label = t("See all {count}", count=len(every))
    rest = Button(label, AllSolutions.of(listing.asked, 0, steps=steps))
    return Reply("\n".join([f"## {puzzle}", _summary(t, puzzle, rules), *entries]), buttons=(rest,))


def page_count(listing: Listing, *, steps: bool = False) -> int:
    return _nearest_page(listing.asked, 0, steps=steps).pages


def solutions(
    t: Language, listing: Listing, page: int, *, steps: bool = False, preface: str = ""
) -> Reply:
    """One page of the list. `preface` is a line to go above it."""
    asked, puzzle, rules = listing.asked, listing.asked.puzzle, listing.asked.rules
    nearest = _nearest_page(asked, page, steps=steps)
    shown = nearest.part_of(solve(puzzle, rules))
    head = [preface, f"## {puzzle}", _summary(t, puzzle, rules)]
    foot = [*nearest.footer(t), _fractions_help(t, puzzle, rules)]
    # After a big party every solution can have finders. If so many names do not fit, show fewer.
    for most in range(_FINDERS_SHOWN, 0, -1):
        entries = [
            _entry(each, listing.finders.get(each.key, []), most, steps=steps) for each in shown
        ]
        text = "\n".join(filter(None, [*head, *entries, *foot]))
        if fits(text):
            break
    return Reply(text, buttons=nearest.buttons(t, partial(SolutionsPage.of, asked, steps=steps)))


def _entry(solution: Solution, finders: list[str], most: int, *, steps: bool) -> str:
    entry = code(solution)
    if finders:
        entry += " ✅ " + ", ".join(map(phrases.short, finders[:most]))
    if len(finders) > most:
        entry += ", …"
    return f"{entry}\n-# {_steps(solution)}" if steps else entry


def step_by_step(t: Language, solution: Solution) -> str:
    """One line, which the judge accepts if a player copies it."""
    return t("Step by step: {steps}", steps=_steps(solution))


def secret_solutions(t: Language, listing: Listing, page: int, *, steps: bool = False) -> Reply:
    """The list of a puzzle that is still being played, with why it is private."""
    if listing.sat_out:
        why = t("👀 Only you can see this. The roll is still open, so you now sit it out.")
    elif listing.homework:
        why = t(
            "👀 Only you can see this, since it is set as homework. "
            "The report notes a look before you have solved it."
        )
    else:
        why = t("👀 Only you can see this, since others are still playing the roll.")
    stop = (buttons.stop(t, listing.stoppable),) if listing.stoppable else ()
    reply = solutions(t, listing, page, steps=steps, preface=why)
    return Reply(reply.text, buttons=reply.buttons + stop, private=True)


def confirm_look(t: Language, asked: AskedPuzzle, page: int, *, steps: bool = False) -> Reply:
    text = t(
        "{puzzle} is still open. If you look at its solutions, you can't score on it.",
        puzzle=code(asked.puzzle),
    )
    press = SolutionsPage.of(asked, page, sure=True, steps=steps)
    look = Button(t("Look, and sit out"), press, "danger")
    return Reply(text, buttons=(look, buttons.cancel(t)), private=True)


def _nearest_page(asked: AskedPuzzle, page: int, *, steps: bool) -> Page:
    count = len(solve(asked.puzzle, asked.rules))
    return Page.nearest(page, items=count, size=PAGE_WITH_STEPS if steps else PAGE)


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


def _fractions_help(t: Language, puzzle: Puzzle, rules: Rules) -> str:
    """How many more solutions there are with fractions; empty if there are none."""
    if rules.fractions:
        return ""
    without = len(solve(puzzle, rules))
    count = len(solve(puzzle, Rules(fractions=True))) - without
    if not count:
        return ""
    if without:
        return t("-# Allowing fractions would add {count}.", count=count)
    return t.plural(
        "With fractions there is {n}: set `fractions` to True to see it.",
        "With fractions there are {n}: set `fractions` to True to see them.",
        count,
    )


def half_a_puzzle(t: Language) -> str:
    return t("Give both `dice` and `target`, or neither for this channel's latest roll.")
