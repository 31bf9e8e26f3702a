"""Seeded random answers, typed and worked in random ways."""

import random
import re
from collections import Counter
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from solver.expression import Step, show, value
from solver.judge import Kind, judge
from solver.keys.canonical import core_key
from solver.puzzle import Puzzle, Rules
from tests.support.decorations import WORDS, WRAPPINGS
from tests.support.verdicts import PIECES, check_verdict, is_right, worked

PUZZLE = Puzzle((2, 2, 4, 5, 6), 23)
ALL_RULES = [
    Rules(fractions, negatives) for fractions in (False, True) for negatives in (False, True)
]
SPELLINGS = {
    "+": ["+", "＋", "➕"],
    "−": ["-", "−", "–", "ー", "➖"],
    "×": ["*", "\\*", "x", "X", "×", "·", "✖️", "＊"],
    "÷": ["/", "÷", ":", "➗", "／"],
    "=": ["=", "＝"],
    " ": ["", "", " ", "\u3000", "\u200b"],
    **{str(n): [str(n), str(n), chr(ord("０") + n), f"{n}\ufe0f\u20e3"] for n in range(10)},
}

DICTATIONS = [
    {
        "+": [" plus ", " add "],
        "−": [" minus ", " take away "],
        "×": [" times ", " multiplied by "],
        "÷": [" divided by ", " over "],
        "=": [" is ", " equals ", " makes "],
        **{
            str(n): [str(n), word, word.title()]
            for n, word in enumerate(["one", "two", "three", "four", "five", "six"], 1)
        },
    },
    {
        "+": ["たす", "足す", "プラス"],
        "−": ["ひく", "引く", "マイナス"],
        "×": ["かける", "掛ける", "カケル"],
        "÷": ["わる", "割る"],
        "=": ["は", "イコール"],
        **{str(n): [str(n), word] for n, word in enumerate("一二三四五六", 1)},
    },
    {"×": ["\\times ", "\\cdot "], "÷": ["\\div "], "(": ["\\left("], ")": ["\\right)"]},
]


def random_expression(rng, dice):
    pool = list(dice)
    while len(pool) > 1:
        rng.shuffle(pool)
        pool.append(Step(pool.pop(), rng.choice("++−××÷"), pool.pop()))
    return pool[0]


def right_answers(rng, count, target=None):
    """Random expressions with a puzzle and rules under which each is right."""
    while count:
        dice = rng.choices(range(1, 7), k=5)
        expression, rules = random_expression(rng, dice), rng.choice(ALL_RULES)
        try:
            made = value(expression)
        except ZeroDivisionError:
            continue
        puzzle = Puzzle(dice, target or max(1, int(made)))
        if made == puzzle.target and is_right(expression, puzzle, rules):
            count -= 1
            yield expression, puzzle, rules


@cache
def answers_that_make_23():
    """Few random expressions do, so the tests share one list."""
    return list(right_answers(random.Random(0), 200, target=23))


def typed(rng, text):
    brackets = str.maketrans("()", rng.choice(["()", "()", "[]", "{}", "（）"]))
    return "".join(rng.choice(SPELLINGS.get(c, [c])) for c in text).translate(brackets)


def dictated(rng, text):
    words = rng.choice(DICTATIONS)
    return re.sub(r"\d+|.", lambda match: rng.choice(words.get(match[0], [match[0]])), text)


def single_steps(expression, *, brackets):
    """One step for each sign, as a worked solution is printed."""
    if isinstance(expression, int):
        return []
    left, right, made = (
        f"({number})" if brackets and number % 1 else str(number)
        for number in map(value, (expression.left, expression.right, expression))
    )
    earlier = [
        single_steps(part, brackets=brackets) for part in (expression.left, expression.right)
    ]
    return [*earlier[0], *earlier[1], f"{left} {expression.operator} {right} = {made}"]


def carried_on(rng, lines):
    text, previous = "", None
    for line, result in lines:
        text += rng.choice([", ", "\n", " then ", " → "]) if text else ""
        is_one_sign = sum(map(line.count, "+−×÷")) == 1
        carries = is_one_sign and previous and line.startswith(previous + " ")
        text += line.removeprefix(previous + " ") if carries else line
        text += rng.choice(["", f" = {result}"])
        previous = result
    return text


def in_steps(rng, expression):
    """Working for the expression, with a random choice of its steps written out on their own."""
    lines = []

    def written(node, *, whole=False):
        if isinstance(node, int):
            return str(node)
        line = f"{written(node.left)} {node.operator} {written(node.right)}"
        if not whole and rng.random() < 0.3:
            return f"({line})"
        result = str(value(node)).replace("-", "−").replace("/", "÷")
        lines.append((line, result))
        return result if result.isdigit() else f"({result})"

    written(expression, whole=True)
    return lines


def joined(rng, lines):
    text, previous = "", None
    for line, result in lines:
        if previous and line.startswith(previous + " ") and rng.random() < 0.7:
            text += line.removeprefix(previous)
        else:
            text += (rng.choice([", ", "; ", "\n", "、"]) if text else "") + line
        text += f" = {result}"
        previous = result
    return text


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(max_size=320))
def test_no_unicode_makes_the_judge_raise(text):
    check_verdict(text, PUZZLE, Rules())
    check_verdict(f"2+4{text}5", PUZZLE, Rules())


def test_no_jumble_makes_the_judge_raise_or_accept_a_wrong_answer():
    rng = random.Random(1)
    texts = ("".join(rng.choices(PIECES, k=rng.randint(1, 14))) for _ in range(3_000))
    kinds = Counter(check_verdict(text, PUZZLE, rng.choice(ALL_RULES)).kind for text in texts)
    assert min(kinds[kind] for kind in (Kind.CORRECT, Kind.UNREADABLE, Kind.WRONG_DICE)) > 10


def test_a_right_answer_is_the_same_solution_however_it_is_typed_and_decorated():
    rng = random.Random(2)
    for expression, puzzle, rules in answers_that_make_23()[:150]:
        for around in rng.sample(WRAPPINGS + WORDS, 15):
            text = around.replace("…", typed(rng, show(expression)))
            assert judge(text, puzzle, rules).key == core_key(expression), text


def test_a_right_answer_stays_right_when_worked_in_steps():
    rng = random.Random(3)
    for expression, puzzle, rules in right_answers(rng, 300):
        around = rng.choice(["…", "||…||", f"{puzzle.target} = …", "ok: … 🎉", "答えは…です"])
        text = around.replace("…", typed(rng, joined(rng, in_steps(rng, expression))))
        assert check_verdict(text, puzzle, rules).kind is Kind.CORRECT, text


def test_one_false_result_spoils_right_working():
    rng = random.Random(4)
    for expression, puzzle, rules in right_answers(rng, 500):
        lines = in_steps(rng, expression)
        index = rng.randrange(len(lines))
        lines[index] = lines[index][0], "9999"
        text = ", ".join(f"{line} = {result}" for line, result in lines)
        assert judge(text, puzzle, rules).kind is not Kind.CORRECT, text


def test_no_decoration_makes_a_wrong_answer_right():
    rng = random.Random(5)
    for right, puzzle, rules in answers_that_make_23()[:150]:
        extra, operator = rng.randint(1, 6), rng.choice("+−×÷")
        wrong = [
            f"{extra} {operator} {show(right)}",
            f"{show(right)} {operator} {extra}",
            show(Step(extra, operator, right)),
        ]
        if not is_right(other := random_expression(rng, puzzle.dice), puzzle, rules):
            wrong.append(show(other))
        for answer in wrong:
            for around in rng.sample(WRAPPINGS + WORDS, 6):
                text = around.replace("…", typed(rng, answer))
                assert judge(text, puzzle, rules).kind is not Kind.CORRECT, text


def test_any_expression_in_the_dice_gets_the_first_verdict_that_applies():
    rng = random.Random(6)
    for _ in range(2_000):
        dice, rules = rng.choices(range(1, 7), k=5), rng.choice(ALL_RULES)
        expression = random_expression(rng, dice)
        try:
            steps = worked(expression)
        except ZeroDivisionError:
            target, expected = 23, Kind.DIVISION_BY_ZERO
        else:
            target = max(1, int(steps[-1]))
            faults = {
                Kind.WRONG_VALUE: steps[-1] != target,
                Kind.NEGATIVE_STEP: not rules.negatives and min(steps) < 0,
                Kind.FRACTION_STEP: not rules.fractions and any(s % 1 for s in steps),
            }
            expected = next((kind for kind, applies in faults.items() if applies), Kind.CORRECT)
        verdict = judge(typed(rng, show(expression)), Puzzle(dice, target), rules)
        assert (verdict.kind, verdict.expression) == (expected, expression)


def test_a_dictated_answer_is_the_same_solution_and_a_dictated_mistake_never_wins():
    rng = random.Random(7)
    for right, puzzle, rules in right_answers(rng, 300):
        around = rng.choice(["…", "I got … yay", "答えは…です", "try 2: …"])
        text = around.replace("…", dictated(rng, show(right)))
        assert judge(text, puzzle, rules).key == core_key(right), text
        extra, operator = rng.randint(1, 6), rng.choice("+−×÷")
        for wrong in (f"{extra} {operator} {show(right)}", f"{show(right)} {operator} {extra}"):
            text = around.replace("…", dictated(rng, wrong))
            assert not judge(text, puzzle, rules).correct, text


def test_steps_in_any_order_or_carried_on_or_dictated_stay_right():
    rng = random.Random(8)
    for right, puzzle, rules in right_answers(rng, 400):
        lines = in_steps(rng, right)
        shuffled = [" = ".join(line[:: rng.choice([1, -1])]) for line in lines]
        rng.shuffle(shuffled)
        spoken = dictated(rng, ", ".join(map(" = ".join, lines)))
        assert judge(text := carried_on(rng, lines), puzzle, rules).correct, (text, puzzle)
        for text in (", ".join(shuffled), spoken):
            assert core_key(right) in judge(text, puzzle, rules).keys, (text, puzzle)


def test_a_solution_printed_one_step_at_a_time_is_read_back_as_itself():
    rng = random.Random(9)
    for right, puzzle, rules in right_answers(rng, 600):
        text = rng.choice([", ", "\n"]).join(single_steps(right, brackets=rng.random() < 0.5))
        assert core_key(right) in judge(text, puzzle, rules).keys, (text, puzzle)


def test_slashes_between_steps_keep_a_right_answer_right_and_a_wrong_one_wrong():
    rng = random.Random(12)
    for right, puzzle, rules in answers_that_make_23():
        steps = single_steps(right, brackets=True)
        if not rules.negatives and not rules.fractions:
            assert judge(" / ".join(steps), puzzle, rules).correct, (steps, puzzle)
        steps.insert(rng.randrange(5), "7 + 90 = 97")
        assert not judge(" / ".join(steps), puzzle, rules).correct, (steps, puzzle)


def test_steps_with_a_die_too_many_or_too_few_never_win_in_any_order():
    rng = random.Random(10)
    for right, puzzle, rules in right_answers(rng, 400):
        lines = single_steps(right, brackets=True)
        rng.shuffle(lines)
        dice = list(puzzle.dice)
        index = rng.randrange(5)
        dice[index] = 97
        assert not judge(", ".join(lines), Puzzle(dice, puzzle.target), rules).correct, lines
        text = carried_on(rng, in_steps(rng, right)) + f", {rng.choice('+×÷')} {rng.randint(1, 6)}"
        assert not judge(text, puzzle, rules).correct, (text, puzzle)


def test_of_several_tries_a_right_one_counts_and_wrong_ones_do_not_add_up():
    rng = random.Random(11)
    for right, puzzle, rules in answers_that_make_23():
        others = [random_expression(rng, puzzle.dice) for _ in range(3)]
        tries = [show(other) for other in others if not is_right(other, puzzle, rules)]
        between = rng.choice([", ", "\n", " or ", "\n*", " no wait ", "; "])
        assert not judge(between.join(tries), puzzle, rules).correct, tries
        tries.insert(rng.randint(0, len(tries)), show(right))
        assert judge(between.join(tries), puzzle, rules).key == core_key(right), (between, tries)
