"""/prob: reading a query, and the reply or the refusal."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bot.present.chance.figures import abridged, percent_of
from bot.present.chance.prob_charts import builds_chart, histogram, roll_chart
from bot.present.chance.prob_readings import readings_reply, readings_text
from bot.present.chance.prob_text import message, roll_text, spread, title
from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.present.reply import Attachment, Problem, Reply
from solver.probability.answers import Answer, answer_each
from solver.probability.budget import MAX_STEPS, Budget, NeedsMoreSteps
from solver.probability.dice_errors import DiceError, Fault
from solver.probability.distributions import Build, BuildComparison
from solver.probability.notation import Readings, parse_form

#: Few enough to be spent in the bot's own process, and without a cooldown.
QUICK_STEPS = MAX_STEPS // 25
_EXCERPT = 24
_LONGEST_BUILD = 40
_MOST_CHOICES, _LONGEST_CHOICE = 25, 100

_LABELLED = " — "
_EXAMPLES = {
    "3d6": marked("three dice, added up"),
    "d20+5>=15": marked("a d20 check with a bonus"),
    "d20+5 adv>=15": marked("with advantage"),
    "d20+5 dis>=15": marked("with disadvantage"),
    "4d6kh3": marked("keep the highest three"),
    "4d6dl1>=15": marked("drop the lowest"),
    "2d6+1d8+3": marked("mixed dice"),
    "3d6=10..12": marked("a range of totals"),
    "3d6>2d8": marked("one roll against another"),
    "2d6!>=15": marked("exploding dice"),
    "2d6ro<=2": marked("reroll 1s and 2s once"),
    "5d10t7>=3": marked("count dice of 7 or more"),
    "8d10ie10t8>=3": marked("each 10 adds a die"),
    "8d6/2": marked("half damage"),
    "max(d8!,d6!)>=4": marked("with a wild die"),
    "attack(d20+5, 15, 2d6+3)": marked("the damage of one attack"),
    "2d6+4 vs 1d12+4": marked("compare two builds"),
    "3d{0,0,1,2}": marked("custom faces"),
    "4dF>=2": marked("Fate dice"),
    "d%<=45": marked("percentile dice"),
}


@dataclass(frozen=True, slots=True)
class Query:
    """A query that has been read but not counted. Counting may still raise `DiceError`."""

    readings: Readings
    text: str

    def count(self, steps: int = MAX_STEPS) -> list[Answer | None]:
        """An answer for each reading, or None where it cannot be counted."""
        return answer_each(self.readings, Budget(self.text, steps))


def read_query(t: Language, dice: str, total: str | None) -> Query:
    """Parse a query, or raise `Problem`. This is quick whatever its numbers are."""
    with explaining_refusals(t):
        return Query(parse_form(dice, total), f"{dice} {total}" if total else dice)


@contextmanager
def explaining_refusals(t: Language) -> Iterator[None]:
    """Turn a `DiceError` into a `Problem` that is ready to show."""
    try:
        yield
    except DiceError as error:
        raise dice_problem(t, error) from None


def dice_problem(t: Language, error: DiceError) -> Problem:
    reason = error.reason(t)
    if error.kind in (Fault.TOO_LONG, Fault.TOO_MUCH_WORK) or not error.text.strip():
        return Problem(reason)
    before, after = error.text[: error.position], error.text[error.position :]
    if len(before) > _EXCERPT:
        before = f"…{before[-_EXCERPT:]}"
    if len(after) > _EXCERPT:
        after = f"{after[:_EXCERPT]}…"
    if after:
        where = t(
            "Look at {rest}, from character {position} of {excerpt}.",
            rest=code(after),
            position=error.position + 1,
            excerpt=code(before + after),
        )
    else:
        where = t("It stops short after {excerpt}.", excerpt=code(before))
    return Problem(f"{reason}\n{where}")


def quick_reply(t: Language, query: Query) -> Reply | None:
    """The reply if it takes little counting. None if it needs the full budget to tell."""
    try:
        return prob_reply(t, query, QUICK_STEPS)
    except NeedsMoreSteps:
        return None


def prob_reply(t: Language, query: Query, steps: int = MAX_STEPS) -> Reply:
    answer, *others = answers = query.count(steps)
    if others or answer is None:
        return readings_reply(t, query.text, query.readings, answers)
    question = answer.question
    if comparison := answer.comparison:
        text, chart = _builds_text(t, answer, comparison), builds_chart(t, question, comparison)
        alt = t("The chance of each total, as one curve for each of the two rolls.")
    else:
        text = roll_text(t, answer, not (question.condition or question.roll.endless))
        chart = roll_chart(t, question, answer.odds)
        alt = (
            t("The chance of each total, with the matching totals highlighted.")
            if question.condition
            else t("The chance of each total.")
        )
    return Reply(text, (Attachment("prob.png", chart, alt),))


def terminal_text(t: Language, query: Query) -> str:
    """The same reply, with histograms made of text in place of the chart."""
    answer, *others = answers = query.count()
    if others or answer is None:
        return readings_text(t, query.text, query.readings, answers)
    if comparison := answer.comparison:
        charts = [f"{_name(build)}\n{histogram(build.odds, None)}" for build in comparison.builds]
        return "\n\n".join([_builds_text(t, answer, comparison), *charts])
    return f"{roll_text(t, answer, False)}\n\n{histogram(answer.odds, answer.question.condition)}"


def _builds_text(t: Language, answer: Answer, comparison: BuildComparison) -> str:
    result, facts = [title(answer.question)], []
    for build in comparison.builds:
        chance = percent_of(build.higher)
        result.append(t("{roll} is higher: **{chance}**", roll=_name(build), chance=chance))
        facts += [_name(build), *spread(t, build.roll, build.odds)]
    # A tie may be possible only beyond the totals that were counted, so do not call it 0%.
    too_rare = not comparison.exact and comparison.tie * 10**8 < 1
    result.append(t("A tie: {tie}", tie="<0.000001%" if too_rare else percent_of(comparison.tie)))
    if not comparison.exact:
        result.append(t("Both rolls explode: these are right to the digits shown, but not exact."))
    return message(t, answer, result, facts)


def _name(build: Build) -> str:
    return code(abridged(build.roll, _LONGEST_BUILD))


def without_label(dice: str) -> str:
    """After a paste or a change of channel, Discord can send a choice's label for its value."""
    value, separator, _ = dice.partition(_LABELLED)
    return value if separator and value.strip() in _EXAMPLES else dice


def examples(t: Language, typed: str) -> list[tuple[str, str]]:
    """Autocomplete choices, as (label, value).

    What was typed comes first, because pressing Enter in Discord takes the first choice.
    """
    typed = without_label(typed).strip()
    if len(typed) > _LONGEST_CHOICE:
        # Too long to offer back as a choice. Offer nothing, or Enter would replace it.
        return []
    offered = [
        (f"{value}{_LABELLED}{t(words)}"[:_LONGEST_CHOICE], value)
        for value, words in _EXAMPLES.items()
    ]
    wanted = _squeezed(typed)
    alike = [choice for choice in offered if wanted in _squeezed(choice[0])] or offered
    own = [(typed, typed)] if typed else []
    return [*own, *(choice for choice in alike if choice[1] != typed)][:_MOST_CHOICES]


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())
