"""The audit of homework and paced parties: cards, and reports as a teacher gets them."""

import csv
from collections import Counter

from tests.support.kills.busy_room import homework_of

_SETS = "SELECT id FROM assignments WHERE set_number > 0 AND channel_id = $1"


async def check(db, rooms):
    """Each set has one card, and each report has just the solves that were made. Counts them."""
    checked = Counter()
    for room in rooms:
        cards = sorted(filter(None, map(homework_of, room.channel.as_posted)))
        sets = sorted(id_ for (id_,) in await db.fetch(_SETS, room.channel.id))
        assert cards == sets, f"the homework's cards are {cards}, and not {sets}"
        for card in filter(homework_of, room.reports[:-1]):
            assert not homework_of(room.channel.messages[card.id]), "a closed set's card is open"
        for message in room.reports:
            answers = [answer for answer in room.answers if answer.report is message]
            given = Counter((answer.player, answer.puzzle) for answer in answers)
            owed = Counter((answer.player, answer.puzzle) for answer in answers if answer.is_owed)
            reported = await _solves_in_report(room, message) if answers else Counter()
            assert owed <= reported <= given, f"{room.name}: a report has {reported}, not {owed}"
            checked.update({"reports": 1, "solves in reports": reported.total()})
    return checked


async def _solves_in_report(room, message):
    teacher = room.players[0]
    summary = await room.press(teacher, message, "Report")
    (sheet,) = (await room.press(teacher, summary, "CSV file")).files.values()
    rows = csv.DictReader(sheet.decode("utf-8-sig").splitlines())
    solved = (row for row in rows if row["Result"] == "solved")
    return Counter((int(row["Discord ID"].strip("'\t")), row["Puzzle"]) for row in solved)
