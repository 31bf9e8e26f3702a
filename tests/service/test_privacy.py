"""Deleting data. The tables come from the real schema, so a new one cannot be left out."""

import asyncio
import sys
from contextlib import suppress
from random import Random
from subprocess import PIPE
from unittest.mock import AsyncMock

import pytest

from bot.game.actions import Look
from bot.game.refusals import Refusal, Why
from bot.game.settings import GuildSettings
from bot.game.state import DIRECT_MESSAGES, Player
from bot.service import seasons
from bot.service.daily import open_day
from bot.service.engine.games import Games
from bot.service.engine.records import record_of
from bot.service.privacy import drop_what_has_expired
from bot.service.solutions import look
from bot.store import erasures, privacy, tables
from bot.store.database import Statement
from tests.support.club import Club, rows_with
from tests.support.everything import play_everything, tables_with
from tests.support.table import ALICE, BOB, CAROL, DAY, GUILD, MANY, refused, right, wrong

OTHER_GUILD = GUILD + 1
RELEASED_KEYS = {
    "finds": "guild_id season game_id number expression found solve_time points won timed voided "
    "shared solo withheld",
    "ledger": "guild_id season entered day points wins reason source",
    "totals": "guild_id season period points wins",
    "ratings": "guild_id season rating rounds",
    "best_times": "guild_id season solve_time",
    "solves": "guild_id season game_id number practice level solved solve_time aided",
    "champions": "guild_id role_id",
    "party_members": "guild_id game_id team",
    "players": "guild_id name streak last_daily best_streak spare spared",
    "looks": "dice target seen",
    "learners": "level run recent",
    "games": "place_id",
    "damaged_games": "guild_id place_id",
}


async def data_of(club, player):
    data = {}
    await privacy.data_of(
        club.db, player.id, lambda table, rows: data.setdefault(table, []).extend(rows)
    )
    return data


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(tables, "ROWS", 2)


class TestAPlayer:
    async def test_they_are_handed_their_rows_of_every_table_and_nobody_elses(self, club):
        await play_everything(club, BOB)
        data = await data_of(club, BOB)
        stored = await rows_with(club.db, BOB.id)
        assert stored.keys() == await tables_with(club.db, "player_id") | {
            "games",
            "damaged_games",
            "outbox",
        }
        assert {table: len(rows) for table, rows in data.items()} == {
            table: len(rows) for table, rows in stored.items()
        }
        assert "Carol" not in repr(data) and str(CAROL.id) not in repr(data)

    async def test_their_download_keeps_every_key_that_has_been_released(self, club):
        await play_everything(club, BOB)
        data = await data_of(club, BOB)
        for table, keys in RELEASED_KEYS.items():
            assert data[table][0].keys() >= set(keys.split()), table

    async def test_their_download_does_not_name_the_admin_who_corrected_them(self, club):
        await club.win(BOB)
        await club.db.write([Statement("UPDATE ledger SET admin_id = $1", (ALICE.id,))])
        data = await data_of(club, BOB)
        assert data["ledger"] and str(ALICE.id) not in repr(data)

    async def test_they_are_erased_from_every_table_in_every_server(self, club):
        for server in (club, club.elsewhere(OTHER_GUILD)):
            await play_everything(server, BOB)
        direct = club.elsewhere(DIRECT_MESSAGES)
        await direct.win(BOB)
        await club.elsewhere().win(ALICE)
        alices = await rows_with(club.db, ALICE.id)
        await club.forget(BOB)
        await club.tick(3_600)
        for ceremony in await seasons.unfinished(club.games):
            await seasons.move_roles(club.games, ceremony, None, AsyncMock(return_value=True))
        assert await rows_with(club.db, BOB.id, "Bob", direct.channel) == {}
        assert await rows_with(club.db, ALICE.id) == alices

    @pytest.mark.parametrize("state", ["state || '}'", "'{'"])
    async def test_a_damaged_game_that_nobody_has_noticed_goes_too(self, club, state):
        await club.solve_daily(BOB)
        await club.tick(3_600)
        await club.tick(3_600)
        await club.db.write([Statement(f"UPDATE games SET state = {state}")])
        assert (await data_of(club, BOB))["games"] == [{"place_id": GUILD}]
        await club.forget(BOB)
        assert await rows_with(club.db, BOB.id, "Bob") == {}

    @pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
    async def test_once_it_returns_no_file_holds_their_name_or_id(self, club, tmp_path):
        await club.win(BOB, beating=[ALICE])
        await club.forget(BOB)
        # Another process reads them, since closing a file here would drop SQLite's locks on it.
        copy = "import sys; [sys.stdout.buffer.write(open(f, 'rb').read()) for f in sys.argv[1:]]"
        files = [tmp_path / "jamaica.db", *tmp_path.glob("jamaica.db-wal")]
        reader = await asyncio.create_subprocess_exec(
            sys.executable, "-c", copy, *files, stdout=PIPE
        )
        stored, _ = await reader.communicate()
        traces = (b"Alice", b"Bob", str(BOB.id).encode(), BOB.id.to_bytes(8))
        assert [trace for trace in traces if trace in stored] == [b"Alice"]

    async def test_a_wrong_answer_that_was_not_yet_stored_goes_too(self, club):
        await club.start(ALICE)
        await club.miss(BOB)
        await club.forget(BOB)
        await club.solve(ALICE)
        await club.tick(12)
        assert await rows_with(club.db, BOB.id, "Bob") == {}
        assert await club.board() == {"Alice": 3}

    async def test_another_process_does_not_write_them_back(self, club):
        daily = await club.open_daily(BOB)
        await club.start(ALICE, "match", against=BOB)
        await club.accept(BOB)
        await (await club.restarted()).forget(BOB)
        club.clock.now += DAY
        for place in (daily.place, club.place):
            with suppress(Refusal):
                await club.games.tick(place)
        assert await rows_with(club.db, BOB.id, "Bob") == {}

    @pytest.mark.parametrize("leaver", [ALICE, BOB])
    async def test_a_challenge_that_they_are_in_is_called_off_aloud(self, club, leaver):
        await club.start(ALICE, against=BOB)
        assert [event.left for event in await club.forget(leaver)] == [True]
        assert await rows_with(club.db, leaver.id, leaver.name) == {}

    async def test_what_they_looked_at_is_kept_for_two_days(self, club):
        await look(club.games, club.caller(BOB), MANY)
        for kept in ({"looks"}, set()):
            club.clock.now += DAY
            await drop_what_has_expired(club.games)
            assert (await rows_with(club.db, BOB.id)).keys() == kept

    async def test_a_stranger_whose_name_holds_their_id_keeps_their_practice(self, club):
        direct = club.elsewhere(DIRECT_MESSAGES)
        await direct.start(Player(ALICE.id, f"{BOB.id} fan"))
        assert not any((await data_of(club, BOB)).values())
        await club.forget(BOB)
        assert (await direct.restarted()).game == direct.game is not None


class TestADeletionHolds:
    async def read_back(self, club, history):
        async def replay(game, apply):
            for answer in history:
                await apply(answer)

        club = await club.restarted()
        club.games.behind.add(club.place, replay)
        await club.tick()
        return club

    @pytest.mark.parametrize("days", [0, 3])
    async def test_catching_up_judges_none_of_their_old_messages(self, club, days):
        await club.start(ALICE, "endless")
        club.wait(1)
        history = [club.answer(BOB, wrong(club.game))]
        await club.act(history[0])
        await club.act(Look(BOB, club.clock.now))
        club.wait(1)
        history.append(club.answer(BOB, right(club.game)))
        await club.act(history[1])
        await club.forget(BOB)
        club.wait(1)
        history.append(club.answer(CAROL, right(club.game)))
        club.clock.now += days * DAY
        await drop_what_has_expired(club.games)

        club = await self.read_back(club, history)
        await club.tick(12)
        assert await rows_with(club.db, BOB.id, "Bob") == {}
        assert await club.board() == {"Carol": 3}

    async def test_an_old_message_that_discord_delivers_late_is_not_judged_either(self, club):
        await club.start(ALICE)
        held_up = club.answer(BOB, right(club.game))
        club.wait(5)
        await club.forget(BOB)
        assert await club.act(held_up) == []
        assert await rows_with(club.db, BOB.id, "Bob") == {}

    async def test_what_they_answer_afterwards_counts(self, club):
        await club.start(ALICE)
        await club.forget(BOB)
        club.wait(1)
        await self.read_back(club, [club.answer(BOB, right(club.game))])
        assert await club.board() == {"Bob": 3}

    @pytest.mark.parametrize("solved", [False, True])
    async def test_it_gives_no_second_go_at_the_days_puzzle(self, club, solved):
        daily = await club.open_daily(BOB)
        if solved:
            await club.solve_daily(BOB)
        await club.forget(BOB)
        club = await club.restarted()
        with refused(Why.DAILY_ALREADY_SEEN):
            await club.open_daily(BOB)
        assert await rows_with(club.db, BOB.id, "Bob") == {}
        assert (await look(club.games, club.caller(BOB), daily.round.deal.puzzle)).secret
        await club.open_daily(ALICE)
        await club.elsewhere(OTHER_GUILD).open_daily(BOB)
        club.clock.now += DAY
        assert (await club.open_daily(BOB)).daily == 2

    async def test_their_fingerprint_is_theirs_to_see_and_is_gone_in_a_day(self, club):
        await club.open_daily(BOB)
        await club.forget(BOB)
        fingerprint = await erasures.fingerprint(club.db, BOB.id)
        stored = await rows_with(club.db, fingerprint)
        assert stored.keys() == await tables_with(club.db, "fingerprint") - {
            "bars",
            "role_removals",
        }
        data = await data_of(club, BOB)
        assert {table for table, rows in data.items() if rows} == stored.keys()

        club.clock.now += DAY
        await drop_what_has_expired(club.games)
        await open_day(club.games, GUILD)
        assert await rows_with(club.db, fingerprint) == {}

    async def test_it_reaches_a_wrong_answer_that_another_process_heard(self, club):
        shard = Games(club.db, lambda: club.clock.now, Random(1), alone=False)
        other = Club(club.db, clock=club.clock, games=shard)
        await other.start(ALICE)
        await other.miss(BOB)
        await club.forget(BOB)
        await other.solve(ALICE)
        await other.tick(12)
        assert await rows_with(club.db, BOB.id, "Bob") == {}

    async def test_a_point_that_lands_just_after_their_scores_went_goes_too(
        self, club, monkeypatch
    ):
        await club.win(BOB)
        await club.start(ALICE)
        write = club.db.write

        async def then_score(statements):
            await write(statements)
            if privacy.erase(GUILD, BOB.id)[-1] in statements:
                monkeypatch.undo()
                await club.solve(BOB)

        monkeypatch.setattr(club.db, "write", then_score)
        await club.forget(BOB)
        assert club.game.round.win
        assert await rows_with(club.db, BOB.id, "Bob") == {}

    @pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
    @pytest.mark.parametrize("has_scores", [False, True])
    @pytest.mark.parametrize("slow", ["point", "deletion"])
    async def test_a_point_at_any_moment_of_it_is_kept_or_deleted_whole(
        self, club, has_scores, slow
    ):
        """Only PostgreSQL runs two writes at once. One is held up after each of its statements."""
        await club.start(ALICE)
        (scored,) = await club.solve(BOB)
        point = record_of(scored, GuildSettings()).statements
        erase = privacy.erase(GUILD, BOB.id)
        held, other = (point, erase) if slow == "point" else (erase, point)
        for stop in range(1, len(held)):
            await club.db.write(erase)
            if has_scores:
                await club.correct(BOB, 1)
            paused = [*held[:stop], Statement("SELECT pg_sleep(0.06)"), *held[stop:]]
            first = asyncio.create_task(club.db.write(paused))
            await asyncio.sleep(0.02)
            await asyncio.gather(first, club.db.write(other))
            left = (await rows_with(club.db, BOB.id)).keys() - {"games"}
            assert left in (set(), {"players", "finds", "ledger", "totals", "best_times"})
