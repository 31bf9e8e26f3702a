"""How a round begins, ends and closes, and whether a player has it to themselves.

A round *ends* when play moves on from it, and *closes* when it takes no more answers. Mostly these
are one moment. But a round that has been won can be left open at its end, and then closes later: at
its deadline, when every solution is public, when it is stopped, when a game of another kind starts,
or when newer rolls push it off the place's list.
"""

from dataclasses import replace
from typing import Any

from bot.game.events import Event, GameEnded, Result, Rolled, RoundClosed, RoundEnded, Updated
from bot.game.modes import UntilStopped
from bot.game.openings import WAITS_FOR_STARTER
from bot.game.standings import add_round, players_of, ranked
from bot.game.state import NOBODY, Deal, Ending, Game, Phase, Player, Round

#: Endless play can outlast any number of players. Past this many, the last drop off the standings.
MAX_SIDES = 200
#: How many rounds a place keeps beside its latest. A private place needs only one.
OLDER_ROUNDS = 4
#: How long a private game waits for its player to ask for the next roll.
_WAITS_FOR_PLAYER = 24 * 3_600_000
#: In company, the first part of a round has no hints, and giving up cannot end it.
THINKING_TIME = 30_000


def with_round(game: Game, **changes: Any) -> Game:
    return replace(game, latest=replace(game.round, **changes))


def with_name(game: Game, player: Player) -> Game:
    if game.names.get(player.id) == player.name:
        return game
    return replace(game, names=game.names | {player.id: player.name})


def rounds_to_keep(game: Game | None, at: int) -> tuple[tuple[Game, ...], list[Event]]:
    """The place's `older_rounds` once a newer round has begun. One that drops off closes."""
    if game is None:
        return (), []
    most = 1 if game.mode.private else OLDER_ROUNDS
    rounds = [replace(each, older_rounds=(), queued=None) for each in game.kept_rounds]
    closed = (close(each, at)[1] for each in rounds[most:] if each.round.left_open)
    kept = (*rounds[:1], *map(_lightened, rounds[1:most]))
    return kept, [event for events in closed for event in events]


def _lightened(game: Game) -> Game:
    """A closed round of a game with members keeps only its puzzle, once two more have begun.

    Its hundreds of players would otherwise be stored again with each answer. Any answer to it now
    counts as late.
    """
    round_ = game.round
    if not game.members or round_.is_open:
        return game
    began = round_.started
    bare = Round(round_.number, round_.deal, began, began - 1, began, None, ending=round_.ending)
    request = replace(game.request, teams=0)
    return replace(game, request=request, latest=bare, names={}, sides=(), members={})


def recall(game: Game, older: Game) -> Game:
    """One of the game's older rounds, with those before it, as its messages need them."""
    position = next(n for n, each in enumerate(game.older_rounds, 1) if each is older)
    return replace(older, older_rounds=game.older_rounds[position:])


def with_older(game: Game, changed: Game) -> Game:
    """Put back an older round that has changed."""
    changed = replace(changed, older_rounds=())
    rounds = (changed if each.round_id == changed.round_id else each for each in game.older_rounds)
    return replace(game, older_rounds=tuple(rounds))


def close(game: Game, at: int) -> Result:
    """Close a round that was left open. Answers stamped before `at` still count."""
    game = with_round(game, closes=_cut_short(game.round, at), left_open=False)
    return game, [RoundClosed(game)]


def _cut_short(round_: Round, at: int) -> int:
    return at - 1 if round_.closes is None else min(at - 1, round_.closes)


def close_open_rolls(game: Game, at: int, *, expired_by: int | None = None) -> Result:
    """Close the place's rounds that were left open, oldest first.

    With `expired_by`, it is only those whose deadline has come by then.
    """

    def must_close(round_: Round) -> bool:
        return round_.left_open and (expired_by is None or (round_.closes or 0) <= expired_by)

    events: list[Event] = []
    for older in reversed(game.older_rounds):
        if must_close(older.round):
            changed, closed = close(recall(game, older), at)
            game, events = with_older(game, changed), events + closed
    if game.latest and must_close(game.round):
        game, closed = close(game, at)
        events += closed
    return game, events


def begin_round(game: Game, deal: Deal, at: int) -> Result:
    first = game.latest is None
    # A game with standings to play for gets the channel's whole attention.
    clears_the_table = first and not game.mode.scoring.stays_open
    game, closed = close_open_rolls(game, at) if clears_the_table else (game, [])
    older, pushed_off = rounds_to_keep(game, at)
    # Whoever set off endless play may be long gone, and must not be waited for.
    starter_is_here = first or not isinstance(game.mode.length, UntilStopped)
    round_ = Round(
        number=1 if first else game.round.number + 1,
        deal=deal,
        started=at,
        closes=at + deal.duration,
        touched=at,
        roller=game.starter if starter_is_here and game.starter != NOBODY else None,
        answered_before=_last_tries(older[0].round) if older else {},
    )
    if len(game.sides) > MAX_SIDES:
        game = replace(game, sides=tuple(side for _, side in ranked(game)[:MAX_SIDES]))
    # Other names were needed only by the older rounds, and go when those do.
    still_named = {game.starter, *players_of(game), *game.members}
    game = replace(
        game,
        phase=Phase.OPEN,
        upcoming=None,
        latest=round_,
        older_rounds=older,
        shown_at=at,
        idle=0 if first else idle_rounds(game),
        names={player: name for player, name in game.names.items() if player in still_named},
    )
    return game, [*closed, *pushed_off, Rolled(game)]


def _last_tries(round_: Round) -> dict[int, int]:
    """When each player last answered or tapped."""
    return {
        player: max(round_.answered.get(player, 0), round_.keypads.get(player, 0))
        for player in sorted(round_.tried)
    }


def end_round(
    game: Game, ending: Ending, at: int, now: int, *, last: bool = False, leave_open: bool = False
) -> Result:
    """Answers stamped before `at` still count, or with `leave_open`, until they would have.

    `last` ends the game too, whatever its mode.
    """
    closes = game.round.closes if leave_open else _cut_short(game.round, at)
    ended = replace(game.round, ending=ending, closes=closes, left_open=leave_open)
    game = add_round(replace(game, latest=game.mode.scoring.settle(ended)))
    # A class talks over its last round's results too, so even the podium waits for its starter.
    if not last and (goes_on(game) or (game.mode.opening.paced and not is_deserted(game))):
        game = replace(game, phase=Phase.BETWEEN, wakes=now + _pause(game))
        return game, [RoundEnded(game)]
    game = replace(game, phase=Phase.OVER, wakes=now)
    events: list[Event] = [RoundEnded(game)]
    if game.mode.ends_on_a_podium:
        events.append(GameEnded(game))
    return game, events


def _pause(game: Game) -> int:
    if game.mode.opening.paced:
        return WAITS_FOR_STARTER
    return _WAITS_FOR_PLAYER if game.mode.private else game.mode.length.pause


def halt(game: Game, at: int, now: int) -> Result:
    """End a game that has begun, before its time, and close every roll that is open."""
    game, closed = close_open_rolls(replace(game, stopped=True), at)
    if game.phase is Phase.OPEN:
        game, ended = end_round(game, Ending.STOPPED, at, now, last=True)
        return game, closed + ended
    game = replace(game, phase=Phase.OVER, wakes=now)
    return game, [*closed, GameEnded(game)]


def end_sealed_round(game: Game, at: int, now: int) -> Result:
    """End a sealed round early, because everybody in it is done."""
    return end_round(game, Ending.SOLVED if game.round.finds else Ending.GAVE_UP, at, now)


def stays_open(game: Game) -> bool:
    """Whether the latest roll, once won, takes answers until its own deadline."""
    return game.mode.scoring.stays_open and game.round.deal.grace > 0 and not game.is_solitary


def goes_on(game: Game) -> bool:
    """Whether another round follows the latest, as things stand."""
    return not is_deserted(game) and game.mode.length.goes_on(game)


def idle_rounds(game: Game) -> int:
    """How many rounds in a row, the latest included, nobody has played."""
    return 0 if game.mode.opening.was_played(game) else game.idle + 1


def is_deserted(game: Game) -> bool:
    limit = game.mode.length.deserted_after
    return limit is not None and idle_rounds(game) >= limit


def should_rest(game: Game, at: int) -> bool:
    """Whether the round has run out of time in a channel that has gone quiet."""
    limit = game.mode.length.rests_after
    if limit is None or game.phase is not Phase.OPEN or game.round.closes is None:
        return False
    if game.round.win:
        return False
    return at > game.round.closes and not game.awaits_delivery and idle_rounds(game) >= limit


def rest(game: Game) -> Result:
    """Leave the roll open, with no deadline, for whoever comes by."""
    game = with_round(game, closes=None, roller=None)
    return game, [Updated(game)]


def in_company(game: Game, player: int, at: int, others_wrote: int | None) -> bool:
    """Whether somebody other than the player may be working on the latest round.

    People think in silence. So the bot is slow to conclude that a player is alone, since only then
    do hints, giving up and the next roll come without a wait.
    """
    if game.is_solitary:
        return False
    if game.round.number == 1 and game.mode.length.has_several_rounds(game):
        return True
    roll_before = game.older_rounds[0].round.started if game.older_rounds else 0
    if others_wrote is not None and others_wrote >= roll_before:
        return True
    return bool(game.mode.opening.taking_part(game, at) - {player})


def given_up_at(game: Game) -> int | None:
    """When the round ends, if everybody in it gave up too early to end it at once."""
    round_, at = game.round, game.round.started + THINKING_TIME
    if not round_.gave_up or game.mode.scoring.sealed:
        return None
    return at if game.mode.opening.taking_part(game, at) <= set(round_.gave_up) else None
