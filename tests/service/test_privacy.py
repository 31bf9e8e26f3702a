"""Deleting data. The tables come from the real schema, so a new one cannot be left out."""

from contextlib import suppress

from bot.game.actions import Look, Respond
from bot.game.events import Refusal
from bot.game.state import DIRECT_MESSAGES, TERMINAL, Player
from bot.store import privacy
from tests.support.club import rows_with, schema
from tests.support.table import ALICE, BOB, CAROL, DAY, GUILD

OTHER_GUILD = GUILD + 1


def anywhere(guild):
    return True


async def play_everything(club, player):
    await club.win(player, beating=[CAROL])
    await club.solve_daily(player)
    await club.elsewhere().start(CAROL, "match", against=player)
    hunt = club.elsewhere()
    await hunt.start(CAROL, "hunt")
    await hunt.solve(player)
    await hunt.act(Look(player, club.clock.now))


async def tables_with(db, column):
    return {table for table, columns in (await schema(db)).items() if column in columns}


class TestAPlayer:
    async def test_they_are_handed_their_rows_of_every_table_and_nobody_elses(self, club):
        await play_everything(club, BOB)
        data = await privacy.data_of(club.db, BOB.id)
        stored = await rows_with(club.db, BOB.id)
        assert stored.keys() == await tables_with(club.db, "player_id") | {"games"}
        assert {table: len(rows) for table, rows in data.items()} == {
            table: len(rows) for table, rows in stored.items()
        }
        assert "Carol" not in repr(data) and str(CAROL.id) not in repr(data)

    async def test_they_are_erased_from_every_table_in_every_server(self, club):
        for server in (club, club.elsewhere(OTHER_GUILD)):
            await play_everything(server, BOB)
        direct = club.elsewhere(DIRECT_MESSAGES)
        await direct.win(BOB)
        await club.elsewhere().win(ALICE)
        alices = await rows_with(club.db, ALICE.id)
        await club.games.forget(BOB.id)
        await club.tick(3_600)
        assert await rows_with(club.db, BOB.id, "Bob", direct.channel) == {}
        assert await rows_with(club.db, ALICE.id) == alices

    async def test_a_wrong_answer_that_was_not_yet_stored_goes_too(self, club):
        await club.start(ALICE)
        await club.miss(BOB)
        await club.games.forget(BOB.id)
        await club.solve(ALICE)
        await club.tick(12)
        assert await rows_with(club.db, BOB.id, "Bob") == {}
        assert await club.board() == {"Alice": 3}

    async def test_another_process_does_not_write_them_back(self, club):
        daily = await club.open_daily(BOB)
        await club.start(ALICE, "match", against=BOB)
        await club.act(Respond(BOB, club.clock.now, accept=True))
        await (await club.restarted()).games.forget(BOB.id)
        club.clock.now += DAY
        for place in (daily.place, club.place):
            with suppress(Refusal):
                await club.games.tick(place)
        assert await rows_with(club.db, BOB.id, "Bob") == {}

    async def test_a_stranger_whose_name_holds_their_id_keeps_their_practice(self, club):
        direct = club.elsewhere(DIRECT_MESSAGES)
        await direct.start(Player(ALICE.id, f"{BOB.id} fan"))
        assert not any((await privacy.data_of(club.db, BOB.id)).values())
        await club.games.forget(BOB.id)
        assert (await direct.restarted()).game == direct.game is not None


class TestAServer:
    async def test_its_data_goes_from_every_table_thirty_days_after_removal(self, club):
        for server in (club, club.elsewhere(OTHER_GUILD)):
            await play_everything(server, BOB)
        await club.configure(grace=0)
        guilds, left = club.games.guilds, club.clock.now
        others = await rows_with(club.db, OTHER_GUILD)
        assert others.keys() == await tables_with(club.db, "guild_id")

        await guilds.note_presence({OTHER_GUILD}, anywhere, left)
        await guilds.note_presence({OTHER_GUILD}, anywhere, left + 10 * DAY)
        assert await guilds.erase_departed(anywhere, left + 30 * DAY - 1) == []
        assert await guilds.erase_departed(lambda guild: False, left + 30 * DAY) == []
        assert await guilds.erase_departed(anywhere, left + 30 * DAY) == [GUILD]
        assert await rows_with(club.db, GUILD) == {}
        assert await rows_with(club.db, OTHER_GUILD) == others
        assert (await guilds.settings(GUILD)).grace == 10

    async def test_it_keeps_its_data_if_it_takes_the_bot_back(self, club):
        await club.win(ALICE)
        guilds, left = club.games.guilds, club.clock.now
        await guilds.note_presence(set(), anywhere, left)
        await guilds.note_presence({GUILD}, anywhere, left + 40 * DAY)
        assert await guilds.erase_departed(anywhere, left + 100 * DAY) == []

    async def test_a_long_outage_or_another_shards_survey_is_not_a_removal(self, club):
        await club.win(ALICE)
        guilds, later = club.games.guilds, club.clock.now + 100 * DAY
        await guilds.note_presence(set(), lambda guild: guild != GUILD, club.clock.now)
        assert await guilds.erase_departed(anywhere, later) == []
        await guilds.note_presence({GUILD}, anywhere, later)
        assert await guilds.erase_departed(anywhere, later + 100 * DAY) == []

    async def test_practice_and_the_terminal_are_never_taken_for_lost_servers(self, club):
        for guild in (DIRECT_MESSAGES, TERMINAL):
            await club.elsewhere(guild).win(ALICE)
        await club.games.guilds.note_presence(set(), anywhere, club.clock.now)
        assert await club.games.guilds.erase_departed(anywhere, club.clock.now + 100 * DAY) == []
