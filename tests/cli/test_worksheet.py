import base64
import errno
import random
import re
import sys
import zlib
from itertools import islice
from pathlib import Path

import pytest

from bot.cli import main, worksheet
from bot.present.drawing.worksheet import Exercise, worksheet_pdf
from bot.present.language import Language
from solver import Level, Puzzle, Rules, difficulty, solve


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANGUAGE", "en")
    return tmp_path


def make(options=""):
    assert main(["worksheet", "-o", "sheet.pdf", *options.split()]) == 0
    return Path("sheet.pdf").read_bytes()


def pages(pdf):
    """Each page's lines of text. Signs are written as octal escapes, some in the Symbol font."""
    for stream in re.findall(rb"\bstream\r?\n(.*?~>)", pdf, re.DOTALL):
        drawing = zlib.decompress(base64.a85decode(stream, adobe=True)).decode("latin-1")
        lines = []
        for line in drawing.splitlines():
            text = "".join(re.findall(r"\(((?:\\.|[^\\)])*)\) Tj", line))
            for escape, sign in {"327": "×", "367": "÷", "256": "→", "(": "(", ")": ")"}.items():
                text = text.replace(f"\\{escape}", sign)
            lines.append(text.replace("-", "−") if "=" in text else text)
        yield list(filter(None, lines))


def test_the_key_follows_the_puzzles_and_answers_each_of_them():
    first, second, key = pages(make("--count 12 --difficulty easy --seed 7"))
    puzzles = [
        Puzzle(tuple(map(int, line.split()[:5])), int(line.split()[-1]))
        for line in key
        if "→" in line
    ]
    assert len(set(puzzles)) == 12
    assert [line for line in first + second if "=" in line] == [f"= {p.target}" for p in puzzles]
    assert [line for line in key if "=" in line] == [f"{solve(p)[0]} = {p.target}" for p in puzzles]
    assert {difficulty(puzzle).level for puzzle in puzzles} == {Level.EASY}
    assert puzzles == sorted(puzzles, key=lambda puzzle: difficulty(puzzle).score)


def test_the_command_on_the_key_makes_the_same_sheet_again():
    pdf = make("--count 3 --difficulty medium --fractions")
    puzzle_page, key = pages(pdf)
    [command] = [line for line in key if line.startswith("jamaica worksheet ")]
    assert make(command.removeprefix("jamaica worksheet")) == pdf
    assert any("may be a fraction" in line for line in puzzle_page)
    assert command not in puzzle_page


def test_another_seed_gives_other_puzzles():
    first, second = (next(pages(make(f"--count 3 --seed {seed}"))) for seed in (1, 2))
    assert first != second


@pytest.mark.parametrize(("paper", "size"), [("A4", b"595.2756 841.8898"), ("letter", b"612 792")])
def test_the_paper_is_the_size_asked_for(paper, size):
    assert b"/MediaBox [ 0 0 " + size in make(f"--count 1 --paper {paper}")


def test_the_largest_sheet_has_no_repeats():
    assert len(set(islice(worksheet.deal(None, Rules(), random.Random(1)), 500))) == 500


def test_japanese_gets_a_font_that_has_it():
    class Japanese:
        def gettext(self, message):
            return {"Answer key": "解答"}.get(message, message)

    puzzle = Puzzle((2, 2, 4, 5, 6), 23)
    exercises = [Exercise(puzzle, Level.EASY, solve(puzzle))]
    assert b"HeiseiKakuGo" in worksheet_pdf(
        Language("ja", Japanese()), exercises, Rules(), "a4", "x"
    )
    assert b"HeiseiKakuGo" not in make("--count 1")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--count 501", "from 1 to 500"),
        ("--seed -1", "--seed must be"),
        ("-o jamaica.db", "does not end in .pdf"),
        ("--count 1 -o nowhere/sheet.pdf", "There is no folder"),
    ],
)
def test_a_bad_option_is_explained_and_writes_nothing(options, message, folder, capsys):
    assert main(["worksheet", *options.split()]) == 2
    assert message in capsys.readouterr().err
    assert not list(folder.iterdir())


def test_a_level_with_too_few_puzzles_says_how_many_it_has(monkeypatch, capsys):
    monkeypatch.setattr("solver.odds.FACES", (1,))  # Five ones make no more than 6.
    monkeypatch.setattr(worksheet, "TARGETS", (5, 6, 7))
    assert main(["worksheet", "--count", "3"]) == 2
    assert "only 2 different puzzles" in capsys.readouterr().err


def test_without_the_extra_it_says_how_to_install_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "reportlab", None)
    assert main(["worksheet"]) == 2
    assert 'pip install ".[print]"' in capsys.readouterr().err


def test_a_full_disk_leaves_the_old_sheet_and_nothing_else(folder, monkeypatch, capsys):
    old, write = make("--count 1"), Path.write_bytes

    def fill_up(path, data):
        write(path, data[:100])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    assert main(["worksheet", "--count", "2", "-o", "sheet.pdf"]) == 2
    assert "No space left" in capsys.readouterr().err
    assert [file.read_bytes() for file in folder.iterdir()] == [old]
