"""Which buttons a game's messages have."""

from collections.abc import Callable
from dataclasses import replace

from bot.game.modes import ROLL
from bot.game.rules.hints import next_public_hint
from bot.game.rules.rounds import goes_on
from bot.game.standings import players_of
from bot.game.state import NOBODY, Ending, Game, Phase, Request, Task
from bot.present import presses
from bot.present.language import Language
from bot.present.play.mode_words import WORDS
from bot.present.presses import Press
from bot.present.reply import Button


def during_round(t: Language, game: Game) -> tuple[Button, ...]:
    """The players' are never more than five, so that they can be taken in at a glance."""
    if not game.mode.opening.paced:
        return _for_players(t, game)
    return (
        *(replace(button, row=0) for button in _for_players(t, game)),
        Button(t("End round"), presses.EndRound.of(game)),
        Button(t("Add a minute"), presses.AddTime.of(game)),
        report(t, game.id),
    )


def _for_players(t: Language, game: Game) -> tuple[Button, ...]:
    round_, mode = game.round, game.mode
    buttons = [keypad(t, game), Button(t("Answer"), presses.OpenForm.of(game))]
    if round_.win:
        return tuple(buttons)
    if round_.deal.blind:
        buttons.append(Button(t("Impossible"), presses.CallImpossible.of(game)))
    elif mode.hints and (not round_.hints or next_public_hint(round_)):
        buttons.append(Button(t("Hint"), presses.Hint.of(game)))
    if (task := game.request.task) is None:
        buttons.append(Button(t("Give up"), presses.GiveUp.of(game)))
    elif not task.is_last:
        buttons.append(Button(t("Skip"), presses.Skip.of(game)))
    if mode.opening.has_members:
        buttons.append(Button(t("Join"), presses.Join(game.id)))
    elif round_.number == 1:
        buttons.append(how_to_play(t, sealed=mode.scoring.sealed or mode.private))
    return tuple(buttons)


def keypad(t: Language, game: Game) -> Button:
    return Button(t("Keypad"), presses.OpenKeypad.of(game), "primary")


def how_to_play(t: Language, *, sealed: bool = False) -> Button:
    return Button(t("How to play"), presses.HowToPlay(sealed))


def lobby(t: Language, game: Game) -> tuple[Button, ...]:
    return (
        Button(t("Join"), presses.Join(game.id), "primary"),
        Button(t("Start"), presses.Begin(game.id)),
        Button(t("Just watch"), presses.Leave(game.id)),
        how_to_play(t, sealed=game.mode.scoring.sealed),
    )


def after_round(t: Language, game: Game) -> tuple[Button, ...]:
    if game.request.task and not game.round.win:
        return going_on(t, game)
    return solutions(t, game), *going_on(t, game)


def with_results(t: Language, game: Game) -> tuple[Button, ...]:
    """On the message about a round's end: how a paced game goes on."""
    if not game.mode.opening.paced:
        return ()
    if game.phase is not Phase.BETWEEN:
        return (report(t, game.id),)
    label = t("Next roll") if goes_on(game) else t("Show the podium")
    return report(t, game.id), Button(label, presses.GoOn.of(game), "primary")


def report(t: Language, assignment: int) -> Button:
    return Button(t("Report"), presses.OpenReport(assignment))


def _rest_of_homework(t: Language, game: Game, task: Task) -> tuple[Button, ...]:
    if game.round.ending is Ending.TIME or (game.round.win and task.is_last):
        return (report(t, task.assignment),)
    label = t("Next puzzle") if game.round.win else t("Carry on")
    return (Button(label, presses.DoHomework(task.assignment), "primary"),)


def going_on(t: Language, game: Game) -> tuple[Button, ...]:
    """After a round: the button that brings another roll, if it takes one."""
    if task := game.request.task:
        return _rest_of_homework(t, game, task)
    if game.mode.private and game.phase is Phase.BETWEEN:
        return (Button(t("Next roll"), presses.PlayAgain.of(game.request), "primary"),)
    # A game that ends on a podium offers another in that message.
    offers = not game.mode.ends_on_a_podium and game.round.ending is not Ending.REPLACED
    return again(t, game) if offers else ()


def solutions(t: Language, game: Game) -> Button:
    return Button(t("Solutions"), presses.Solutions(*game.round_id))


def again(t: Language, game: Game) -> tuple[Button, ...]:
    """One button, or none for a mode that cannot be started again with one press."""
    # Whichever pupil pressed it first would lead the next lesson, and get the class's report.
    if game.mode.puzzles.shared or game.mode.opening.paced:
        return ()
    if not game.mode.opening.open_to_all:
        return _rematch(t, game)
    return (Button(t(WORDS[game.mode].again), presses.PlayAgain.of(game.request), "primary"),)


def _rematch(t: Language, game: Game) -> tuple[Button, ...]:
    players, asked = sorted(players_of(game) - {NOBODY}), game.request
    if len(players) != 2:  # One of them has deleted their data.
        return ()
    first, second = players
    press = presses.Rematch(first, second, asked.mode, asked.level, asked.seconds, asked.rounds)
    return (Button(t("Rematch"), press, "primary"),)


def next_roll(t: Language) -> Button:
    return Button(t("Next roll"), presses.PlayAgain.of(Request(ROLL)), "primary")


def challenge(t: Language, game: Game) -> tuple[Button, ...]:
    return (
        Button(t("Accept"), presses.Accept.of(game), "primary"),
        Button(t("Decline"), presses.Decline.of(game)),
    )


def stop(t: Language, game: Game) -> Button:
    label = t("Put it aside") if game.request.task else t("Stop the game")
    return Button(label, presses.Stop.of(game), "danger")


def cancel(t: Language) -> Button:
    return Button(t("Cancel"), presses.Cancel())


def paging(
    t: Language, to_page: Callable[[int], Press], page: int, *, more: bool
) -> tuple[Button, ...]:
    if page == 0 and not more:
        return ()
    return (
        Button(t("◀ Back"), to_page(page - 1), disabled=page == 0),
        Button(t("Next ▶"), to_page(page + 1), disabled=not more),
    )
