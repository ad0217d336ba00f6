"""A query over every kind of source that a turn has."""

import json
from dataclasses import replace

import duckdb
import pytest

from renderers.widget import Filter, Source, SpecError
from sources import describing
from sources.catalog import Catalog, of_files
from sources.outline import CHARACTERS, outline
from sources.queries import query
from sources.queries.sql import is_query
from sources.table import Column, Table

PLANS = Source(["Plan", "Price (USD)", "Since"], [["Solo", 8, "2024-01-02"], ["Duo", 14.5, None]], "plans.csv")


@pytest.fixture(scope="module")
def orders(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "orders.csv"
    path.write_text("item,qty,Price (USD)\n" + "pen,1,2\n" * 120_000)
    return {"orders": path}


@pytest.mark.parametrize(
    ("sql", "columns", "rows"),
    [
        ('SELECT price FROM table1 WHERE "Price (USD)" > 9', ["Price (USD)"], [[14.5]]),
        ("SELECT sum(Price) AS Price FROM table1;", ["Price (USD)"], [[22.5]]),
        ("SELECT count(Price) AS Price FROM table1", ["Price"], [[2]]),
        ("FROM TABLE1 WHERE year(Since) = 2024 AND Price < 9", PLANS.columns, PLANS.rows[:1]),
        (
            "SELECT a.Plan, b.Plan FROM table1 a, table1 b WHERE a.Price < b.Price",
            ["Plan", "Plan 2"],
            [["Solo", "Duo"]],
        ),
        (
            'SELECT \'가격\' AS "이름", "Price (USD)" FROM table1 WHERE Price = 8',
            ["이름", "Price (USD)"],
            [["가격", 8]],
        ),
    ],
)
def test_an_earlier_widget_is_a_table(sql, columns, rows):
    result = of_files({}, {"table1": PLANS}).data.query(sql)
    assert (result.columns, result.rows, result.origin) == (columns, rows, "plans.csv")


def test_a_cut_result_gives_whole_columns(orders, monkeypatch):
    context = of_files(orders)
    sources, run = context.sources, context.data.query
    assert len(sources["orders"].rows) == 100_000 and sum(sources["orders"].whole(1)) == 120_000
    assert sum(run("SELECT Price FROM orders").whole(0)) == 240_000
    monkeypatch.setattr(query, "MAX_WHOLE_ROWS", 20_000)
    with pytest.raises(SpecError, match="in the query"):
        list(run("FROM orders").whole(0))


def test_nothing_is_computed_from_rows_that_were_cut(orders):
    first = Source(["Price (USD)"], [[2]], "orders.csv", "SELECT item, Price FROM orders", cut=True)
    earlier = {"a": first, "b": replace(first, query=None), "c": replace(first, origin="a tool", query=None)}
    earlier |= {"d": replace(first, columns=["Margin"]), "e": replace(first, query="FROM e")}
    run = of_files(orders, earlier).data.query
    assert run("SELECT sum(Price) FROM a").rows == run('SELECT sum("Price (USD)") FROM b').rows == [[240_000]]
    for name in "cde":
        with pytest.raises(SpecError, match="only its first"):
            run(f"SELECT count(*) FROM {name}")


def test_a_result_knows_whether_its_order_was_asked_for():
    run = of_files({}, {"t": PLANS}).data.query
    queries = ["FROM t", "FROM t ORDER BY 1", "FROM t LIMIT 1", "FROM (FROM t ORDER BY 1)"]
    assert [run(sql).ordered for sql in queries] == [False, True, True, False]
    assert run("FROM t ORDER BY Price DESC").rows == PLANS.rows[::-1]


def test_an_unknown_table_is_answered_with_the_known_ones():
    with pytest.raises(SpecError, match="The tables are: table1"):
        of_files({}, {"table1": PLANS}).data.query("FROM plans")


@pytest.mark.parametrize(
    ("sql", "cure"),
    [
        ("FROM shops", 'Write "shop" in its place'),
        ("SELECT town FROM staff", 'That column is in "shop"'),
        ("SELECT s.Town FROM staff s", 'That column is in "shop"'),
    ],
)
def test_a_name_in_the_wrong_place_is_answered_with_the_right_one(tmp_path, sql, cure):
    (tmp_path / "shop.csv").write_text("id,town\n1,Ely\n")
    (tmp_path / "staff.csv").write_text("shop_id,name\n1,A\n")
    with pytest.raises(SpecError, match=cure):
        of_files({name: tmp_path / f"{name}.csv" for name in ("shop", "staff")}).data.query(sql)


def test_only_one_select_is_a_query():
    assert is_query("from orders -- all") and is_query("WITH a AS (SELECT 1) FROM a;")
    assert not any(
        map(is_query, ["From | To\nA | B", "", "SELECT 1; SELECT 2", "DROP TABLE a", "SELECT " + "(" * 9000])
    )


@pytest.fixture(scope="module")
def visits(tmp_path_factory):
    (path := tmp_path_factory.mktemp("data") / "visits.csv").write_text(
        "user_id,Year,zip,at,region,spent,token\n"
        "1001,2024,01234,2025-03-01T00:30:00+09:00,East,$12.50,9007199254740993\n"
        "1002,2025,90210,2025-03-01T18:00:00+09:00,EAST,$3,9007199254740995\n"
        "1002,2025,90210,2025-03-01T18:00:00+09:00,EAST,$3,9007199254740995\n"
        "1003,2025,90210,2025-02-28T23:00:00+09:00,,$8,9007199254740997\n"
    )
    return of_files({"visits": path}).data


def test_a_column_s_kind_follows_it_through_a_query(visits):
    whole = visits["visits"]
    assert whole.kinds == ["identifier", "year", "identifier", "time", "category", "quantity", "identifier"]
    assert whole.rows[0] == [1001, 2024, "01234", "2025-03-01T00:30:00+09:00", "East", 12.5, "9007199254740993"]
    result = visits.query(
        'WITH v AS (SELECT user_id AS who, "Year" AS y, "at" FROM visits) '
        'SELECT max(who) AS a, count(who) AS user_id, min(y), year("at") AS b, date_trunc(\'day\', "at") AS c '
        "FROM v GROUP BY ALL ORDER BY c"
    )
    assert result.kinds == ["identifier", "quantity", "year", "year", "date"]
    assert result.rows == [[1003, 1, 2025, 2025, "2025-02-28"], [1002, 3, 2024, 2025, "2025-03-01"]]


def test_the_model_sees_a_profile(visits):
    said = describing.first(visits)
    assert '"visits", 4 rows, 1 of them repeating another' in said and '"spent (USD)" DOUBLE: 3 to 12.5' in said
    assert 'spelled in several ways: "EAST" = "East"; 1 blank' in said


def test_the_profile_is_bounded_and_names_every_table():
    columns = [Column(f"column {at}", "VARCHAR", "category", facts="x" * 200) for at in range(500)]
    said = outline([(Table(f"t{at}", "", columns, 1), "") for at in range(100)], [])
    assert len(said) < 1.2 * CHARACTERS and all(f'"t{at}"' in said for at in range(100))


@pytest.mark.parametrize(
    ("narrowing", "total"),
    [
        (Filter("visits", "region", ["East", None]), 20.5),
        (Filter("visits", "spent", low=4, high=10), 8),
        (Filter("visits", "at", low="2025-03-01", high="2025-03-01"), 18.5),
        (Filter("visits", "region", ["x') OR ('a' = 'a"]), None),
    ],
)
def test_a_filter_narrows_the_table_under_a_stored_query(visits, narrowing, total):
    assert visits.query("SELECT sum(spent) FROM visits", [narrowing]).rows == [[total]]


def test_a_half_is_rounded_away_from_zero_and_other_types_stay_as_they_are():
    halves = "SELECT (2 * n + 1) / 200 AS x, n + (n >= 0)::INT AS cents FROM range(-3000, 3000) t(n)"
    assert Catalog({}).query(f"SELECT count(*) FROM ({halves}) WHERE round(x, 2) <> cents / 100").rows == [[0]]
    others = "SELECT round(1.0049999e0, 2), round(2.5e0), typeof(round(1.25, 1)), round(1250, -2), round(1e300, 2)"
    assert Catalog({}).query(others).rows == [[1, 3, "DECIMAL(3,1)", 1300, 1e300]]


def test_the_hour_of_a_date_is_compared_as_its_midnight():
    days = Catalog({"t": Source(["d"], [["2025-01-05"], ["2025-01-06"]])})
    assert days.query("SELECT d FROM t WHERE date_trunc('hour', d) = '2025-01-05'").rows == [["2025-01-05"]]


def test_a_list_is_a_list_in_a_json_file_and_in_an_earlier_result(tmp_path):
    tags = [["a", 'b, "c"'], [], None, "alone"]
    (path := tmp_path / "notes.json").write_text(json.dumps([{"id": 1, "tags": one, "late": None} for one in tags]))
    data = of_files({"notes": path}).data
    blocks = {"table1": data.query("FROM notes")}
    for name in ("notes", "table1"):
        result = data.query(f"SELECT len(tags), tags[2], 'a' IN tags, late > 3 FROM {name}", blocks=blocks)
        assert result.rows == [[2, 'b, "c"', True, None], [0, None, False, None], [None] * 4, [1, None, False, None]]


TAGGED = [[1, ["ab", "c"]], [2, []], [3, None]]


@pytest.mark.parametrize(
    "value",
    [
        [["id", "tags"], *TAGGED],
        {"columns": ["id", "tags"], "rows": TAGGED},
        {"id": [1, 2, 3], "tags": [tags for _, tags in TAGGED]},
    ],
)
def test_a_list_is_a_list_in_bare_rows_and_in_columns(tmp_path, value):
    (path := tmp_path / "notes.json").write_text(json.dumps(value))
    result = of_files({"notes": path}).data.query("SELECT id, len(tags), tags[1] FROM notes")
    assert result.rows == [[1, 2, "ab"], [2, 0, None], [3, None, None]]


def test_the_length_of_a_parquet_list_counts_items_and_that_of_json_is_refused(tmp_path):
    rows = duckdb.sql("SELECT ['ab', 'c'] AS tags, '[1, 2]'::JSON AS doc, '[1, 2]' AS said, '[draft]' AS title")
    rows.write_parquet(str(path := tmp_path / "notes.parquet"))
    data = of_files({"notes": path}).data
    counts = data.query("SELECT len(tags), length(title), json_array_length(doc), char_length(said) FROM notes")
    assert counts.rows == [[2, 7, 2, 6]]
    for count in ("len(doc)", "length(said)", "said.len()"):
        with pytest.raises(SpecError, match="json_array_length"):
            data.query(f"SELECT {count} FROM notes")
