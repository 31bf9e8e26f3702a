import pytest

from bot.game.results import AskedPuzzle, Listing
from bot.present import solutions as words
from bot.present.language import language
from bot.present.reply import fits
from solver import Puzzle, Rules, judge, solve

PUZZLE = Puzzle((2, 4, 5, 6, 6), 53)


def test_steps_are_one_line():
    (solution,) = (each for each in solve(PUZZLE) if each.key == "6*(4+6)-2-5")
    assert words.step_by_step(language("en"), solution) == (
        "Step by step: `4 + 6 = 10`, `10 × 6 = 60`, `60 − 2 = 58`, `58 − 5 = 53`"
    )


@pytest.mark.parametrize("locale", ["en", "ja"])
def test_the_judge_accepts_the_whole_line(locale):
    for solution in solve(PUZZLE):
        assert judge(words.step_by_step(language(locale), solution), PUZZLE).key == solution.key


@pytest.mark.parametrize("locale", ["en", "ja"])
def test_a_page_of_steps_fits_a_message_with_the_longest_names(locale):
    puzzle, rules = Puzzle((2, 3, 4, 5, 6), 12), Rules(fractions=True)
    finders = {each.key: ["_" * 32] * 4 for each in solve(puzzle, rules)}
    listing = Listing(AskedPuzzle(puzzle, rules, None), finders, True, True, None)
    for page in range(words.page_count(listing, steps=True)):
        assert (
            len(words.secret_solutions(language(locale), listing, page, steps=True).text) <= 2_000
        )


@pytest.mark.parametrize("locale", ["en", "ja"])
@pytest.mark.parametrize("name", ["Anne-Marie Featherstonehaugh", "_" * 32, "🎲" * 32])
def test_a_page_fits_a_message_after_a_big_party_and_still_names_a_finder(locale, name):
    puzzle, rules = Puzzle((2, 3, 4, 5, 6), 24), Rules()
    finders = {each.key: [name] * 4 for each in solve(puzzle, rules)}
    listing = Listing(AskedPuzzle(puzzle, rules, None), finders, True, True, None)
    for show in (words.solutions, words.secret_solutions):
        text = show(language(locale), listing, 0).text
        assert fits(text)
        assert text.count("✅") == words.PAGE


def test_a_list_of_finders_that_is_cut_short_says_so():
    first, second, *_ = solve(PUZZLE)
    finders = {first.key: ["A", "B", "C", "D"], second.key: ["E", "F", "G"]}
    listing = Listing(AskedPuzzle(PUZZLE, Rules(), None), finders, False, False, None)
    text = words.solutions(language("en"), listing, 0).text + "\n"
    assert "✅ A, B, C, …\n" in text and "✅ E, F, G\n" in text
