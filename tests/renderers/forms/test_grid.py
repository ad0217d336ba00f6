"""Tables and charts: what a column is, what is computed from all rows, and what is saved."""

import csv
import io
import statistics
from datetime import datetime

import openpyxl
import pytest

from renderers.check import check, markdown
from renderers.output.export import export
from renderers.widget import Context, Source, SpecError
from tests.renderers.samples import CHARTS, answer, with_orders


def block(form, *lines, after="", context=None):
    made = answer("\n".join([f"```{form}", *lines, "```", after]), context or with_orders())
    return next(iter(made.widgets))[1], made.say


def saved(widget, format, state=None):
    content = export(widget, format, state)[2]
    if format == "xlsx":
        return openpyxl.load_workbook(io.BytesIO(content)).active
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def cut(values):
    source = Source(["qty"], [[one] for one in values[:100]], "big.csv", cut=True, whole=lambda at: values)
    return Context({"big": source})


@pytest.mark.parametrize("text", CHARTS, ids=lambda text: text.split("\n")[1])
def test_each_type_is_stored_whole_and_can_be_saved(text):
    [(_, widget)] = answer(text, with_orders()).widgets
    assert check(widget.spec, Context()).compiled == widget.compiled
    added = 2 if "type: waterfall" in text else 1  # the headings, and a waterfall's total
    assert saved(widget, "xlsx").max_row == len(saved(widget, "csv")) == len(widget.spec["rows"]) + added


def test_typed_columns_know_their_kind_on_screen_in_prose_and_in_excel():
    widget, say = block(
        "table",
        "Order id | Zip | Phone | Year | Lat | Day | Price (USD)",
        "1234567 | 94107 | +14155550100 | 2024 | 37.7749295 | Jan 2, 2024 | 0.00017",
        "7654321 | 10001 | +1 415 555 0101 | 2025 | 37.7749301 | - | 1200",
        after="See {=XLOOKUP(MAX(Price),Price,[Order id])} in {=MIN(Zip)}.",
    )
    kinds = [column["kind"] for column in widget.compiled["columns"]]
    assert kinds == ["identifier", "identifier", "identifier", "year", "quantity", "date", "quantity"]
    assert say.strip() == "See 7654321 in 10001."
    assert "1234567 | 94107 | +14155550100 | 2024 | 37.7749295 | Jan 2, 2024 | 0.00017" in markdown(widget).replace(
        "\\", ""
    )
    row = saved(widget, "xlsx")[2]
    assert [cell.number_format for cell in row[:4]] == ["0", "0", "0", "General"]
    assert row[5].value == datetime.fromisoformat("2024-01-02")
    assert widget.compiled["plotted"] == [3, 6]


def test_a_long_whole_number_keeps_its_digits():
    widget = check({"form": "table", "columns": ["Key"], "rows": [[2**53 + 1]]}, Context())
    assert widget.compiled["rows"] == [["9007199254740993"]]
    assert saved(widget, "xlsx")["A2"].value == "9007199254740993"


def test_a_computed_column_sees_every_row_and_its_export_says_that_it_was_cut():
    lines = "from: big", "add: share = qty/SUM(qty)*100 | Share (%)"
    widget, say = block("table", *lines, after="{=SUM(share)} of {=SUM(qty)}", context=cut([2] * 120_000))
    assert say.strip() == "100% of 240,000"
    assert saved(widget, "csv")[-1] == ["Only the first 100 rows are shown."]
    assert saved(widget, "xlsx")["A103"].value == "Only the first 100 rows are shown."


def test_a_histogram_and_a_box_plot_count_every_row():
    values = [number / 10 for number in range(1000)]
    bins = check({"form": "chart", "type": "histogram", "from": "big"}, cut(values)).spec["rows"]
    assert bins == [[start, start + 5, 50] for start in range(0, 100, 5)]
    [box] = check({"form": "chart", "type": "box", "from": "big"}, cut(values)).spec["rows"]
    assert box[3:] == [statistics.median(values), pytest.approx(74.925), 99.9, 1000]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["type: pie", "SELECT i, i AS n FROM range(120000) t(i)"], "GROUP BY"),
        (["type: sankey", "a | b | n", "x | y | 1", "y | x | 2"], "circle"),
        (["type: regions", "State | n", "Texas | 1", "Ohio | 2"], "'Texas' is none"),
        (["type: histogram", "Age | n", "young | 1", "old | 2"], "one column of values"),
        (["type: gantt", "Task | Start | End", "a | soon | later"], "YYYY-MM-DD"),
        (["lines: b, c", "a | n | b (%) | c (kg)", "x | 1 | 2 | 3"], "one unit"),
        (["mark: n | Each", "a | n", "x | 1", "y | 2"], "a value for each row"),
    ],
)
def test_rows_that_a_type_cannot_draw_are_refused_with_the_cure(lines, reason):
    with pytest.raises(SpecError, match=reason):
        block("chart", *lines)


def test_what_is_saved_is_what_the_search_the_filters_and_the_sort_left():
    rows = [["Café 10", 1, "- late"], ["cafe 9", 20, "+1 415 555"], ["Cafe 11", 30, "-2+cmd|x"], ["Tea", 40, "=1"]]
    spec = {"form": "table", "columns": ["Name", "N", "Note"], "rows": rows, "totals": True}
    widget = check(spec | {"add": [{"name": "twice", "label": "Twice", "formula": "N*2"}]}, Context())
    state = {"search": "cafe", "sort": {"column": 0, "descending": True}}
    assert [row[2] for row in saved(widget, "csv", state)[1:]] == ["'-2+cmd|x", "- late", "+1 415 555"]
    sheet = saved(widget, "xlsx", state | {"filters": {"1": ">5"}})
    assert [cell.value for cell in sheet["B"]] == ["N", 30, 20, "=SUBTOTAL(109,B2:B3)"]
    assert "B3*2" in sheet["D3"].value


def test_a_year_and_month_with_a_dot_stays_as_written():
    widget, _ = block("chart", "Month | Cost", "2026.9 | 4", "2026.10 | 5", "2027.1 | 6")
    assert [row[0] for row in saved(widget, "csv")[1:]] == ["2026.9", "2026.10", "2027.1"]


def test_a_formula_can_leave_a_blank_blank():
    lines = ['add: gap = IF(Counted="","",Counted-Book)', "Item | Book | Counted", "a | 4 | 3", "b | 9 |", "c | 1 | 0"]
    widget, say = block("table", *lines, after="Mean {=AVERAGE(gap)}.")
    assert [row[-1] for row in widget.spec["rows"]] == [-1, None, -1] and "Mean -1." in say


def test_a_cell_in_brackets_is_negative():
    widget, _ = block("chart", "Item | Amount", "In | 1,200.50", "Out | (812.25)", "Tax | ($40)")
    assert [row[1] for row in widget.spec["rows"]] == [1200.5, -812.25, -40]


@pytest.mark.parametrize(
    ("formula", "adds"),
    [("Cost/SUM(Cost)*100", True), ("100*Cost/SUM(Cost)", True), ("Cost/MAX(Cost)", False), ("Cost/Size", False)],
)
def test_only_a_share_of_the_whole_is_a_percent_that_adds_up(formula, adds):
    widget, _ = block("table", f"add: share = {formula} | Share (%)", "Item | Cost | Size", "a | 4 | 3", "b | 9 | 7")
    assert widget.compiled["columns"][-1]["adds"] is adds
