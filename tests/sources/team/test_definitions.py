"""What the model is told of the team's definitions, and how a broken one stops start-up."""

import sqlite3

import duckdb
import pytest
from sqlalchemy import create_engine, text

from service.team.team_file import TeamFileError
from sources import describing, outline
from tests import servers
from tests.client import Client
from tests.provider import Reply
from tests.sources.databases import oracle
from tests.sources.team import shop

ROWS = shop.rows_of("acme", 1)
MISTAKES = [
    ({"columns": {"refunds": "Money"}}, "orders.columns.refunds: there is no column refunds"),
    ({"measures": {"net": "sum(amount - refunds)"}}, "orders.measures.net: .*refunds"),
    ({"measures": {"net": "amount - refund"}}, "orders.measures.net: a measure adds rows up"),
    ({"measures": {"net": "sum(amount"}}, "orders.measures.net: The query does not parse"),
    ({"measures": {"net": "sum(region)"}}, "orders.measures.net: .*VARCHAR"),
    ({"measures": {"amount": "sum(amount)"}}, "orders.measures.amount: orders has a column of this name"),
    ({"joins": ["orders.customer = people.id"]}, "orders.joins.0: no source has a table people"),
    ({"joins": ["orders.client = customers.id"]}, "orders.joins.0: .*client"),
    ({"joins": ["customer = id"]}, "orders.joins.0: write it as"),
    ({"where": "tenants = $tenant"}, "orders.where: .*tenants"),
    ({"where": "true) OR (true) FROM items WHERE (true"}, "orders.where: Write one expression"),
    ({"where": "id IN (SELECT id FROM more)"}, ".*these sources read each other"),
    ({"where": "customer IN (SELECT customer FROM customers)"}, "orders.where: the subquery's tables have no column"),
    ({"query": "FROM customers"}, "orders: give `path`"),
]


@pytest.mark.parametrize("kind", ["sqlite"])
def test_a_broken_definition_is_named(save, tmp_path):
    places = save(ROWS, tmp_path) | {"more": {"query": "FROM orders"}}
    for keys, message in MISTAKES:
        with pytest.raises(TeamFileError, match=f"sources.{message}"):
            shop.opened(tmp_path, places | {"orders": places["orders"] | keys})
    for sql, message in {
        "FROM order": "parse",
        "FROM sales": "sales does not exist",
        "SELECT $user": "only `where`",
    }.items():
        with pytest.raises(TeamFileError, match=f"sources.more.query: .*{message}"):
            shop.opened(tmp_path, places | {"more": {"query": sql}})


def test_an_open_twin_of_a_source_with_where_stops_start_up(save, tmp_path):
    orders = save(ROWS, tmp_path)["orders"]
    twin = {key: value.replace("127.0.0.1", "localhost") if key == "url" else value for key, value in orders.items()}
    for narrow in (orders | {"where": shop.OWN}, {"query": "FROM every", "where": shop.OWN}):
        with pytest.raises(TeamFileError, match=r"sources\.every: it would give everyone the rows"):
            shop.opened(tmp_path, {"orders": narrow, "every": twin})
        assert list(shop.opened(tmp_path, {"orders": narrow, "every": twin | {"groups": ["staff"]}})()) == ["orders"]


def test_the_model_is_told_descriptions_measures_and_joins(save, kind, tmp_path):
    places = save(ROWS, tmp_path)
    places["orders"] |= {"columns": {"refund": "Money given back."}, "measures": shop.MEASURES}
    places["items"] |= {"groups": ["staff"]}
    if kind == "csv":
        places["orders"] |= {"joins": ["customers.id = orders.customer", "orders.id = items.order_id"]}
    if kind == "postgresql":
        with create_engine(places["orders"]["url"]).begin() as db:
            db.execute(text("COMMENT ON TABLE orders IS 'One a sale.'; COMMENT ON COLUMN orders.day IS 'When paid.'"))
    told = describing.first(shop.opened(tmp_path, places)())
    assert "0 to 5. Money given back." in told and 'Measure "revenue (USD)" = sum(amount - refund)' in told
    assert 'Joins on "orders"."customer" = "customers"."id"' in told and "items" not in told
    assert kind != "postgresql" or ("One a sale." in told and "When paid." in told)


@pytest.mark.parametrize("kind", ["duckdb"])
def test_an_inflated_sum_gets_a_second_look_and_a_card_names_its_definitions(serve, provider, save, tmp_path):
    save(ROWS, tmp_path)
    measures = {"orders": {"revenue (USD)": "sum(amount - refund)"}}
    shop.declare(tmp_path, {"shop": {"path": "shop.db", "schema": "main", "measures": measures}})
    block = "```table\nSELECT {} AS net FROM orders JOIN items ON id = order_id\n```"
    provider.answer(block.format("sum(amount - refund)"))
    provider.answer(block.format("revenue"))
    answer = Client(serve()).ask("Revenue of orders with items?")
    assert "The join repeats rows of orders" in provider.fills[-1]["messages"][-1]["content"]
    sold = {row[0] for row in ROWS["items"]}
    assert answer.widget["spec"]["rows"] == [[sum(row[6] - row[7] for row in ROWS["orders"] if row[0] in sold)]]
    assert "revenue (USD) = sum(amount - refund)" in answer.text.replace("\\", "") and not answer.answer["doubts"]


def test_among_many_tables_those_that_a_question_needs_are_found(serve, provider, tmp_path):
    shop.save("sqlite", ROWS, tmp_path)
    with sqlite3.connect(tmp_path / "shop.db") as db:
        db.executescript("BEGIN;" + "".join(f"CREATE TABLE a_log_{at} (id, note, at{at});" for at in range(2000)))
        db.execute("CREATE TABLE warehouseShelves (bay)")
    shop.declare(tmp_path, {"shop": {"path": "shop.db", "schema": "main"}})
    provider.answer(Reply.calling("find_tables", {"words": "shelves"}))
    provider.answer("```table\nSELECT count(*) AS n FROM items\n```")
    answer = Client(serve()).ask("Which products do customers of each tier buy?")
    first, found = provider.fills[0]["messages"][-1]["content"], provider.fills[1]["messages"][-1]["content"]
    assert all(f'"{name}", {len(rows)} rows' in first for name, rows in ROWS.items())
    assert len(first.partition(outline.PROMPT)[2]) < outline.CHARACTERS + 2000 and "warehouseShelves" not in first
    assert '"warehouseShelves", 0 rows' in found and answer.widget["spec"]["rows"] == [[len(ROWS["items"])]]

    rules = Client(serve(**servers.NO_KEY))
    assert len(rules.ask("Total qty by product").widget["spec"]["rows"]) == 3


def test_a_duckdb_files_own_types_are_read(tmp_path):
    cells = "12345678901234567891::HUGEINT AS big, [1, 2] AS list, {'a': 1} AS part, "
    cells += "TIMESTAMPTZ '2025-01-01 12:00:00+00' AS seen, INTERVAL 90 MINUTE AS took, 'low'::ENUM('low') AS level"
    with duckdb.connect(tmp_path / "any name.bin") as db:
        db.execute(f"CREATE SCHEMA s; CREATE VIEW s.v AS SELECT {cells}")
    catalog = shop.opened(tmp_path, {"all": {"path": "any name.bin", "table": "s.v"}})()
    assert catalog.query('SELECT big::VARCHAR, list[2], part.a, hour(seen), took, level FROM "all"').rows == [
        ["12345678901234567891", 2, 1, 12, "01:30:00", "low"]
    ]


@pytest.mark.parametrize("kind", ["sqlite"])
def test_groups_that_overlap_are_not_added_up(serve, provider, save, tmp_path):
    places = save(ROWS, tmp_path)
    shop.declare(tmp_path, places | {"orders": places["orders"] | {"measures": shop.MEASURES}})
    client = Client(serve())
    for item in ("revenue", "count(DISTINCT customer)"):
        sql = f"SELECT product, {item} AS n FROM orders JOIN items ON id = order_id GROUP BY 1"
        provider.answer(f"```chart\ntype: waterfall\n{sql}\n```\nIn all, {{=SUM(n)}}.")
        provider.answer(f"```chart\n{sql}\n```")
        provider.answer("{=SUM(n)}")
        assert client.ask("By product?").answer["say"] == "In all, –."
        assert all("would count twice" in fill["messages"][-1]["content"] for fill in provider.fills[-2:])
    provider.answer("```table\nSELECT region, count(DISTINCT id) AS n FROM orders GROUP BY 1\n```\nIn all, {=SUM(n)}.")
    assert client.ask("By region?").answer["say"] == "In all, 30."


def test_an_enum_is_checked_for_spelling_and_an_unused_median_leaves_decimals_exact(postgres, tmp_path):
    url = oracle.new_database(postgres.new_database())
    with create_engine(url).begin() as db:
        db.execute(text("CREATE TYPE step AS ENUM ('paid', 'shipped')"))
        db.execute(text("CREATE TABLE t AS SELECT 'shipped'::step AS step, 0.10::numeric(9, 2) AS amount"))
    source = {"url": url, "table": "t", "where": "$user = 'ann'", "measures": {"middle": "median(amount)"}}
    catalog = shop.opened(tmp_path, {"t": source})()
    assert catalog.query("SELECT amount * 3, typeof(amount) FROM t").rows == [[0.3, "DECIMAL(19,2)"]]
    assert catalog.query("SELECT middle FROM t WHERE step = 'Shipped'").findings[0].names == ["Shipped", "shipped"]
