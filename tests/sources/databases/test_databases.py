"""What reaches a database, what is fetched from it, and what is refused."""

import re
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import Engine, event
from sqlalchemy.exc import DBAPIError

from renderers.widget import Filter, Source, SpecError
from sources import declared, describing
from sources.catalog import Catalog
from sources.databases import connecting
from tests.sources.databases import oracle, tables

EARLIER = {"table1": Source(["price"], [[1]], "sales", "SELECT id, price FROM sales WHERE qty > 2", cut=True)}


@pytest.fixture(scope="module", params=["pgbouncer", "mariadb"])
def judge(request):
    url = request.getfixturevalue(request.param)
    judge = oracle.Oracle(url, tables.awkward)
    with connecting.engine(url).begin() as db:
        db.exec_driver_sql("CREATE TABLE pay AS SELECT 1 AS secret")
    judge.url, judge.catalog = url, oracle.catalog_of(url, ["sales", "shops"], others=EARLIER)
    return judge


@contextmanager
def statements():
    sent = []

    def note(connection, cursor, statement, *others):
        if (
            threading.current_thread() is threading.main_thread()
        ):  # an earlier test's server may still be watching its store
            sent.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    yield sent
    event.remove(Engine, "before_cursor_execute", note)


def offered(url, setup):
    with connecting.engine(url).begin() as db:
        db.exec_driver_sql(setup, execution_options={"no_parameters": True})
    return oracle.catalog_of(url, schema="public" if url.startswith("postgres") else url.rpartition("/")[2])


@pytest.mark.parametrize("sql", ["SELECT count(*) FROM sales", "SELECT list(1).len() FROM sales"])
def test_filters_narrow_the_table_in_its_database(judge, sql):
    filters = [
        Filter("sales", "region", ["East", "a\0b", None]),
        Filter("sales", "sold", None, "2025-01-01", "2025-06-30"),
    ]
    where = "(region = 'East' OR region IS NULL) AND sold >= '2025-01-01' AND sold < '2025-07-01'"
    [[count]], _ = judge.expected(f"{sql} WHERE {where}", "UTC")
    with oracle.in_this_process(copied_rows=count):
        assert judge.catalog.query(sql, filters).rows == [[count]] != [[0]]


def test_a_filter_or_a_zone_that_the_database_would_mistake_is_left_to_duckdb(judge):
    picked = Filter("sales", "", ["01"], expression="reverse(c0::VARCHAR)")
    with oracle.in_this_process(copied_rows=100):
        assert judge.catalog.query("SELECT id FROM sales", [picked]).rows == [[10]]
        assert judge.difference("SELECT id, hour(seen) FROM sales WHERE hour(seen) % 2 = 0", "CET") is None


def test_an_earlier_widget_that_was_cut_is_read_whole_in_the_database(judge):
    with oracle.in_this_process():
        rows = judge.catalog.query("SELECT sum(price) FROM table1").rows
    assert rows == judge.expected("SELECT sum(price) FROM sales WHERE qty > 2", "UTC")[0]


@pytest.mark.parametrize(
    "sql",
    [
        "WITH s AS (SELECT region, count(*) AS n, min(id) AS id FROM sales GROUP BY 1) SELECT arg_max(n, id) FROM s",
        "WITH big AS (FROM sales WHERE qty > 1), s(r, n) AS (SELECT region, sum(qty) FROM big GROUP BY 1) "
        "SELECT md5(r), n FROM s",
        "WITH s AS (SELECT region, min(id) AS id FROM sales GROUP BY 1 ORDER BY 2 DESC) SELECT list(id)::TEXT FROM s",
    ],
)
def test_a_clause_that_sums_a_large_table_up_runs_there_when_the_rest_cannot(judge, sql):
    with oracle.in_this_process(copied_rows=20):
        assert judge.difference(sql, "UTC") is None


def test_a_duration_has_under_24_hours_beside_its_days():
    sql = "SELECT INTERVAL '1 day 35 hours', INTERVAL '14 months 30 hours', INTERVAL '-30 hours', INTERVAL '90 minutes'"
    assert Catalog({}).query(sql).rows == [
        ["2 days 11:00:00", "1 year 2 months 1 day 06:00:00", "-1 day -06:00:00", "01:30:00"]
    ]


def test_what_is_not_translated_fetches_only_what_it_needs_or_is_refused_with_the_reason(judge):
    sql = "SELECT arg_max(id, id * 2) FROM sales s WHERE s.id <= 20 AND name <> '50% :a' AND md5(region) <> ''"
    with oracle.in_this_process(copied_rows=20), statements() as sent:
        assert judge.difference(sql) is None
    assert "region" in sent[-1] and "price" not in sent[-1]
    with oracle.in_this_process(copied_rows=10), pytest.raises(SpecError, match=r"cannot run there: it uses md5\(text"):
        judge.catalog.query(sql)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT product(1), count(*) FROM shops h LEFT JOIN sales s ON s.shop = h.id WHERE s.id IS NULL",
        "SELECT product(1), count(*), (SELECT count(*) FROM sales) FROM sales WHERE id < 9",
        "SELECT product(1), count(*) FROM sales s ASOF JOIN shops h ON s.id >= h.id WHERE h.id = 3",
        "SELECT product(1), count(*) FROM sales NATURAL JOIN shops",
        "SELECT product(1), max(length(h::VARCHAR)) FROM shops h",
        "SELECT product(1), count(b) FROM shops h(a, b) WHERE a > 2",
        "SELECT product(1), max(#2) FROM shops",
    ],
)
def test_no_row_or_column_that_matters_is_left_behind(judge, sql):
    with oracle.in_this_process(copied_rows=100):
        assert judge.difference(sql) is None


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT secret FROM sales, pay",
        "SELECT (SELECT secret FROM pay) FROM sales",
        "WITH pay AS (FROM pay) SELECT secret FROM sales, pay",
        "SELECT table_name FROM sales, information_schema.tables WHERE table_name = 'pay'",
        "SELECT pg_sleep(id) FROM sales",
        "DELETE FROM sales",
    ],
)
def test_only_the_declared_tables_and_known_functions_reach_the_database(judge, sql):
    with oracle.in_this_process(), statements() as sent, pytest.raises(SpecError):
        judge.catalog.query(sql)
    assert not re.search("pay|sleep|DELETE", " ".join(sent))


def test_the_connection_is_read_only_and_has_a_time_limit(judge):
    with pytest.raises(DBAPIError, match=r"(?i)read.only"), connecting.reading(judge.url, 1) as db:
        db.exec_driver_sql("DELETE FROM sales")
    with pytest.raises(DBAPIError, match=r"timeout|exceeded"), connecting.reading(judge.url, 0.1) as db:
        db.exec_driver_sql(
            "SELECT sum(a.id * b.id * c.id + d.id + e.id) FROM sales a, sales b, sales c, sales d, sales e"
        )
    connecting.engine(judge.url).dispose()  # MariaDB's limit stays with the connection


def test_a_schema_offers_all_of_its_tables(judge):
    catalog = oracle.catalog_of(judge.url, schema="test" if "maria" in judge.url else "public")
    assert list(catalog) == ["pay", "sales", "shops"] and '"qty" BIGINT: -3 to 9' in describing.first(catalog)
    assert catalog.query("SELECT count(*) FROM sales JOIN pay ON id = secret").rows == [[1]]


def test_an_array_is_a_list_in_the_database_and_out_of_it(postgres):
    catalog = offered(
        postgres.new_database(),
        """
        CREATE TYPE mood AS ENUM ('low', 'high');
        CREATE TABLE t (id int, tags text[], sizes int[], days timestamp[], moods mood[], fees numeric(5, 2)[]);
        INSERT INTO t VALUES (1, ARRAY['a', E'b, "c"\\n', 'NULL', NULL], '{10,2}', '{2025-01-31}', '{low}', '{1.10,2}'),
            (2, '{}', '{9}', NULL, NULL, NULL), (3, NULL, NULL, NULL, NULL, NULL);
        CREATE TABLE grids AS SELECT '{{1,2,3},{4,5,6}}'::int[] AS cells
        """,
    )
    with oracle.in_this_process():
        assert catalog.query("SELECT len(tags), sizes FROM t ORDER BY id").rows == [
            [4, "[10,2]"],
            [0, "[9]"],
            [None] * 2,
        ]
        assert catalog.query("SELECT json_array_length(cells), cells FROM grids").rows == [
            [2, "[[1, 2, 3], [4, 5, 6]]"]
        ]
        with pytest.raises(SpecError, match="json_array_length"):
            catalog.query("SELECT len(cells) FROM grids")
    answers = {
        "SELECT tags[2], tags[3], tags[4], day(days[1]), moods[1], list_sum(fees) FROM t WHERE id = 1": [
            ['b, "c"\n', "NULL", None, 31, "low", 3.1]
        ],
        "SELECT id FROM t WHERE 'a' IN tags AND len(sizes) = 2": [[1]],
        "SELECT id FROM t WHERE sizes = [9]": [[2]],
        "SELECT sum(size) FROM (SELECT unnest(sizes) AS size FROM t)": [[21]],
        "SELECT days FROM t WHERE id = 1": [['["2025-01-31 00:00:00"]']],
        "SELECT max(sizes) FROM t": [["[10,2]"]],
        "SELECT id FROM t ORDER BY sizes": [[2], [1], [3]],
    }
    with oracle.in_this_process(copied_rows=3):
        assert {sql: catalog.query(sql).rows for sql in answers} == answers


@pytest.mark.parametrize("server", ["postgres", "mariadb"])
def test_the_length_of_json_is_refused_with_what_to_write(request, server):
    found = request.getfixturevalue(server)
    url = oracle.new_database(found.new_database() if server == "postgres" else found)
    offered(url, "CREATE TABLE t (id int, tags json)")
    catalog = offered(url, """INSERT INTO t VALUES (1, '["a", "b"]'), (2, '{"a": 1}'), (3, NULL)""")
    for sql in ("SELECT len(tags) FROM t", "SELECT count(*) FROM (SELECT tags AS x FROM t) WHERE length(x) = 2"):
        for copied in (0, 3):
            with oracle.in_this_process(copied_rows=copied), pytest.raises(SpecError, match="json_array_length"):
                catalog.query(sql)
    with oracle.in_this_process():
        counts = catalog.query("SELECT json_array_length(tags), char_length(tags) FROM t ORDER BY id")
    assert counts.rows == [[2, 10], [0, 8], [None, None]]


def test_postgresqls_own_types_keep_their_meaning(postgres):
    catalog = offered(
        postgres.new_database(),
        """
        CREATE TYPE urgency AS ENUM ('low', 'medium', 'high'); CREATE DOMAIN cents AS int;
        CREATE TABLE jobs (name text, level urgency, fee money, took interval, ends date, w real, n cents,
            "50% :a" int[]);
        INSERT INTO jobs VALUES ('Roof', 'high', 1250.5, '1 day 30 minutes', 'infinity', 1.1, 250000, '{1}'),
            ('Fence', 'low', 900, '10 hours', '2025-01-01', 'NaN', 10000, NULL),
            ('Gate', 'medium', 85, '-1 year -2 days +3 hours', NULL, 'Infinity', 5, NULL);
        CREATE MATERIALIZED VIEW fares AS SELECT 349.75::real AS price FROM generate_series(1, 90000)
        """,
    )
    answers = {
        "SELECT name FROM jobs ORDER BY level DESC LIMIT 1": [["Roof"]],
        "SELECT count(*) FROM jobs WHERE level >= 'medium'": [[2]],
        "SELECT max(fee), max(took), min(took) FROM jobs": [[1250.5, "1 day 00:30:00", "-1 year -1 day -21:00:00"]],
        "SELECT ends, w FROM jobs ORDER BY name": [["2025-01-01", None], [None, "infinity"], ["infinity", 1.1]],
        "SELECT avg(w), sum(n * n) FROM jobs WHERE name <> 'Gate'": [[1.1, 62_600_000_000]],
        'SELECT "50% :a" FROM jobs WHERE w = 1.1': [["[1]"]],
        "SELECT if(fee < 100, fee * 1.075, fee) FROM jobs WHERE name = 'Gate'": [[91.375]],
        "SELECT sum(price) FROM fares": [[31_477_500]],
    }
    with oracle.in_this_process():
        assert {sql: catalog.query(sql).rows for sql in answers} == answers
        with pytest.raises(SpecError, match="cannot subtract infinite dates"):
            catalog.query("SELECT ends - DATE '2025-01-01' FROM jobs")
        assert catalog.field("ends", ["jobs"])["high"] == "2025-01-01"
        earlier = Catalog({"table1": catalog.query("SELECT ends, w * 9 AS w FROM jobs")})
        assert earlier.query("SELECT min(year(ends)), min(w + 1) FROM table1").rows == [[2025, pytest.approx(10.9)]]
    assert '"50% :a" BIGINT[]: "[1]"' in describing.first(catalog)


@pytest.mark.parametrize(
    "test", ["code = 'c7'", "day BETWEEN '2020-01-05' AND DATE '2020-01-05' + INTERVAL 1 DAY", "id = 7"]
)
def test_an_index_still_serves_a_filter(judge, test):
    is_mariadb = "maria" in judge.url
    numbers = "seq_1_to_3000" if is_mariadb else "generate_series(1, 3000) seq"
    day = "INTERVAL seq DAY" if is_mariadb else "seq"
    with connecting.engine(judge.url).begin() as db:
        db.exec_driver_sql("CREATE TABLE big (id int UNIQUE, code varchar(9) UNIQUE, day date UNIQUE, more int)")
        db.exec_driver_sql(f"INSERT INTO big SELECT seq, concat('c', seq), DATE '2020-01-01' + {day}, 1 FROM {numbers}")
        db.exec_driver_sql(f"ANALYZE {'TABLE' if is_mariadb else ''} big")
    with oracle.in_this_process(), statements() as sent:
        oracle.catalog_of(judge.url, ["big"]).query(f"SELECT more FROM big WHERE {test}")
    with connecting.engine(judge.url).begin() as db:
        plan = str(db.exec_driver_sql(f"EXPLAIN {sent[-1]}").fetchall())
        db.exec_driver_sql("DROP TABLE big")
    assert not re.search("Seq Scan|'ALL'", plan)


def test_an_untested_database_is_read_only_when_asked_and_only_for_columns(tmp_path, monkeypatch):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as db:
        db.executescript(
            "CREATE TABLE a (n int, word text); CREATE TABLE b (n int); INSERT INTO a VALUES (5, 'x'), (2, 'y')"
        )
    monkeypatch.setattr(declared, "watch", lambda source: None)
    source = declared.Database("shop", "", frozenset(), f"sqlite:///{tmp_path}/shop.db", {"a": "a", "b": "b"})

    def catalog():
        (made := Catalog({})).add(source.copy().tables, "", "team", source.copy)
        made.on_read.append(source.note_read)
        return made

    with oracle.in_this_process(copied_rows=10), statements() as sent:
        source.open()
        assert "whose values are not described" in describing.first(catalog()) and not re.search(
            r"FROM [ab]\b", " ".join(sent)
        )
        sent.clear()
        monkeypatch.setattr(declared, "SURVEY_SECONDS", 0)
        source.refresh()
        assert sent == []
        assert catalog().query("SELECT n / 2 FROM a WHERE n > 3").rows == [[2.5]]
        assert not re.search("word|WHERE", " ".join(sent))
        source.refresh()
        assert '"n" BIGINT: 2 to 5' in describing.first(catalog()) and not re.search(r"FROM b\b", " ".join(sent))


def test_an_index_serves_a_uuid_and_other_text_equals_none(postgres):
    url, one = oracle.new_database(postgres.new_database()), "c4ca4238-a0b9-2382-0dcc-509a6f75849b"
    with connecting.engine(url).begin() as db:
        db.exec_driver_sql("CREATE TABLE t AS SELECT md5(n::text)::uuid AS id, n FROM generate_series(1, 3000) n")
        db.exec_driver_sql("CREATE INDEX ON t (id); ANALYZE t")
    with oracle.in_this_process(), statements() as sent:
        catalog = oracle.catalog_of(url, ["t"])
        assert catalog.query(f"SELECT n FROM t WHERE id IN ('staff', '{one.upper()}')").rows == []
        assert catalog.query(f"SELECT n FROM t WHERE id = '{one}'").rows == [[1]]
    with connecting.engine(url).begin() as db:
        assert "Seq Scan" not in str(db.exec_driver_sql(f"EXPLAIN {sent[-1]}").fetchall())
