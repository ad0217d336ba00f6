"""A total that a table or a chart adds is the one that the records give, or there is none."""

import csv
import io
import random

import openpyxl
import pytest

from renderers.check import check
from renderers.output.export import export
from renderers.output.markdown import whole
from renderers.widget import Context, SpecError
from tests.renderers.samples import answer, reasons, with_orders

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


@pytest.mark.parametrize("body", WITH_TOTALS + WITHOUT)
@pytest.mark.parametrize(
    "text",
    [
        "```table\nBODY\n```\nIn all {=SUM(n)}.",
        "```chart\nBODY\n```\nAt most {=MAX(n*2)}.",
        "```table\nadd: part = n/SUM(n*2)\nBODY\n```",
        "```chart\nmark: AVERAGE(n)\nBODY\n```",
        "```table\nBODY\n```\n```calculator\nmiddle = PERCENTILE(n,0.5) | Middle\n```",
    ],
)
def test_a_formula_over_all_of_them_is_sent_back(body, text):
    if body in WITHOUT:
        assert list(answer(text.replace("BODY", body), with_orders()).widgets)
    else:
        assert "rows of totals" in reasons(text.replace("BODY", body), with_orders())


def test_a_formula_may_pick_among_them():
    figures = '{=XLOOKUP("Total",Item,n)}, {=LAST(n)}, {=SUMIF(Item,"<>Total",n)}, {=MAXIFS(n,Item,"<>Total")}'
    assert whole(answer(f"```table\n{WITH_TOTALS[3]}\n```\n{figures}")).endswith("0.3, 0.3, 0.3, 0.2")


def test_the_steps_of_a_waterfall_are_summed_only_if_its_subtotals_are_blank():
    text = "```chart\ntype: waterfall\nsubtotals: Net\nItem | n\na | 9\nb | -2\nNet | X\nc | -3\n```\nLeft: {=SUM(n)}"
    assert whole(answer(text.replace("X", ""))).endswith("Left: 4")
    assert "rows of totals" in reasons(text.replace("X", "7"))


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


def saved(widget, format, state=None):
    """The first two cells of each line of a file, as text."""
    content = export(widget, format, state)[2]
    if format == "xlsx":
        rows = openpyxl.load_workbook(io.BytesIO(content), data_only=True).active.values
    elif format == "csv":
        rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    else:
        rows = (line.strip("| ").replace(",", "").split(" | ") for line in content.decode().splitlines())
    return {row[0]: str(row[1]) for row in rows if len(row) > 1}


@pytest.mark.parametrize("format", ["csv", "xlsx", "md"])
@pytest.mark.parametrize("count", [8, 9])
@pytest.mark.parametrize("form", ["chart", "dashboard"])
def test_a_waterfall_is_saved_with_its_subtotals_and_its_total(format, count, form):
    rng = random.Random(1)
    steps = [rng.randrange(-500, 900) for _ in range(count)]
    rows = [row for at, step in enumerate(steps) for row in [f"('s{at}',{step})", f"('t{at}',NULL)"][: 1 + at % 2]]
    lines = f"type: waterfall\nsubtotals: t1, t3, t5, t7\nSELECT * FROM (VALUES {','.join(rows)}) t(Item, Amount)"
    if form == "chart":
        cells = saved(last_widget(f"chart\n{lines}"), format, {"sort": {"column": 1, "descending": True}})
    else:
        cells = saved(last_widget(f"dashboard\n## Steps\n{lines}"), format)
    assert [cells[f"t{at}"] for at in (1, 3, 5, 7)] == [str(sum(steps[: at + 1])) for at in (1, 3, 5, 7)]
    assert cells.get("Total") == (str(sum(steps)) if count == 9 else None)


@pytest.mark.parametrize("format", ["xlsx", "md"])
def test_a_table_is_saved_with_the_total_of_the_rows_on_screen(format):
    widget = last_widget("table\ntotals: yes\nItem | n\nash | 30\nelm | 20\noak | 7")
    assert saved(widget, format, {"search": "a"})["Total"] == "37"


def test_a_list_of_no_rows_is_a_dash():
    shown = answer("```table\nSELECT region FROM orders WHERE false\n```\nThey are {=region}.", with_orders())
    assert shown.say == "They are –."
