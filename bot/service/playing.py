"""Moves made by command, button or form, and which game each is meant for.

A button says which round it belongs to. A command does not, and its player may have private games
running beside the channel's.
"""

from bot.game import actions
from bot.game.modes import ROLL, private_modes
from bot.game.play.answers import uses_the_dice
from bot.game.refusals import Refusal, Why
from bot.game.state import Game, Phase, Pressed
from bot.service.games import Games, Outcome
from bot.service.visit import Visit


async def answer(games: Games, visit: Visit, text: str, pressed: Pressed | None = None) -> Outcome:
    slot, aim = pressed or (_slot_meant(games, visit, text), None)
    action = actions.Answer(visit.player, visit.at, aim, text=text, source=visit.id, direct=True)
    return await _act(games, visit, slot, action)


async def hint(games: Games, visit: Visit, pressed: Pressed | None = None) -> Outcome:
    slot, aim = pressed or (_slot_meant(games, visit), None)
    return await _act(games, visit, slot, actions.Hint(visit.player, visit.at, aim))


async def give_up(games: Games, visit: Visit, pressed: Pressed | None = None) -> Outcome:
    slot, aim = pressed or (0, None)
    return await _act(games, visit, slot, actions.GiveUp(visit.player, visit.at, aim))


async def respond(games: Games, visit: Visit, pressed: Pressed, *, accept: bool) -> Outcome:
    action = actions.Respond(visit.player, visit.at, pressed.aim, accept=accept)
    return await _act(games, visit, pressed.slot, action)


async def stop(games: Games, visit: Visit, pressed: Pressed | None = None) -> Outcome:
    """Without a button this is always the channel's game: see `private_game_to_stop`."""
    slot, aim = 0, None
    if pressed:
        # The button is for the whole game, whichever round that has reached.
        running = _running(games, visit, pressed.slot)
        if running is None or running.id != pressed.aim.game:
            raise _over(pressed.slot)
        slot, aim = pressed.slot, running.aim
    action = actions.Stop(visit.player, visit.at, aim, moderator=visit.moderator)
    return await _act(games, visit, slot, action)


def private_game_to_stop(games: Games, visit: Visit) -> Game | None:
    """The game that a player may mean by "stop" when the channel has none.

    They must confirm it by button, since they may have meant a round that has only just ended.
    """
    slot = _slot_meant(games, visit)
    return _running(games, visit, slot) if slot else None


def open_round(games: Games, visit: Visit, pressed: Pressed) -> Game:
    """The game, if the button's round still takes answers. Raises `Refusal` otherwise."""
    game = _running(games, visit, pressed.slot)
    if game is None or game.phase is not Phase.OPEN or game.aim != pressed.aim:
        raise _over(pressed.slot)
    return game


def _slot_meant(games: Games, visit: Visit, answer: str | None = None) -> int:
    """The game whose dice the answer uses; failing that the channel's; failing that a private one.

    Nothing is awaited here, so that answers keep the order in which they arrived.
    """
    running = [game for slot in (0, *private_modes()) if (game := _running(games, visit, slot))]
    if answer is not None and any(game.mode.private for game in running):
        # An answer that just missed the channel's round must not count as a try at a private one.
        just_ended = games.game_at(visit.place())
        for game in filter(None, (*running, just_ended)):
            if uses_the_dice(game, answer):
                return game.mode.slot
    return running[0].mode.slot if running else 0


def _running(games: Games, visit: Visit, slot: int) -> Game | None:
    game = games.game_at(visit.place(slot))
    return game if game and game.phase is not Phase.OVER else None


async def _act(games: Games, visit: Visit, slot: int, action: actions.Action) -> Outcome:
    try:
        return await games.act(visit.place(slot), action)
    except Refusal as refusal:
        if refusal.why is Why.ROUND_OVER:
            raise _over(slot) from None
        raise


def _over(slot: int) -> Refusal:
    return Refusal(Why.ROUND_OVER, mode=private_modes().get(slot, ROLL))
