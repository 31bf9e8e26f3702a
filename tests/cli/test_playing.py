import io
import os
import re
import subprocess
import sys
import time

import pytest
from rich.cells import cell_len

from bot.cli import main
from bot.cli.console import STAND_INS
from bot.present.console.terminal import COMMANDS, command
from bot.present.console.wrapping import wrapped
from bot.present.language import language
from bot.present.play.feedback import Mark
from solver import Rules, solve
from tests.support.world import ANOTHER, PUZZLE, RIGHT, WRONG, Dice

BY_HAND = "--dice 22456 --target 23"


@pytest.fixture(autouse=True)
def surroundings(monkeypatch, tmp_path, sqlite_url):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setenv("DATABASE_URL", sqlite_url)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)


class Keyboard:
    """Types its lines. Before the first of them, `thinks` seconds go by."""

    def __init__(self, lines, thinks):
        self._lines, self._thinks = io.StringIO("".join(f"{line}\n" for line in lines)), thinks
        self._began = self._now = time.time_ns()
        self._slept = 0

    def time_ns(self):
        return self._now + self._slept

    async def sleep(self, seconds):
        self._slept += round(seconds * 10**9)

    def readline(self, limit):
        self._now = self._began + self._thinks * 10**9
        return self._lines.readline(limit)

    def isatty(self):
        return False


@pytest.fixture
def play(monkeypatch, capsys):
    """Type the lines into a game whose every roll is 2 2 4 5 6 → 23, and return its output."""
    dice = Dice()
    dice.loaded = PUZZLE
    monkeypatch.setattr("bot.cli.playing.SystemRandom", lambda: dice)

    def play(options, *lines, thinks=0):
        keyboard = Keyboard(lines, thinks)
        monkeypatch.setattr(sys, "stdin", keyboard)
        monkeypatch.setattr("bot.cli.playing.time", keyboard)
        monkeypatch.setattr("asyncio.sleep", keyboard.sleep)
        assert main(["play", "--name", "Ann", *options.split()]) == 0
        return capsys.readouterr().out

    return play


def test_a_roll_is_drawn_judged_and_won(play):
    out = play("", "hello", WRONG, "hint", RIGHT)
    assert "│ ●   ● │" in out
    assert "2 2 4 5 6 → 23\nBlack dice 20 + 3 · Medium · 3 points" in out
    assert "You have 2 min." in out
    assert "an answer looks like" in out
    assert "❌ 2 + 2 + 4 + 5 + 6 makes 19, not 23." in out
    assert "+2 points\n4 × (6 − 2) + 2 + 5 = 23\nPress Enter to play again" in out
    assert "**" not in out


def test_points_are_kept_from_one_game_to_the_next_unless_the_roll_was_set_by_hand(play):
    assert "No points yet" in play(BY_HAND, RIGHT, "scores")
    play("", RIGHT, "", ANOTHER)
    assert "🥇 Ann · 6 points" in play("", "scores")


def test_quit_ends_the_game_before_the_input_does(play):
    assert "wins" not in play("", " QUIT ", RIGHT)


def test_giving_up_shows_a_solution_which_then_claims_nothing(play):
    out = play("", "give up", RIGHT, "hint")
    assert "The easiest of 17 solutions" in out
    assert out.count("No round is open. Press Enter") == 2


def test_a_match_plays_its_rounds_and_ends_on_a_podium(play):
    out = play("--match 3", RIGHT, "giveup", "ｈｉｎｔ", RIGHT)
    assert "After round 2: Ann 3" in out
    assert "Ann wins the match!\n🥇 Ann · 5 points" in out


def test_a_hunt_gives_a_point_for_each_idea_and_shows_what_was_missed(play):
    out = play("--hunt", RIGHT, "2+5+4*(6-2)", ANOTHER, "stop", "scores")
    assert "You have 5 min." in out
    assert "🔁 Right, but you've already found it" in out
    assert "2 of 17 found\n🥇 Ann · 2 points\nNobody found:" in out
    assert out.endswith("🥇 Ann · 2 points ←\n")


def test_a_hunt_set_by_hand_counts_solutions_and_ends_when_all_are_found(play):
    out = play(f"--hunt {BY_HAND}", *solve(PUZZLE, Rules()))
    assert "17 of 17 found\n🥇 Ann · 17 solutions\nPress Enter" in out


def test_looking_sits_the_player_out_and_leaves_the_round_open(play):
    out = play("--hunt", RIGHT, "solutions", ANOTHER, "giveup")
    assert "4 × (6 − 2) + 2 + 5 ✅ Ann" in out
    assert "To end it, type: giveup\n👀 You're sitting this roll out" in out
    assert "1 of 17 found\n🥇 Ann · 1 point\nNobody found:" in out


def test_enter_shows_a_quiet_hunt_again_with_the_time_left(play):
    out = play("--hunt", "", thinks=180)
    assert "You have 2 min." in out
    assert "The hunt is over" not in out


def test_an_answer_after_the_deadline_is_too_late(play):
    out = play("--seconds 10", RIGHT, thinks=11)
    assert "⏰ Right, but 2 2 4 5 6 → 23 had already closed." in out


def test_time_runs_out_while_the_game_waits_for_a_line(play, monkeypatch):
    monkeypatch.setattr("bot.game.rules.timing.IN_FLIGHT", -10_000)
    assert "Time's up" in play("--seconds 10")


def test_the_welcome_lists_every_word_that_can_be_typed(play):
    assert ", ".join(COMMANDS) in play("")


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--match 51", "--match must be a whole number from 1 to 50."),
        ("--seconds 9", "from 10 to 3,600"),
        ("--match --target 23", "not a match"),
        ("--dice 227", "five white dice"),
        ("--dice 11111 --target 66", "no solution"),
        ("--dice 22446 --target 33", "Add --fractions"),
        ("--hunt --dice 22224 --target 13", "at least 5 solutions"),
    ],
)
def test_a_game_that_cannot_start_says_what_to_change(options, advice, capsys):
    assert main(["play", *options.split()]) == 2
    assert advice in capsys.readouterr().err


def test_the_game_follows_the_locale_and_takes_japanese_words_and_signs(play, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "ja_JP.UTF-8")
    out = play("", "ヒント", "４×（６ー２）＋２＋５", "得点", "おわり", "ふる")
    assert "ヒント 1/3" in out
    assert out.endswith("🥇 Ann · 2点 ←\n")


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        (
            "hint",
            "ひんと ヒント ﾋﾝﾄ ｈｉｎｔ ひんｔ hinto ヒント？ ひんとー！ 「ひんと」 ・ひんと /hint",
        ),
        ("solutions", "解き方 ときかた トキカタ とき方 ﾄｷｶﾀ"),
        ("giveup", "ぎぶあっぷ ｷﾞﾌﾞｱｯﾌﾟ ギブ・アップ skip すきっぷ"),
        ("roll", "ふる フル 振る again もう１回"),
        ("stop", "すとっぷ ｽﾄｯﾌﾟ ＳＴＯＰ"),
        ("scores", "得点 とくてん leaderboard"),
        ("help", "あそびかた ヘルプ ? ？"),
        ("quit", "おわり オワリ 終わり。 終了 ｑ"),
        (None, "ひん 1+2 . ー / hints"),
    ],
)
def test_a_command_is_known_in_every_script_whatever_the_games_language(name, spellings):
    for t in map(language, ("en", "ja")):
        assert {word: command(t, word) for word in spellings.split()} == dict.fromkeys(
            spellings.split(), name
        )


@pytest.mark.parametrize("code", ["en", "ja"])
@pytest.mark.parametrize(("columns", "rows_of_dice"), [(34, 0), (60, 10), (80, 5)])
def test_on_a_screen_every_line_fits_and_no_word_or_sum_is_broken(
    code, columns, rows_of_dice, play, monkeypatch
):
    monkeypatch.setenv("LANGUAGE", code)
    monkeypatch.setenv("COLUMNS", str(columns))
    piped = play(BY_HAND, "hello", WRONG, "giveup")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")  # So that there are no codes for colours.
    shown = play(BY_HAND, "hello", WRONG, "giveup")
    assert max(map(cell_len, shown.splitlines())) < columns < max(map(cell_len, piped.splitlines()))
    assert len(re.findall("^[┌│└╔║╚]", shown, re.MULTILINE)) == rows_of_dice
    whole = r"\d[\d ()+−×÷=→]+[\d)]|[A-Za-z]+|[ァ-ー]+|解き方|[一-鿿]+"
    before, after = (re.findall(whole, re.sub(".*[│║].*", "", out)) for out in (piped, shown))
    assert after == before


def test_a_phrase_wider_than_the_screen_is_broken_but_not_before_its_full_stop():
    assert wrapped("つかいきりましょう。", 18, cell_len) == "つかいきりましょ\nう。"
    assert wrapped("a unbreakable b", 5, len) == "a\nunbreakable\nb"


@pytest.mark.parametrize(
    "options",
    [
        "--match x",
        "--difficulty x",
        "--x",
        "--hunt --practice",
        "--seed",
        "--dice",
        "--d",
        "--hunt=x",
    ],
)
def test_a_bad_command_line_is_explained_in_the_players_language(options, monkeypatch, capsys):
    monkeypatch.setenv("LANGUAGE", "ja")
    with pytest.raises(SystemExit, match="2"):
        main(["play", *options.split()])
    said = capsys.readouterr().err
    words = set(re.findall(r"(?<![-\w])[a-z]{2,}", said.splitlines()[-1]))
    assert said.startswith("使い方: ")
    assert words <= {"jamaica", "play", "easy", "medium", "hard", "expert"}


def test_a_console_that_is_not_utf_8_gets_ascii_and_is_told_of_bytes_that_it_lacks():
    done = subprocess.run(
        [sys.executable, "-m", "bot", "play", *BY_HAND.split()],
        input=f"{WRONG}\nhint\n4×(6-2)+2+5\n4*(6-2)+2+5".encode("latin-1"),
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
    )
    out = done.stdout.decode("ascii")
    assert (done.returncode, done.stderr) == (0, b"")
    for part in ("| o   o |", "2 2 4 5 6 -> 23", "[X] 2 + 2", "[OK]", "4 * (6 - 2) + 2 + 5 = 23"):
        assert part in out
    assert "not in this terminal's encoding, ascii" in out
    assert out.count("?") == 1 and "make 11?" in out  # the hint's question, and no lost character
    assert "\n " not in out


def test_every_mark_has_a_stand_in_of_its_own():
    marks = list(Mark)
    stand_ins = {STAND_INS[mark[0]] for mark in marks}
    assert len(stand_ins) == len(marks)
    assert "".join(STAND_INS.values()).isascii()


def test_run_with_no_token_fails_and_says_in_two_lines_how_to_get_one(capsys):
    assert main(["run"]) == 2
    message = capsys.readouterr().err
    assert "jamaica setup" in message
    assert len(message.splitlines()) == 2


def test_run_or_play_with_no_token_starts_the_terminal_game(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("giveup\n"))
    assert main(["run", "--or-play"]) == 0
    out = capsys.readouterr().out
    assert out.startswith("No DISCORD_TOKEN is set.") and "scripts/run setup" in out
    assert "Given up" in out


def test_practice_has_no_clock_and_ends_each_puzzle_with_its_steps(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", Keyboard(["hint", "giveup", "", "quit"], 0))
    assert main(["play", "--practice", "--seed", "1"]) == 0
    out = capsys.readouterr().out
    assert out.count("Easy · no points") == out.count("Take your time") == 2
    assert "Hint 1" in out and "Step by step" in out
