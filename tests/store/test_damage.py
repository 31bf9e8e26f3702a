"""A damaged game is set aside, and whatever is not refused can be played."""

import json
from contextlib import suppress

import pytest

from bot.game.refusals import Refusal
from bot.game.rules.timing import due
from bot.game.settings import GuildSettings
from bot.game.state import Game, Phase
from bot.service.engine.records import record_of
from bot.store import codec, damage, games
from bot.store.database import Statement, StoreError
from tests.support.club import Club
from tests.support.table import ALICE, BOB, CAROL, CHANNEL, GUILD, Table

ANYWHERE = [
    "state = substr(state, 1, 50)",
    """state = replace(state, '"roll"', '"rolm"')""",
    """state = replace(state, '"attempts":0', '"attempts":1e999')""",
    """state = replace(state, '"phase":"open"', '"phase":"waiting"')""",
    f"state = replace(state, '{CHANNEL}', '7')",
    f"state = replace(state, '{GUILD}', '7')",
    "format = 99",
    "version = 0",
    "ended = 1",
]
ON_SQLITE = [
    """state = replace(state, '"open"', CAST(x'22ee22' AS TEXT))""",
    "state = x'00ff00'",
    "state = x'007b'",
    "version = 'one'",
    "guild_id = 'none'",
]


@pytest.mark.parametrize(
    ("database_url", "change"),
    [("sqlite", change) for change in ANYWHERE + ON_SQLITE]
    + [("postgres", change) for change in ANYWHERE],
    indirect=["database_url"],
)
async def test_a_damaged_game_is_set_aside_and_play_goes_on(database, database_url, change, caplog):
    club = Club(database)
    neighbour = club.elsewhere()
    for each in (club, neighbour):
        await each.start()
    await database.write([Statement(f"UPDATE games SET {change} WHERE place_id = {CHANNEL}")])
    assert await damage.survey(database_url, codec.FORMAT) == ([CHANNEL], 0)

    club = await club.restarted()
    assert list(club.games.live()) == [neighbour.game]
    await club.win(BOB)
    assert await club.board() == {"Bob": 3}
    assert await damage.survey(database_url, codec.FORMAT) == ([], 1)
    assert caplog.text.count(f"{CHANNEL} is damaged") == 1
    assert "Alice" not in caplog.text and str(ALICE.id) not in caplog.text


async def test_the_other_games_resume_even_if_it_cannot_be_set_aside(database, monkeypatch):
    async def locked(statements):
        raise StoreError

    club = Club(database)
    await club.elsewhere().start()
    await database.write([Statement("UPDATE games SET state = ''")])
    await club.start()
    monkeypatch.setattr(database, "write", locked)
    assert [each.game for each in await games.recent(database, 0)] == [club.game]


async def test_being_second_to_notice_does_not_take_the_next_game_away(database):
    club = Club(database)
    await club.start()
    await database.write([Statement("UPDATE games SET state = ''")])
    (row,) = await database.fetch(damage.SELECT_GAMES)
    club = await club.restarted()
    await club.start()
    await damage.set_aside(database, damage.GameRow(*row), "noticed late")
    assert (await club.restarted()).game == club.game


def queued(table):
    table.start()
    table.solve(BOB)
    table.start(BOB, "hunt")


def duel(table):
    table.start(against=BOB, rounds=3)


def teams(table):
    table.party(ALICE, BOB, teams=2)
    table.submit(BOB)


def match(table):
    table.start(mode="match", rounds=3)
    table.solve(BOB)
    table.next_round()
    table.miss(CAROL)


def variants(data):
    """The parsed JSON with any one part of it changed or left out."""
    yield from (None, 0, -1, 2**63 - 1, 1.5, "1/0", [], {})
    if data in list(Phase):
        yield from Phase
    if isinstance(data, dict):
        for key, value in data.items():
            yield {other: data[other] for other in data if other != key}
            yield from (data | {key: changed} for changed in variants(value))
    elif isinstance(data, list) and data:
        yield from ([changed, *data[1:]] for changed in variants(data[0]))


def play_on(table):
    for player in (BOB, CAROL):
        for move in (table.hint, table.submit, table.give_up) if table.game.latest else ():
            with suppress(Refusal):
                move(player)
    for _ in range(3):
        if due(table.game) is not None:
            table.tick()
    with suppress(Refusal):
        table.stop(ALICE)
    for event in table.happened:
        record_of(event, GuildSettings())


@pytest.mark.parametrize("scene", [queued, duel, teams, match])
def test_whatever_is_not_refused_can_be_played(scene):
    original = Table()
    scene(original)
    for text in set(map(json.dumps, variants(json.loads(codec.encode(original.game))))):
        table = Table()
        table.now, table.deal = original.now + 1, original.deal
        try:
            table.game = codec.decode(Game, text)
            damage.require_playable(table.game)
        except ValueError:
            continue
        play_on(table)


async def test_a_daily_puzzle_whose_game_is_damaged_does_not_score_again(database):
    club = Club(database)
    await club.solve_daily(ALICE)
    await club.open_daily(BOB)
    await database.write([Statement("UPDATE games SET state = substr(state, 1, 50)")])
    club = await club.restarted()
    with pytest.raises(Refusal):
        await club.open_daily(ALICE)
    await club.solve_daily(BOB)
    assert len(set((await club.board()).values())) == 1
