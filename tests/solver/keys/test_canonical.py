import ast

import pytest

from solver.expression import Negation, Step
from solver.keys.canonical import core_key

OPERATORS = {ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "÷"}


def tree(node):
    if isinstance(node, ast.BinOp):
        return Step(tree(node.left), OPERATORS[type(node.op)], tree(node.right))
    return Negation(tree(node.operand)) if isinstance(node, ast.UnaryOp) else node.value


def key(text):
    return core_key(tree(ast.parse(text, mode="eval").body))


# Keys are stored, so these exact texts are a promise.
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5+(6-2)*4+2", "4*(6-2)+2+5"),
        ("6-(5-3)", "3+6-5"),
        ("6/(4/2)", "2*6/4"),
        ("(2+3+4)*(3+2)", "(2+3)*(2+3+4)"),
        ("4*6+2*2*5", "2*2*5+4*6"),
    ],
)
def test_order_and_regrouping_do_not_matter(text, expected):
    assert key(text) == expected


@pytest.mark.parametrize(
    "text",
    ["5*6*1", "5*6/1", "5*6+4-4", "5*6*3/3", "5*6*(3-2)", "5*6+(2-2)*5", "(5+1-1)*6", "5/(1/6)"],
)
def test_padding_does_not_matter(text):
    assert key(text) == "5*6"


def test_the_group_with_the_most_dice_is_the_one_dropped():
    assert key("6+4+2*2-4") == "4+6"


@pytest.mark.parametrize(
    "text", ["2+5-4*(2-6)", "-4*(2-6)+2+5", "-(-2-5)+(-4)*(-6+2)", "2+5+-(2-6)*--4"]
)
def test_negative_brackets_are_turned_round(text):
    assert key(text) == "4*(6-2)+2+5"


@pytest.mark.parametrize("text", ["5*6+-(2-2)", "5*6-(1-1)*(2-3)", "-(1-1)-(2-2)+5*6"])
def test_a_negated_zero_is_still_padding(text):
    assert key(text) == "5*6"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["6+6+(2+3)/5", "6+6+5/(2+3)", "6+6+(5-2)/3", "6+6-2/(3-5)"], "(2+3)/5+6+6"),
        (["5*(4-6/2/3)", "(4-3*2/6)*5"], "5*(4-2*3/6)"),
        (["6*1+4/2/2", "6+2*2/4", "6+2/(4-2)"], "(2+2)/4+6"),
    ],
)
def test_a_quotient_that_makes_one_is_known_only_by_its_dice(texts, expected):
    assert {key(text) for text in texts} == {expected}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("2+2", "2*2"),
        ("2*(3+4)", "2*3+2*4"),
        ("5-3", "3-5"),
        ("2/2+6", "1+6"),
        ("(1+2)/3+6", "(2+3)/5+6"),
        ("(2+4)/3+6", "4/(4-2)+6"),
    ],
)
def test_nothing_else_is_merged(one, other):
    assert key(one) != key(other)


@pytest.mark.parametrize("text", ["6/(2-2)", "6/((2-2)/3)"])
def test_dividing_by_zero_has_no_key(text):
    with pytest.raises(ZeroDivisionError):
        key(text)
