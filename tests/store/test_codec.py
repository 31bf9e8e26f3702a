import json

import pytest

from bot.game.state import Game, Player
from bot.store import codec
from solver import Level
from tests.support.table import BOB, Table


@pytest.fixture
def game():
    table = Table()
    table.start()
    table.solve(BOB)
    table.start(BOB, "hunt")
    return table.game


def test_a_game_comes_back_with_its_types_and_its_waiting_game(game):
    decoded = codec.decode(Game, codec.encode(game))
    assert repr(decoded) == repr(game)
    assert decoded.queued.upcoming.level is Level.MEDIUM


def test_a_row_from_before_a_field_was_added_reads_with_its_default(game):
    older = json.loads(codec.encode(game))
    del older["idle"], older["latest"]["hints"]
    assert codec.decode(Game, json.dumps(older)) == game


@pytest.mark.parametrize("text", ["", "{", "null", "[]", "{}", '{"id": "x"}', '{"unknown": 1}'])
def test_text_that_is_no_game_is_refused(text):
    with pytest.raises(ValueError):
        codec.decode(Game, text)


def test_half_a_surrogate_pair_in_a_name_keeps_no_game_from_being_stored():
    table = Table()
    table.start(Player(5, "さ\ud83d"))
    stored = json.loads(codec.encode(table.game))
    assert stored["names"] == {"5": "さ?"}
    # An earlier release could store one.
    stored["names"]["5"] = "さ\ud83d"
    assert codec.decode(Game, json.dumps(stored)) == table.game


def test_a_value_of_an_unknown_type_is_refused():
    with pytest.raises(TypeError):
        codec.encode(object())
