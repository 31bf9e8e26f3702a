"""Every message of a party fits Discord, however many play and whatever they are called."""

import pytest

from bot.game.events import GameEnded, LobbyOpened, Rolled
from bot.game.outbox import is_news
from bot.game.results import Solver
from bot.game.state import Player
from bot.present.language import LANGUAGES, language
from bot.present.play import party, rolls, standings
from bot.present.play.announcements import announcement
from bot.present.play.views import edits
from bot.present.reply import fits
from tests.support.table import ALICE, BOB, Table

NAMES = {"short": "Pupil {}", "escaped": "{:*<32}", "emoji": "{:🎲<32}"}


def played(count, name, teams=0):
    table = Table()
    players = [Player(n, name.format(n)) for n in range(1, count + 1)]
    table.party(*players, rounds=2, teams=teams)
    for _ in range(2):
        for player in players[:-1]:
            table.now += 300
            table.submit(player, player.id % 17)
        table.next_round()
    return table


@pytest.mark.parametrize("name", NAMES.values(), ids=NAMES)
@pytest.mark.parametrize(("count", "teams"), [(11, 4), (26, 0), (40, 2), (200, 0), (200, 4)])
def test_every_message_fits(count, name, teams):
    table = played(count, name, teams)
    for t in map(language, LANGUAGES):
        # The answers are much alike, so a sample of them will do.
        for event in [e for e in table.happened if not hasattr(e, "find")] + table.happened[::19]:
            texts = [edit.word() for edit in edits(t, event, reads_chat=True)]
            texts += [announcement(t, event)] if is_news(event) else []
            texts += [rolls.roll(t, event.game, picture=False)] if event.game.latest else []
            assert all(fits(reply.text) for reply in texts if reply)
        results = party.results_of(table.game)
        solvers = [Solver(name.format(0), 3_599_000, "((6 − 2) × (4 + 5)) ÷ 2", 5)] * count
        assert fits(party.results_page(t, results, 1, 50, 0).text)
        assert fits(party.solvers_page(t, solvers, table.game.round_id, 0).text)


@pytest.mark.parametrize("count", [30, 100])
def test_the_last_message_gives_a_whole_class_its_rounds_solved(count):
    last = announcement(language("en"), played(count, NAMES["short"]).happened[-1]).text
    assert all(f"Pupil {n}" in last for n in range(1, count))
    assert "solved 2 of 2" in last.splitlines()[-1].lower()


@pytest.mark.parametrize(("count", "teams"), [(2, 0), (4, 2), (12, 0), (30, 3)])
def test_nobody_is_named_in_the_scores_for_solving_nothing(count, teams):
    t, table = language("en"), played(count, "Pupil {}.", teams)
    results = party.results_of(table.game)
    texts = [
        announcement(t, table.happened[-1]).text,
        standings.on_one_line(t, table.game),
        *(party.results_page(t, results, 1, 2, page).text for page in (0, 1)),
    ]
    assert "Pupil 1." in texts[0]
    assert not [text for text in texts if f"Pupil {count}." in text]


@pytest.mark.parametrize(("count", "teams_shown"), [(2, 1), (4, 2)])
def test_a_team_is_shown_on_no_points_unless_it_is_one_player(count, teams_shown):
    table, players = Table(), [Player(n, f"Pupil {n}") for n in range(1, count + 1)]
    table.party(*players, rounds=1, teams=2)
    table.submit(players[0], 0)
    table.next_round()
    assert standings.on_one_line(language("en"), table.game).count(" team") == teams_shown


@pytest.mark.parametrize("teams", [0, 2])
def test_a_party_in_which_nobody_scored_lists_nobody(teams):
    table = Table()
    table.party(ALICE, BOB, rounds=1, teams=teams)
    table.next_round()
    last = announcement(language("en"), table.happened[-1])
    assert last.text == "🎉 **The party is over.** Nobody scored."


@pytest.mark.parametrize("teams", [0, 2])
def test_team_scores_are_said_to_be_averages_wherever_they_are_shown(teams):
    t, table = language("en"), played(4, NAMES["short"], teams)
    lobby, _, second_roll, end = (
        announcement(t, event).text
        for event in table.happened
        if isinstance(event, LobbyOpened | Rolled | GameEnded)
    )
    assert ["average" in text for text in (lobby, second_roll, end)] == [bool(teams)] * 3


@pytest.mark.parametrize(
    ("solvers", "buttons"), [(25, ["Solutions"]), (26, ["Full list", "Solutions"])]
)
def test_past_25_solvers_a_round_ends_with_counts_and_the_top_ten(solvers, buttons):
    reveal = announcement(language("en"), played(solvers + 1, NAMES["short"]).happened[-2])
    assert [button.label for button in reveal.buttons] == buttons
    assert reveal.text.count("Pupil") == (25 if solvers == 25 else 10)
