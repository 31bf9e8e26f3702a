"""What can come before a game's first roll: a challenge, or a lobby."""

from dataclasses import replace

from bot.game.actions import Begin, Join, Leave, Respond
from bot.game.events import Accepted, CalledOff, Challenged, Joined, Left, LobbyOpened, Result
from bot.game.openings import MAX_MEMBERS, Lobby
from bot.game.refusals import Refusal, Why
from bot.game.rules.rounds import begin_round, rounds_to_keep
from bot.game.standings import draw_teams, may_play, present
from bot.game.state import Game, Phase, Player

#: Once anybody has joined, a lobby starts by itself this long after it opened.
LOBBY_LASTS = 60_000
#: If the first to join comes after that minute, they still get a moment before the roll.
_WARNING = 10_000


def open_game(game: Game, at: int, previous: Game | None) -> Result:
    """`previous` is the place's game until now."""
    older, closed = rounds_to_keep(previous, at)
    game, opening = replace(game, older_rounds=older), game.mode.opening
    if opening.invitation_lasts is None or game.accepted:
        game, rolled = _first_round(game, at)
        return game, closed + rolled
    game = replace(game, wakes=at + opening.invitation_lasts, shown_at=at)
    return game, [*closed, LobbyOpened(game) if opening.has_members else Challenged(game)]


def _first_round(game: Game, at: int) -> Result:
    assert game.upcoming is not None
    return begin_round(draw_teams(game), game.upcoming, at)


def why_waiting(game: Game) -> Refusal:
    """For a move that needs the first roll to have come."""
    in_lobby = game.mode.opening.has_members
    return Refusal(Why.IN_LOBBY if in_lobby else Why.CHALLENGE_PENDING, until=game.wakes)


def why_paced(game: Game) -> Refusal:
    """For anybody who would move a paced game along, but may not."""
    return Refusal(Why.PACED, name=game.player(game.starter).name)


def why_between(game: Game) -> Refusal:
    """For a move that must wait for the next roll."""
    return why_paced(game) if game.mode.opening.paced else Refusal(Why.NEXT_ROUND_SOON)


def respond(game: Game, action: Respond, now: int) -> Result:
    """Anybody in a challenge can call it off, and anybody but its starter can accept it."""
    if game.phase is not Phase.WAITING or not game.waits_aside:
        raise Refusal(Why.CHALLENGE_OVER)
    player = action.player.id
    if not may_play(game, player) or (action.accept and player == game.starter):
        raise Refusal(Why.NOT_CHALLENGED)
    game = replace(game, invitation=game.invitation or action.message)
    if not action.accept:
        return call_off(game, action.player, now)
    game = replace(game, accepted=True)
    return game, [Accepted(game)]


def join(game: Game, action: Join) -> Result:
    player = action.player.id
    if game.id != action.game or game.phase is Phase.OVER:
        raise Refusal(Why.PARTY_OVER)
    if not game.mode.opening.has_room_for(game, player):
        raise Refusal(Why.PARTY_FULL, number=MAX_MEMBERS)
    news, was_starting = player not in present(game), starts_itself(game)
    game = game.mode.opening.admit(game, action.player, action.rating)
    if game.phase is Phase.WAITING and starts_itself(game) and not was_starting:
        opened = game.wakes - Lobby.invitation_lasts
        game = replace(game, wakes=max(opened + LOBBY_LASTS, action.at + _WARNING))
    return game, [Joined(game, player, news)]


def has_guests(game: Game) -> bool:
    return bool(game.members.keys() - {game.starter})


def starts_itself(game: Game) -> bool:
    """Whether its lobby's time will end in the first roll, and not in its being called off."""
    return has_guests(game) and not game.mode.opening.paced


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
    if starts_itself(lobby) and not starts_itself(without):
        return replace(without, wakes=lobby.wakes - LOBBY_LASTS + Lobby.invitation_lasts)
    return without


def begin(game: Game, action: Begin) -> Result:
    _require_lobby(game, action.game)
    if action.player.id != game.starter and not action.moderator:
        raise why_paced(game) if game.mode.opening.paced else Refusal(Why.NOT_YOURS_TO_START)
    return _first_round(game, action.at)


def time_is_up(game: Game, now: int) -> Result:
    return _first_round(game, now) if starts_itself(game) else call_off(game, None, now)


def call_off(game: Game, by: Player | None, now: int) -> Result:
    game = replace(game, phase=Phase.OVER, wakes=now, upcoming=None)
    return game, [CalledOff(game, by)]
