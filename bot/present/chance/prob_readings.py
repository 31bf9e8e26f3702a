"""The reply to a query that communities read differently: a line and a button for each reading."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from bot.present.chance.dice_reading import faces_in_words, needless_modifiers
from bot.present.chance.figures import abridged, percent_of, signed
from bot.present.chance.prob_charts import builds_chart, roll_chart
from bot.present.chance.prob_text import title
from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.present.presses import Press
from bot.present.reply import Attachment, Button, Reply, fits
from solver.probability.answers import Answer
from solver.probability.dice_errors import MAX_LENGTH, MAX_READINGS
from solver.probability.notation import Choice, Reading, Readings
from solver.probability.notation.dialects.meanings import OWN, Meaning

#: Discord's limit.
_LONGEST_CUSTOM_ID = 100
_LONGEST_LABEL = 30
#: Ever shorter ways to write a line, until the message fits: the longest spelling that is shown
#: whole, and the most meanings.
_LINES = ((MAX_LENGTH, None), (200, None), (80, None), (60, 2), (30, 1))

_MEANINGS = {
    Meaning.SUM: marked("Compare the total"),
    Meaning.COUNT: marked("Count the dice that make {faces}"),
    Meaning.COUNT_LESS_FAILURES: marked(
        "Count the dice that make {faces}, less those that make {failures}"
    ),
    Meaning.MARK: marked("Only mark the dice, and add them up"),
    Meaning.REROLL_ONCE: marked("Reroll {faces}, once"),
    Meaning.REROLL_AGAIN: marked("Reroll {faces}, for as long as it takes"),
    Meaning.EXPLODE: marked("Explode on {faces}, without limit"),
    Meaning.EXPLODE_ONCE: marked("Explode on {faces}, once"),
    Meaning.SAME_DIE: marked("An explosion adds to the same die"),
    Meaning.SEPARATE_DICE: marked("An explosion is a die of its own"),
    Meaning.KEEP_LAST: marked("Roll again first, then keep or drop"),
    Meaning.KEEP_FIRST: marked("Keep or drop first, then roll again"),
    Meaning.LIMIT_LAST: marked("Reroll first, then apply the minimum or maximum"),
    Meaning.LIMIT_FIRST: marked("Apply the minimum or maximum first, then reroll"),
    Meaning.REROLL_EXPLODES: marked("A rerolled die can explode"),
    Meaning.REROLL_LAST: marked("A rerolled die cannot explode"),
    Meaning.SIGN: marked("One die, with a plus or minus sign"),
    Meaning.ADVANTAGE: marked("Roll with advantage"),
    Meaning.DISADVANTAGE: marked("Roll with disadvantage"),
    Meaning.MORE_DICE: marked("The last `d` rolls more dice"),
    Meaning.DROP: marked("The last `d` drops the lowest dice"),
    Meaning.KEEP_OF_LAST: marked("Keep among the last dice only, which changes nothing"),
    Meaning.KEEP_OF_ALL: marked("Keep among all the dice"),
    Meaning.ROLL_OVER: marked("Roll the number or more"),
    Meaning.ROLL_UNDER: marked("Roll the number or less"),
    Meaning.ONE_ATTACK: marked("One attack, with its damage multiplied"),
    Meaning.SEVERAL_ATTACKS: marked("That many attacks, each rolled on its own"),
    Meaning.ROUND_AT_ONCE: marked("Round down at each division"),
    Meaning.ROUND_AT_END: marked("Round only at the end"),
}

Answers = Sequence[Answer | None]


@dataclass(frozen=True)
class OpenReading(Press):
    """Asks for one reading alone. Its whole state is the notation, as it would be typed."""

    code = "reading"
    spelling: str

    @classmethod
    def read(cls, custom_id: str) -> Self:
        return cls(custom_id.partition(":")[2])


def readings_reply(t: Language, typed: str, readings: Readings, answers: Answers) -> Reply:
    buttons, charts = [], []
    for number, (reading, answer) in enumerate(zip(readings.each, answers, strict=True), 1):
        if not (answer and reading.spelling):
            continue
        press = OpenReading(reading.spelling)
        if len(press.custom_id) <= _LONGEST_CUSTOM_ID:
            buttons.append(
                Button(f"📊 {number}. {abridged(press.spelling, _LONGEST_LABEL)}", press)
            )
        else:  # No button can hold the spelling, so the chart comes at once.
            alt = t("The chance of each total, in reading {number}.", number=number)
            charts.append(Attachment(f"reading-{number}.png", _chart(t, answer), alt))
    for longest, most in _LINES:
        if fits(text := readings_text(t, typed, readings, answers, longest, most)):
            break
    return Reply(text, tuple(charts), tuple(buttons))


def _chart(t: Language, answer: Answer) -> bytes:
    if answer.comparison:
        return builds_chart(t, answer.question, answer.comparison)
    return roll_chart(t, answer.question, answer.odds)


def readings_text(
    t: Language,
    typed: str,
    readings: Readings,
    answers: Answers,
    longest_spelling: int = MAX_LENGTH,
    most_meanings: int | None = None,
) -> str:
    lines = [
        t(
            "{query} means different things in different games and bots:",
            query=title(typed.strip()),
        ),
        *(
            f"{number}. {_line(t, reading, answer, longest_spelling, most_meanings)}"
            for number, (reading, answer) in enumerate(zip(readings.each, answers, strict=True), 1)
        ),
        *_left_out(t, readings),
        *(f"⚠️ {line}" for line in needless_modifiers(t, filter(None, answers))),
        t("Each spelling asks for that reading alone, with its chart."),
    ]
    return "\n".join(lines)


def notes(t: Language, readings: Readings, answers: Answers) -> list[str]:
    """A sentence for each reading but Jamaica's own."""
    others = [pair for pair in zip(readings.each, answers, strict=True) if not pair[0].own]
    return [*(_line(t, *pair, MAX_LENGTH, None) for pair in others), *_left_out(t, readings)]


def _left_out(t: Language, readings: Readings) -> list[str]:
    sentence = t("There are more readings. At most {most} are answered.", most=MAX_READINGS)
    return [sentence] if readings.more else []


def _line(
    t: Language, reading: Reading, answer: Answer | None, longest: int, most: int | None
) -> str:
    meanings = [_meaning(t, choice) for choice in reading.choices]
    meaning = " · ".join([*meanings[:most], "…"] if meanings[most:] and most else meanings)
    if reading.spelling is None:
        return t("{meaning}: I can't count this one.", meaning=meaning)
    spelling = code(abridged(reading.spelling, longest))
    if answer is None:
        return t(
            "{meaning}: I could not count {spelling} here.",
            meaning=meaning,
            spelling=spelling,
        )
    return t(
        "{meaning}: {spelling} → {result}",
        meaning=meaning,
        spelling=spelling,
        result=_result(t, answer),
    )


def _meaning(t: Language, choice: Choice) -> str:
    meaning, _, faces, failures = choice.option
    words = t(
        _MEANINGS[meaning],
        faces=faces and faces_in_words(t, faces),
        failures=failures and faces_in_words(t, failures),
    )
    who = [name for name in choice.who if name != OWN] or [OWN]
    return t("{meaning} ({who})", meaning=words, who=", ".join(who))


def _result(t: Language, answer: Answer) -> str:
    if answer.comparison:
        first, second = (percent_of(build.higher) for build in answer.comparison.builds)
        return t("higher **{first}**, lower **{second}**", first=first, second=second)
    if answer.chance is not None:
        return f"**{percent_of(answer.chance)}**"
    return t("mean **{mean}**", mean=signed(answer.odds.mean))
