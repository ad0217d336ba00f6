"""A total that a table or a chart adds is the one that the records give, or there is none."""

import csv
import io
import random

import pytest

from renderers.check import check
from renderers.output.export import export
from renderers.widget import Context, SpecError
from tests.renderers.samples import answer, with_orders

PARTS = "SELECT region, sum(qty) AS n FROM orders"
WITH_TOTALS = [
    f"{PARTS} GROUP BY ROLLUP (region)",
    f"{PARTS} GROUP BY GROUPING SETS ((region), ())",
    f"{PARTS} GROUP BY 1 UNION ALL SELECT 'Everywhere', sum(qty) FROM orders ORDER BY 2 DESC",
    "Item | n\na | 0.1\nb | 0.2\nTotal | 0.3",
    "Item | n\na | 4\nb | 9\nSubtotal | 13\nc | 1\nd | 5\nSubtotal | 6",
]
WITHOUT = [
    f"{PARTS} WHERE region = 'East' GROUP BY 1 UNION ALL SELECT 'Other', sum(qty) FROM orders WHERE region <> 'East'",
    "Item | n\na | 30\nb | 20\nc | 50",
    "Item | n\nShell | 4\nBP | 9\nTotal | 7",
]


def last_widget(*blocks):
    return list(answer("\n".join(f"```{block}\n```" for block in blocks), with_orders()).widgets)[-1][1]


def adds(widget):
    found = [column["adds"] for column in widget.compiled["columns"]]
    assert [column["adds"] for column in check(widget.spec, Context()).compiled["columns"]] == found
    return found[-1]


@pytest.mark.parametrize("body", WITH_TOTALS + WITHOUT)
@pytest.mark.parametrize("totals", ["yes", "n"])
def test_rows_that_hold_their_own_totals_are_not_added_again(body, totals):
    assert adds(last_widget(f"table\ntotals: {totals}\n{body}")) is (body in WITHOUT)


@pytest.mark.parametrize("body", WITH_TOTALS)
def test_a_pie_of_them_is_sent_back(body):
    with pytest.raises(SpecError, match="rows of totals"):
        last_widget(f"chart\ntype: pie\n{body}")


@pytest.mark.parametrize(
    ("formula", "has_sum"),
    [
        ("PREV(x,0)+Cost", False),
        ("Cost-PREV(Cost,0)", True),
        ("Mean/1.609", False),
        ("ROUND(mean*2,1)+Cost", False),
        ("Mean*Orders", True),
        ("IF(Mean>2,Cost,0)", True),
        ("Cost/Orders*100", False),
        ("500*Cost/SUM(Cost)", True),
        ('COUNTIF(Cost,">"&Cost)+1', False),
        ("SUM(Cost)", False),
    ],
)
def test_a_computed_column_has_a_sum_if_its_formula_keeps_one(formula, has_sum):
    query = "SELECT region, sum(amount) Cost, count(*) Orders, avg(qty) Mean FROM orders GROUP BY 1 ORDER BY 1"
    table = f"table\nadd: x = {formula} | Result\n{query}"
    assert adds(last_widget(table)) is adds(last_widget(table, "table\nfrom: table1")) is has_sum


def test_a_computed_column_is_named_as_formulas_name_it():
    widget = last_widget("table\ntotals: pay\nadd: pay = Hours*12 | Wages\nName | Age | Hours\na | 34 | 8\nb | 19 | 5")
    assert [column["adds"] for column in widget.compiled["columns"]] == [False, False, False, True]


def test_a_waterfall_is_saved_with_its_subtotals():
    rng = random.Random(1)
    steps = [rng.randrange(-500, 900) for _ in range(9)]
    rows = [row for at, step in enumerate(steps) for row in [f"s{at} | {step}", f"t{at} |"][: 1 + at % 2]]
    widget = last_widget("\n".join(["chart", "type: waterfall", "subtotals: t1, t3, t5, t7", "Item | Amount", *rows]))
    saved = dict(csv.reader(io.StringIO(export(widget, "csv")[2].decode("utf-8-sig"))))
    assert [saved[f"t{at}"] for at in (1, 3, 5, 7)] == [str(sum(steps[: at + 1])) for at in (1, 3, 5, 7)]
