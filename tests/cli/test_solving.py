import argparse
import json
import shlex

import pytest

from bot.cli import solving
from bot.present.language import language
from bot.present.reply import Problem

t = language("en")


@pytest.fixture
def run(capsys):
    def run(line):
        parser = argparse.ArgumentParser(prog="jamaica")
        solving.register(parser.add_subparsers(), t)
        args = parser.parse_args(shlex.split(line))
        return args.run(args, t), capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    "puzzle",
    [
        "2 2 4 5 6 23",
        "22456 23",
        "2,2,4,5,6 23",
        "6,5,4,2,2,23",
        "'2 2 4 5 6 → 23'",
        "２２４５６ ２３",
    ],
)
def test_solve_lists_every_solution_under_the_level(run, puzzle):
    code, out = run(f"solve {puzzle}")
    heading, *lines = out.splitlines()
    level = json.loads(run("solve 22456 23 --json")[1])["level"]
    assert (code, heading) == (0, f"2 2 4 5 6 → 23 ({level}) has 17 solutions, easiest first:")
    assert len(lines) == 17 and "4 × (6 − 2) + 2 + 5" in out and "`" not in out


def test_solve_says_when_fractions_would_help_and_when_nothing_would(run):
    assert "add --fractions" in run("solve 3 3 8 8 24")[1]
    assert "8 ÷ (3 − 8 ÷ 3)" in run("solve 3 3 8 8 24 --fractions")[1]
    assert "no solution, even with fractions" in run("solve 11111 66")[1]


def test_solve_as_json(run):
    assert json.loads(run("solve --json 3 3 8 8 24")[1]) == {
        "dice": [3, 3, 8, 8],
        "target": 24,
        "fractions": False,
        "negatives": False,
        "level": None,
        "score": None,
        "solutions": [],
        "fractions_would_help": True,
    }
    [solution] = json.loads(run("solve --json 3 3 8 8 24 --fractions")[1])["solutions"]
    assert solution == {"expression": "8 ÷ (3 − 8 ÷ 3)", "key": "8/(3-8/3)"}


def test_check_exits_0_for_a_right_answer_and_1_for_any_other(run):
    assert run("check 22456 23 '4(6-2)+2+5'") == (0, "Correct: 4 × (6 − 2) + 2 + 5 makes 23.\n")
    assert run("check 2 2 4 5 6 23 2+2+4+5+6") == (1, "2 + 2 + 4 + 5 + 6 makes 19, not 23.\n")
    assert run("check 2 2 4 5 6 23 hello")[0] == 1


def test_check_tells_the_fault_of_arithmetic_that_chat_would_ignore(run):
    assert "Left out: 2 2 5" in run("check 22456 23 4*6")[1]
    assert json.loads(run("check 22456 23 4*6 --json")[1])["kind"] == "not_an_answer"


@pytest.mark.parametrize(
    "line",
    [
        "check --negatives 22456 23 -5+4*6+2+2",
        "check 22456 23 --negatives -5+4*6+2+2",
        "check 22456 23 '-(5-4*6)+2+2' --negatives",
        "check 22456 23 --negatives -- -5+4*6+2+2",
    ],
)
def test_an_answer_may_start_with_a_minus_wherever_the_options_stand(run, line):
    assert run(line)[0] == 0
    assert run(line.replace("--negatives", ""))[0] == 1


def test_check_as_json(run):
    code, out = run("check 22456 23 5/2*6+4*2 --json")
    assert code == 1
    assert json.loads(out) == {
        "dice": [2, 2, 4, 5, 6],
        "target": 23,
        "fractions": False,
        "negatives": False,
        "kind": "fraction_step",
        "correct": False,
        "expression": "5 ÷ 2 × 6 + 4 × 2",
        "key": None,
        "solution": None,
        "step": "5 ÷ 2",
        "value": "5/2",
        "claimed": None,
        "unused": [],
        "reused": [],
        "invented": [],
        "joined": [],
        "left_over": [],
        "left_to_right": False,
        "fault": None,
        "position": None,
    }
    right = json.loads(run("check 22456 23 5+2+4*[6-2] --json")[1])
    assert right["solution"] == "4 × (6 − 2) + 2 + 5"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve", "dice and then the target"),
        ("solve 22456", "dice and then the target"),
        ("solve 2 two 4", "^two is not a whole number"),
        ("solve 2 -2 4", "^-2 is not a whole number"),
        ("solve 1 2 3 4 5 6 23", "2 to 5 numbers before the target, not 6"),
        ("solve 4 24", "2 to 5 numbers before the target, not 1"),
        ("solve 100 2 24", "from 1 to 99, not 100"),
        ("solve 4 6 10000", "from 1 to 9,999, not 10000"),
        ("solve 4 6 " + "9" * 5_000, "dice and then the target"),
        ("check 2 2 4 5 6 23", "answer in quotes"),
        ("check 22456 23 4 x 6 - 5 + 2 + 2", "answer in quotes"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_puzzle_is_refused_with_the_cause(run, line, cause):
    with pytest.raises(Problem, match=cause):
        run(line)


@pytest.mark.parametrize(("option", "code"), [("--help", 0), ("--fractionz", 2)])
def test_options_after_the_numbers_are_still_checked(run, option, code):
    with pytest.raises(SystemExit) as stopped:
        run(f"solve 22456 23 {option}")
    assert stopped.value.code == code


def test_solve_shows_the_steps_when_asked(run):
    assert run("solve 3 3 8 8 24 --steps --fractions")[1].splitlines()[1:] == [
        "1. 8 ÷ (3 − 8 ÷ 3)",
        "   8 ÷ 3 = 8/3, 3 − (8/3) = 1/3, 8 ÷ (1/3) = 24",
    ]
    assert json.loads(run("solve --steps --json 4 6 24")[1])["solutions"] == [
        {
            "expression": "4 × 6",
            "key": "4*6",
            "steps": [{"left": "4", "operator": "×", "right": "6", "result": "24"}],
        }
    ]
