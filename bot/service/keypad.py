"""Using a roll's keypad. Only opening it and its last tap reach the database."""

from dataclasses import replace
from typing import NamedTuple

from bot.game.events import Scored
from bot.game.keypad import Keypad, KeypadView
from bot.game.mistakes import with_slip
from bot.game.modes import ROLL, private_modes
from bot.game.refusals import Refusal, Why
from bot.game.rules.invitations import why_waiting
from bot.game.rules.rounds import goes_on
from bot.game.state import Game, Phase, Pressed, Request
from bot.service import playing
from bot.service.caller import Caller
from bot.service.engine.deciding import Outcome, nothing
from bot.service.engine.games import Games

#: The same answer again within this many milliseconds is one finger that came down twice.
_DOUBLE_TAP = 3_000


class Used(NamedTuple):
    """What came of using a keypad."""

    view: KeypadView
    #: Of the move that was stored, if there was one.
    outcome: Outcome | None = None
    #: It only repeated the tap that scored, whose result should stay on the screen.
    double_tap: bool = False


async def open_keypad(games: Games, caller: Caller, pressed: Pressed) -> Used:
    """Raises `Refusal` for somebody who may not play. A roll that has closed is only reported."""
    is_open = playing.find_round(games, caller, pressed) is not None
    outcome = await playing.open_keypad(games, caller, pressed) if is_open else nothing()
    return Used(_view(games, caller, pressed), outcome)


async def tap(
    games: Games,
    caller: Caller,
    pressed: Pressed,
    taps: str,
    slips: str = "",
    *,
    expired: bool = False,
) -> Used:
    """`taps` are all that the button carries, the last being the one just made.

    `slips` are the mistakes that it carries from before that tap.
    """
    view = _view(games, caller, pressed)
    if view.game is None:
        return Used(view)
    deal = view.game.round.deal
    try:
        keypad = Keypad.after(taps, deal.puzzle, deal.rules)
    except ValueError:
        raise Refusal(Why.OUT_OF_DATE) from None
    # Whether an answer is in time, and may score, is for the game's rules to say.
    if keypad.answer:
        return await answer(games, caller, pressed, keypad.answer, slips, expired=expired)
    if view.keypad is None:
        return Used(view)
    if keypad.slip and view.game.mode.has_report:
        slips = with_slip(slips, keypad.slip)
    if not expired:
        playing.note_tap(games, caller, pressed, slips)
    return Used(view._replace(keypad=keypad, slips=slips))


async def answer(
    games: Games,
    caller: Caller,
    pressed: Pressed,
    text: str,
    slips: str = "",
    *,
    expired: bool = False,
) -> Used:
    """If the player can still score afterwards, as in a hunt, the keypad starts over."""
    try:
        outcome = await playing.answer(
            games, caller, text, pressed, expired=expired, exact=True, slips=slips
        )
    except Refusal as refusal:
        if refusal.why is not Why.ROUND_OVER:
            raise
        outcome = nothing()
    view = _view(games, caller, pressed)
    scored = any(isinstance(event, Scored) for event in outcome.events)
    return Used(view, outcome, not scored and _has_just_scored(view.game, caller, text))


def _has_just_scored(game: Game | None, caller: Caller, text: str) -> bool:
    return game is not None and any(
        (find.player, find.expression) == (caller.player.id, text)
        and caller.at - find.at <= _DOUBLE_TAP
        for find in game.round.finds
    )


def _view(games: Games, caller: Caller, pressed: Pressed) -> KeypadView:
    """With a keypad on which nothing has been tapped, if the player can still score."""
    found, player = playing.find_round(games, caller, pressed), caller.player.id
    if found and found.can_score and found.game.round.is_open:
        round_ = found.game.round
        fresh = Keypad.after("", round_.deal.puzzle, round_.deal.rules)
        return KeypadView(pressed, player, found.game, fresh, slips=round_.slips.get(player, ""))
    latest = games.game_at(caller.place(pressed.slot))
    kept = latest.kept_rounds if latest else ()
    game = next((each for each in kept if each.round_id == pressed.round_id), None)
    is_last = latest is not None and latest.round_id == pressed.round_id and _is_ending(latest)
    return KeypadView(pressed, player, game, None, is_last)


def _is_ending(game: Game) -> bool:
    """A roll asked for now would push the podium, and its button for a rematch, out of sight."""
    if game.mode.private or not game.mode.ends_on_a_podium:
        return False
    return game.phase is Phase.OVER or not goes_on(game)


def current_roll(games: Games, caller: Caller, slot: int) -> Pressed | None:
    """The place's newest roll, if the player can score in it."""
    game = games.game_at(caller.place(slot))
    if game is None:
        return None
    pressed = Pressed(slot, game.round_id)
    return pressed if _view(games, caller, pressed).keypad else None


async def request_for_next_roll(games: Games, caller: Caller, slot: int) -> Request:
    """What to ask for when there is no roll to solve. Raises `Refusal` if it is too soon to ask."""
    game = (await games.load(caller.place(slot))).game
    if game is None:
        return Request(private_modes().get(slot, ROLL))
    if game.phase is Phase.WAITING:
        raise why_waiting(game)
    if game.phase is Phase.OPEN and not game.round.win:
        raise Refusal(Why.OTHERS_STILL_SOLVING)
    # A finished match is not started again by somebody who only wanted a roll.
    if game.mode.private or game.mode.is_just_a_roll:
        return replace(game.request, dice=None, target=None)
    return Request(ROLL)
