"""Only what can be added is added, by a row of totals or by a query."""

import pytest

from renderers.check import check
from renderers.widget import Context
from sources.catalog import of_files
from tests.renderers.samples import answer, with_orders


@pytest.mark.parametrize(
    ("lines", "adds"),
    [
        ("SELECT region, sum(amount)/1000, count(*) AS n, avg(amount), max(qty) FROM orders GROUP BY 1", [1, 1, 0, 0]),
        ("SELECT region, count(DISTINCT customer) AS c, sum(refund)/sum(amount) AS r FROM orders GROUP BY 1", [0, 0]),
        ("WITH t AS (SELECT region, avg(qty) AS a, sum(qty) AS s FROM orders GROUP BY 1) SELECT * FROM t", [0, 1]),
        ("SELECT day, sum(qty) OVER (ORDER BY day) AS running, qty FROM orders LIMIT 5", [0, 1]),
        ("by: category\nSELECT region, category, avg(qty) AS a FROM orders GROUP BY ALL", [0] * 4),
        ("by: category\nSELECT region, category, sum(qty) AS a FROM orders GROUP BY ALL", [1] * 4),
        ("add: each = a/q\nSELECT region, sum(amount) AS a, sum(qty) AS q FROM orders GROUP BY 1", [1, 1, 0]),
        ("add: thousands = a/1000\nSELECT region, sum(amount) AS a FROM orders GROUP BY 1", [1, 1]),
    ],
)
def test_what_adds_up_now_and_when_it_is_opened_again(lines, adds):
    [(_, widget)] = answer(f"```table\ntotals: yes\n{lines}\n```", with_orders()).widgets
    for one in (widget, check(widget.spec, Context())):
        assert [column["adds"] for column in one.compiled["columns"][1:]] == adds


@pytest.mark.parametrize(
    ("rest", "kept"),
    [
        ("Average,15,2.5\nTotal,30,5", 2),
        ("Total,30,5\nAverage,15,2.5", 2),
        ("Average,15,2.5\nPoor,4,1", 4),
        ("Average,9,1", 3),
    ],
)
def test_a_row_of_averages_at_the_end_is_no_record(tmp_path, rest, kept):
    (file := tmp_path / "shops.csv").write_text(f"Name,Units,Staff\nGreat,10,2\nGood,20,3\n{rest}\n")
    assert of_files({"shops": file}).data.query("SELECT count(*) FROM shops").rows == [[kept]]
