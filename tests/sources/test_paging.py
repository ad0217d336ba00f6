"""The pages of a cut table have the rows that the browser's own sort, search and filters would pick from all rows."""

import random
from collections import Counter

import duckdb
import pytest

from renderers.check import check
from renderers.forms import grid, paging
from renderers.formulas import engine
from renderers.widget import Context, SpecError
from sources.catalog import of_files
from tests.sources.databases import oracle, tables

SHOWN, PAGE = 20, 25
SALES = "SELECT id, qty, price, cost, rate, name, code, level, paid, day, sold, seen, took FROM sales"
TYPED = {
    "qty": [">3", "2..5", "-1", "<=0 >-3", "lots"],
    "price": ["2.5", "$1,250", ">1.15", "-2.50", "0"],
    "cost": ["0.125", "<7"],
    "rate": [">=2.5", "-0.5", "0"],
    "name": ["east", "=EAST", "it's", "a\\b", "50%", "서울", "_"],
    "code": ["tea", "=7"],
    "level": ["med"],
    "paid": ["tru"],
    "day": ["2025", ">2024-12", "2024-02-29..2025-01", "-01-"],
    "sold": [">=2025-03-09 07", "2024-12"],
    "seen": ["2025-03-09", "<2025-01-01"],
}
WORDS = ["east", "tea high", "2025-03", "'", "nothing", "서울"]


def cut_table(catalog, sql):
    catalog._most, catalog.zone = 1000, "Asia/Seoul"
    context = Context(catalog, catalog)
    whole = check({"form": "table", "query": sql}, context).compiled
    catalog._most = SHOWN
    return check({"form": "table", "query": sql}, context), whole, context


def all_pages(widget, state, context):
    rows, found = [], None
    while len(rows) != found:
        page = paging.page_of(widget, state, len(rows), context, PAGE)
        assert len(page["rows"]) == min(PAGE, page["found"] - len(rows))
        rows, found = rows + page["rows"], page["found"]
    return rows


def require_agreement(catalog, count, words, typed, unsorted=()):
    widget, whole, context = cut_table(catalog, SALES)
    pick, labels, sizes = random.Random(1), widget.spec["columns"], set()
    for _ in range(count):
        state = {"search": pick.choice(words) if pick.random() < 0.4 else ""}
        state["filters"] = {
            str(labels.index(name)): pick.choice(typed[name])
            for name in pick.sample([*typed], pick.choice([0, 1, 1, 2]))
        }
        if (column := pick.choice([None, *labels])) not in (None, *unsorted):
            state["sort"] = {"column": labels.index(column), "descending": pick.random() < 0.5}
        # Rows that tie are in the order of their columns, of which the id is first.
        by_id = sorted(whole["rows"], key=lambda row: row[0])
        expected = [by_id[at] for at in engine.rows_in_view(whole["columns"], by_id, grid.arrangement(state, "en"))]
        assert all_pages(widget, state, context) == expected, state
        sizes.add(len(expected))
    assert len(sizes) > 10


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path, db = tmp_path_factory.mktemp("pages") / "sales.parquet", duckdb.connect()
    tables.load_duckdb(db, "postgresql", tables.awkward("postgresql"))
    db.sql("SELECT * REPLACE (abs(epoch(took))::INT::VARCHAR || 'A' AS took) FROM sales").write_parquet(str(path))
    catalog = of_files({"sales": path}).data
    with oracle.in_this_process():
        yield catalog


def test_in_a_file(file):
    words = [*WORDS, "zurich", "ÉMILE", "1,250", "2.50", "0.125", "-3"]
    require_agreement(file, 150, words, TYPED | {"name": [*TYPED["name"], "=zurich"]})


@pytest.mark.parametrize("dialect", ["postgresql", "mariadb"])
def test_in_a_database_with_no_row_fetched(request, dialect):
    server = (
        request.getfixturevalue("mariadb")
        if dialect == "mariadb"
        else request.getfixturevalue("postgres").new_database()
    )
    catalog = oracle.Oracle(oracle.new_database(server), tables.awkward).catalog
    with oracle.in_this_process():
        require_agreement(catalog, 50, WORDS, TYPED, unsorted=["name", "code"])


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT k, count(*) AS n FROM t GROUP BY k",
        "SELECT k, count(*) AS n FROM t GROUP BY ALL ORDER BY n DESC",
        "SELECT DISTINCT k FROM t",
        "WITH g AS (SELECT k FROM t GROUP BY k) SELECT k FROM g",
        "SELECT k FROM t LIMIT 70",
        "SELECT k FROM t UNION SELECT -k FROM t ORDER BY ALL DESC",
        "SELECT k % 2 AS odd, k FROM (SELECT DISTINCT k FROM t) ORDER BY odd; -- with ties",
    ],
)
def test_no_row_is_lost_or_repeated_between_pages(tmp_path, sql):
    duckdb.sql("SELECT range % 90 AS k FROM range(300000)").write_parquet(str(path := tmp_path / "t.parquet"))
    widget, whole, context = cut_table(of_files({"t": path}).data, sql)
    rows = all_pages(widget, {}, context)
    assert Counter(map(tuple, rows)) == Counter(map(tuple, whole["rows"]))
    if "n DESC" in sql:
        assert [n for _, n in rows] == [n for _, n in whole["rows"]]


def test_a_table_of_some_columns_of_a_file_has_its_own_and_in_the_files_order(file):
    file._most, context = SHOWN, Context(file, file)
    widget = check({"form": "table", "from": "sales", "columns": ["qty", "id"]}, context)
    rows = all_pages(widget, {}, context)
    assert rows[:SHOWN] == widget.spec["rows"] and [row[1] for row in rows] == list(range(1, 61))


def test_later_rows_keep_their_decimals_and_are_compared_unrounded(file):
    widget, _, context = cut_table(file, "SELECT id, if(id > 50, 5.004, 5) AS size FROM sales")
    page = paging.page_of(widget, {"filters": {"1": ">5"}}, 0, context)
    assert (page["found"], page["columns"][1]["digits"]) == (10, 3)
    assert paging.page_of(widget, {"filters": {"1": "=5"}}, 0, context)["found"] == 50


def test_a_number_that_is_shown_rounded_equals_what_is_shown(file):
    widget, _, context = cut_table(file, "SELECT id, id / 3 AS third FROM sales")
    assert paging.page_of(widget, {"filters": {"1": "19.67"}}, 0, context)["rows"] == [[59, 59 / 3]]


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("SELECT id, strftime(DATE '2025-01-01' + 9*id::INT, '%b %d, %Y') AS day FROM sales", "day as text"),
        ("SELECT id, count(*) AS n FROM sales GROUP BY 1 LIMIT 40", "other rows"),
        ("SELECT id, qty FROM sales ORDER BY random() LIMIT 40", "other rows"),
        ("SELECT id, qty FROM (FROM sales USING SAMPLE 40)", "other rows"),
    ],
)
def test_what_would_give_wrong_pages_is_refused(file, sql, reason):
    widget, _, context = cut_table(file, sql)
    with pytest.raises(SpecError, match=reason):
        paging.page_of(widget, {"sort": {"column": 1, "descending": False}}, 0, context)


def test_a_saved_state_of_the_wrong_shape_is_refused_or_passed_over(file):
    widget, _, context = cut_table(file, SALES)
    assert paging.page_of(widget, {"sort": {"column": "length"}}, 0, context)["found"] == 60
    for state in ({"filters": 5}, {"filters": {"99": "a"}}, {"filters": {"0": 5}}, {"search": [1]}):
        with pytest.raises(SpecError):
            paging.page_of(widget, state, 0, context)


def test_a_table_with_added_columns_has_no_pages(file):
    file._most, context = SHOWN, Context(file, file)
    added = [{"name": "twice", "formula": "2*qty", "label": "Twice"}]
    with pytest.raises(SpecError, match="no more rows"):
        paging.page_of(check({"form": "table", "query": SALES, "add": added}, context), {}, 0, context)
