"""The report of a homework set or a paced party, and who may see how much of it."""

from collections.abc import Iterator

from bot.game.classwork import (
    Assignment,
    Pupil,
    Report,
    Work,
    assignment_of,
    pupils_in,
    with_open_round,
)
from bot.game.modes import HOMEWORK
from bot.game.refusals import Refusal, Why
from bot.game.state import Game, Phase, Place
from bot.service.caller import Caller
from bot.service.engine.games import Games
from bot.store import classwork as stored


async def find_assignment(games: Games, caller: Caller, assignment: int) -> Assignment:
    if found := await stored.load(games.db, caller.guild, assignment):
        return found
    raise Refusal(Why.REPORT_GONE)


def teaches(caller: Caller, assignment: Assignment) -> bool:
    """Somebody who may manage messages in one class's channel is not thereby another's teacher."""
    moderates = caller.moderator and caller.channel == assignment.channel
    return moderates or caller.player.id == assignment.setter


async def report(games: Games, caller: Caller, assignment_id: int) -> Report:
    """A teacher gets everybody's work, and anybody else only their own."""
    assignment = await find_assignment(games, caller, assignment_id)
    for_teacher, me = teaches(caller, assignment), caller.player.id
    puzzles = await stored.puzzles_of(games.db, assignment.id)
    if for_teacher:
        pupils = await stored.every_pupil(games.db, assignment.id)
    else:
        pupils = await stored.one_pupil(games.db, assignment, me)
    is_open, sealed = caller.at < assignment.ends, None
    for game in _open_rounds(games, assignment, list(pupils)):
        _, number = assignment_of(game)
        sealed = number if game.mode.scoring.sealed else None
        for player in pupils_in(game):
            if (for_teacher or player == me) and number in puzzles:
                work = pupils.setdefault(player, Pupil(player, game.player(player).name, {})).work
                so_far = with_open_round(work.get(number, Work()), game, player, caller.at)
                work[number] = so_far._replace(in_hand=so_far.in_hand and is_open)
    return Report(assignment, puzzles, list(pupils.values()), for_teacher, is_open, sealed)


async def teachers_report(games: Games, caller: Caller, assignment: int) -> Report:
    found = await report(games, caller, assignment)
    if not found.for_teacher:
        raise Refusal(Why.NOT_YOUR_CLASS)
    return found


def _open_rounds(games: Games, assignment: Assignment, pupils: list[int]) -> Iterator[Game]:
    """The rounds that are being played, whose hints and mistakes are not in the rows yet."""
    own_places = [Place(assignment.guild, pupil, HOMEWORK.slot) for pupil in pupils]
    for place in own_places if assignment.is_homework else [Place(assignment.channel)]:
        game = games.game_at(place)
        if game and game.phase is Phase.OPEN and assignment_of(game)[0] == assignment.id:
            yield game
