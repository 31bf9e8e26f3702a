"""Hints: whose turn it is for one, and which solution it leads to."""

from bot.game.actions import Hint
from bot.game.events import Hinted, Result
from bot.game.openings import MAX_MEMBERS
from bot.game.refusals import Refusal, Why
from bot.game.rules.moves import require_playing
from bot.game.rules.rounds import THINKING_TIME, in_company, with_round
from bot.game.state import Deal, Game, Round
from solver import Solution
from solver.tutoring.hints import Hint as Steps
from solver.tutoring.hints import hints_toward
from solver.tutoring.restricted import solutions_with

#: In company, from one public hint to the next.
NEXT_HINT = 10_000


def hint(game: Game, action: Hint) -> Result:
    require_playing(game, action)
    if game.round.deal.blind or not game.mode.hints:
        raise Refusal(Why.NO_HINTS)
    give = _private_hint if game.mode.scoring.sealed else _public_hint
    game = give(game, action)
    return game, [Hinted(game, action.player.id)]


def _public_hint(game: Game, action: Hint) -> Game:
    round_, at = game.round, action.at
    if round_.win:
        raise Refusal(Why.ALREADY_SOLVED)
    if (following := next_public_hint(round_)) is None:
        raise Refusal(Why.NO_MORE_HINTS)
    if in_company(game, action.player.id, at, action.others_wrote):
        opens = round_.hints[-1] + NEXT_HINT if round_.hints else round_.started + THINKING_TIME
        if at < opens:
            raise Refusal(Why.HINT_NOT_YET, until=opens)
    solution, depth = following
    return with_round(
        game,
        hints=(*round_.hints, at),
        hinted=solution.key,
        hint_depth=depth,
        touched=max(round_.touched, at),
    )


def next_public_hint(round_: Round) -> tuple[Solution, int] | None:
    """The solution to hint at, and the number of its next hint, if any.

    Hints keep to one solution until somebody finds it, and then start on the easiest that is left.
    """
    found = {find.key for find in round_.finds}
    left = [each for each in _solutions(round_.deal) if each.key not in found]
    if not left:
        return None
    solution = next((each for each in left if each.key == round_.hinted), left[0])
    given = round_.hint_depth if round_.hinted == solution.key else 0
    every = hints_toward(solution, round_.deal.operators)
    return (solution, given + 1) if given < len(every) else None


def _private_hint(game: Game, action: Hint) -> Game:
    round_, player = game.round, action.player.id
    if round_.has_scored(player):
        raise Refusal(Why.ALREADY_DONE)
    if not game.mode.opening.has_room_for(game, player):
        raise Refusal(Why.PARTY_FULL, number=MAX_MEMBERS)
    taken = round_.helped.get(player, 0)
    if taken >= len(_hints(round_.deal)):
        raise Refusal(Why.NO_MORE_HINTS)
    # A teacher who reads the hints is not thereby a player, whom every round would wait for.
    only_leads = game.mode.opening.paced and player == game.starter and player not in game.members
    if not only_leads:
        game = game.mode.opening.admit(game, action.player)
    return with_round(game, helped=round_.helped | {player: taken + 1})


def hints_so_far(game: Game, player: int) -> tuple[tuple[Steps, ...], int]:
    """For a player who has just had a hint: all toward that solution, and how many are shown."""
    round_ = game.round
    if game.mode.scoring.sealed:
        every, shown = _hints(round_.deal), round_.helped[player]
    else:
        every, shown = _hints(round_.deal, round_.hinted), round_.hint_depth
    # A round that another release stored may have counted more hints than there are now.
    return every, min(shown, len(every))


def _solutions(deal: Deal) -> list[Solution]:
    return solutions_with(deal.puzzle, deal.rules, deal.operators)


def _hints(deal: Deal, key: str | None = None) -> tuple[Steps, ...]:
    """The hints toward the solution with this key, or else toward the easiest."""
    solution = next((each for each in _solutions(deal) if key in (None, each.key)), None)
    return hints_toward(solution, deal.operators) if solution else ()
