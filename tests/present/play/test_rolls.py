"""A roll's own message fits Discord, however many score and whatever they are called."""

import pytest

from bot.game.state import Player
from bot.present.language import LANGUAGES, language
from bot.present.play import rolls
from bot.present.reply import fits
from tests.support.table import Table


@pytest.mark.parametrize("locale", LANGUAGES)
@pytest.mark.parametrize("winners", [1, 5])
def test_a_crowded_round_of_a_match_fits_a_message(locale, winners):
    players = [Player(n, f"{n:_<32}") for n in range(1, 17)]
    table = Table()
    table.start(players[0], "match", rounds=3)
    for solution, player in enumerate(players):
        table.solve(player, solution)
    table.next_round()
    table.now += 20_000
    for solution, player in enumerate(players):
        # An answer that arrives after the winner's, but was stamped before it, shares the win.
        earlier = solution if solution < winners else 0
        table.solve(player, solution, stamped=(table.now - earlier) / 1000)
    assert sum(find.won for find in table.round.finds) == winners
    assert fits(rolls.roll(language(locale), table.game, picture=False).text)
