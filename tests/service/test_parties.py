"""What a party leaves in the database."""

from bot.game.results import Measure
from bot.service import invitations
from tests.support.table import ALICE, BOB, CAROL, DAVE


async def test_points_are_stored_with_each_answer_and_bonuses_once_whatever_restarts(club):
    await club.start(ALICE, "party", rounds=1)
    for player in (BOB, CAROL, DAVE):
        club = await club.restarted()
        await invitations.join(club.games, club.caller(player), club.game.id)
    club = await club.restarted()
    await club.tick(60)
    for player, solution in [(BOB, 0), (ALICE, 0), (CAROL, 1)]:
        club.wait(5)
        await club.submit(player, solution)
        club = await club.restarted()
    assert await club.board() == {"Alice": 2, "Bob": 2, "Carol": 2}

    for _ in range(2):
        await club.tick(110)
        club = await club.restarted()
    assert await club.board() == {"Alice": 2, "Bob": 3, "Carol": 3}
    assert await club.board(by=Measure.WINS) == {"Bob": 1}
    assert await club.board(by=Measure.FASTEST) == {"Bob": 5_000}
    assert list(await club.board(by=Measure.RATING)) == ["Bob", "Alice", "Carol", "Dave"]
    results = await invitations.results(club.games, club.caller(ALICE), club.game.id)
    assert results == [("Bob", 0, 3, 1), ("Carol", 0, 3, 1), ("Alice", 0, 2, 1), ("Dave", 0, 0, 0)]


async def test_teams_are_drawn_by_the_servers_ratings(club):
    for winner in (ALICE, CAROL):
        await club.win(winner, beating=[BOB, DAVE])
    await club.party(ALICE, BOB, CAROL, DAVE, teams=2)
    assert [len({ALICE.id, CAROL.id} & set(team.players)) for team in club.game.sides] == [1, 1]


async def test_a_solver_who_deletes_their_data_is_given_no_bonus_to_store(club):
    await club.party(ALICE, BOB, rounds=1)
    await club.submit(BOB)
    await club.forget(BOB)
    club.wait(1)
    await club.submit(ALICE, 1)
    assert await club.board() == {"Alice": 3}
