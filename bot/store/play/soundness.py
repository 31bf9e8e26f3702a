"""What the rules of play take for granted about a game, beyond the types of its fields.

`step` keeps all of this true, so only a damaged row fails here.
"""

from bot.game.modes import MAX_TEAMS, Contest, Opening
from bot.game.state import NOBODY, Deal, Game, Phase, Request, Round
from solver import Puzzle
from solver.puzzle import WHITE_DICE

#: Counts and points go into columns of 32 bits, and need room to grow there.
_COUNTS = range(2**30)
#: Milliseconds, as a moment or a length of time. The last is in about the year 4200.
_TIMES = range(-1, 2**46)


def require_playable(game: Game) -> None:
    """Raises ValueError, which says what is wrong."""
    _check_phase(game)
    _check_players(game)
    _check_request(game.request)
    _require(game.daily in _COUNTS and game.wakes in _TIMES, "a number is out of range")
    if game.upcoming:
        _check_deal(game.upcoming)
    if game.latest:
        _check_round(game.latest)
    if queued := game.queued:
        _require(queued.phase is Phase.WAITING, "the game that waits for it has begun")
    if before := game.before:
        _require(before.latest is not None, "the round before is missing")
    for other in filter(None, (queued, before)):
        same = (other.guild, other.place) == (game.guild, game.place)
        _require(same, "it holds a game of another place")
        require_playable(other)


def _check_phase(game: Game) -> None:
    round_ = game.latest
    if game.phase is Phase.WAITING:
        _require(game.upcoming is not None and round_ is None, "it waits for no first roll")
    elif round_ is None:
        _require(game.phase is Phase.OVER, "its round is missing")
    else:
        is_open = game.phase is Phase.OPEN
        _require(is_open == (round_.ending is None), "its round and its phase disagree")
        may_rest = game.mode.rests_after is not None
        _require(round_.closes is not None or may_rest, "its round has no deadline")


def _check_players(game: Game) -> None:
    mode, round_ = game.mode, game.latest
    playing = set(game.members)
    if round_:
        playing.update(round_.answered, (find.player for find in round_.finds))
    _require(playing - {NOBODY} <= game.names.keys(), "a player has no name")
    _require(not game.members or mode.contest is Contest.SEALED, "only a party has members")
    _require(NOBODY not in game.members, "a member is nobody")
    _require(all(side.team in range(MAX_TEAMS + 1) for side in game.sides), "a team is unknown")
    # In format 1, two deleted players of a finished duel left only one side.
    if not mode.open_to_all and game.phase is not Phase.OVER:
        sides_needed = 2 if mode.opening is Opening.CHALLENGE else 1
        sides = sum(bool(side.players) for side in game.sides)
        _require(sides >= sides_needed, "a side is missing")
    if game.request.teams and round_:
        _require(len(game.sides) == game.request.teams, "a team is missing")
        in_teams = {player for side in game.sides for player in side.players}
        _require(in_teams == game.members.keys(), "its teams and its members disagree")


def _check_request(request: Request) -> None:
    """Each later round is dealt from the request."""
    in_range = request.teams in range(MAX_TEAMS + 1) and (request.seconds or 0) in _COUNTS
    _require(in_range, "a number is out of range")
    try:
        dice = (1,) * WHITE_DICE if request.dice is None else request.dice
        Puzzle(dice, 1 if request.target is None else request.target)
    except ValueError:
        raise ValueError("what was asked for is no puzzle") from None


def _check_deal(deal: Deal) -> None:
    _require(deal.duration in _TIMES and deal.grace in _TIMES, "a time is out of range")
    _require(deal.solutions >= (0 if deal.blind else 1), "its roll has no solution")


def _check_round(round_: Round) -> None:
    _check_deal(round_.deal)
    times = [round_.started, round_.closes or 0, round_.touched, *round_.hints]
    times += (find.at for find in round_.finds)
    _require(all(time in _TIMES for time in times), "a time is out of range")
    counts = [round_.number - 1, round_.hint_depth, *round_.helped.values()]
    counts += (find.points for find in round_.finds)
    _require(all(count in _COUNTS for count in counts), "a number is out of range")


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
