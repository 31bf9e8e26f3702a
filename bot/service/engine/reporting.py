"""What the events of a homework puzzle or a paced party add to its report."""

from collections.abc import Sequence

from bot.game import events
from bot.game.classwork import Assignment, SetPuzzle, Work, assignment_of, pupils_in, work_in
from bot.game.events import Event
from bot.game.settings import MAX_SECONDS
from bot.game.state import NOBODY, Game
from bot.service.engine.records import Record
from bot.store import classwork, scores
from bot.store.database import Statement

#: A party's end is put this far off at each roll, which outlasts the round and the wait after it.
_LONGEST_ROUND = 2 * MAX_SECONDS * 1000


def records_of(happened: Sequence[Event]) -> list[Record]:
    reported = (event for event in happened if event.game.mode.has_report)
    return [
        Record(statements, for_many=not event.game.mode.private)
        for event in reported
        if (statements := _statements(event))
    ]


def _statements(event: Event) -> list[Statement]:
    game = event.game
    match event:
        case events.Rolled() | events.ShownAgain() if game.mode.private:
            return _add_work(game, game.starter, Work(shown=game.round.started))
        case events.Rolled():
            return _party_rolled(game)
        case events.RoundEnded():
            each_pupil = (_add_work(game, each, work_in(game, each)) for each in pupils_in(game))
            return [statement for statements in each_pupil for statement in statements]
        case events.Scored() if game.round.ending:
            # It may have been held up until after the end, which has stored the mistakes already.
            player = event.find.player
            return _add_work(game, player, work_in(game, player)._replace(mistakes=()))
        case events.GameEnded():
            return [classwork.set_end(game.id, game.wakes)]
        case _:
            return []


def _add_work(game: Game, player: int, work: Work) -> list[Statement]:
    if player == NOBODY:
        return []
    return [
        scores.lock_player(game.guild, game.player(player)),
        classwork.add_work(game.guild, *assignment_of(game), player, work),
    ]


def _party_rolled(game: Game) -> list[Statement]:
    round_, deal = game.round, game.round.deal
    ends = round_.started + _LONGEST_ROUND
    puzzle = classwork.add_puzzle(game.guild, *game.round_id, SetPuzzle(deal.puzzle, deal.rules))
    if round_.number > 1:
        return [classwork.set_end(game.id, ends), puzzle]
    setter = None if game.starter == NOBODY else game.starter
    party = Assignment(
        game.id, game.guild, game.channel, 0, round_.started, ends, deal.operators, setter
    )
    lock = [scores.lock_player(game.guild, game.player(setter))] if setter else []
    return [*lock, *classwork.add(party), puzzle]
