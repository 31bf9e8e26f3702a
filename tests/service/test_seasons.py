import asyncio

import pytest

from bot.game.refusals import Why
from bot.game.results import Measure
from bot.game.settings import Seasons
from bot.game.state import Player
from bot.service import moderation, seasons
from bot.service.privacy import drop_what_has_expired
from bot.store.database import Statement
from tests.support.club import rows_with
from tests.support.table import ALICE, BOB, CAROL, DAVE, DAY, GUILD, refused


async def nobody_has_left(player):
    return False


async def turn_calendar(club, moment):
    club.set_clock(moment)
    for guild in await seasons.guilds_due(club.games):
        await seasons.end_month(club.games, guild, None)
    return (await club.games.guilds.settings(GUILD)).season


async def test_a_monthly_season_ends_once_at_the_servers_midnight_whatever_its_zone_does(club):
    await club.configure(
        seasons=Seasons.MONTHLY, time_zone="Asia/Tokyo", podium_channel=club.channel
    )
    await club.win(ALICE)
    assert await turn_calendar(club, "2025-03-31T23:59+09:00") == 1
    assert await turn_calendar(await club.restarted(), "2025-04-01T00:00+09:00") == 2
    club = await club.restarted()
    await club.configure(time_zone="UTC")
    assert await turn_calendar(club, "2025-04-01T00:00Z") == 2
    assert await turn_calendar(club, "2025-08-15T00:00Z") == 3
    assert [each.channel for each in await seasons.unfinished(club.games)] == [club.channel, None]
    await club.configure(seasons=Seasons.BY_HAND)
    assert await turn_calendar(club, "2026-01-01T00:00Z") == 3


async def test_a_setting_that_is_changed_as_the_month_ends_does_not_end_it_twice(club, monkeypatch):
    await club.configure(seasons=Seasons.MONTHLY)
    club.set_clock("2025-04-01T00:00Z")
    write, changes = club.db.write, []

    async def change_meanwhile(statements):
        monkeypatch.undo()
        changes.append(asyncio.create_task(club.configure(grace=5)))
        await write(statements)

    monkeypatch.setattr(club.db, "write", change_meanwhile)
    await seasons.end_month(club.games, GUILD, None)
    await changes[0]
    assert await turn_calendar(club, "2025-04-01T00:01Z") == 2


async def test_monthly_seasons_that_are_turned_off_as_one_ends_stay_off(club):
    await club.configure(seasons=Seasons.MONTHLY)
    await asyncio.gather(
        club.configure(seasons=Seasons.BY_HAND),
        seasons.end_season(club.games, club.caller(ALICE), 1),
    )
    assert await turn_calendar(club, "2025-06-01T00:00Z") == 2


async def test_the_role_ends_up_right_when_its_handing_over_is_cut_short(club):
    held = set()

    async def set_role(player, role, on):
        (held.add if on else held.discard)((player, role))
        return True

    async def cut_short(player, role, on):
        await set_role(player, role, on)
        raise ConnectionError

    for season, winner in enumerate((ALICE, BOB), 1):
        await club.win(winner)
        ceremony = await seasons.end_season(club.games, club.caller(ALICE), season)
        await seasons.settle(club.games, ceremony, nobody_has_left)
        await seasons.post_podium(club.games, ceremony, club.channel, "en")
        (ceremony,) = await seasons.unfinished(club.games)
        with pytest.raises(ConnectionError):
            await seasons.move_roles(club.games, ceremony, 7, cut_short)
        assert await seasons.unfinished(club.games) == [ceremony]
        await seasons.move_roles(club.games, ceremony, 7, set_role)
        assert (held, await seasons.unfinished(club.games)) == ({(winner.id, 7)}, [])


class TestASeasonEndsAtItsInstant:
    async def boards(self, club, **which):
        return [await club.board(season=season, **which) for season in (1, 2)]

    def end_before_the_next_write(self, club, monkeypatch):
        write = club.db.write

        async def overtaken(statements):
            monkeypatch.undo()
            await seasons.end_season(club.games, club.caller(DAVE), 1)
            await write(statements)

        monkeypatch.setattr(club.db, "write", overtaken)

    async def test_an_answer_that_the_end_overtakes_scores_in_the_new_one(self, club, monkeypatch):
        await club.start(ALICE)
        self.end_before_the_next_write(club, monkeypatch)
        await club.solve(BOB)
        assert await self.boards(club) == [{}, {"Bob": 3}]

    async def test_so_do_the_bonuses_and_ratings_of_a_round(self, club, monkeypatch):
        await club.party(ALICE, BOB, CAROL, rounds=1)
        for player in (BOB, ALICE):
            club.wait(1)
            await club.submit(player)
        self.end_before_the_next_write(club, monkeypatch)
        await club.tick(125)
        assert await self.boards(club) == [{"Alice": 2, "Bob": 2}, {"Bob": 1}]
        old, new = await self.boards(club, by=Measure.RATING)
        assert old == {} and new["Bob"] >= new["Alice"] > new["Carol"]

    @pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
    async def test_the_end_waits_for_a_write_that_has_passed_its_guard(self, club, monkeypatch):
        """Only PostgreSQL runs two writes at once."""
        await club.start(ALICE)
        write, sleep = club.db.write, "SELECT pg_sleep(0.5)"

        async def slowly(statements):
            monkeypatch.undo()
            await write([*statements, Statement(sleep)])

        monkeypatch.setattr(club.db, "write", slowly)
        scoring = asyncio.create_task(club.solve(BOB))
        asleep = "SELECT 1 FROM pg_stat_activity WHERE query = $1 AND state = 'active'"
        while not scoring.done() and not await club.db.fetch(asleep, sleep):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await seasons.end_season(club.games, club.caller(DAVE), 1)
        assert await self.boards(club) == [{"Bob": 3}, {}]
        await scoring

    async def test_an_answer_after_midnight_does_not_wait_for_the_calendar(self, club):
        await club.configure(seasons=Seasons.MONTHLY, podium_channel=club.channel)
        await club.win(ALICE)
        club.set_clock("2025-03-31T23:59:58Z")
        await club.win(BOB, seconds=2)
        assert await turn_calendar(club, "2025-04-01T00:00:15Z") == 2
        assert await self.boards(club) == [{"Alice": 3}, {"Bob": 3}]
        assert [each.channel for each in await seasons.unfinished(club.games)] == [club.channel]

    async def test_nor_does_an_admin(self, club):
        await club.configure(seasons=Seasons.MONTHLY)
        await club.win(BOB)
        (result,) = (await moderation.player_page(club.games, club.caller(DAVE), BOB)).results
        club.set_clock("2025-04-01T00:00Z")
        with refused(Why.OUT_OF_DATE):
            await moderation.void(club.games, club.caller(DAVE), BOB.id, 1, *result[:2])
        await club.correct(ALICE, 9)
        assert await self.boards(club) == [{"Bob": 3}, {"Alice": 9}]

    async def test_the_end_waits_for_an_admins_write(self, club, monkeypatch):
        await club.win(BOB)
        write, ending = club.db.write, []

        async def ended_meanwhile(statements):
            monkeypatch.undo()
            ending.append(asyncio.create_task(seasons.end_season(club.games, club.caller(DAVE), 1)))
            await asyncio.wait(ending, timeout=0.2)
            assert not ending[0].done()
            await write(statements)

        monkeypatch.setattr(club.db, "write", ended_meanwhile)
        await moderation.reset(club.games, club.caller(DAVE), BOB.id, 1)
        await ending[0]
        assert await self.boards(club) == [{}, {}]


class Server:
    """Discord's side of a ceremony: who has left, and who holds role 7."""

    def __init__(self, club):
        self.club, self.left, self.holders, self.asked_about = club, set(), set(), []
        self.refuses = False

    async def has_left(self, player):
        self.asked_about.append(player)
        return player in self.left

    async def set_role(self, player, role, held):
        if not self.refuses:
            (self.holders.add if held else self.holders.discard)(player)
        return not self.refuses

    async def end_season(self, points):
        for player, earned in points.items():
            await self.club.correct(player, earned)
        season = (await self.club.configure()).season
        self.ceremony = await seasons.end_season(self.club.games, self.club.caller(DAVE), season)
        await self.hold_ceremonies()

    async def hold_ceremonies(self):
        games = self.club.games
        for ceremony in await seasons.unfinished(games):
            await seasons.settle(games, ceremony, self.has_left)
            await seasons.post_podium(games, ceremony, self.club.channel, "en")
            await seasons.move_roles(games, ceremony, 7, self.set_role)

    async def podium(self):
        return await seasons.podium_of(self.club.games, self.ceremony.guild, self.ceremony.season)

    async def places(self):
        return {line.name: line.rank for line in (await self.podium()).lines}

    async def bar(self, player, barred=True):
        await moderation.set_bar(self.club.games, self.club.caller(DAVE), player.id, barred=barred)


@pytest.fixture
def server(club):
    return Server(club)


class TestItsResult:
    async def test_leavers_and_the_barred_are_passed_over(self, club, server):
        server.left = {BOB.id}
        await server.bar(CAROL)
        await server.end_season({CAROL: 9, BOB: 8, ALICE: 7, DAVE: 6})
        assert (await server.places(), server.holders) == ({"Alice": 1, "Dave": 2}, {ALICE.id})
        assert await club.board(season=1) == {"Bob": 8, "Alice": 7, "Dave": 6}

        await server.bar(CAROL, barred=False)
        server.left = set()
        await server.end_season({})
        assert (await server.podium()).past == {1: ["Alice"]}

    async def test_only_as_many_are_asked_about_as_fill_the_podium(self, server):
        server.left = {2}
        await server.end_season({Player(n, f"Pupil {n}"): 20 - n for n in range(1, 14)})
        assert server.asked_about == list(range(1, 12))
        assert list((await server.places()).values()) == list(range(1, 11))

    async def test_all_who_share_first_place_get_the_role(self, server):
        await server.end_season({Player(n, f"Pupil {n}"): 5 for n in range(1, 13)} | {BOB: 4})
        assert (server.holders, len(await server.places())) == (set(range(1, 13)), 10)

    @pytest.mark.parametrize("how", ["bar", "deletion"])
    async def test_a_champion_who_is_removed_promotes_nobody(self, club, server, how):
        await server.end_season({BOB: 9, ALICE: 8})
        await (server.bar if how == "bar" else club.forget)(BOB)
        await server.hold_ceremonies()
        assert (await server.places(), server.holders) == ({"Alice": 2}, set())
        assert await seasons.unfinished(club.games) == []
        await server.end_season({CAROL: 1})
        assert (await server.podium()).past == {}

    async def test_a_bar_by_mistake_costs_the_champion_nothing(self, server):
        await server.end_season({BOB: 9, ALICE: 8})
        for barred in (True, False):
            await server.bar(BOB, barred)
            await server.hold_ceremonies()
        assert (await server.places(), server.holders) == ({"Bob": 1, "Alice": 2}, {BOB.id})

    async def test_a_leader_who_deletes_their_data_as_it_is_settled_stays_gone(self, club, server):
        async def deletes_meanwhile(player):
            await club.forget(BOB)
            return False

        server.has_left = deletes_meanwhile
        await server.end_season({BOB: 9})
        assert (await rows_with(club.db, BOB.id), server.holders) == ({}, set())


class TestAChampionWhoDeletesTheirData:
    async def test_their_id_is_kept_just_until_the_role_is_gone(self, club, server):
        await server.end_season({BOB: 9})
        await club.forget(BOB)
        server.club, server.refuses = await club.restarted(), True
        await server.hold_ceremonies()
        assert (await rows_with(club.db, BOB.id, "Bob")).keys() == {"role_removals"}
        assert await seasons.unfinished(club.games) == [], "a refusal is not repeated at once"
        server.refuses = False
        club.wait(3_600)
        await server.hold_ceremonies()
        assert (await rows_with(club.db, BOB.id), server.holders) == ({}, set())

    async def test_or_for_thirty_days_if_discord_never_allows_that(self, club, server):
        await server.end_season({BOB: 9})
        await club.forget(BOB)
        club.clock.now += 30 * DAY
        await drop_what_has_expired(club.games)
        assert await rows_with(club.db, BOB.id) == {}

    async def test_a_role_that_was_on_its_way_to_them_is_taken_back(self, club, server):
        async def deletes_meanwhile(player, role, held):
            del server.set_role
            await club.forget(BOB)
            return await server.set_role(player, role, held)

        server.set_role = deletes_meanwhile
        await server.end_season({BOB: 9})
        await server.hold_ceremonies()
        assert (await rows_with(club.db, BOB.id), server.holders) == ({}, set())

    async def test_nothing_is_kept_for_a_role_that_they_never_got(self, club, server):
        server.refuses = True
        await server.end_season({BOB: 9})
        await club.forget(BOB)
        assert await rows_with(club.db, BOB.id) == {}
