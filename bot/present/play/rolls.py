"""The message that shows a roll. It is edited as the round goes on, so it is made from state."""

from bot.game.rules.rounds import stays_open
from bot.game.state import Deal, Ending, Game
from bot.present.drawing.faces import black_dice
from bot.present.drawing.pictures import dice_picture
from bot.present.language import Language
from bot.present.markdown import code
from bot.present.play import buttons, phrases, standings
from bot.present.play.mode_words import WORDS
from bot.present.play.scoring import words_for
from bot.present.puzzles import level_name
from bot.present.reply import Attachment, Reply
from solver.tutoring.restricted import OPERATORS

#: The most names on a first roll, over all the teams.
_TEAM_NAMES_SHOWN = 16


def roll(t: Language, game: Game, *, reads_chat: bool = True, picture: bool = True) -> Reply:
    round_, puzzle = game.round, game.round.deal.puzzle
    lines = [f"# {puzzle}", *terms(t, game)]
    if round_.number == 1 and round_.ending is None:
        lines += standings.teams(t, game, _TEAM_NAMES_SHOWN)
    lines += words_for(game).progress(t, game)
    if round_.ending is None and not round_.win:
        lines.append(_how_and_when(t, game, reads_chat=reads_chat))
        # In a lesson that command would end much more than the roll, and End round is right there.
        if _is_shown_again(game) and not game.mode.opening.paced:
            lines.append(t("-# This roll is still open. `/jamaica stop` ends it."))
    elif round_.is_open and stays_open(game):
        lines.append(t("Still open: it closes {when}.", when=phrases.countdown(round_.closes or 0)))
    elif round_.ending and (round_.ending is not Ending.SOLVED or not round_.finds):
        # A round that names its finders need not also say that it was solved.
        lines.append(words_for(game).ending(t, game))
    return Reply(
        "\n".join(lines),
        (_picture(t, game),) if picture else (),
        buttons.during_round(t, game) if round_.is_open else buttons.after_round(t, game),
        private=game.is_hidden,
    )


def _is_shown_again(game: Game) -> bool:
    """Whoever asked for a new roll and got this one should be told why."""
    return not game.mode.private and (game.shown_at or 0) > game.round.started


def still_open(t: Language, game: Game) -> str:
    """For one player who asked for a roll that the channel has only just been shown."""
    text = t("{puzzle} is still open here.", puzzle=code(game.round.deal.puzzle))
    return f"{text} {phrases.link(game, game.round.message)}" if game.round.message else text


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
    facts.append(words_for(game).worth(t, game))
    lines = [_title(t, game), " · ".join(filter(None, facts))]
    # After a game's first round, the rules are repeated only if a setting has changed them.
    if before is None or before.round.deal.rules != deal.rules:
        lines.append(f"{_task(t, deal)} {phrases.rules_in_force(t, deal.rules)}")
    if deal.blind and not (before and before.round.deal.blind):
        lines.append(t("It may have no solution: if you think so, say `impossible`."))
    if before and any(side.points for side in before.sides):
        scores = standings.on_one_line(t, before)
        lines.append(t("After round {number}: {scores}", number=before.round.number, scores=scores))
    return list(filter(None, lines))


def _task(t: Language, deal: Deal) -> str:
    if deal.operators == OPERATORS:
        return t(
            "Make {target} with + − × ÷, using each white die once.", target=deal.puzzle.target
        )
    return t(
        "Make {target}, using each white die once. You need only {operators}.",
        target=deal.puzzle.target,
        operators=" ".join(deal.operators),
    )


def _round_before(game: Game) -> Game | None:
    """The same game, as its round before this one left it."""
    return next((each for each in game.older_rounds if each.id == game.id), None)


def _title(t: Language, game: Game) -> str:
    words, number, rounds = WORDS[game.mode], game.round.number, game.request.rounds
    if task := game.request.task:
        return t(words.title, set=task.set_number, number=task.number, rounds=task.puzzles)
    title = (number > rounds and words.decider_title) or words.title
    if not title:
        return ""
    return t(title, number=number, rounds=rounds, sides=standings.versus(t, game), daily=game.daily)


def _how_and_when(t: Language, game: Game, *, reads_chat: bool) -> str:
    words = words_for(game)
    how, when = words.how_to_answer(t, game, reads_chat=reads_chat), words.deadline(t, game)
    # By a game's second round, its players know how to answer.
    return f"{how} {when}" if game.round.number == 1 else when


def answer_form(t: Language, game: Game) -> tuple[str, str, str]:
    """The title, label and placeholder of the Answer form, which hides the roll while it is up."""
    puzzle = game.round.deal.puzzle
    return (
        str(puzzle),
        t("Make {target}, using each die once", target=puzzle.target),
        t("* or x multiplies, / divides"),
    )
