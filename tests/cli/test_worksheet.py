import base64
import errno
import io
import random
import re
import struct
import sys
import zlib
from itertools import islice
from pathlib import Path

import pytest
import reportlab
from fontTools import ttLib
from fontTools.pens.areaPen import AreaPen
from reportlab.pdfbase import pdfmetrics

from bot.cli import main
from bot.game.worksheets import Criteria, deal
from bot.present.drawing.fonts import font_for
from bot.present.drawing.lettering import font_file
from solver import Kind, Level, Puzzle, Rules, difficulty, judge, solve

LATIN_FONT = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"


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


def rows(key):
    """Each puzzle on a page of the key, with its solution and its steps."""
    for at, line in enumerate(key):
        if "→" in line:
            *dice, _, target = line.split()
            steps = next(later for later in key[at:] if later.count("=") == 4)
            yield Puzzle(tuple(map(int, dice)), int(target)), key[at + 1], steps


def test_the_key_follows_the_puzzles_and_answers_each_of_them():
    first, second, key = pages(make("--count 12 --difficulty easy --seed 7"))
    puzzles, answers, _ = zip(*rows(key), strict=True)
    assert len(set(puzzles)) == 12
    blanks = [line for line in first + second if line.startswith("=")]
    assert blanks == [f"= {p.target}" for p in puzzles]
    assert list(answers) == [f"{solve(p)[0]} = {p.target}" for p in puzzles]
    assert {difficulty(puzzle).level for puzzle in puzzles} == {Level.EASY}
    assert list(puzzles) == sorted(puzzles, key=lambda puzzle: difficulty(puzzle).score)


@pytest.mark.parametrize(("typed", "banned"), [("+-", "×÷"), ("+-x", "÷")])
def test_a_sheet_and_its_key_keep_to_the_operators_and_the_largest_target(typed, banned):
    sheet, key = pages(make(f"--count 6 --operators {typed} --max-target 24 --seed 3"))
    assert not set(banned) & set("".join(sheet + key))
    assert len(list(rows(key))) == 6
    for puzzle, answer, steps in rows(key):
        assert puzzle.target <= 24
        assert judge(answer, puzzle).kind == judge(steps, puzzle).kind == Kind.CORRECT


@pytest.mark.parametrize(
    "typed",
    [
        "+-x",
        "-+*",
        "+ - X",
        "+,-,×",
        "＋ー×",
        "'+−x'",
        "add subtract times",
        "たし算と引き算 かける",
    ],
)
def test_operators_may_be_typed_in_many_ways(typed):
    *_, key = pages(make(f"--operators {typed} --count 1 --seed 1"))
    assert "jamaica worksheet --count 1 --operators +-x --seed 1" in key


def test_naming_all_four_operators_changes_nothing():
    assert make("--count 2 --seed 1 --operators +-*/") == make("--count 2 --seed 1")


def test_puzzles_that_need_fractions_have_no_solution_without():
    sheet, key = pages(make("--count 6 --needs-fractions --seed 1"))
    assert any("You will need a fraction" in line for line in sheet)
    assert len(list(rows(key))) == 6
    for puzzle, answer, _ in rows(key):
        assert not solve(puzzle)
        assert judge(answer, puzzle, Rules(fractions=True)).kind == Kind.CORRECT


def test_every_page_has_its_sheets_code_and_only_the_key_has_levels():
    def codes(pdf):
        return [line for page in pages(pdf) for line in page if line.startswith("Sheet ")]

    pdf = make("--count 7 --difficulty easy --seed 1")
    first, second, key = pages(pdf)
    assert codes(pdf) == 3 * codes(pdf)[:1] != codes(make("--count 7 --difficulty easy --seed 2"))
    assert (key.count("Easy"), (first + second).count("Easy")) == (7, 0)
    assert "Example" in first


@pytest.mark.parametrize(
    "options",
    ["--difficulty medium --fractions", "--operators=-+ --max-target 15", "--needs-fractions"],
)
def test_the_command_on_the_key_makes_the_same_sheet_again(options):
    pdf = make(f"--count 3 --seed 5 {options}")
    puzzle_page, key = pages(pdf)
    [command] = [line for line in key if line.startswith("jamaica worksheet ")]
    assert make(command.removeprefix("jamaica worksheet")) == pdf
    assert any("fraction" in line for line in puzzle_page) == ("fractions" in options)
    assert command not in puzzle_page


def test_another_seed_gives_other_puzzles():
    first, second = (next(pages(make(f"--count 3 --seed {seed}"))) for seed in (1, 2))
    assert first != second


@pytest.mark.parametrize(("paper", "size"), [("A4", b"595.2756 841.8898"), ("letter", b"612 792")])
def test_the_paper_is_the_size_asked_for(paper, size):
    assert b"/MediaBox [ 0 0 " + size in make(f"--count 1 --paper {paper}")


def test_the_largest_sheet_has_no_repeats():
    assert len(set(islice(deal(Criteria(), random.Random(1)), 500))) == 500


def japanese_font():
    """A Latin font with a new character map, which draws all of Japanese as one of its letters."""
    font = bytearray(LATIN_FONT.read_bytes())
    table = struct.pack(">4HL", 0, 1, 3, 10, 12)
    table += struct.pack(">2H6L", 13, 0, 28, 0, 1, 0x3000, 0xFFEF, 36)
    struct.pack_into(">2L", font, font.index(b"cmap") + 8, len(font), len(table))
    return bytes(font + table)


@pytest.mark.parametrize("layout", ["", "--projector"])
def test_japanese_is_embedded_whatever_fonts_the_machine_has(layout, monkeypatch, capsys):
    monkeypatch.setenv("LANGUAGE", "ja")
    pdf = make(f"--count 1 {layout}")
    fonts = {name.decode() for name in re.findall(rb"/BaseFont /(?:\w+\+)?([A-Za-z]+)", pdf)}
    assert fonts == {"Helvetica", "Symbol", "NotoSansCJKjp"}
    assert pdf.count(b"/FontFile2") == pdf.count(b"/Subtype /TrueType") > 0
    assert capsys.readouterr().err == ""


def test_a_redrawn_character_looks_as_it_does_in_the_pictures():
    embedded = pdfmetrics.getFont(font_for("数あ")).face.makeSubset([ord("数"), ord("あ")])
    redrawn = ttLib.TTFont(io.BytesIO(embedded))
    original = ttLib.TTFont(font_file())
    for glyph, character in zip(redrawn.getGlyphOrder()[1:], "数あ", strict=True):
        ours, theirs = AreaPen(), AreaPen()
        redrawn.getGlyphSet()[glyph].draw(ours)
        original.getGlyphSet()[original.getBestCmap()[ord(character)]].draw(theirs)
        # The two kinds of font go round an outline in opposite directions.
        assert -ours.value == pytest.approx(theirs.value, rel=0.01)


def test_a_font_can_be_named_but_must_have_japanese(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "ja")
    Path("mine.ttf").write_bytes(japanese_font())
    pdf = make("--count 1 --font mine.ttf")
    assert b"/FontFile2" in pdf and b"NotoSans" not in pdf
    assert main(["worksheet", "--font", str(LATIN_FONT)]) == 2


def slides(options):
    """For each puzzle: itself, its page's text, its solutions, and the text of their page."""
    shown = list(pages(make(f"--projector {options}")))
    for question, answers in zip(shown[::2], shown[1::2], strict=True):
        *dice, _, target = answers[2].split()
        sums = [line for line in answers if re.fullmatch(r"[\d ()+×÷-]{9,}", line)]
        yield Puzzle(tuple(map(int, dice)), int(target)), question, sums, answers


def test_the_projector_has_the_sheets_puzzles_each_before_as_many_solutions_as_fit():
    options = "--count 8 --seed 4"
    *_, key = pages(make(options))
    shown, counts = list(slides(options)), []
    assert [puzzle for puzzle, *_ in shown] == [puzzle for puzzle, *_ in rows(key)]
    for puzzle, question, sums, answers in shown:
        solutions = [str(each).replace("−", "-") for each in solve(puzzle)]
        assert f"→ {puzzle.target}" in question and not set(question) & set(solutions)
        assert sums == solutions[:17]
        more = re.search(r"There \w+ (\d+) more", " ".join(answers))
        assert len(sums) + (int(more[1]) if more else 0) == len(solutions)
        counts.append(len(solutions))
    assert min(counts) < 17 < max(counts)


def test_projected_solutions_keep_to_the_operators_and_are_all_different():
    for puzzle, question, sums, answers in slides("--count 4 --operators +-x --seed 1"):
        assert "÷" not in "".join(question + answers)
        keys = {judge(each, puzzle).key for each in sums}
        assert len(keys - {None}) == len(sums) > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--count 501", "from 1 to 500"),
        ("--seed -1", "--seed must be"),
        ("--max-target 10", "--max-target must be a whole number from 11"),
        ("--operators +-^", "--operators takes"),
        ("--operators + - README.md", "--operators takes"),
        ("--operators ,", "--operators takes"),
        ("--operators " + "+" * 101, "--operators takes"),
        ("--operators +- --needs-fractions", "Only division"),
        ("--operators -", "No puzzle fits --operators -."),
        ("--font missing.ttf", "There is no file"),
        ("--font .", "cannot be used"),
        ("-o jamaica.db", "does not end in .pdf"),
        ("--count 1 -o nowhere/sheet.pdf", "There is no folder"),
    ],
)
def test_a_bad_option_is_explained_and_writes_nothing(options, message, folder, capsys):
    assert main(["worksheet", *options.split()]) == 2
    assert message in capsys.readouterr().err
    assert not list(folder.iterdir())


def test_too_few_puzzles_says_how_many_fit(capsys):
    assert main(["worksheet", "--needs-fractions", "--count", "65"]) == 2
    assert "Only 64 puzzles fit --needs-fractions. Use --count 64" in capsys.readouterr().err


def test_without_the_extra_it_says_how_to_install_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "reportlab", None)
    assert main(["worksheet"]) == 2
    assert "pip install fonttools reportlab" in capsys.readouterr().err


def test_a_full_disk_leaves_the_old_sheet_and_nothing_else(folder, monkeypatch, capsys):
    old, write = make("--count 1"), Path.write_bytes

    def fill_up(path, data):
        write(path, data[:100])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    assert main(["worksheet", "--count", "2", "-o", "sheet.pdf"]) == 2
    assert "No space left" in capsys.readouterr().err
    assert [file.read_bytes() for file in folder.iterdir()] == [old]
