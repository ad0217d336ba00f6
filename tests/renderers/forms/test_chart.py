"""What a chart is told, asks about or refuses."""

import random

import pytest
from scipy import stats

from renderers.answer.stored import PASSED
from renderers.check import check
from renderers.grounding import doubts
from renderers.grounding.conversation import Conversation
from renderers.grounding.written import Written
from renderers.widget import Context, Source, SpecError
from tests.renderers.samples import answer, reasons


def block(*lines):
    return "\n".join(["```chart", "# T", *lines, "```"])


def chart(*lines):
    return next(answer(block(*lines)).widgets)[1]


def questions(widget):
    return [doubt.question for doubt in doubts.of_block(Written(widget.spec, widget, Conversation(""), Context()))[1]]


STEPS = ["type: waterfall", "Item | Amount", "Sales | 1000", "Goods | -333", "Wages | -333"]


@pytest.mark.parametrize("total", [334, 333])
def test_a_step_like_the_total_before_it_is_asked_about_and_never_taken_for_one(total):
    unnamed, named = chart(*STEPS, f"Total | {total}"), chart("subtotals: total", *STEPS, f"Total | {total}")
    assert unnamed.compiled["subtotals"] == [] and any("`subtotals:`" in asked for asked in questions(unnamed))
    assert named.compiled["subtotals"] == [3] and not any(questions(named))
    assert check(unnamed.spec, PASSED).compiled["subtotals"] == []


def test_a_waterfall_that_was_stored_without_subtotals_keeps_those_that_it_showed():
    stored = {key: value for key, value in chart(*STEPS, "Net | 334").spec.items() if key != "subtotals"}
    assert check(stored, PASSED).compiled["subtotals"] == [3]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["subtotals: Net", *STEPS], "no row has the label 'Net'"),
        (["type: gantt", "Task | Start | End", "Paint | Mar 5, 2024 | Feb 9, 2024"], "before it starts"),
        (["type: gantt", "Task | Start | End", "Paint | 5 | 3"], "before it starts"),
        (["type: line", "Day | N", "1/5/2024 | 1", "2/5/2024 | 2"], "YYYY-MM-DD"),
        (["mark: 90 | Goal (%)", "Name | Sales (USD)", "A | 1"], "no series is in %"),
        (["Name | Sales", "A | 1", "B | 2", "C | about 5"], "needs plain numbers"),
        (["band: Low, High", "Name | N | Low | High", "A | 2 | 3 | 1"], "above its high end"),
        (["band: Low, High", "Name | N | M | Low | High", "A | 2 | 2 | 1 | 3"], "belong to one series"),
        (["band: Low, High", "Name | N (kg) | Low (%) | High (%)", "A | 2 | 1 | 3"], "unit of their series"),
        (["type: bar", "fit: yes", "Name | N", "A | 2", "B | 3"], "only a line, area or scatter"),
    ],
)
def test_what_cannot_be_drawn_truly_is_refused(lines, reason):
    assert reason in reasons(block(*lines))


def test_a_task_may_end_in_the_month_that_it_starts_in():
    assert not chart("type: gantt", "Task | Start | End", "Paint | 2024-03-15 | 2024-03").compiled["is_undrawn"]


def test_amounts_beside_a_word_keep_their_unit():
    view = chart("Name | Sales", "A | $5", "B | N/A", "C | $7").compiled
    assert view["columns"][1]["unit"] == "USD" and [row[1] for row in view["rows"]] == [5, "N/A", 7]


def test_a_mark_has_the_unit_of_the_column_that_it_is_worked_out_from():
    widget = chart("mark: AVERAGE(Rate) | Usual", "Name | Sales (USD) | Rate (%)", "A | 100 | 2", "B | 300 | 3")
    assert widget.compiled["marks"] == [{"value": 2.5, "label": "Usual", "unit": "%"}]


@pytest.mark.parametrize("by", [None, "Group"])
def test_a_line_is_fitted_to_the_rows_that_were_cut_too_and_is_stored(by):
    rng = random.Random(1)
    rows = [[x + 1e6, rng.choice("ab"), rng.gauss(x * x / 50, 9) if x % 7 else None] for x in range(400)]
    rows = rows if by else [[x, y] for x, _, y in rows]
    columns = ["X", "Group", "Y"] if by else ["X", "Y"]
    source = Source(columns, rows[:20], "big.csv", cut=True, whole=lambda at: [row[at] for row in rows])
    widget = check({"form": "chart", "type": "scatter", "from": "big", "fit": True, "by": by}, Context({"big": source}))
    for fit, group in zip(widget.compiled["fitted"], "ab" if by else [None], strict=True):
        points = [(row[0], row[-1]) for row in rows if row[-1] is not None and group in (None, row[1])]
        line = stats.linregress(*zip(*points, strict=True))
        found = [fit["slope"], fit["intercept"], fit["r2"], fit["n"]]
        assert found == pytest.approx([line.slope, line.intercept, line.rvalue**2, len(points)], rel=1e-9)
    assert check(widget.spec, PASSED).compiled == widget.compiled


def test_a_scatter_of_groups_along_dates_is_refused_and_not_drawn_empty():
    rows = [["2025-01-01", "North", 1], ["2025-01-02", "South", 2]]
    spec = {"form": "chart", "type": "scatter", "by": "Side", "columns": ["Day", "Side", "Sales"], "rows": rows}
    with pytest.raises(SpecError, match="numbers along x"):
        check(spec, Context())
