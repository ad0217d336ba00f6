"""A query runs where its data is, and gives what DuckDB gives for the same rows."""

import csv
import datetime as dt
import random
from dataclasses import asdict

import duckdb
import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from renderers.widget import Filter, Source, SpecError
from sources import declared, running
from sources.catalog import Catalog, of_files
from sources.databases import connecting, pushing

KEYS = ["region", "year(day)", "month(day)", "date_trunc('month', day)", "strftime(day, '%Y-%m')", "qty > 4"]
KEYS += ["upper(left(region, 2))", "CASE WHEN price < 50 THEN 'low' ELSE 'high' END", "qty // 3", "quarter(day)"]
KEYS += ["date_trunc('quarter', day)::DATE", "region || '!'", "concat(region, qty)", "hour(sold)", "sold::DATE"]
MEASURES = [
    "count(*)",
    "sum(qty * price)",
    "round(avg(price) * 1.0137, 2)",
    "count(DISTINCT region)",
    "max(day)",
    "avg(qty)",
]
MEASURES += ["sum(qty) / count(qty)", "sum(qty) FILTER (WHERE price > 30)", "min(sold)", "max(day) - min(day)"]
MEASURES += ["round(100 * sum(qty) / sum(sum(qty)) OVER (), 1)", "count_if(qty = 2)", "stddev(price)"]
CONDITIONS = ["true", "day >= DATE '2025-06-01'", "region IN ('East', '서울')", "region ILIKE '%ST'", "qty IS NULL"]
CONDITIONS += ["day < DATE '2025-01-31' + INTERVAL 3 MONTH", "price > (SELECT avg(price) FROM orders)"]
CONDITIONS += ["day + 30 < '2025-03-01'", r"region <> 'it''s \'"]
OTHERS = [
    "FROM orders ORDER BY id LIMIT 5",
    "SELECT id, qty FROM orders ORDER BY qty DESC, id LIMIT 30 OFFSET 170",
    "WITH orders AS (FROM orders WHERE qty > 5) SELECT count(*) FROM orders",
    "SELECT id, sum(price) OVER (ORDER BY id) FROM orders QUALIFY row_number() OVER (ORDER BY id) < 4 ORDER BY 1",
    "SELECT min(id) FROM orders UNION ALL SELECT max(id) FROM orders ORDER BY 1",
    "SELECT o.region, sum(price) / max(Target) AS r FROM orders o JOIN goals USING (region) GROUP BY 1 ORDER BY 2",
    "SELECT sum(price) FROM table1",
]
EARLIER = {
    "goals": Source(["region", "Target (USD)"], [["East", 100], ["it's \\", 2.5], ["서울", 50]]),
    "table1": Source(["price"], [[1]], "orders", "SELECT id, price FROM orders WHERE qty > 2", cut=True),
}


def orders():
    pick = random.Random(1)
    for number in range(200):
        sold = dt.datetime(2024, 10, 1) + dt.timedelta(minutes=pick.randrange(600_000))
        region, qty = pick.choice(["East", "West", "서울", None]), pick.choice([*range(1, 10), None])
        price = pick.randrange(10_000) / 100
        yield {"id": number, "region": region, "qty": qty, "price": price, "day": sold.date(), "sold": sold}


@pytest.fixture(scope="module", params=["pgbouncer", "mariadb"])
def url(request):
    address = request.getfixturevalue(request.param)
    moment, words = ("datetime", "text CHARSET utf8mb4") if request.param == "mariadb" else ("timestamp", "text")
    with connecting.engine(address).begin() as db:
        db.execute(
            text(f"CREATE TABLE orders (id int, region {words}, qty int, price numeric(8,2), day date, sold {moment})")
        )
        db.execute(text("INSERT INTO orders VALUES (:id, :region, :qty, :price, :day, :sold)"), list(orders()))
        db.execute(text("CREATE TABLE pay AS SELECT 1 AS secret"))
    return address


def catalog_of(source):
    source.open()
    catalog = Catalog(EARLIER)
    catalog.add(source.copy().tables, "", "team", source.copy)
    return catalog


@pytest.fixture(scope="module")
def remote(url):
    return catalog_of(declared.Database("orders", "", frozenset(), url, {"orders": "orders"}))


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    with (path := tmp_path_factory.mktemp("data") / "orders.csv").open("w", encoding="utf-8") as file:
        rows = list(orders())
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    earlier = EARLIER | {"table1": Source(**vars(EARLIER["table1"]) | {"origin": "orders.csv"})}
    return of_files({"orders": path}, earlier).data


@pytest.fixture
def never_copied(monkeypatch, tmp_path):
    """Runs queries in this process, where any table counts as too large to leave its database."""

    def ask(who, caps, job, relations, filters, **arguments):
        given = [one | {"value": asdict(one["value"])} for one in relations]
        return running.answer(filters=list(map(asdict, filters)), relations=given, memory_mb=256, **arguments)

    monkeypatch.setattr(pushing, "COPIED_ROWS", 0)
    monkeypatch.setattr("sources.workers.ask", ask)


def test_a_database_agrees_with_duckdb(remote, local, never_copied):
    pick, queries, differing = random.Random(7), list(OTHERS), []
    for at in range(40):
        key, measure, condition = KEYS[at % len(KEYS)], MEASURES[at % len(MEASURES)], pick.choice(CONDITIONS)
        queries.append(f"SELECT {key} AS k, {measure} FROM orders WHERE {condition} GROUP BY ALL ORDER BY ALL")
    for sql in queries:
        here = local.query(sql)
        try:
            there = remote.query(sql)
            assert (there.columns, there.rows) == (here.columns, [pytest.approx(row) for row in here.rows])
        except (AssertionError, SpecError) as error:
            differing.append(f"{sql}: {str(error)[:300]}")
    assert not differing, "\n".join(differing)


def test_filters_narrow_the_table_in_its_database(remote, local, never_copied):
    filters = [Filter("orders", "region", ["East", None]), Filter("orders", "sold", None, "2025-01-01", "2025-06-30")]
    sql = "SELECT count(*) FROM orders"
    assert remote.query(sql, filters).rows == local.query(sql, filters).rows != [[200]]


def test_what_a_database_cannot_do_runs_here_or_is_refused_with_the_reason(remote, local, request):
    sql = "SELECT arg_max(id, price) FROM orders"
    assert remote.query(sql).rows == local.query(sql).rows
    request.getfixturevalue("never_copied")
    with pytest.raises(SpecError, match="cannot run there: it uses ArgMax"):
        remote.query(sql)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT secret FROM orders, pay",
        "SELECT (SELECT secret FROM pay) FROM orders",
        "WITH pay AS (FROM pay) SELECT secret FROM orders, pay",
        "SELECT table_name FROM orders, information_schema.tables WHERE table_name = 'pay'",
        "SELECT pg_sleep(1) FROM orders",
        "SELECT version() FROM orders",
        "DELETE FROM orders",
    ],
)
def test_only_the_declared_tables_and_known_functions_reach_the_database(remote, never_copied, sql):
    with pytest.raises((SpecError, duckdb.Error)):
        remote.query(sql)


def test_the_connection_is_read_only_and_has_a_time_limit(url):
    with pytest.raises(DBAPIError, match=r"(?i)read.only"), connecting.reading(url, 1) as db:
        db.exec_driver_sql("DELETE FROM orders")
    with pytest.raises(DBAPIError, match=r"timeout|exceeded"), connecting.reading(url, 0.1) as db:
        db.exec_driver_sql("SELECT sum(a.id * b.id * c.id + d.id) FROM orders a, orders b, orders c, orders d")


def test_a_schema_offers_all_of_its_tables(url):
    catalog = catalog_of(declared.Database("shop", "", frozenset(), url, {}, "test" if "maria" in url else "public"))
    assert list(catalog) == ["orders", "pay"] and '"qty" BIGINT: 1 to 9' in catalog.outline()
    assert catalog.query("SELECT count(*) FROM orders JOIN pay ON id = secret").rows == [[1]]
