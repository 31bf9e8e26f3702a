import io
import sys

import pytest

from bot.cli import main
from bot.cli.console import language_code, prepare
from bot.present.console.terminal import draw
from solver import Puzzle


@pytest.fixture
def console(monkeypatch):
    """Replaces the standard streams with ones in an encoding, and gives the bytes written."""

    def console(encoding, typed=b""):
        written = io.BytesIO()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), encoding))
        monkeypatch.setattr(
            sys, "stdout", io.TextIOWrapper(written, encoding, newline="", write_through=True)
        )
        prepare()
        return written

    return console


@pytest.mark.parametrize(
    ("environ", "code"),
    [
        ({"LANG": "ja_JP.UTF-8"}, "ja"),
        ({"LANG": "ja_JP.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_US", "LC_MESSAGES": "ja_JP", "LC_ALL": ""}, "ja"),
        ({"LC_ALL": "en_US", "LANGUAGE": "fr:ja:en"}, "ja"),
        ({"LANG": "ja_JP", "LANGUAGE": "en:ja"}, "en"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
    ],
)
def test_the_language_follows_the_locale(environ, code):
    assert language_code(environ, "utf-8") == code


def test_japanese_is_spoken_only_where_it_can_be_printed():
    assert language_code({"LANG": "ja_JP"}, "cp932") == "ja"
    assert language_code({"LANG": "ja_JP"}, "cp1252") == "en"


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [
        ("ascii", "[OK] Zoe 4 * (6 - 2) / 1 -> 16... [X] ?"),
        ("cp1252", "[OK] Zoë 4 × (6 - 2) ÷ 1 -> 16… [X] ?"),
        ("utf-8", "✅ 🎲Zoë 4 × (6 − 2) ÷ 1 → 16… ❌ 犬"),
    ],
)
def test_signs_that_the_console_lacks_get_readable_stand_ins(console, encoding, shown):
    written = console(encoding)
    print("✅ 🎲Zoë 4 × (6 − 2) ÷ 1 → 16… ❌ 犬", end="")
    assert written.getvalue().decode(encoding) == shown


def test_a_power_stays_a_power_in_ascii(console):
    written = console("ascii")
    print("7.0 × 10⁻²⁴, 10⁵", end="")
    assert written.getvalue() == b"7.0 * 10^-24, 10^5"


def test_drawn_dice_keep_their_shape_in_ascii(console):
    written = console("ascii")
    print(*draw(Puzzle((1, 3, 4, 5, 6), 23), 80), sep="\n")
    assert written.getvalue().decode().splitlines() == [
        "+-------+ +-------+ +-------+ +-------+ +-------+   +========+ +=======+",
        "|       | |     o | | o   o | | o   o | | o   o |   |        | |       |",
        "|   o   | |   o   | |       | |   o   | | o   o |   |   20   | |   3   |",
        "|       | | o     | | o   o | | o   o | | o   o |   |        | |       |",
        "+-------+ +-------+ +-------+ +-------+ +-------+   +========+ +=======+",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "cp932"])
def test_an_answer_is_read_in_the_consoles_own_encoding(console, encoding):
    console(encoding, "4×(6-2)÷1\n".encode(encoding))
    assert sys.stdin.readline() == "4×(6-2)÷1\n"


def test_bytes_in_another_encoding_spoil_only_their_own_line(console):
    console("utf-8", "hint\n4×2\nquit\n".encode("latin-1"))
    assert list(sys.stdin) == ["hint\n", "4\N{REPLACEMENT CHARACTER}2\n", "quit\n"]


@pytest.mark.parametrize(
    "command", ["check 2 2 4 5 6 23 4\udcd7(6-2)+2+5", "play --name Zo\udceb", "prob 2\udcd7d6"]
)
def test_an_argument_in_another_encoding_is_refused_for_that(command, capsys, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")
    assert main(command.split()) == 2
    assert "not in this terminal's encoding" in capsys.readouterr().err
