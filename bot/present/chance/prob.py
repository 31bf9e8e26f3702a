"""/prob: the exact chance of a roll."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

from bot.present.chance import figures
from bot.present.chance.dice_problems import dice_problem
from bot.present.chance.dice_reading import reading
from bot.present.chance.figures import signed
from bot.present.drawing.bar_chart import Column, bar_chart
from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.present.reply import MAX_TEXT, Attachment, Reply
from solver.probability import DiceError, Distribution
from solver.probability.combinations import Faces, few_combinations
from solver.probability.notation import parse_form
from solver.probability.odds import chance_in, distribution_of, plan_for
from solver.probability.query import Condition, Question
from solver.probability.shape import Bar, bars, quantiles

_CHART_SECONDS = 0.012
_HEAVY_SECONDS = 0.05
_LONGEST_TITLE = 120
_MOST_COMBINATIONS = 12
_MOST_DICE_SPELT_OUT = 8
_MOST_ROWS = 21
_CHART_BARS = 350
_HISTOGRAM_ROWS, _HISTOGRAM_WIDTH = 40, 40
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
    "2d6ro2": marked("reroll 1s and 2s once"),
    "5d10t7>=3": marked("count dice of 7 or more"),
    "4dF>=2": marked("Fate dice"),
    "d%<=45": marked("percentile dice"),
}


@dataclass(frozen=True, slots=True)
class Query:
    """A question that has been read, and found to be within the limits."""

    question: Question
    length: int | None
    #: Whether the reply would take long enough to deserve a cooldown.
    heavy: bool

    def count(self) -> Distribution:
        return distribution_of(self.question.subject, self.length)


def read_query(t: Language, dice: str, total: str | None) -> Query:
    """Parse a query and check its cost, or raise `Problem`. Quick, as nothing is counted yet."""
    try:
        question = parse_form(dice, total)
        length, seconds = plan_for(question, dice)
    except DiceError as error:
        raise dice_problem(t, error) from None
    return Query(question, length, heavy=seconds + _CHART_SECONDS > _HEAVY_SECONDS)


def prob_reply(t: Language, query: Query) -> Reply:
    question, odds = query.question, query.count()
    columns = [
        Column(bar.totals, _height(bar, odds), bar.matches)
        for bar in bars(odds, question.condition, _CHART_BARS)
    ]
    alt = (
        t("The chance of each total, with the matching totals highlighted.")
        if question.condition
        else t("The chance of each total.")
    )
    table = "" if question.condition or question.roll.endless else _table(t, odds)
    return Reply(
        _text(t, question, odds, table), (Attachment("prob.png", bar_chart(columns), alt),)
    )


def terminal_text(t: Language, query: Query) -> str:
    """The same reply, with a histogram made of text in place of the chart."""
    question, odds = query.question, query.count()
    histogram = _histogram(odds, question.condition)
    return f"{_text(t, question, odds, '')}\n\n```\n{histogram}\n```"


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


def _text(t: Language, question: Question, odds: Distribution, table: str) -> str:
    head = "\n".join(_head(t, question, odds))
    facts = [*_neighbours(t, question, odds), *_spread(t, question, odds)]
    tail = "\n".join(filter(None, [*facts, _combinations(t, question), table]))
    return f"{head}\n{reading(t, question, MAX_TEXT - len(head) - len(tail) - 3)}\n\n{tail}"


def _head(t: Language, question: Question, odds: Distribution) -> Iterator[str]:
    title = str(question)
    if len(title) > _LONGEST_TITLE:
        title = f"{title[: _LONGEST_TITLE // 2]} … {title[-_LONGEST_TITLE // 2 :]}"
    if question.condition is None:
        yield f"🎲 {code(title)}"
        return
    chance = chance_in(odds, question.condition)
    yield f"🎲 {code(title)} → **{_percent(chance)}**"
    yield _in_words(t, chance)
    if not figures.is_short(chance):
        yield t(
            "The fraction is shortened: its denominator has {digits:,} digits.",
            digits=figures.digit_count(chance.denominator),
        )


def _in_words(t: Language, chance: Fraction) -> str:
    fraction = code(figures.shortened(chance))
    if chance == 0:
        return t("That cannot happen.")
    if chance == 1:
        return t("That always happens.")
    # Near certainty, "1 in 1" would say nothing.
    rare = 1 - chance if chance > Fraction(99, 100) else chance
    n = figures.figure(rare.denominator, rare.numerator, 3)
    if rare != chance:
        return t("Exactly {fraction}; it fails about 1 in {n}.", fraction=fraction, n=n)
    if chance.numerator == 1 and "×" not in n:
        return t("Exactly {fraction}, or 1 in {n}.", fraction=fraction, n=n)
    return t("Exactly {fraction}, or about 1 in {n}.", fraction=fraction, n=n)


def _neighbours(t: Language, question: Question, odds: Distribution) -> Iterator[str]:
    """The chances that a reader may want next: at least, at most and, for two rolls, a tie."""
    if question.condition is None:
        return
    low, high = question.condition.low, question.condition.high
    yield t(
        "At least {low}: {at_least} · At most {high}: {at_most}",
        low=signed(low),
        high=signed(high),
        at_least=_percent(odds.at_least(low)),
        at_most=_percent(odds.at_most(high)),
    )
    if question.rival:
        yield t("A tie: {tie}", tie=_percent(odds.exactly(0)))


def _spread(t: Language, question: Question, odds: Distribution) -> Iterator[str]:
    yield t(
        "Mean {mean} · Standard deviation {deviation}",
        mean=signed(odds.mean),
        deviation=signed(sqrt(odds.variance)),
    )
    lowest, highest = signed(odds.totals[0]), signed(odds.totals[-1])
    low, high = map(signed, quantiles(odds, 5, 95))
    if question.roll.endless:
        sentence = marked("Totals run from {lowest} up; the middle 90% is {low} to {high}.")
    elif lowest == highest:
        sentence = marked("The total is always {lowest}.")
    elif (low, high) == (lowest, highest):
        sentence = marked("Totals run from {lowest} to {highest}.")
    else:
        sentence = marked(
            "Totals run from {lowest} to {highest}; the middle 90% is {low} to {high}."
        )
    yield t(sentence, lowest=lowest, highest=highest, low=low, high=high)


def _combinations(t: Language, question: Question) -> str:
    found = few_combinations(question, _MOST_COMBINATIONS)
    if not found:
        return ""
    heading = t.plural(
        "**{n} combination** of faces (and its orderings, {orderings} in all):",
        "**{n} combinations** of faces (and their orderings, {orderings} in all):",
        len(found),
        orderings=_count(sum(combination.orderings for combination in found)),
    )
    listed = " · ".join(
        f"{code(_faces(faces))} ({_count(orderings)})" for faces, orderings in found
    )
    return f"{heading}\n{listed}"


def _count(number: int) -> str:
    return figures.figure(number, 1, 3)


def _faces(faces: Faces) -> str:
    if sum(times for _, times in faces) <= _MOST_DICE_SPELT_OUT:
        text = "+".join(str(face) for face, times in faces for _ in range(times))
    else:
        text = " + ".join(f"{times}×{face}" for face, times in faces)
    return text.replace("+-", "-").replace("-", "−")


def _table(t: Language, odds: Distribution) -> str:
    """Every total, if they fit on a phone's screen."""
    if len(odds.totals) > _MOST_ROWS:
        return ""
    rows, remaining = [], odds.outcomes
    for total, weight in zip(odds.totals, odds.weights, strict=True):
        exactly, at_least = (figures.column_percent(w, odds.outcomes) for w in (weight, remaining))
        rows.append((signed(total), exactly, at_least))
        remaining -= weight
    return "{}\n```\n{}\n```".format(
        t("Each total, its chance, and the chance of at least that:"),
        "\n".join(figures.aligned(rows)),
    )


def _histogram(odds: Distribution, condition: Condition | None) -> str:
    shown = bars(odds, condition, _HISTOGRAM_ROWS)
    peak = max(_height(bar, odds) for bar in shown)
    rows = figures.aligned(
        [(_span(bar.totals), figures.column_percent(bar.weight, odds.outcomes)) for bar in shown]
    )
    lines = []
    for row, bar in zip(rows, shown, strict=True):
        block = "█" if bar.matches or condition is None else "░"
        length = round(_height(bar, odds) / peak * _HISTOGRAM_WIDTH)
        lines.append(f"{row} {'>' if bar.matches else ' '} {block * length}".rstrip())
    return "\n".join(lines)


def _span(totals: range) -> str:
    return signed(totals[0]) if len(totals) == 1 else f"{signed(totals[0])}..{signed(totals[-1])}"


def _height(bar: Bar, odds: Distribution) -> float:
    """The average chance of the bar's totals, so that a wider bar is not taller for being wide."""
    return bar.weight / (odds.outcomes * len(bar.totals))


def _percent(chance: Fraction) -> str:
    return figures.percent(chance.numerator, chance.denominator)
