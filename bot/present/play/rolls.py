"""The message that shows a roll. It is edited as the round goes on, so it is made from state."""

from dataclasses import replace

from bot.game.modes import Contest
from bot.game.play.answers import prize
from bot.game.play.party import POINTS as PARTY_POINTS
from bot.game.state import DIRECT_MESSAGES, Ending, Game
from bot.present.drawing.faces import black_dice
from bot.present.drawing.pictures import dice_picture
from bot.present.language import Language, marked
from bot.present.markdown import code
from bot.present.play import buttons, phrases, standings
from bot.present.play.modes import party
from bot.present.play.modes.words import WORDS
from bot.present.puzzle.levels import level_name
from bot.present.reply import Attachment, Reply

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
    if round_.ending is None and not round_.win:
        lines.append(_how_and_when(t, game, reads_chat=reads_chat))
    elif round_.ending and (round_.ending is not Ending.SOLVED or not round_.finds):
        # A round that names its finders need not also say that it was solved.
        lines.append(t(_ENDINGS[round_.ending]))
    return Reply(
        "\n".join(lines),
        (_picture(t, game),) if picture else (),
        buttons.after_round(t, game) if round_.ending else buttons.during_round(t, game),
        private=game.is_hidden,
    )


def shown_again(t: Language, game: Game, *, reads_chat: bool) -> Reply:
    reply = roll(t, game, reads_chat=reads_chat)
    why = t("-# This roll is still open. `/jamaica stop` ends it.")
    return replace(reply, text=f"{reply.text}\n{why}")


def reminder(t: Language, game: Game) -> Reply:
    """For one player who asked for a roll that the channel has only just been shown."""
    if game.mode.private:
        return roll(t, game)
    text = t("{puzzle} is still open here.", puzzle=code(game.round.deal.puzzle))
    where = f" {phrases.link(game, game.round.message)}" if game.round.message else ""
    return Reply(text + where, private=True)


def moved(t: Language, game: Game) -> Reply:
    """What is left of a roll's message once a newer one has taken over."""
    return Reply(f"# {game.round.deal.puzzle}\n{t('-# This roll goes on further down.')}")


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
    """Which game this is, how it stands, what the roll is worth, and its rules."""
    deal, before = game.round.deal, _round_before(game)
    tens, units = black_dice(deal.puzzle.target)
    facts = [t("Black dice {tens} + {units}", tens=tens, units=units)]
    if not deal.blind:
        facts.append(f"**{level_name(t, deal.level)}**")
    facts.append(_worth(t, game))
    lines = [_title(t, game), " · ".join(filter(None, facts))]
    # After a game's first round, the rules are repeated only if a setting has changed them.
    if before is None or before.round.deal.rules != deal.rules:
        task = t(
            "Make {target} with + − × ÷, using each white die once.", target=deal.puzzle.target
        )
        lines.append(f"{task} {phrases.rules_in_force(t, deal.rules)}")
    if deal.blind and not (before and before.round.deal.blind):
        lines.append(t("It may have no solution: if you think so, say `impossible`."))
    if before and any(side.points for side in before.sides):
        scores = standings.on_one_line(t, before)
        lines.append(t("After round {number}: {scores}", number=before.round.number, scores=scores))
    return list(filter(None, lines))


def _round_before(game: Game) -> Game | None:
    """The same game, as its round before this one left it."""
    return game.before if game.before and game.before.id == game.id else None


def _title(t: Language, game: Game) -> str:
    words, number, rounds = WORDS[game.mode], game.round.number, game.request.rounds
    title = words.decider_title if game.mode.deciders and number > rounds else words.title
    if not title:
        return ""
    return t(title, number=number, rounds=rounds, sides=standings.versus(t, game), daily=game.daily)


def _worth(t: Language, game: Game) -> str:
    round_ = game.round
    if game.mode.teaches:
        return t("no points")
    if game.guild == DIRECT_MESSAGES:
        return t("practice, no points")
    if not round_.deal.scoring:
        return t("set by hand, no points")
    if game.mode.contest is Contest.HUNT:
        return t("1 point each")
    if game.mode.contest is Contest.SEALED:
        return t("{points} each", points=phrases.points(t, PARTY_POINTS[round_.deal.level]))
    # The prize would give away the level, and with it whether the roll can be solved.
    if round_.deal.blind:
        return ""
    return phrases.points(t, prize(round_, round_.win.at if round_.win else round_.touched))


def tally(t: Language, game: Game) -> str:
    """How many of the solutions have been found."""
    found, total = game.round.found, game.round.deal.solutions
    return t("**{found} of {total} found**", found=found, total=total)


def _progress(t: Language, game: Game) -> list[str]:
    if game.mode.contest is Contest.SEALED:
        return [] if game.round.ending else party.progress(t, game)
    if game.mode.contest is Contest.HUNT:
        return [" · ".join(filter(None, [tally(t, game), standings.on_one_line(t, game)]))]
    return _finders(t, game)


def _finders(t: Language, game: Game) -> list[str]:
    """In a race: a line for each winner, and one for all who found another solution."""
    round_ = game.round
    winners = [find for find in round_.finds if find.won][:_FINDERS_SHOWN]
    lines = [
        f"🏆 **{phrases.who(t, game, find.player)}** · {phrases.duration(t, round_.time_of(find))}"
        for find in winners
    ]
    others = [phrases.who(t, game, find.player) for find in round_.finds if not find.won]
    if len(others) > _FINDERS_SHOWN:
        others = [*others[:_FINDERS_SHOWN], "…"]
    if others:
        lines.append(t("✅ Found another way: {names}", names=", ".join(others)))
    return lines


def _how_and_when(t: Language, game: Game, *, reads_chat: bool) -> str:
    closes = game.round.closes
    if game.mode.teaches:
        how = (
            t("Press **Answer**.")
            if game.is_hidden
            else t("Type your answer here, with `x` for × and `/` for ÷.")
        )
        return f"{how} {t('Take your time, and hints are free.')}"
    if closes is None:
        when = t("No deadline: this roll waits for whoever comes by.")
    else:
        when = t("Ends {when}.", when=phrases.countdown(closes))
    # By a game's second round, its players know how to answer.
    return f"{_how(t, game, reads_chat=reads_chat)} {when}" if game.round.number == 1 else when


def _how(t: Language, game: Game, *, reads_chat: bool) -> str:
    if game.mode.private:
        return t("Your clock is running. Press **Answer** to answer in private.")
    if game.mode.contest is Contest.SEALED:
        return t("Press **Answer**, and only you will see it. `x` multiplies and `/` divides.")
    if reads_chat or game.guild == DIRECT_MESSAGES:
        return t("Type your answer here, with `x` for × and `/` for ÷.")
    return t("To answer, press **Answer**, use `/jamaica answer`, or @mention me.")


def answer_form(t: Language, game: Game) -> tuple[str, str, str]:
    """The title, label and placeholder of the Answer form, which hides the roll while it is up."""
    puzzle = game.round.deal.puzzle
    return (
        str(puzzle),
        t("Make {target}, using each die once", target=puzzle.target),
        t("* or x multiplies, / divides"),
    )
