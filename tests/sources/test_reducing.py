"""A chart's fitted lines and its sample, where the result was cut."""

from collections import Counter

import duckdb
import numpy as np
import pytest
from scipy import stats

from renderers.check import check
from renderers.forms import grid
from renderers.widget import Context
from sources import keeping, reducing
from sources.catalog import of_files
from tests.sources.databases import oracle
from tests.sources.databases.test_databases import offered

COUNT, SHOWN = 3000, 100
ALONG = {
    "k": ("number", lambda k: k),
    "1e9 + k/1024": ("number", lambda k: 1e9 + k / 1024),
    "(k/10)::FLOAT": ("number", lambda k: k / 10),
    "(k/100)::DECIMAL(9,2)": ("number", lambda k: k / 100),
    "k::HUGEINT + 1700000000000": ("number", lambda k: k + 1.7e12),
    "DATE '2020-01-01' + k": ("day", lambda k: 18262 + k),
    "DATE '1960-01-01' + to_months(k)": ("month", lambda k: k - 120),
    "make_date(1900 + k, 1, 1)": ("year", lambda k: k - 70),
    "TIMESTAMP '2020-01-01' + to_seconds(k)": ("day", lambda k: 18262 + k / 86400),
    "TIMESTAMPTZ '2020-03-01 00:00:00+09' + to_hours(k)": ("day", lambda k: 18322 + (k - 9) / 24),
    "strftime(DATE '1960-01-01' + to_months(k), '%Y-%m')": ("month", lambda k: k - 120),
}


@pytest.fixture(scope="module")
def rows():
    chance = np.random.default_rng(1)
    k = np.sort(chance.integers(0, 900, COUNT))
    y = 0.3 * k + chance.normal(0, 40, COUNT)
    k, y = (np.where(chance.random(COUNT) < 0.1, np.nan, column) for column in (k, y))
    return {"k": k, "y": y, "side": np.arange(COUNT) * 3 // COUNT}


@pytest.fixture(scope="module")
def context(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("cut") / "t.parquet"
    duckdb.sql("SELECT k::INT AS k, y, ['a', 'b', NULL][side + 1] AS side FROM rows").write_parquet(str(path))
    context = of_files({"t": path})
    context.data._most = SHOWN
    return context


def chart(context, sql, **more):
    return check({"form": "chart", "type": "scatter", "query": sql, **more}, context)


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize(("x", "by"), [*((x, None) for x in ALONG), ("k", "side"), ("1e9 + k/1024", "side")])
def test_a_line_is_scipys(context, rows, x, offset, by):
    step, along = ALONG[x]
    sql = f"SELECT {x} AS x, y + {offset} AS y, {by or ''} FROM t"
    lines = chart(context, sql, fit=True, by=by, type="scatter" if by else "line").spec["fitted"]
    for line, side in zip(lines, range(3) if by else [rows["side"]], strict=True):
        kept = (rows["side"] == side) & ~np.isnan(rows["k"] + rows["y"])
        true = stats.linregress(along(rows["k"][kept]), rows["y"][kept] + offset)
        assert (line["step"], line["n"]) == (step, kept.sum())
        found = [line["slope"], line["intercept"], line["r2"]]
        assert found == pytest.approx([true.slope, true.intercept, true.rvalue**2], rel=1e-8)


@pytest.mark.parametrize(
    ("cells", "line"),
    [
        ("0.1 AS x, y", None),
        ("range AS x, 0.1::DOUBLE", {"slope": 0, "intercept": 0.1, "r2": None}),
        ("range/10 AS x, abs(range - 499.5)/10", {"slope": 0, "intercept": 25, "r2": 0}),
    ],
)
def test_what_does_not_vary_has_no_slope(context, cells, line):
    sql = f"SELECT {cells} FROM (SELECT range, range AS y FROM range(1000))"
    [found] = chart(context, sql, fit=True).compiled["fitted"]
    assert found == (line and line | {"n": 1000, "step": "number"})


@pytest.mark.parametrize("add", [None, [{"name": "twice", "label": "Twice", "formula": "2*x"}]])
def test_a_sample_is_even_and_the_same_in_any_order(context, add):
    pairs = "SELECT range // 30 AS x, range % 30 AS y FROM range(3000) ORDER BY"
    first, second = (chart(context, f"{pairs} {order}", add=add) for order in ("x, y", "random()"))
    points = first.spec["rows"]
    assert points == sorted(second.spec["rows"]) and all(row[-1] == 2 * row[0] for row in points if add)
    assert Counter(x // 10 for x, *_ in points) == dict.fromkeys(range(10), 10)
    assert stats.kstest([row[1] + 0.5 for row in points], "uniform", (0, 30)).pvalue > 0.01
    assert grid.cut_note(first) == "A sample of 100 of 3,000 points is shown."
    assert check(first.spec, Context(has_passed=True)).compiled == first.compiled


def test_rows_that_repeat_are_sampled_in_proportion(context):
    widget = chart(context, "SELECT range // 750 AS x, 1 AS y FROM range(3000)", say="{=SUM(y)}")
    assert Counter(x for x, _ in widget.spec["rows"]) == dict.fromkeys(range(4), 25) and widget.say == "3,000"


def test_a_line_along_labels_keeps_the_first_rows(context):
    widget = chart(context, "SELECT 'item ' || range AS x, 2*range AS y FROM range(3000)", fit=True)
    assert [y for _, y in widget.spec["rows"]] == list(range(0, 2 * SHOWN, 2))
    assert widget.spec["fitted"][0]["slope"] == 2 and "first 100 rows" in grid.cut_note(widget)


def test_past_the_copy_files_are_read_again_and_a_database_is_not(context, postgres, monkeypatch):
    catalog = offered(postgres.new_database(), "CREATE TABLE t AS SELECT generate_series(1, 500) AS k")
    catalog._most = SHOWN
    for module in (keeping, reducing):
        monkeypatch.setattr(module, "MAX_WHOLE_ROWS", 200)
    with oracle.in_this_process(copied_rows=500):
        own = chart(context, "SELECT range AS x, 2*range AS y FROM range(3000)", fit=True).spec
        theirs = chart(Context(data=catalog), "SELECT k, 2*k AS y FROM t ORDER BY k").spec
    assert own["source"]["sampled_from"] == own["fitted"][0]["n"] == 3000 and own["rows"][-1][0] > 2900
    assert "sampled_from" not in theirs["source"] and theirs["rows"][-1][0] == SHOWN
