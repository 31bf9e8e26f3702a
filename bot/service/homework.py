"""Setting homework, doing it, and closing it.

A pupil's progress is in their rows of the set. The puzzle that they are on is an ordinary private
game of one round, which gives it its keypad, form and hints. So skipping a puzzle is only starting
the next, and a pupil has one puzzle in hand however many sets are open.
"""

from datetime import timedelta
from typing import NamedTuple

from bot.game import classwork
from bot.game.actions import Start
from bot.game.classwork import MAX_OPEN_SETS, MAX_PUPILS, Assignment, SetPuzzle, Work
from bot.game.dealing import deal_of, deal_several
from bot.game.modes import HOMEWORK
from bot.game.outbox import HomeworkCard, HomeworkClosed, Post
from bot.game.refusals import Refusal, Why
from bot.game.state import Game, Phase, Pressed, Request, Task
from bot.service import playing
from bot.service.caller import Caller
from bot.service.classwork import find_assignment, teaches
from bot.service.engine.deciding import Outcome, is_barred, nothing
from bot.service.engine.games import Games
from bot.service.starting import new_game
from bot.store import classwork as stored
from bot.store import guilds, outbox, scores
from bot.store.database import Conflict
from solver.tutoring.restricted import OPERATORS


class Changed(NamedTuple):
    assignment: Assignment
    #: For its card. The caller hands it to the announcer.
    post: Post


class Card(NamedTuple):
    assignment: Assignment
    puzzles: int


class TooManySets(NamedTuple):
    open_sets: list[Assignment]


async def set_homework(
    games: Games, caller: Caller, request: Request, puzzles: int, days: int
) -> Changed | TooManySets:
    """It is due at the end of the server's day, `days` from today."""
    caller.require_server()
    if not caller.moderator:
        raise Refusal(Why.NOT_A_TEACHER)
    settings = await games.guilds.settings(caller.guild)
    async with games.turns.at(("setting homework", caller.guild)):
        open_sets = await stored.open_sets(games.db, caller.guild, caller.at)
        if len(open_sets) >= MAX_OPEN_SETS:
            return TooManySets(open_sets)
        deals = deal_several(request, settings, games.rng, puzzles)
        assignment = Assignment(
            id=caller.id,
            guild=caller.guild,
            channel=caller.channel,
            set_number=await stored.last_set_number(games.db, caller.guild) + 1,
            created=caller.at,
            ends=settings.end_of(settings.day_of(caller.at) + timedelta(days)),
            operators=request.operators or OPERATORS,
            setter=caller.player.id,
            locale=caller.locale,
        )
        post = games.new_post(caller.guild, caller.channel, HomeworkCard(assignment.id))
        rows = (
            stored.add_puzzle(caller.guild, caller.id, number, SetPuzzle(deal.puzzle, deal.rules))
            for number, deal in enumerate(deals, 1)
        )
        setter = scores.set_name(caller.guild, caller.player)
        await games.db.write(
            [guilds.add(caller.guild), setter, *stored.add(assignment), *rows, outbox.add(post)]
        )
    return Changed(assignment, post)


async def closable(games: Games, caller: Caller, homework: int) -> Assignment:
    """The set, if the caller may close it. Raises `Refusal` otherwise."""
    assignment = await _open_set(games, caller, homework)
    if not teaches(caller, assignment):
        raise Refusal(Why.NOT_YOUR_CLASS)
    return assignment


async def close(games: Games, caller: Caller, homework: int) -> Changed:
    assignment = await closable(games, caller, homework)
    post = games.new_post(caller.guild, assignment.channel, HomeworkClosed(homework))
    await games.db.write([stored.set_end(homework, caller.at), outbox.add(post)])
    return Changed(assignment._replace(ends=caller.at), post)


async def _open_set(games: Games, caller: Caller, homework: int) -> Assignment:
    assignment = await find_assignment(games, caller, homework)
    if not assignment.is_homework or caller.at >= assignment.ends:
        raise Refusal(Why.HOMEWORK_CLOSED)
    return assignment


async def carry_on(games: Games, caller: Caller, homework: int) -> Outcome | None:
    """Show the puzzle that the pupil is on, or else their next. None if they have solved all."""
    async with games.turns.of_player(caller.player.id):
        in_hand = _in_hand(games, caller, homework)
        return await _show(games, caller, homework, in_hand.request.task if in_hand else None)


async def skip(games: Games, caller: Caller, pressed: Pressed, slips: str = "") -> Outcome:
    """Put the puzzle aside, and show the next. `slips` are those that its keypad has counted."""
    async with games.turns.of_player(caller.player.id):
        game = playing.open_round(games, caller, pressed)
        if (task := game.request.task) is None:
            raise Refusal(Why.OUT_OF_DATE)
        playing.note_tap(games, caller, pressed, slips)
        # With nothing left to show, an answer that was held up has solved this very puzzle.
        return await _show(games, caller, task.assignment, None) or nothing()


def _in_hand(games: Games, caller: Caller, homework: int) -> Game | None:
    game = games.game_at(caller.place(HOMEWORK.slot))
    task = game.request.task if game and game.phase is Phase.OPEN else None
    return game if task and task.assignment == homework else None


async def _show(games: Games, caller: Caller, homework: int, task: Task | None) -> Outcome | None:
    """With no `task`, it is whichever puzzle is next."""
    assignment = await _open_set(games, caller, homework)
    work = await _work_of(games, caller, assignment)
    if task is None:
        if (number := classwork.next_puzzle(work)) is None:
            return None
        solved = sum(each.solved for each in work.values())
        task = Task(homework, assignment.set_number, number, len(work), solved)
    puzzle, rules = (await stored.puzzles_of(games.db, homework))[task.number]
    deal = deal_of(
        puzzle,
        rules,
        duration=assignment.ends - caller.at,
        for_points=False,
        operators=assignment.operators,
    )
    game = new_game(caller, Request(HOMEWORK, task=task), deal)
    return await games.act(game.place, Start(game, caller.at))


async def _work_of(games: Games, caller: Caller, assignment: Assignment) -> dict[int, Work]:
    """This enrols a pupil who is new to the set."""
    player = caller.player
    if await is_barred(games.db, await games.guilds.settings(caller.guild), player.id):
        raise Refusal(Why.BARRED)
    if not (found := await stored.one_pupil(games.db, assignment, player.id)):
        try:
            await games.db.write(
                [scores.set_name(caller.guild, player), *stored.enrol(assignment, player.id)]
            )
        except Conflict:
            raise Refusal(Why.HOMEWORK_FULL, number=MAX_PUPILS) from None
        found = await stored.one_pupil(games.db, assignment, player.id)
    return found[player.id].work


async def card_of(games: Games, post: Post, homework: int) -> Card | None:
    assignment = await stored.load(games.db, post.guild, homework)
    return assignment and Card(assignment, len(await stored.puzzles_of(games.db, homework)))


async def card_arrived(games: Games, homework: int, message: int) -> None:
    await games.db.write([stored.note_card(homework, message)])
