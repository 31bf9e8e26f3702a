"""The keypad's private message. It is drawn afresh for every tap."""

from collections.abc import Iterator, Sequence

from bot.game.events import Event, Scored
from bot.game.keypad import POSITIONS, SIGNS, START_OVER, UNDO, Keypad, KeypadView, RefusedStep
from bot.game.modes import private_modes
from bot.game.state import Game
from bot.present import presses
from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.present.play import buttons, phrases
from bot.present.play.mode_words import WORDS
from bot.present.play.scoring import words_for
from bot.present.play.views import view
from bot.present.reply import Button, Reply
from solver import Kind
from solver.expression import Number, Operator

_TAKEN_SHOWN = 3
_NUMBERS_ROW, _SIGNS_ROW, _LAST_ROW = range(3)
_REFUSED = {
    Kind.WRONG_DICE: marked("That number is already in this step. Tap a different one."),
    Kind.DIVISION_BY_ZERO: marked("{step} divides by zero, which can't be done."),
    Kind.NEGATIVE_STEP: marked("{step} would be below zero. Start from the bigger number."),
    Kind.FRACTION_STEP: marked("{step} doesn't come out whole. Try another step."),
}


def keypad(t: Language, shown: KeypadView) -> Reply:
    """The keys; or, if the player can no longer score, why not and the way to the next roll."""
    if shown.game and shown.keypad:
        return _keys(t, shown, shown.game, shown.keypad)
    return _finished(t, shown, _why_finished(t, shown))


def answered(t: Language, shown: KeypadView, events: Sequence[Event]) -> Reply:
    """What an answer earned, above a fresh keypad if its player can still score."""
    verdict = [line for event in events for line in _verdict(t, event) if line]
    if shown.game and shown.keypad:
        return _keys(t, shown, shown.game, shown.keypad, verdict)
    return _finished(t, shown, verdict or _why_finished(t, shown))


def _verdict(t: Language, event: Event) -> list[str]:
    told = view(t, event, direct=True)
    if not isinstance(event, Scored):
        return [str(told.feedback)] if told.feedback else []
    return [
        t("## ✅ You made {target}!", target=event.game.round.deal.puzzle.target),
        told.feedback.line if told.feedback else _announced(t, event),
        told.postscript,
    ]


def _announced(t: Language, scored: Scored) -> str:
    """For an answer that has no private words, since the channel is told of it."""
    game, find = scored.game, scored.find
    time = phrases.duration(t, game.round.time_of(find))
    if game.round.deal.for_points and scored.earned:
        points = phrases.points(t, scored.earned)
        headline = t("🏆 You win, in {time} · **+{points}**", time=time, points=points)
    else:
        headline = t("**Solved** in {time}", time=time)
    return f"{headline}\n{phrases.working(t, game, find)}"


def _why_finished(t: Language, shown: KeypadView) -> list[str]:
    game = shown.game
    if game is None:
        return [t("⏰ This roll has closed.")]
    round_, puzzle = game.round, code(game.round.deal.puzzle)
    own = next((find for find in round_.finds if find.player == shown.player), None)
    if own and game.mode.scoring.once_a_round:
        return [t("✅ You've solved {puzzle}.", puzzle=puzzle), phrases.working(t, game, own)]
    if shown.player in round_.out and round_.is_open:
        return [t("👀 You're sitting {puzzle} out.", puzzle=puzzle)]
    return [t("⏰ {puzzle} has closed.", puzzle=puzzle)]


def _finished(t: Language, shown: KeypadView, lines: list[str]) -> Reply:
    game, slot = shown.game, shown.pressed.slot
    mode = private_modes().get(slot)
    choices: list[Button] = []
    if mode and mode.has_report:
        if game is None:
            lines = [t(WORDS[mode].over)]
        elif not game.round.win:
            lines = [words_for(game).ending(t, game)]
        choices += buttons.going_on(t, game) if game else ()
    elif mode and mode.puzzles.shared:
        choices.append(Button(t("Today's puzzle"), presses.PlayDaily(), "primary"))
    elif not shown.is_last:
        choices.append(Button(t("Next roll"), presses.NextKeypad(slot), "primary"))
        if game and game.mode.opening.paced:
            lines = [*lines, t("-# The next roll comes when the teacher says so.")]
        elif game and game.round.is_open and game.mode.scoring.sealed:
            lines = [*lines, t("-# The next roll comes when the others are done.")]
    # Whoever was still thinking wants to know how it is done.
    if game and not mode and not game.round.has_scored(shown.player):
        choices.append(buttons.solutions(t, game))
    return Reply("\n".join(lines), buttons=tuple(choices), private=True)


def _keys(
    t: Language, shown: KeypadView, game: Game, pad: Keypad, verdict: Sequence[str] = ()
) -> Reply:
    """What to do next comes last but for the small print, so that it is close to the keys."""
    taken, target = _taken(t, game), pad.puzzle.target
    heading = marked("## 🎯 Make {target} another way") if taken else marked("## 🎯 Make {target}")
    lines = [
        *verdict,
        t(heading, target=target),
        *(
            f"`{_operation(left, sign, right)} = {_number(result)}`"
            for left, sign, right, result in pad.steps
        ),
        _refused(t, pad.refused) if pad.refused else _prompt(t, pad),
        *_still_counts(t, game),
        *taken,
        f"-# {pad.puzzle} · {words_for(game).deadline(t, game)}",
    ]
    return Reply("\n".join(lines), buttons=tuple(_buttons(t, shown, game, pad)), private=True)


def _prompt(t: Language, pad: Keypad) -> str:
    if pad.made is not None:
        return t(
            "That makes **{made}**, not {target}. Press **Undo**, and try another way.",
            made=_number(pad.made),
            target=pad.puzzle.target,
        )
    if pad.selected is None:
        return t("Tap a number, a sign, then another number. Use all five dice.")
    value = pad.operands[pad.selected].value
    if pad.sign:
        return t("{step} Now tap another number.", step=f"`{_operand(value)} {SIGNS[pad.sign]} …`")
    if pad.selected != pad.result:
        return t("{step} Now tap a sign.", step=f"`{_operand(value)} …`")
    if value == pad.puzzle.target:
        return t("That's {target} already! Now use up the other numbers too.", target=value)
    return t("Tap a sign to go on from **{number}**, or tap another number.", number=_number(value))


def _refused(t: Language, step: RefusedStep) -> str:
    operation = code(_operation(step.left, step.sign, step.right))
    return f"✋ {t(_REFUSED[step.why], step=operation)}"


def _still_counts(t: Language, game: Game) -> list[str]:
    """A player who has seen "wins" go by in the channel might otherwise stop."""
    if (win := game.round.win) is None or not game.mode.scoring.once_a_round:
        return []
    name = phrases.listed(t, game, win.player)
    return [t("-# {name} was first, but you can still score.", name=name)]


def _taken(t: Language, game: Game) -> list[str]:
    """Solutions that the channel has seen, so that nobody taps one out for nothing."""
    if game.mode.scoring.sealed:
        return []
    public = {find.key: code(find.expression) for find in game.round.finds if not find.sealed}
    if not public:
        return []
    shown, more = ", ".join(list(public.values())[-_TAKEN_SHOWN:]), len(public) - _TAKEN_SHOWN
    if more > 0:
        shown = t("{solutions} and {count} more", solutions=shown, count=more)
    return [t("-# Already found: {solutions}", solutions=shown)]


def _buttons(t: Language, shown: KeypadView, game: Game, pad: Keypad) -> Iterator[Button]:
    where, taps, slips = (*shown.pressed.round_id, shown.pressed.slot), pad.taps, shown.slips

    def key(label: str, key: str, row: int, *, lit: bool = False, usable: bool = True) -> Button:
        press = presses.Tap(*where, taps, key, slips)
        return Button(label, press, "primary" if lit else "secondary", not usable, row=row)

    all_used = pad.made is not None
    for position, (value, _) in enumerate(pad.operands):
        lit = position == pad.selected and not all_used
        yield key(_number(value), POSITIONS[position], _NUMBERS_ROW, lit=lit, usable=not all_used)
    # A quick finger can reach a sign before the number's update has shown. If that sign could be
    # pressed, it would act on the keypad with no number selected, and so lose the number.
    for sign_key, sign in SIGNS.items():
        yield key(sign, sign_key, _SIGNS_ROW, lit=sign_key == pad.sign, usable=pad.takes_a_sign)
    yield key(t("Undo"), UNDO, _LAST_ROW, lit=all_used, usable=bool(taps))
    yield key(t("Start over"), START_OVER, _LAST_ROW, usable=bool(taps))
    yield Button(t("Type it"), presses.OpenKeypadForm(*where, slips), row=_LAST_ROW)
    # Where mistakes are counted, leaving the puzzle from here takes them along.
    if (task := game.request.task) and not task.is_last:
        yield Button(t("Skip"), presses.Skip(*where, slips), row=_LAST_ROW)
    elif game.mode.opening.paced:
        yield Button(t("Give up"), presses.KeypadGiveUp(*where, slips), row=_LAST_ROW)


def _number(value: Number) -> str:
    return str(value).replace("-", "−")


def _operand(value: Number) -> str:
    """In brackets if it has a sign of its own, which would mislead in `8 ÷ 1/3` or `2 − −3`."""
    return str(value) if value.denominator == 1 and value >= 0 else f"({_number(value)})"


def _operation(left: Number, sign: Operator, right: Number) -> str:
    return f"{_operand(left)} {sign} {_operand(right)}"
