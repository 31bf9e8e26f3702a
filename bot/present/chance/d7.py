"""/d7: a seven-sided die made from a five-sided one, and the check that both are fair."""

from collections.abc import Callable, Iterator
from math import log

from bot.present.chance.figures import aligned
from bot.present.drawing.bar_chart import Captions, Column, Series, paired_charts
from bot.present.language import Language
from bot.present.reply import MAX_TEXT, Attachment, Problem, Reply
from solver.sampling import DistCheck, check_d5_and_d7, traced_d7

METHODS = ("rejection", "recycle")
MAX_COUNT = 100
CHECK_CALLS = 1_000_000
CHECK_PERCENT = 1
#: In a check of fewer than CHECK_CALLS rolls, a die fails if its chi-squared p-value is under this.
SIGNIFICANCE = 0.001

Trace = list[tuple[int, list[int]]]
Checks = tuple[DistCheck[int], DistCheck[int]]


def roll(t: Language, count: int, method: str, d5: Callable[[], int]) -> Trace:
    if not 1 <= count <= MAX_COUNT:
        raise Problem(t("Choose a count from 1 to {most}.", most=MAX_COUNT))
    return traced_d7(_recycles(t, method), count, d5)


def rolls_reply(t: Language, count: int, method: str, d5: Callable[[], int]) -> Reply:
    trace = roll(t, count, method, d5)
    spent = sum(len(drawn) for _, drawn in trace)
    if method == "recycle":
        legend = t("The d5 rolls drawn for each d7 (· means that leftovers were enough):")
        steps = [f"{''.join(map(str, drawn)) or '·'}→{face}" for face, drawn in trace]
        outlook = t("Recycling nears {rate:.3f} in a long run.", rate=log(7, 5))
    else:
        legend = t("The d5 pairs (x marks the 4 pairs of 25 that are rolled again):")
        steps = [step for face, drawn in trace for step in _pairs(face, drawn)]
        outlook = t("Rejection averages {rate:.3f}.", rate=50 / 21)
    head = f"🎲 **{' '.join(str(face) for face, _ in trace)}**\n{legend}"
    cost = t("Spent {spent:,} d5 rolls, {rate:.3g} for each d7.", spent=spent, rate=spent / count)
    tail = f"{cost} {outlook}"
    return Reply(f"{head}\n{_fitted(t, steps, MAX_TEXT - len(head) - len(tail) - 2)}\n{tail}")


def _pairs(face: int, drawn: list[int]) -> Iterator[str]:
    for i in range(0, len(drawn), 2):
        yield f"{drawn[i]},{drawn[i + 1]}→{face if i + 2 == len(drawn) else 'x'}"


def _fitted(t: Language, steps: list[str], room: int) -> str:
    """As many of the steps as there is room for, in a block that wraps to the screen."""
    # A step and its space take at least four characters, so no more than this many can fit.
    shown = min(len(steps), room // 4)
    while True:
        text = f"```\n{' '.join(steps[:shown])}\n```"
        if left_out := len(steps) - shown:
            text += "\n" + t.plural("{n} more did not fit.", "{n:,} more did not fit.", left_out)
        if len(text) <= room:
            return text
        shown -= 1


def run_check(
    t: Language, method: str, calls: int, seed: int, progress: Callable[[int], object] | None = None
) -> Checks:
    return check_d5_and_d7(_recycles(t, method), calls, CHECK_PERCENT, seed, progress)


def goes_by_chi_squared(calls: int) -> bool:
    """Whether a check is too short for the 1% rule, and is judged by chi-squared instead.

    With 100,000 calls, even a fair d7 has a face more than 1% off three times in four.
    """
    return calls < CHECK_CALLS


def passes(check: DistCheck[int], calls: int) -> bool:
    return check.p_value >= SIGNIFICANCE if goes_by_chi_squared(calls) else check.passed


def check_reply(t: Language, method: str, seed: int) -> Reply:
    checks = run_check(t, method, CHECK_CALLS, seed)
    d5, d7 = (_panel(t, check) for check in checks)
    alt = t("How often each face of the d5 and the d7 came up, with a line at the fair share.")
    title = t("A d7 by recycling") if method == "recycle" else t("A d7 by rejection")
    calls = t("{calls:,} rolls", calls=CHECK_CALLS)
    captions = Captions(title, calls, across=t("Face"), up=t("Share of the rolls"))
    chart = Attachment("d7.png", paired_charts(captions, d5, d7), alt)
    return Reply(check_text(t, method, CHECK_CALLS, checks), (chart,))


def _panel(t: Language, check: DistCheck[int]) -> Series:
    verdict = t("passes") if passes(check, CHECK_CALLS) else t("fails")
    return Series(
        f"d{len(check.counts)}: {verdict} (±{check.deviation:.2f}%)",
        [Column(range(face, face + 1), n / CHECK_CALLS) for face, n in check.counts.items()],
    )


def check_text(t: Language, method: str, calls: int, checks: Checks) -> str:
    if method == "recycle":
        lines = [t("**{calls:,} rolls of each die**, the d7 made by recycling.", calls=calls)]
    else:
        lines = [t("**{calls:,} rolls of each die**, the d7 made by rejection.", calls=calls)]
    if goes_by_chi_squared(calls):
        rule = t(
            "Under {full:,} rolls a fair die often strays by more than {percent}%, so this goes by "
            "chi-squared: a die passes if p is at least {significance}.",
            full=CHECK_CALLS,
            percent=CHECK_PERCENT,
            significance=SIGNIFICANCE,
        )
    else:
        rule = t(
            "A die passes if every face is within {percent}% of its share.", percent=CHECK_PERCENT
        )
    lines.append(rule)
    for check in checks:
        lines += [_verdict(t, check, calls), _counts(check, calls)]
    lines.append(t("p is the chance that a fair die would look at least this uneven."))
    return "\n".join(lines)


def _verdict(t: Language, check: DistCheck[int], calls: int) -> str:
    fields = {"sides": len(check.counts), "deviation": check.deviation, "p": check.p_value}
    if passes(check, calls):
        return t(
            "✅ **The d{sides} passes.** Worst face {deviation:.2f}% off; chi-squared p = {p:.2g}.",
            **fields,
        )
    return t(
        "❌ **The d{sides} fails.** Worst face {deviation:.2f}% off; chi-squared p = {p:.2g}.",
        **fields,
    )


def _counts(check: DistCheck[int], calls: int) -> str:
    sides = len(check.counts)
    rows = [
        (str(face), f"{n:,}", f"{100 * (n * sides - calls) / calls:+z.2f}%".replace("-", "−"))
        for face, n in check.counts.items()
    ]
    return "```\n{}\n```".format("\n".join(aligned(rows)))


def _recycles(t: Language, method: str) -> bool:
    if method not in METHODS:
        raise Problem(t("Choose the method `rejection` or `recycle`."))
    return method == "recycle"
