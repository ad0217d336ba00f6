"""A table whose rows sum up others, as those of a profit and loss statement do."""

import io
import random

import openpyxl
import pytest

from renderers.answer.stored import PASSED
from renderers.check import check
from renderers.output.export import export
from tests.recalculating import needs_office, recalculate
from tests.renderers.forms.test_chart import questions
from tests.renderers.samples import answer, reasons, with_orders

ACCOUNTS = """```table
# Accounts
subtotals: Gross, Net
sections: Overheads
negatives: brackets
add: share = Amount/FIRST(Amount)*100 | Of sales (%)
Item | Amount
Sales | 1000
Goods | -400
Gross |
Wages | -300
Rent | -100
Overheads |
Net |
```
"""


def widgets(text, context=None):
    return [widget for _, widget in answer(text, context).widgets]


def generated(rng):
    """Its lines, and what each row must show. Half of the totals are given, and rightly."""
    lines, shown, steps, since = [], [], [], 0
    for at in range(rng.randint(4, 14)):
        role = rng.choice(["step", "step", "section", "subtotal"]) if len(steps) > since else "step"
        if role == "step":
            steps.append(rng.randrange(-900, 900))
        value = steps[-1] if role == "step" else sum(steps[since if role == "section" else 0 :])
        since = since if role == "step" else len(steps)
        lines.append(f"{role}{at} | {value if role == 'step' or rng.random() < 0.5 else ''}")
        shown.append(value)
    labels = [line.split()[0] for line in lines]
    named = {f"{role}s": [label for label in labels if role in label] for role in ("subtotal", "section")}
    options = [f"{key}: {', '.join(names)}" for key, names in named.items() if names]
    return "\n".join(["```table", "totals: yes", *options, "Item | Amount", *lines, "```"]), [*shown, sum(steps)]


@needs_office
def test_generated_statements_add_up_on_screen_and_follow_a_change_in_excel(tmp_path):
    rng, books, expected = random.Random(5), [], []
    for _ in range(15):
        text, shown = generated(rng)
        [widget] = widgets(text)
        assert [amount for _, amount in widget.compiled["rows"]] == shown[:-1]
        assert check(widget.spec, PASSED).compiled == widget.compiled
        books.append(openpyxl.load_workbook(io.BytesIO(export(widget, "xlsx")[2])))
        books[-1].active["B2"] = shown[0] + 7
        labels = [label for label, _ in widget.compiled["rows"]] + ["subtotal"]
        first = next(at for at, label in enumerate(labels) if "step" not in label)
        moves = [at in (0, first) or "subtotal" in label for at, label in enumerate(labels)]
        expected.append([amount + 7 * does for amount, does in zip(shown, moves, strict=True)])
    assert [[cell.value for cell in book.active["B"][1:]] for book in recalculate(tmp_path, *books)] == expected


def test_a_saved_statement_keeps_its_order_and_says_what_differs():
    [widget] = widgets(ACCOUNTS.replace("Net |", "Net | 210"))
    text = export(widget, "md", {"sort": {"column": 1, "descending": True}})[2].decode()
    assert "| Rent | (100) | (10) |\n| **Overheads** | **(400)** | **(40)** |\n| **Net** | **210** | **21** |" in text
    assert "Net, Amount is given as 210. The steps before it come to 200." in text


def test_nothing_adds_a_subtotal_again():
    text = ACCOUNTS + '```table\nSELECT sum(Amount) AS n FROM table1\n```\n{=XLOOKUP("Net",Item,Amount)}, {=MAX(n)}'
    assert answer(text, with_orders()).say.strip() == "200, 200"
    assert "rows of totals" in reasons(ACCOUNTS + "{=SUM(Amount)}")
    chart = widgets(ACCOUNTS + "```chart\ntype: waterfall\nfrom: table1\nsubtotals: Gross, Net\n```")[1]
    assert [amount for _, amount in chart.compiled["rows"]] == [1000, -400, 600, -300, -100, None, 200]


def test_a_product_is_summed_where_its_subtotal_has_no_price():
    lines = "subtotals: Sum\nadd: cost = Count*Price | Cost (USD)\nItem | Count | Price (USD)\nA | 2 | 30\nB | 3 | 5"
    assert widgets(f"```table\n{lines}\nSum | |\n```")[0].compiled["rows"][-1] == ["Sum", 5, None, 75]


def test_costs_with_no_sign_are_asked_about():
    [signed], [unsigned] = widgets(ACCOUNTS), widgets(ACCOUNTS.replace("-", ""))
    assert not any(questions(signed)) and any("taken away" in asked for asked in questions(unsigned))


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("subtotals: Net\nItem | n\na | 1", "no row has the label 'Net'"),
        ("subtotals: East\nSELECT region, sum(amount) FROM orders GROUP BY 1", "ORDER BY"),
        ("negatives: blue\nItem | n\na | 1", "brackets"),
    ],
)
def test_what_cannot_be_summed_is_refused(lines, reason):
    assert reason in reasons(f"```table\n{lines}\n```", with_orders())
