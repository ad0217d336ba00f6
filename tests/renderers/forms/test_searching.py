"""A table's search and filters find numbers as they are shown."""

import random

import pytest

from renderers.check import check
from renderers.forms import grid
from renderers.quantities import formatting
from renderers.widget import Context, SpecError


def table(unit, numbers, language="en"):
    spec = {"form": "table", "columns": ["Name", f"Size ({unit})"], "rows": [["x", number] for number in numbers]}
    return check(spec, Context(language=language))


def left_by(widget, **state):
    return [row[1] for row in grid.on_screen(widget, state).compiled["rows"]]


@pytest.mark.parametrize("language", ["en", "ko", "de", "fr", "en-IN"])
@pytest.mark.parametrize("unit", ["USD", "EUR", "KRW", "%"])
def test_any_cell_is_found_by_the_text_that_shows_it(language, unit):
    dice = random.Random(language + unit)
    divisor = dice.choice([1, 10, 7])
    numbers = [dice.randrange(-(10**size), 10**size) / divisor for size in (1, 2, 3, 4, 5, 6, 7, 8)]
    widget = table(unit, numbers, language)
    for number in numbers:
        text = formatting.show(number, unit, language, widget.compiled["columns"][1]["digits"])
        assert number in left_by(widget, search=text), text
        assert left_by(widget, filters={"1": text}) == [number], text


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("100-200", [100, 150.5]),
        ("100 to 1,500", [100, 150.5, 1500]),
        ("-10..100", [-5, 100]),
        ("..100", [-5, 100]),
        ("-5", [-5]),
        (">1000 <2000", [1500]),
        (">= $100, < $1,500.00", [100, 150.5]),
        (">", [-5, 100, 150.5, 1500]),
        ("about 100", []),
    ],
)
def test_a_range_is_read_as_people_type_it(typed, left):
    assert left_by(table("USD", [-5, 100, 150.5, 1500]), filters={"1": typed}) == left


def test_durations_sort_by_length_and_their_largest_is_no_number():
    waits = ["-01:00:00", "06:48:50", "21:59:29.5", "1 day 23:26:00", "2 days", "10 days 01:00:00", "1 month"]
    spec = {"form": "table", "columns": ["Name", "Wait"], "rows": [["x", wait] for wait in sorted(waits)]}
    assert left_by(check(spec, Context()), sort={"column": 1, "descending": False}) == waits
    with pytest.raises(SpecError, match="#VALUE!"):
        check(spec | {"say": "{=MAX(Wait)}"}, Context())


@pytest.mark.parametrize("cells", [["2025-01-01 09:13:28", "2025-01-02 10:00:00"], [True, False]])
def test_times_and_ticks_have_no_sum(cells):
    spec = {"form": "table", "columns": ["Name", "Late"], "rows": [["x", cell] for cell in cells]}
    with pytest.raises(SpecError, match="#VALUE!"):
        check(spec | {"say": "{=SUM(Late)}"}, Context())
