"""Which buttons a game's messages have."""

from collections.abc import Callable

from bot.game.modes import Contest, Length
from bot.game.play.hints import next_public_hint
from bot.game.state import Ending, Game, Request
from bot.present import presses
from bot.present.language import Language
from bot.present.play.modes.words import WORDS
from bot.present.presses import Press
from bot.present.reply import Button


def during_round(t: Language, game: Game) -> tuple[Button, ...]:
    round_, sealed = game.round, game.mode.contest is Contest.SEALED
    buttons = [Button(t("Answer"), presses.OpenForm.of(game), "primary")]
    if round_.win:
        return *buttons, how_to_play(t)
    if round_.deal.blind:
        buttons.append(Button(t("Impossible"), presses.CallImpossible.of(game)))
    elif game.mode.hints and (not round_.hints or next_public_hint(round_)):
        buttons.append(Button(t("Hint"), presses.Hint.of(game)))
    buttons.append(Button(t("Give up"), presses.GiveUp.of(game)))
    if sealed:
        buttons.append(Button(t("Join"), presses.Join(game.id)))
    return *buttons, how_to_play(t, sealed=sealed or game.mode.private)


def how_to_play(t: Language, *, sealed: bool = False) -> Button:
    return Button(t("How to play"), presses.HowToPlay(sealed))


def lobby(t: Language, game: Game) -> tuple[Button, ...]:
    return (
        Button(t("Join"), presses.Join(game.id), "primary"),
        Button(t("Start"), presses.Begin(game.id)),
        Button(t("Just watch"), presses.Leave(game.id)),
        how_to_play(t, sealed=True),
    )


def after_round(t: Language, game: Game) -> tuple[Button, ...]:
    # A game of several rounds offers another in its own last message.
    ends_game = game.mode.length is Length.ONE_ROUND and game.round.ending is not Ending.REPLACED
    return (solutions(t, game), *again(t, game)) if ends_game else (solutions(t, game),)


def solutions(t: Language, game: Game) -> Button:
    return Button(t("Solutions"), presses.Solutions(*game.aim))


def again(t: Language, game: Game) -> tuple[Button, ...]:
    """One button, or none for a mode that cannot be started again with one press."""
    label = WORDS[game.mode].again
    return (Button(t(label), presses.PlayAgain.of(game.request), "primary"),) if label else ()


def next_roll(t: Language) -> Button:
    return Button(t("Next roll"), presses.PlayAgain.of(Request()), "primary", fleeting=True)


def challenge(t: Language, game: Game) -> tuple[Button, ...]:
    return (
        Button(t("Accept"), presses.Accept.of(game), "primary"),
        Button(t("Decline"), presses.Decline.of(game)),
    )


def stop(t: Language, game: Game) -> Button:
    return Button(t("Stop the game"), presses.Stop.of(game), "danger")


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
