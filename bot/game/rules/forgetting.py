"""Taking a player out of a game, when they delete their data or an admin bars them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from bot.game.events import CalledOff, Event, InvitationUpdated, Result, Updated
from bot.game.rules.invitations import after_leaving
from bot.game.rules.rounds import end_sealed_round, halt
from bot.game.standings import forfeit, players_of
from bot.game.state import NOBODY, Game, Phase, Round, Side, WinMessage

T = TypeVar("T")


def forget(game: Game, player: int, now: int) -> Result:
    """The game goes on for the others if it is open to all, and otherwise they are told why not."""
    events: list[Event] = []
    if not game.mode.open_to_all and player in players_of(game):
        if game.phase is Phase.WAITING:
            game = replace(game, phase=Phase.OVER, wakes=now, upcoming=None)
            events = [CalledOff(game, None, left=True)]
        elif game.phase is not Phase.OVER:
            game, events = halt(forfeit(game, player), now, now)
    if game.queued and game.queued.accepted and player in game.queued.names:
        events.append(CalledOff(replace(game.queued, phase=Phase.OVER), None, left=True))
    # The events are stored and shown, so they must not know the player either.
    events = [replace(each, game=without_player(each.game, player)) for each in events]
    if player in game.members:
        return _go_on(game, without_player(game, player), now)
    return without_player(game, player), events


def disqualify(game: Game, player: int, now: int) -> Result:
    """The player leaves the standings. Their finds stay, so a lifted bar pays none twice."""
    if not game.mode.open_to_all:
        return forget(game, player, now)  # It ends here, so nothing can be paid again.
    return _go_on(game, _out_of_standings(game, player), now)


def _out_of_standings(game: Game, player: int) -> Game:
    return replace(
        game,
        sides=tuple(_sides_without(game, player)),
        members=_without(game.members, player),
        older_rounds=tuple(_out_of_standings(each, player) for each in game.older_rounds),
    )


def _go_on(before: Game, game: Game, now: int) -> Result:
    """A game has lost a player, who may be the only one that its round was waiting for."""
    if game.phase is Phase.WAITING:
        game = after_leaving(before, game)
        return game, [InvitationUpdated(game)]
    if game.phase is not Phase.OPEN:
        return game, []
    if game.mode.scoring.sealed and game.mode.scoring.is_finished(game, now):
        return end_sealed_round(game, now, now)
    return game, [Updated(game)]


def knows(game: Game, player: int) -> bool:
    """Whether the game holds anything about the player."""
    return without_player(game, player) != game


def without_player(game: Game, player: int) -> Game:
    queued_is_theirs = game.queued is not None and player in game.queued.names
    return replace(
        game,
        starter=NOBODY if game.starter == player else game.starter,
        sides=tuple(_sides_without(game, player)),
        members=_without(game.members, player),
        names=_without(game.names, player),
        latest=game.latest and _forget_in(game.latest, player),
        queued=None if queued_is_theirs else game.queued,
        older_rounds=tuple(without_player(each, player) for each in game.older_rounds),
    )


def _forget_in(round_: Round, player: int) -> Round:
    # Their finds stay, with nothing of theirs in them, so that no solution can score twice.
    finds = tuple(
        replace(find, player=NOBODY, expression=find.key, source=0)
        if find.player == player
        else find
        for find in round_.finds
    )
    posted, won = round_.win_message, round_.win and round_.win.player == player
    return replace(
        round_,
        roller=None if round_.roller == player else round_.roller,
        answered_before=_without(round_.answered_before, player),
        answered=_without(round_.answered, player),
        keypads=_without(round_.keypads, player),
        repeated=tuple(other for other in round_.repeated if other != player),
        out=_without(round_.out, player),
        helped=_without(round_.helped, player),
        mistakes=_without(round_.mistakes, player),
        slips=_without(round_.slips, player),
        gave_up=tuple(other for other in round_.gave_up if other != player),
        finds=finds,
        win_message=WinMessage(posted.id, in_chat=posted.in_chat) if posted and won else posted,
    )


def _sides_without(game: Game, player: int) -> Iterator[Side]:
    for side in game.sides:
        if side.team or side.players != (player,):
            yield replace(side, players=tuple(other for other in side.players if other != player))
        elif not game.mode.open_to_all:
            # The game's messages still speak of both sides.
            yield Side((NOBODY,), forfeited=side.forfeited)


def _without(by_player: dict[int, T], player: int) -> dict[int, T]:
    return {other: value for other, value in by_player.items() if other != player}
