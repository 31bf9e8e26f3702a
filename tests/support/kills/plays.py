"""What is played while the bot is being killed: one room for each way to play, all at once."""

import asyncio
from contextlib import asynccontextmanager
from functools import partial

from bot.game.settings import MAX_SECONDS, MIN_SECONDS
from tests.support.kills.busy_room import (
    BusyRoom,
    homework_of,
    invitation_of,
    is_podium,
    is_result,
    is_roll,
    round_of,
)
from tests.support.puzzles import puzzle_in, solutions_to


async def _roll_of(room, began, number=1):
    """The game before can have had a roll on its way when it was stopped, and that is not it."""

    def fits(post):
        return is_roll(post) and round_of(post)[0] > began and round_of(post)[1] == number

    return await room.post(f"roll {number}", began, fits)


async def _result_of(room, roll):
    return await room.post(
        "a result", roll.id, lambda post: is_result(post) and round_of(post) == round_of(roll)
    )


async def _start(room, command, **options):
    """Returns an id from just before the game."""
    began = room.now()
    await room.ask(f"jamaica {command}", **options)
    return began


def _shuffled_solutions(room, roll):
    solutions = solutions_to(roll.content)
    return room.rng.sample(solutions, len(solutions))


async def _all_in_chat(room, command):
    """Each player types a solution of their own."""
    roll = await _roll_of(room, await _start(room, command))
    for player, solution in zip(room.players, _shuffled_solutions(room, roll), strict=False):
        await room.type_answer(player, roll, solution)


async def _sealed_roll(room):
    """Two players give one solution in private, and a third types another."""
    first, second, third, *_ = room.players
    roll = await _roll_of(room, await _start(room, "roll"))
    sealed, *others = _shuffled_solutions(room, roll)
    for player in (first, second):
        await room.answer_in_private(player, roll, sealed)
    if others:
        await room.type_answer(third, roll, others[0])


async def _open_rolls(room):
    """Each roll is won in private, and solved by two more players once the next one shows."""
    first, second, third, *_ = room.players
    began = await _start(room, "endless")
    roll = await _roll_of(room, began)
    for number in (2, 3):
        sealed, *others = _shuffled_solutions(room, roll)
        await room.answer_in_private(first, roll, sealed, by_command=False)
        newer = await _roll_of(room, began, number)
        await room.answer_in_private(second, roll, sealed, by_command=False)
        if others and puzzle_in(newer.content) != puzzle_in(roll.content):
            await room.type_answer(third, roll, others[0])
        roll = newer


async def _unsolved_roll(room):
    """Only the bot's timer can end it."""
    roll = await _roll_of(room, await _start(room, "roll", seconds=MIN_SECONDS))
    await _result_of(room, roll)


async def _race(room, began, rounds):
    """One player wins every round, so that no tie brings another."""
    winner = room.rng.choice(room.players[:2])
    for number in range(1, rounds + 1):
        roll = await _roll_of(room, began, number)
        solution = _shuffled_solutions(room, roll)[0]
        if room.rng.random() < 0.7:
            await room.type_answer(winner, roll, solution)
        else:
            await room.answer_in_private(winner, roll, solution, by_command=False)


async def _endless(room):
    await _race(room, await _start(room, "endless"), rounds=3)


async def _match(room):
    began = await _start(room, "match", rounds=2)
    await _race(room, began, rounds=2)
    await room.post("the podium", began, is_podium)


async def _duel(room):
    began = await _start(room, "match", rounds=2, opponent=room.players[1])
    await room.press(
        room.players[1], await room.post("a challenge", began, invitation_of), "Accept"
    )
    await _race(room, began, rounds=2)
    await room.post("the podium", began, is_podium)


async def _gather(room, **options):
    """Returns an id from just before the party, and its number of rounds."""
    starter, *guests = room.players
    rounds = room.rng.choice((1, 2))
    began = await _start(room, "party", rounds=rounds, **options)
    lobby = await room.post("a lobby", began, invitation_of)
    for guest in guests:
        await room.press(guest, lobby, "Join")
    await room.press(starter, lobby, "Start")
    return began, rounds


async def _solve_in_party(room, roll, players):
    for player in players:
        solution = room.rng.choice(solutions_to(roll.content)[:4])
        await room.answer_in_private(player, roll, solution, by_command=False)


async def _party(room, **options):
    began, rounds = await _gather(room, **options)
    for number in range(1, rounds + 1):
        await _solve_in_party(room, await _roll_of(room, began, number), room.players)
    await room.post("the podium", began, is_podium)


async def _paced_party(room):
    """One pupil is slow, so the teacher adds a minute, and then ends the round."""
    teacher, *pupils = room.players
    began, rounds = await _gather(room, paced=True)
    for number in range(1, rounds + 1):
        roll = await _roll_of(room, began, number)
        if number == 1:
            room.reports.append(roll)
        await _solve_in_party(room, roll, pupils[:-1])
        for label in ("Add a minute", "End round"):
            await room.press(teacher, roll, label)
        results = await _result_of(room, roll)
        await room.press(teacher, results, "Next roll" if number < rounds else "Show the podium")
    await room.post("the podium", began, is_podium)


async def _homework(room):
    """A teacher who heard nothing may have set two. Then the second is done next time."""
    teacher, *pupils = room.players

    def is_new(post):
        return homework_of(post) and post not in room.reports

    if not any(map(is_new, room.channel.as_posted)):
        await room.ask("jamaica homework", puzzles=2)
    card = await room.post("the homework's card", 0, is_new)
    room.reports.append(card)
    for pupil in pupils[:2]:
        solved = set()
        while "Keypad" in (shown := await room.press(pupil, card, "Start")).buttons:
            assert puzzle_in(shown.content) not in solved, "a solved puzzle was set again"
            if "Skip" in shown.buttons and room.rng.random() < 0.3:
                await room.press(pupil, shown, "Skip")
            else:
                await room.answer_in_private(pupil, shown, _shuffled_solutions(room, shown)[0])
                solved.add(puzzle_in(shown.content))
        assert len(solved) == 2, f"homework ended early: {shown.content!r}"
    message = card
    for label in ("Report", "Close now", "Close now"):
        message = await room.press(teacher, message, label)


async def _solve_in_private(room, command, player):
    puzzle = await room.ask(f"jamaica {command}", player)
    await room.answer_in_private(player, puzzle, _shuffled_solutions(room, puzzle)[0])


async def _daily(room):
    """A puzzle is solved only once, so each time it is by a new player."""
    await _solve_in_private(room, "daily", room.newcomer())


async def _practice(room):
    await _solve_in_private(room, "practice", room.players[1])


async def _days_card(room):
    """A server has one card a day, which its first solve posts. So each is in a new server."""
    room.move_to_new_server()
    await _daily(room)
    with room.waiting_for(room.name):
        await room.post("the day's card", 0, lambda post: "Remind me" in post.buttons)
    await _daily(room)


#: By the name of its room: one game, and the server's `grace`.
PLAYS = {
    "roll": (partial(_all_in_chat, command="roll"), 10),
    "hunt": (partial(_all_in_chat, command="hunt"), 10),
    "endless": (_endless, 0),
    "match": (_match, 0),
    "duel": (_duel, 0),
    "party": (_party, 10),
    "party in teams": (partial(_party, teams=2), 10),
    "paced party": (_paced_party, 10),
    "homework": (_homework, 10),
    "sealed roll": (_sealed_roll, 10),
    "open rolls": (_open_rolls, 1),
    "unsolved roll": (_unsolved_roll, 10),
    "daily": (_daily, 10),
    "day's card": (_days_card, 10),
    "practice": (_practice, 10),
}


def open_rooms(discord, rng):
    return [BusyRoom(discord, name, rng) for name in PLAYS]


async def _keep_playing(room):
    play, grace = PLAYS[room.name]
    # So long a round that no deadline excuses a lost answer, or frees a game that is stuck.
    await room.ask("jamaica-admin settings", grace=grace, seconds=MAX_SECONDS)
    while not room.closing:
        await play(room)
        await room.ask("jamaica stop")
        await room.pause(0.3)


@asynccontextmanager
async def playing(rooms, *, finish_games=False):
    """At the end of the block, play is broken off, or each room plays its game to the end."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(_keep_playing(room)) for room in rooms]
        yield
        for room, task in zip(rooms, tasks, strict=True):
            room.closing = True
            if not finish_games:
                task.cancel()
