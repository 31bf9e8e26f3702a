"""A player's figures, the export, and the name that the boards show."""

from bot.game.modes import PRACTICE
from bot.game.state import DIRECT_MESSAGES, Player
from bot.service import seasons
from bot.service.scores import export, note_name
from tests.support.table import ALICE, BOB, CAROL, DAVE, GUILD, right


async def practise(club, player):
    await club.start(player, "practice")
    game = club.games.game_at(club.caller(player).place(PRACTICE.slot))
    await club.act(club.answer(player, right(game), direct=True), game.place)


async def test_practice_counts_wherever_it_was_done_and_whatever_the_season(club):
    for place in (club, club.elsewhere(DIRECT_MESSAGES), club.elsewhere(GUILD + 1)):
        await practise(place, BOB)
    await seasons.end_season(club.games, club.caller(ALICE), 1)
    figures = await club.stats(BOB)
    assert (sum(solved for solved, *_ in figures.practice.values()), figures.times) == (3, {})


async def fastest_in_export(club):
    rows = []
    await export(club.games, club.caller(ALICE), None, rows.extend)
    return {row.name: row.fastest for row in rows}


async def test_the_export_has_a_time_for_everybody_who_scored_and_not_only_for_winners(club):
    await practise(club, CAROL)
    await club.party(ALICE, BOB, CAROL, DAVE, rounds=1)
    for player in (BOB, ALICE, CAROL):
        club.wait(5)
        await club.submit(player)
    await club.tick(200)
    expected = {"Bob": 5_000, "Alice": 10_000, "Carol": 15_000, "Dave": None}
    assert await fastest_in_export(club) == expected


async def test_a_new_name_reaches_the_boards_of_that_server(club):
    other = club.elsewhere(GUILD + 1)
    for server in (club, other):
        await server.win(BOB)
    await note_name(club.games, GUILD, Player(BOB.id, "Robert"))
    assert (await club.board(), await other.board()) == ({"Robert": 3}, {"Bob": 3})


async def test_nothing_is_written_for_the_same_name_or_an_unknown_player(club, monkeypatch):
    await club.win(BOB)
    writes = []
    monkeypatch.setattr(club.db, "write", writes.append)
    for player in (BOB, ALICE):
        await note_name(club.games, GUILD, player)
    assert writes == []
