import re

import pytest

from renderers.answer.composer import compose
from renderers.check import markdown
from renderers.quantities.formatting import as_given, column_decimals, in_column, show
from renderers.widget import Context


def column(values, unit=""):
    return [in_column(value, {"digits": column_decimals(values, unit), "plain": False}, "en") for value in values]


def written(block):
    answer = compose(block, Context(language="en"))
    [(_, widget)] = answer.widgets
    return answer.say, markdown(widget)


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (81 / 8, "", "10.13"),
        (-1.005, "", "-1.01"),
        (0.999, "", "0.999"),
        (-0.99996, "", "-0.99996"),
        (99.996, "%", "99.996%"),
        (0.1 * 3 / 0.3 - 2e-16, "", "1"),
        (3.21049e-31, "", "3.21E-31"),
        (13950, "$000", "$13,950k"),
        (-2.5, "£m", "-£2.5m"),
        (4, "$ millions", "$4 million"),
        (13950, "'000", "13,950 ('000)"),
    ],
)
def test_a_number_is_written_to_suit_it(value, unit, text):
    assert show(value, unit, "en") == text


@pytest.mark.parametrize(
    ("values", "unit", "texts"),
    [
        ([81 / 8, 100 / 3], "", ["10.13", "33.33"]),
        ([1 - 1 / 2700, 1 / 3], "", ["0.9996", "0.3333"]),
        ([3.21049e-31, 0.04, 1 / 3], "", ["3.21E-31", "0.04", "0.3333"]),
        ([94_920, 99_654.4, 1e-12], "USD", ["94,920.00", "99,654.40", "0.00"]),
    ],
)
def test_a_column_rounds_as_prose_does_and_hides_no_value(values, unit, texts):
    assert column(values, unit) == texts


def test_a_given_number_keeps_all_its_digits():
    given = [1234567890123.45, 6.62607015e-34]
    assert [show(value, "", "en", as_given(value, "")) for value in given] == ["1,234,567,890,123.45", "6.62607015E-34"]


def test_round_gives_the_decimals_that_it_names():
    say, card = written("```calculator\nx = 37.3\ny = ROUND(x,2) | Y\n```\n{=y} and {=ROUND(x*2,2)}")
    assert say == "37.30 and 74.60" and "**37.30**" in card


def test_a_schedule_gives_all_its_money_the_same_decimals():
    _, card = written("```calculator\nrise = 4734.4\nn = 0 to 1 step 1\npay = 94920+n*rise | Pay (USD)\n```")
    assert re.findall(r"\$[\d,.]+", card) == ["$94,920.00", "$99,654.40"]


def test_a_year_that_is_an_input_is_not_grouped():
    assert ": 1985" in written("```calculator\nborn = 1985 | Birth year\nage = 2030-born | Age\n```")[1]
