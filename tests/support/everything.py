"""Play that leaves a row in every table, for the tests of deletion."""

from unittest.mock import AsyncMock

from bot.game.modes import ROLL
from bot.game.outbox import DailyCard, Failure
from bot.game.state import Request
from bot.service import daily, moderation, seasons
from bot.service.outbox import Outbox
from bot.service.solutions import look
from bot.service.starting import start
from bot.store.database import Statement
from bot.store.seasons import give_up_roles, note_role
from tests.support.club import schema
from tests.support.table import CAROL, right


async def play_everything(club, player):
    await club.win(player, beating=[CAROL])
    await club.solve_daily(player)
    await daily.set_reminder(club.games, club.caller(player), on=True)
    card = club.games.new_post(club.guild, club.channel, DailyCard(1))
    await Outbox(club.games).give_up(card, Failure.NO_ACCESS)
    await club.elsewhere().start(CAROL, "match", against=player)
    hunt = club.elsewhere()
    await hunt.start(CAROL, "hunt")
    await hunt.solve(player)
    await look(hunt.games, hunt.caller(player), hunt.game.round.deal.puzzle)
    party = club.elsewhere()
    await party.party(CAROL, player, rounds=1, teams=2)
    for member in (CAROL, player):
        await party.submit(member)
    overheard = await club.open_daily(CAROL)
    await club.act(club.answer(CAROL, right(overheard)), overheard.place)
    await moderation.set_bar(club.games, club.caller(CAROL), 1, barred=True)
    ceremony = await seasons.end_season(club.games, club.caller(CAROL), 1)
    await seasons.settle(club.games, ceremony, has_left=AsyncMock(return_value=False))
    await club.db.write(note_role(club.guild, player.id, 7))
    await club.db.write(
        [
            *note_role(club.guild, CAROL.id, 7),
            *give_up_roles(club.guild, CAROL.id, "", club.clock.now),
        ]
    )
    unreachable = club.elsewhere()
    (roll,) = (await start(club.games, unreachable.caller(player), Request(ROLL))).posts
    await Outbox(club.games).give_up(roll, Failure.NO_ACCESS)  # The end of its round stays waiting.
    await club.start(player, "practice")
    await club.hand_in(await club.carry_on(player, await club.set_homework(player)))
    damaged = club.elsewhere()
    await damaged.start(player)
    await club.db.write(
        [Statement("UPDATE games SET state = state || '}' WHERE place_id = $1", (damaged.channel,))]
    )
    await club.restarted()
    await club.games.discard(damaged.place)


async def tables_with(db, column):
    return {table for table, columns in (await schema(db)).items() if column in columns}
