"""Moves made by command, button or form, and which game each is meant for.

A button says which round it belongs to. A command does not, and its player may have private games
running beside the channel's.
"""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from bot.game import actions
from bot.game.modes import ROLL, private_modes
from bot.game.openings import RECENT
from bot.game.refusals import Refusal, Why
from bot.game.rules.fit import Fit, fit_of, is_correct, is_plainly_chat, verdict_with_dice
from bot.game.rules.moves import can_score, may_stop, takes_answers
from bot.game.state import CHALLENGE_SLOT, DIRECT_MESSAGES, Game, Phase, Place, Pressed
from bot.service.caller import Caller
from bot.service.engine.deciding import Outcome
from bot.service.engine.games import Games


async def answer(
    games: Games,
    caller: Caller,
    text: str,
    pressed: Pressed | None = None,
    *,
    expired: bool = False,
    exact: bool = False,
    slips: str = "",
) -> Outcome:
    """With `exact` it is judged for the button's roll, even if it is right for another."""
    slot, round_id = pressed or (await _slot_answered(games, caller, text), None)
    action = actions.Answer(
        caller.player,
        caller.at,
        round_id,
        text=text,
        source=caller.id,
        direct=True,
        expired=expired,
        exact=exact,
        slips=slips,
    )
    return await _act(games, caller, slot, action)


def place_answered(games: Games, guild: int, channel: int, player: int, text: str) -> Place:
    """The place that a message in chat is for: the channel, or a private game of its author's.

    In a server only a right answer goes to a private game, so that nobody else learns anything
    from the mark on a wrong one.
    """
    for slot, mode in private_modes().items():
        game = games.game_at(Place(guild, player, slot))
        if game is None or game.channel != channel or is_plainly_chat(game, text):
            continue
        verdict, public = verdict_with_dice(game, text), games.game_at(Place(channel))
        if guild == DIRECT_MESSAGES and game.phase is Phase.OPEN:
            if verdict or public is None or public.phase is Phase.OVER:
                return game.place
        elif mode.puzzles.shared and is_correct(verdict):
            solves_public_roll = public and any(
                is_correct(verdict_with_dice(each, text)) for each in (public, *public.open_rolls)
            )
            return Place(channel) if solves_public_roll else game.place
    return Place(channel)


async def hint(games: Games, caller: Caller, pressed: Pressed | None = None) -> Outcome:
    slot, round_id = pressed or (_slot_to_hint(games, caller), None)
    return await _act(games, caller, slot, actions.Hint(caller.player, caller.at, round_id))


def _slot_to_hint(games: Games, caller: Caller) -> int:
    """The private puzzle in hand, or else the first game that has hints, or else any game."""
    in_hand = _private_in_hand(games, caller)
    if in_hand and in_hand.phase is Phase.OPEN:
        return in_hand.mode.slot
    running = sorted(_all_running(games, caller), key=lambda game: not game.mode.hints)
    return running[0].mode.slot if running else 0


async def note_deleted(games: Games, channel: int, messages: Collection[int]) -> None:
    """If one of the messages showed a roll or invitation, asking for that shows it at once."""
    for game in games.live_in(channel):
        shown_by = game.round.message if game.latest else game.invitation
        if game.phase is not Phase.OVER and shown_by in messages:
            with suppress(Refusal):  # A challenge may be accepted while this waits for its turn.
                await games.act(game.place, actions.Deleted())


def practice_in_hand(games: Games, caller: Caller) -> Game | None:
    """The player's practice in this channel, if that is what they have most lately been doing.

    A homework puzzle counts once it is solved. Until then, a look at it would go in the report.
    """
    game = _private_in_hand(games, caller)
    return game if game and (game.round.win or not game.mode.puzzles.shared) else None


def _private_in_hand(games: Games, caller: Caller) -> Game | None:
    """The same, for any private game that has nothing at stake."""
    player, public = caller.player.id, games.game_at(caller.place())
    since = caller.at - RECENT
    if public and (round_ := public.latest):
        began = (
            round_.started if player in public.mode.opening.taking_part(public, caller.at) else 0
        )
        since = max(since, began, round_.answered.get(player, 0))
    private = filter(None, (games.game_at(caller.place(slot)) for slot in private_modes()))
    here = (e for e in private if e.channel == caller.channel and not e.mode.scoring.competitive)
    if (game := max(here, key=lambda each: each.round.touched, default=None)) is None:
        return None
    only_game = game.phase is Phase.OPEN and public is None
    return game if only_game or game.round.touched >= since else None


async def give_up(
    games: Games, caller: Caller, pressed: Pressed | None = None, slips: str = ""
) -> Outcome:
    slot, round_id = pressed or (0, None)
    action = actions.GiveUp(caller.player, caller.at, round_id, slips=slips)
    return await _act(games, caller, slot, action)


async def stop(games: Games, caller: Caller, pressed: Pressed | None = None) -> Outcome:
    """Without a button this is the channel's game, or else the player's own challenge.

    It is never a private one: see `private_game_to_stop`.
    """
    slot, round_id = 0, None
    challenge = _own_challenge(games, caller)
    if challenge and pressed is None and not _running(games, caller, 0):
        return await games.hand_over(challenge.place, actions.Stop(caller.player, caller.at))
    if pressed:
        # The button is for the whole game, whichever round that has reached.
        running = _running(games, caller, pressed.slot)
        if running is None or running.id != pressed.round_id.game:
            raise _over(pressed.slot)
        slot, round_id = pressed.slot, running.round_id
    action = actions.Stop(caller.player, caller.at, round_id, moderator=caller.moderator)
    return await _act(games, caller, slot, action)


def private_game_to_stop(games: Games, caller: Caller) -> Game | None:
    """The game that a player may mean by "stop" when the channel has none.

    They must confirm it by button, since they may have meant a round that has only just ended.
    """
    public = games.game_at(caller.place())
    if (
        public
        and public.open_rolls
        and may_stop(public, caller.player.id, moderator=caller.moderator)
    ):
        return None
    first = next(iter(_all_running(games, caller)), None)
    return first if first and first.mode.private and not _own_challenge(games, caller) else None


def _own_challenge(games: Games, caller: Caller) -> Game | None:
    game = games.game_at(Place(caller.channel, caller.player.id, CHALLENGE_SLOT))
    return game if game and game.phase is Phase.WAITING else None


class ButtonRound(NamedTuple):
    """The round that a button is on."""

    #: As of that round, which need not be its place's latest.
    game: Game
    #: Whether a right answer from the player who pressed it would count.
    can_score: bool


def find_round(games: Games, caller: Caller, pressed: Pressed) -> ButtonRound | None:
    """None unless the button's round still takes answers."""
    latest = games.game_at(caller.place(pressed.slot))
    for game in latest.kept_rounds if latest else ():
        if game.round_id == pressed.round_id and takes_answers(game, caller.at):
            return ButtonRound(game, can_score(game, caller.player.id))
    return None


def open_round(games: Games, caller: Caller, pressed: Pressed) -> Game:
    """The game, if the button's round still takes answers. Raises `Refusal` otherwise."""
    if found := find_round(games, caller, pressed):
        return found.game
    raise _over(pressed.slot)


async def open_keypad(games: Games, caller: Caller, pressed: Pressed) -> Outcome:
    """Store that the player is trying the roll. Raises `Refusal`."""
    open_round(games, caller, pressed)
    action = actions.UseKeypad(caller.player, caller.at, pressed.round_id)
    return await _act(games, caller, pressed.slot, action)


def note_tap(games: Games, caller: Caller, pressed: Pressed, slips: str = "") -> None:
    """A tap shows that the player is still there. It writes nothing, and waits for nothing."""
    found = find_round(games, caller, pressed)
    # Only opening it checks for a bar. And a tap must not bring back a player who was deleted.
    if found and caller.player.id in found.game.round.keypads:
        tap = actions.UseKeypad(caller.player, caller.at, pressed.round_id, slips=slips)
        games.note_tap(caller.place(pressed.slot), tap)


async def _slot_answered(games: Games, caller: Caller, text: str) -> int:
    """The slot of the game whose roll the answer suits best.

    An answer that has missed the end of one roll must not count as a try at another. Only one that
    can score nowhere waits for the database, so the rest keep the order in which they arrived.
    """
    slots: dict[Fit, int] = {}
    for game in _at_hand(games, caller):
        for roll in game.kept_rounds:
            fit = fit_of(roll, text)
            if fit.is_about_it or fit.is_open or roll is game:
                slots.setdefault(fit, game.mode.slot)
    if not any(fit.is_about_it for fit in slots):
        for slot in private_modes():
            ended = (await games.load(caller.place(slot))).game
            if ended and verdict_with_dice(ended, text):
                return slot
    return slots[max(slots)] if slots else 0


def _at_hand(games: Games, caller: Caller) -> list[Game]:
    """The running games, and after them the channel's if it has just ended."""
    running, in_channel = _all_running(games, caller), games.game_at(caller.place())
    return [*running, in_channel] if in_channel and in_channel.phase is Phase.OVER else running


def _all_running(games: Games, caller: Caller) -> list[Game]:
    """The channel's game, and then the player's private ones, the newest first."""
    running = (game for slot in (0, *private_modes()) if (game := _running(games, caller, slot)))
    return sorted(running, key=lambda game: (game.mode.private, -game.id))


def _running(games: Games, caller: Caller, slot: int) -> Game | None:
    game = games.game_at(caller.place(slot))
    return game if game and game.phase is not Phase.OVER else None


async def _act(games: Games, caller: Caller, slot: int, action: actions.Action) -> Outcome:
    try:
        return await games.act(caller.place(slot), action)
    except Refusal as refusal:
        refusal.mode = private_modes().get(slot, refusal.mode)
        raise


def _over(slot: int) -> Refusal:
    return Refusal(Why.ROUND_OVER, mode=private_modes().get(slot, ROLL))
