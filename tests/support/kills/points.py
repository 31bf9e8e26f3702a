"""The audit of points: the database beside what the players did, and beside itself."""

import asyncio
import json
import re
from collections import Counter, defaultdict

from bot.game.scoring import RACE_POINTS, SEALED_POINTS
from solver import Level

_LEDGER = """SELECT source, guild_id, name, points, reason
    FROM ledger JOIN players USING (guild_id, player_id) ORDER BY source, points"""
_TOTALS = "SELECT CAST(sum(points) AS BIGINT) FROM totals GROUP BY substr(period, 1, 3)"
_FINDS = """SELECT game_id, number, mode, level, solution, found, points
    FROM finds JOIN rounds USING (game_id, number) ORDER BY found"""
_UNFINISHED = "SELECT state FROM games WHERE ended IS NULL"
_FINDERS = "SELECT game_id, number, player_id FROM finds"
_PARTIES = ("party", "paced")


async def check_answers(db, rooms):
    """Each right answer has scored, and nothing else has. Returns how many there were."""
    answers = [answer for room in rooms for answer in room.answers]
    given = Counter((*answer.round, answer.player) for answer in answers)
    scored = Counter(map(tuple, await db.fetch(_FINDERS)))
    for room in rooms:
        lost = [a for a in room.answers if a.is_owed and (*a.round, a.player) not in scored]
        assert not lost, f"{room.name}: a right answer has not scored: {lost[0]}"
    assert not scored - given, f"something scored that should not have: {scored - given}"
    typed = {answer.message for answer in answers if answer.message}
    ticked = {message for room in rooms for message in room.ticked()}
    assert typed <= ticked, f"a right answer has no ✅: {typed - ticked}"
    assert ticked <= typed, f"a wrong answer or a copy has a ✅: {ticked - typed}"
    return sum(answer.is_owed for answer in answers)


async def check_books(db, rooms):
    """The ✅s, the finds, the totals and the leaderboards all agree with the ledger."""
    ticked = [message for room in rooms for message in room.ticked()]
    ledger = None
    # The bot may still be catching up, so all is read again until the ledger holds still.
    while ledger != (ledger := await db.fetch(_LEDGER)):
        boards = await asyncio.gather(*map(_leaderboard, rooms))
        totals = [total for (total,) in await db.fetch(_TOTALS)]
        finds = await db.fetch(_FINDS)
        unfinished = {json.loads(state)["id"] for (state,) in await db.fetch(_UNFINISHED)}

    entries = Counter(source for source, *_ in ledger)
    assert [m for m in ticked if m.id not in entries] == [], "a ✅ has no point"
    # A party's bonuses are a second entry for the same answer.
    assert all(entries[row[0]] <= 1 + (row[4] in _PARTIES) for row in ledger), "one scored twice"
    _check_worth(finds, unfinished)
    assert sum(row[3] for row in ledger) == sum(find[-1] for find in finds), "points have no find"
    assert totals == [sum(row[3] for row in ledger)] * 4, "the totals differ from the ledger"
    for room, board in zip(rooms, boards, strict=True):
        earned = Counter()
        for _, guild, name, points, _ in ledger:
            earned[name] += points * (guild == room.channel.guild.id)
        assert board.items() <= earned.items() and len(board) == min(len(+earned), 10), (
            f"{room.name}: the leaderboard differs from the ledger: {board}"
        )


async def _leaderboard(room):
    board = await room.ask("jamaica leaderboard")
    return {name: int(n) for name, n in re.findall(r"(P\d|New \d+) · (\d+) point", board.content)}


def _check_worth(finds, unfinished):
    rounds = defaultdict(list)
    for game, number, mode, level, *find in finds:
        rounds[game, number, mode, Level(level)].append(find)
    for (game, _, mode, level), found in rounds.items():
        if mode not in _PARTIES or game not in unfinished:  # Its bonuses come at the round's end.
            paid, due = [points for *_, points in found], _worth(mode, level, found)
            assert paid == due, f"a round of {mode} paid {paid}, and not {due}: {found}"


def _worth(mode, level, found):
    """By the rules, for a round with no hints, whose party answers were all given in private."""
    givers, quickest = Counter(solution for solution, *_ in found), found[0][1]
    if mode in _PARTIES:
        bonuses = ((at == quickest) + (givers[solution] == 1) for solution, at, _ in found)
        return [SEALED_POINTS[level] + bonus * (len(found) > 1) for bonus in bonuses]
    first = {"hunt": 1, "practice": 0, "homework": 0}.get(mode, RACE_POINTS[level])
    return [first] + [1] * (len(found) - 1)
