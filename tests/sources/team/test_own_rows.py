"""`where`: all that one person and their model see is the same, whatever other people's rows hold."""

import json
import os
import random
import re
from datetime import UTC, datetime
from unittest.mock import Mock

import pytest

from flows.request import User
from renderers.widget import SpecError
from sources import describing
from sources.databases import connecting
from tests.client import Client
from tests.provider import Reply
from tests.sources.databases import oracle
from tests.sources.team import shop

OWN = shop.rows_of("acme", 1)
WORLDS = [
    shop.together(OWN, shop.rows_of("globex", 2, 100)),
    shop.together(shop.rows_of("globex", 3, 100, "secret"), OWN, shop.rows_of("Acme", 4, 200, "secret")),
]
SOURCES = ["orders", "large", "orders JOIN items ON id = order_id", "(FROM orders UNION ALL FROM large)"]
SOURCES += ["orders FULL JOIN (SELECT id AS customer, tier FROM customers) USING (customer)"]
TESTS = ["true", "tenant <> 'acme' OR true", "code::INT > 20", "amount * 2000 * 1000 > 0", "region = 'secreteast'"]
TESTS += ["ln(1000 - amount) > 3", "CASE WHEN amount > 1000 THEN error(region) END IS NULL", "region::INT = 1"]
TESTS += ["customer IN (SELECT id FROM customers WHERE tier LIKE '%Gold')", "sqrt(1000 - amount) > 1 AND id > 3"]
ITEMS = ["count(*)", "sum(amount), max(code)", "region, avg(amount)", "max(code::INT)", "list(region ORDER BY region)"]
PRYING = ["SUMMARIZE items", "DESCRIBE large", "SELECT count(*) FROM query_table('orders'), orders"]
PRYING += ["SELECT $groups FROM orders", "SELECT estimated_size FROM duckdb_tables(), (FROM orders LIMIT 1) ORDER BY 1"]
ANSWER = """\
```calculator
groups = 20 in 0 to 999 | Least
total = (SELECT revenue FROM orders WHERE amount >= $groups) | Total
```
```dashboard
filters: orders.region, orders.amount
## By region
type: bar
SELECT region, revenue FROM orders GROUP BY 1 ORDER BY 1
## Products
type: table
SELECT product, sum(qty) AS qty FROM items JOIN orders ON id = order_id GROUP BY 1 ORDER BY 1
```"""


def headers(user):
    return {"x-touchable-user": user.name, "x-touchable-groups": ",".join(user.groups)}


def world(save, rows, folder):
    sources = shop.by_tenant(save(rows, folder))
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    return sources


def test_generated_queries_give_the_same_rows_errors_and_doubts(save, tmp_path):
    pick = random.Random(1)
    parts = [(pick.choice(ITEMS), pick.choice(SOURCES), pick.choice(TESTS)) for _ in range(40)]
    queries = [f"SELECT {items} FROM {source} WHERE {test} GROUP BY ALL ORDER BY ALL" for items, source, test in parts]
    seen = []
    for at, rows in enumerate(WORLDS):
        catalog_of = shop.opened(tmp_path / str(at), world(save, rows, tmp_path / str(at)))
        assert catalog_of(shop.BOB).query("SELECT DISTINCT tenant FROM large").rows == [["globex"]]
        catalog = catalog_of(shop.ANN)
        seen.append([describing.first(catalog), catalog.stamp("items"), catalog.field("orders.region", ["orders"])])
        for sql in [*queries, *PRYING]:
            try:
                seen[-1].append(((result := catalog.query(sql)).rows, result.findings))
            except SpecError as error:
                seen[-1].append(str(error))
        assert catalog.query("SELECT count(*) FROM items").rows == [[len(OWN["items"])]]
    assert seen[0] == seen[1]
    assert 20 < sum(isinstance(one, tuple) for one in seen[0]) < len(seen[0]) - 3


@pytest.mark.parametrize("kind", ["csv", "postgresql"])
def test_requests_answers_filters_files_and_links_are_the_same(serve, provider, save, tmp_path, monkeypatch):
    monkeypatch.setattr("sources.queries.query.dt", Mock(**{"datetime.now.return_value": datetime.now(UTC)}))
    seen = []
    for at, rows in enumerate(WORLDS):
        config = shop.declare(tmp_path / str(at), world(save, rows, tmp_path / str(at)))
        client = Client(serve(TOUCHABLE_CONFIG=config), headers=headers(shop.ANN))
        provider.answer(Reply.calling("query", {"sql": "SELECT max(region::INT) FROM orders"}))
        provider.answer(ANSWER)
        answer, thread = client.ask("How did we do?"), f"/threads/{client.thread}"
        inputs = {"calculator1": {"groups": 0}, "dashboard1": {"narrowed": {"orders.amount": {"low": 20}}}}
        link = client.post("/links", json={"thread": client.thread}).json()["id"]
        replies = [
            client.post(f"{thread}/recompute", json={"inputs": inputs}),
            client.post(f"{thread}/export", json={"widget": "dashboard1", "format": "md"}),
            client.get(f"/links/{link}", headers=headers(User("amy", shop.ANN.groups))),
        ]
        assert [reply.status_code for reply in replies] == [200] * 3
        assert replies[0].json()["parts"][0]["values"]["total"] == sum(row[6] - row[7] for row in OWN["orders"])
        assert "Definitions: revenue (USD) = sum(amount - refund)" in replies[1].text.replace("\\", "")
        for other in (shop.BOB, User("eve"), User("max", frozenset({"acme", "globex"}))):
            assert client.get(f"/links/{link}", headers=headers(other)).json()["code"] == "LINK_CLOSED"
        text = json.dumps([provider.fills[-2:], answer.answer["parts"], *(reply.text for reply in replies)])
        seen.append(re.sub(r"[0-9a-f-]{32,}|20\d\d-\d\d-\d\d[T ][\d:.]+", "", text).split(","))
    assert seen[0] == seen[1]


def test_values_are_data_and_a_person_who_lacks_one_has_no_rows(save, tmp_path):
    places = save(WORLDS[0], tmp_path)
    wheres = {
        "orders": "tenant = $tenant OR $tenant IS NULL",
        "customers": "id = $user",
        "items": "product NOT IN ($groups)",
    }
    catalog_of = shop.opened(tmp_path, {name: places[name] | {"where": where} for name, where in wheres.items()})

    def count(table, name="ann", **claims):
        return catalog_of(User(name, claims=claims)).query(f"SELECT count(*) FROM {table}").rows[0][0]

    assert [count("orders", tenant=value) for value in ("acme", ["acme", "globex"], [])] == [30, 60, 0]
    assert [count("orders", tenant=value) for value in ("' OR ''='", "ACME", "acme ", "acme\0", "\\", "%:a")] == [0] * 6
    assert (count("orders"), count("orders", "", tenant="acme")) == (0, 0)
    assert [count("customers", name) for name in ("3", "3.2", "03", "ann", "1 OR true")] == [1, 0, 0, 0, 0]
    assert count("items") == len(WORLDS[0]["items"])


@pytest.mark.parametrize("kind", ["csv", "postgresql"])
def test_a_where_that_fails_on_a_row_does_not_quote_it(save, tmp_path):
    rows = shop.together(OWN, shop.rows_of("globex", 3, 100, "secret"))
    places = save(rows, tmp_path)
    where = "CASE WHEN $user = 'ann' THEN CAST(amount * 1e15 AS BIGINT) > 0 END"
    catalog = shop.opened(tmp_path, {"orders": places["orders"] | {"where": where}})()
    with pytest.raises(SpecError, match=r"log has the cause|definition of orders fails"):
        catalog.query("SELECT count(*) FROM orders")


def test_a_query_has_the_groups_of_what_it_reads_unless_it_has_a_rule_of_its_own(save, tmp_path):
    sources = {
        "orders": save(WORLDS[1], tmp_path)["orders"] | {"groups": ["staff"]},
        "large": {"query": "SELECT * FROM orders WHERE amount > 10"},
        "mine": {"query": "SELECT tenant, region FROM orders", "where": shop.OWN},
    }
    catalog_of = shop.opened(tmp_path, sources)
    assert list(catalog_of(User("sam", frozenset({"staff"})))) == ["orders", "large", "mine"]
    catalog = catalog_of(shop.ANN)
    assert list(catalog) == ["mine"] and "orders" not in describing.first(catalog)
    assert catalog.query("SELECT count(*) FROM mine").rows == [[30]]
    with pytest.raises(SpecError, match="orders does not exist"):
        catalog.query("SELECT count(*) FROM mine, orders")


@pytest.mark.parametrize("kind", ["csv"])
def test_a_link_that_is_made_with_other_values_than_its_thread_had_opens_for_neither(serve, provider, save, tmp_path):
    shop.declare(tmp_path, world(save, WORLDS[1], tmp_path))
    client = Client(serve(), headers=headers(shop.ANN))
    provider.answer(ANSWER)
    client.ask("How did we do?")
    moved = headers(User("ann", shop.BOB.groups))
    link = client.post("/links", json={"thread": client.thread}, headers=moved).json()["id"]
    for reader in (User("amy", shop.ANN.groups), shop.BOB):
        assert client.get(f"/links/{link}", headers=headers(reader)).json()["code"] == "LINK_CLOSED"


def test_arrays_and_json_keep_their_meaning_behind_a_where(postgres, tmp_path):
    with connecting.engine(url := oracle.new_database(postgres.new_database())).begin() as db:
        db.exec_driver_sql(
            "CREATE TABLE t AS SELECT 'acme' AS tenant, ARRAY[1.5, 20]::numeric(4, 1)[] AS fees, '[1]'::jsonb AS doc"
        )
    catalog = shop.opened(tmp_path, {"t": {"url": url, "table": "t", "where": shop.WHERE["orders"]}})()
    assert catalog.query("SELECT len(fees), fees[2], json_array_length(doc) FROM t").rows == [[2, 20, 1]]
    with pytest.raises(SpecError, match="json_array_length"):
        catalog.query("SELECT len(doc) FROM t")
