"""What can come before a game's first roll: a challenge, or a lobby."""

from dataclasses import replace
from typing import assert_never

from bot.game.actions import Begin, Join, Leave, Respond
from bot.game.events import Accepted, CalledOff, Challenged, Joined, Left, LobbyOpened, Result
from bot.game.modes import Opening
from bot.game.play import party
from bot.game.play.rounds import as_before, begin_round
from bot.game.play.sides import may_play
from bot.game.refusals import Refusal, Why
from bot.game.state import Game, Phase

CHALLENGE_LASTS = 120_000
#: A lobby starts by itself after this long if anybody has joined, and lapses if nobody has.
LOBBY_LASTS, EMPTY_LOBBY_LASTS = 60_000, 300_000
#: If the first to join comes after that minute, they still get a moment before the roll.
_WARNING = 10_000


def open_game(game: Game, at: int, previous: Game | None) -> Result:
    """`previous` is the place's game until now."""
    game = replace(game, before=previous and as_before(previous))
    match game.mode.opening:
        case Opening.AT_ONCE:
            return _first_round(game, at)
        case Opening.CHALLENGE if game.accepted:
            return _first_round(game, at)
        case Opening.CHALLENGE:
            game = replace(game, wakes=at + CHALLENGE_LASTS)
            return game, [Challenged(game)]
        case Opening.LOBBY:
            game = replace(game, wakes=at + EMPTY_LOBBY_LASTS)
            return game, [LobbyOpened(game)]
    assert_never(game.mode.opening)


def _first_round(game: Game, at: int) -> Result:
    assert game.upcoming is not None
    return begin_round(party.draw_teams(game), game.upcoming, at)


def why_waiting(game: Game) -> Refusal:
    """For a move that needs the first roll to have come."""
    in_lobby = game.mode.opening is Opening.LOBBY
    return Refusal(Why.IN_LOBBY if in_lobby else Why.CHALLENGE_PENDING, until=game.wakes)


def respond(game: Game, action: Respond, now: int) -> Result:
    """Anybody in a challenge can call it off, and anybody but its starter can accept it."""
    if game.phase is not Phase.WAITING or game.mode.opening is not Opening.CHALLENGE:
        raise Refusal(Why.CHALLENGE_OVER)
    player = action.player.id
    if not may_play(game, player) or (action.accept and player == game.starter):
        raise Refusal(Why.NOT_CHALLENGED)
    game = replace(game, invitation=game.invitation or action.message)
    if not action.accept:
        return call_off(game, action.player.name, now)
    accepted = replace(game, accepted=True, waits_aside=False)
    if game.waits_aside:
        return accepted, [Accepted(accepted)]
    return _first_round(accepted, action.at)


def join(game: Game, action: Join) -> Result:
    player = action.player.id
    if game.id != action.game or game.phase is Phase.OVER:
        raise Refusal(Why.PARTY_OVER)
    if not party.has_room_for(game, player):
        raise Refusal(Why.PARTY_FULL, number=party.MAX_MEMBERS)
    news, had_guests = player not in party.present(game), has_guests(game)
    game = party.arrive(game, action.player, action.rating)
    if game.phase is Phase.WAITING and has_guests(game) and not had_guests:
        opened = game.wakes - EMPTY_LOBBY_LASTS
        game = replace(game, wakes=max(opened + LOBBY_LASTS, action.at + _WARNING))
    return game, [Joined(game, player, news)]


def has_guests(game: Game) -> bool:
    return bool(game.members.keys() - {game.starter})


def _require_lobby(game: Game, meant: int) -> None:
    if game.id != meant or game.phase is Phase.OVER:
        raise Refusal(Why.PARTY_OVER)
    if game.phase is not Phase.WAITING:
        raise Refusal(Why.PARTY_UNDER_WAY)


def leave(game: Game, action: Leave) -> Result:
    _require_lobby(game, action.game)
    gone = action.player.id
    without = replace(
        game,
        members={player: member for player, member in game.members.items() if player != gone},
        sides=tuple(side for side in game.sides if gone not in side.players),
    )
    game = after_leaving(game, without)
    return game, [Left(game)]


def after_leaving(lobby: Game, without: Game) -> Game:
    """A lobby that has lost its last guest gets back the time that an empty one has."""
    if has_guests(lobby) and not has_guests(without):
        return replace(without, wakes=lobby.wakes - LOBBY_LASTS + EMPTY_LOBBY_LASTS)
    return without


def begin(game: Game, action: Begin) -> Result:
    _require_lobby(game, action.game)
    if action.player.id != game.starter and not action.moderator:
        raise Refusal(Why.NOT_YOURS_TO_START)
    return _first_round(game, action.at)


def time_is_up(game: Game, now: int) -> Result:
    return _first_round(game, now) if has_guests(game) else call_off(game, None, now)


def call_off(game: Game, by: str | None, now: int) -> Result:
    game = replace(game, phase=Phase.OVER, wakes=now, upcoming=None)
    return game, [CalledOff(game, by)]
