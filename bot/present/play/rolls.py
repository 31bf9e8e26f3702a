"""The message that shows a roll. It is edited as the round goes on, so it is made from state."""

from dataclasses import replace

from bot.game.modes import Contest
from bot.game.play.answers import prize
from bot.game.state import DIRECT_MESSAGES, Ending, Game
from bot.present.drawing.faces import black_dice
from bot.present.drawing.pictures import dice_picture
from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.present.play import buttons, phrases, standings
from bot.present.play.modes import WORDS
from bot.present.puzzle.levels import level_name
from bot.present.reply import Attachment, Reply
from solver.expression import Number
from solver.hints import HintStep, hints

_ENDINGS = {
    Ending.SOLVED: marked("Solved."),
    Ending.TIME: marked("Time ran out."),
    Ending.GAVE_UP: marked("Given up."),
    Ending.STOPPED: marked("Stopped."),
    Ending.REPLACED: marked("Replaced by a new roll."),
}
_FINDERS_SHOWN = 10


def roll(t: Language, game: Game, *, reads_chat: bool = True, picture: bool = True) -> Reply:
    round_, puzzle = game.round, game.round.deal.puzzle
    lines = [f"# {puzzle}", *terms(t, game), *_progress(t, game)]
    if round_.ending is None:
        lines.append(_how_and_when(t, game, reads_chat=reads_chat))
    elif round_.ending is not Ending.SOLVED or not round_.win:
        lines.append(t(_ENDINGS[round_.ending]))
    return Reply(
        "\n".join(lines),
        (_picture(t, game),) if picture else (),
        buttons.after_round(t, game) if round_.ending else buttons.during_round(t, game),
        private=game.mode.private,
    )


def shown_again(t: Language, game: Game, *, reads_chat: bool) -> Reply:
    reply = roll(t, game, reads_chat=reads_chat)
    why = t("-# This roll is still open. `/jamaica stop` ends it.")
    return replace(reply, text=f"{reply.text}\n{why}")


def _picture(t: Language, game: Game) -> Attachment:
    puzzle = game.round.deal.puzzle
    tens, units = black_dice(puzzle.target)
    alt = t(
        "White dice {dice}. Black dice {tens} and {units}, which make {target}.",
        dice=", ".join(map(str, puzzle.dice)),
        tens=tens,
        units=units,
        target=puzzle.target,
    )
    return Attachment("dice.png", dice_picture(puzzle), alt)


def terms(t: Language, game: Game) -> list[str]:
    """Which game this is, what it is worth, and its rules."""
    deal = game.round.deal
    tens, units = black_dice(deal.puzzle.target)
    facts = [t("Black dice {tens} + {units}", tens=tens, units=units)]
    if not deal.blind:
        facts.append(f"**{level_name(t, deal.level)}**")
    facts.append(_worth(t, game))
    task = t("Make {target} with + − × ÷, using each white die once.", target=deal.puzzle.target)
    rules = phrases.rules_in_force(t, deal.rules)
    lines = [_title(t, game), " · ".join(filter(None, facts)), f"{task} {rules}"]
    if deal.blind:
        lines.append(t("It may have no solution: if you think so, say `impossible`."))
    return list(filter(None, lines))


def _title(t: Language, game: Game) -> str:
    words, number, rounds = WORDS[game.mode], game.round.number, game.request.rounds
    title = words.decider_title if game.mode.deciders and number > rounds else words.title
    if not title:
        return ""
    return t(title, number=number, rounds=rounds, sides=standings.versus(t, game), daily=game.daily)


def _worth(t: Language, game: Game) -> str:
    round_ = game.round
    if game.guild == DIRECT_MESSAGES:
        return t("practice, no points")
    if not round_.deal.scoring:
        return t("set by hand, no points")
    if game.mode.contest is Contest.HUNT:
        return t("1 point each")
    # The prize would give away the level, and with it whether the roll can be solved.
    if round_.deal.blind:
        return ""
    return phrases.points(t, prize(round_, round_.win.at if round_.win else round_.touched))


def tally(t: Language, game: Game) -> str:
    """How many of the solutions have been found."""
    found, total = game.round.found, game.round.deal.solutions
    return t("**{found} of {total} found**", found=found, total=total)


def _progress(t: Language, game: Game) -> list[str]:
    round_ = game.round
    if game.mode.contest is Contest.HUNT:
        return [" · ".join(filter(None, [tally(t, game), standings.on_one_line(t, game)]))]
    lines = [
        f"🏆 **{phrases.who(t, game, find.player)}** · {phrases.duration(t, round_.time_of(find))}"
        for find in round_.finds
        if find.won
    ][:_FINDERS_SHOWN]
    others = [phrases.who(t, game, find.player) for find in round_.finds if not find.won]
    if others:
        names = ", ".join(others[:_FINDERS_SHOWN] + ["…"] * (len(others) > _FINDERS_SHOWN))
        lines.append(t("✅ Found another way: {names}", names=names))
    return lines


def _how_and_when(t: Language, game: Game, *, reads_chat: bool) -> str:
    closes = game.round.closes
    if game.mode.private:
        how = t("Your clock is running. Press **Answer** to answer in private.")
    elif reads_chat or game.guild == DIRECT_MESSAGES:
        how = t("Type your answer here, with `x` for × and `/` for ÷.")
    else:
        how = t("To answer, press **Answer**, use `/jamaica answer`, or @mention me.")
    if closes is None:
        return f"{how} {t('No deadline: this roll waits for whoever comes by.')}"
    return f"{how} {t('Ends {when}.', when=phrases.countdown(closes))}"


def hint(t: Language, game: Game) -> Reply:
    round_ = game.round
    every = hints(round_.deal.puzzle, round_.deal.rules)
    last, *earlier = every[len(round_.hints) - 1].steps
    lines = [
        t("💡 **Hint {number} of {total}**", number=len(round_.hints), total=len(every)),
        t("It can end {step}.", step=_operation(last)),
        *(
            t("{value} can be {step}.", value=step.result, step=_operation(step))
            for step in earlier
        ),
    ]
    if round_.deal.scoring and game.mode.contest is Contest.RACE:
        worth = phrases.points(t, prize(round_, round_.hints[-1]))
        lines.append(t("-# The round is now worth {points}.", points=worth))
    return Reply("\n".join(lines))


def _operation(step: HintStep) -> str:
    return code(f"{_number(step.left)} {step.operator} {_number(step.right)}")


def _number(number: Number) -> str:
    return str(number) if number.denominator == 1 else f"({number})"


def answer_form(t: Language, game: Game) -> tuple[str, str, str]:
    """The title, label and placeholder of the Answer form, which hides the roll while it is up."""
    puzzle = game.round.deal.puzzle
    return (
        str(puzzle),
        t("Make {target}, using each die once", target=puzzle.target),
        t("* or x multiplies, / divides"),
    )
