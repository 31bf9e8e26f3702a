"""A distribution to look at: a picture for Discord, and bars of text for a terminal."""

from bot.present.chance import figures
from bot.present.chance.figures import percent_of, signed
from bot.present.drawing.bar_chart import Captions, Column, Series, bar_chart, curves
from bot.present.language import Language
from solver.probability import Distribution
from solver.probability.condition import Condition
from solver.probability.distributions import BuildComparison, chance_in
from solver.probability.query import Question
from solver.probability.summaries import Bar, bars

_CHART_BARS, _CURVE_POINTS = 350, 120
_HISTOGRAM_ROWS, _HISTOGRAM_WIDTH = 40, 40


def roll_chart(t: Language, question: Question, odds: Distribution) -> bytes:
    asked = question.condition
    answer = percent_of(chance_in(odds, asked)) if asked else _mean(t, odds)
    return bar_chart(_captions(t, question, answer), _columns(odds, asked, _CHART_BARS))


def builds_chart(t: Language, question: Question, comparison: BuildComparison) -> bytes:
    first, second = (
        Series(f"{build.roll}  ({_mean(t, build.odds)})", _columns(build.odds, None, _CURVE_POINTS))
        for build in comparison.builds
    )
    about = "" if comparison.exact else "≈"
    one, other = (about + percent_of(build.higher) for build in comparison.builds)
    answer = t("{one} vs {other}", one=one, other=other)
    return curves(_captions(t, question, answer), first, second)


def _captions(t: Language, question: Question, answer: str) -> Captions:
    return Captions(str(question), answer, across=t("Total"), up=t("Chance"))


def _mean(t: Language, odds: Distribution) -> str:
    return t("avg {mean}", mean=f"{'' if odds.mean_is_exact else '≈'}{signed(odds.mean)}")


def _columns(odds: Distribution, condition: Condition | None, about: int) -> list[Column]:
    columns = []
    for bar in bars(odds, condition, about):
        # A total of 2d6 × 10 takes up the room of the impossible totals on either side of it.
        start = bar.totals.start - bar.totals.step // 2
        over = range(start, start + len(bar.totals) * bar.totals.step)
        columns.append(Column(over, _height(bar, odds), bar.matches))
    return columns


def histogram(odds: Distribution, condition: Condition | None) -> str:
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
    return "```\n{}\n```".format("\n".join(lines))


def _span(totals: range) -> str:
    return signed(totals[0]) if len(totals) == 1 else f"{signed(totals[0])}..{signed(totals[-1])}"


def _height(bar: Bar, odds: Distribution) -> float:
    """The average chance of the bar's totals, so that a wider bar is not taller for being wide."""
    return bar.weight / (odds.outcomes * len(bar.totals))
