"""The game's buttons. Old messages keep theirs, so an action's arguments must stay readable."""

from bot.game.modes import mode_of
from bot.game.state import Ending, Game, Request
from bot.game.step import aim_of
from bot.present.language import Language
from bot.present.reply import Button
from solver import Level


def _aim(game: Game) -> tuple[int, int, int]:
    """The game, the round, and whether it is a daily puzzle."""
    return *aim_of(game), int(bool(game.daily))


def during_round(t: Language, game: Game) -> tuple[Button, ...]:
    buttons = [Button(t("Answer"), "answer", _aim(game), "primary")]
    if game.round.deal.blind:
        buttons.append(Button(t("Impossible"), "impossible", _aim(game)))
    elif mode_of(game).hints and not game.round.finds:
        buttons.append(Button(t("Hint"), "hint", _aim(game)))
    return *buttons, Button(t("Give up"), "giveup", _aim(game))


def after_round(t: Language, game: Game) -> tuple[Button, ...]:
    buttons = [Button(t("Solutions"), "solutions", aim_of(game))]
    # A game of several rounds offers another in its own last message.
    single = not game.daily and mode_of(game).goes_on is None
    if single and game.round.ending is not Ending.REPLACED:
        buttons.append(again(t, game.request))
    return tuple(buttons)


def again(t: Language, request: Request) -> Button:
    label = t("Roll again") if request.mode == "roll" else t("Play again")
    return Button(label, "again", _packed(request), "primary")


def next_roll(t: Language) -> Button:
    return Button(t("Next roll"), "again", _packed(Request()), "primary")


def _packed(request: Request) -> tuple[int | str, ...]:
    fractions = "" if request.fractions is None else int(request.fractions)
    return request.mode, request.level or "", request.seconds or "", fractions, request.rounds


def unpacked(mode: str, level: str, seconds: str, fractions: str, rounds: str) -> Request:
    """The request that an `again` button carries."""
    return Request(
        mode=mode,
        level=Level(level) if level else None,
        seconds=int(seconds) if seconds else None,
        fractions=bool(int(fractions)) if fractions else None,
        rounds=int(rounds),
    )


def challenge(t: Language, game: Game) -> tuple[Button, ...]:
    return (
        Button(t("Accept"), "accept", _aim(game), "primary"),
        Button(t("Decline"), "decline", _aim(game)),
    )


def stop(t: Language, game: Game) -> Button:
    return Button(t("Stop the game"), "stop", _aim(game), "danger")


def paging(
    t: Language, action: str, args: tuple[int | str, ...], page: int, *, more: bool
) -> tuple[Button, ...]:
    if page == 0 and not more:
        return ()
    return (
        Button(t("◀ Back"), action, (*args, page - 1), disabled=page == 0),
        Button(t("Next ▶"), action, (*args, page + 1), disabled=not more),
    )
