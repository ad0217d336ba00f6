"""Measures and the checks against the data, compared with loops in Python over generated joins."""

import random

import pytest

from renderers.widget import Finding, SpecError
from tests.sources.team import shop

ROWS = shop.rows_of("acme", 1)
C, O, I = ([dict(zip(shop.headings(name), row, strict=True)) for row in ROWS[name]] for name in shop.SCHEMA)  # noqa: E741


def items_of(order):
    return [item for item in I if order and item["order_id"] == order["id"]]


def orders_of(customer):
    return [order for order in O if order["customer"] == customer["id"]]


JOINS = {
    "orders o JOIN items i ON i.order_id = o.id": [(None, o, i) for o in O for i in items_of(o)],
    "orders o LEFT JOIN items i ON i.order_id = o.id": [(None, o, i) for o in O for i in items_of(o) or [None]],
    "orders o JOIN customers c ON o.customer = c.id": [(c, o, None) for c in C for o in orders_of(c)],
    "customers c LEFT JOIN orders o ON o.customer = c.id": [(c, o, None) for c in C for o in orders_of(c) or [None]],
    "customers c JOIN orders o USING (tenant)": [(c, o, None) for c in C for o in O],
    "items i JOIN orders o ON i.order_id = o.id JOIN customers c ON c.id = o.customer": [
        (c, o, i) for c in C for o in orders_of(c) for i in items_of(o)
    ],
    "customers c LEFT JOIN orders o ON o.customer = c.id LEFT JOIN items i ON i.order_id = o.id": [
        (c, o, i) for c in C for o in orders_of(c) or [None] for i in items_of(o) or [None]
    ],
}
KEYS = {"c.tier": (0, "tier"), "c.name": (0, "name"), "o.region": (1, "region"), "i.product": (2, "product")}


def generated(count):
    """A query with `{}` for what it works out, and the orders of each of its groups, with their repeats."""
    pick = random.Random(2)
    for _ in range(count):
        source = pick.choice(list(JOINS))
        keys = [key for key in KEYS if f" {key[0]} " in source and pick.random() < 0.4]
        is_narrowed = " i " in source and pick.random() < 0.4
        groups = {} if keys else {(): []}
        for row in JOINS[source]:
            if not is_narrowed or (row[2] and row[2]["qty"] > 3):
                key = tuple(row[at] and row[at][name] for at, name in map(KEYS.get, keys))
                groups.setdefault(key, []).extend(filter(None, [row[1]]))
        items = [pick.choice([key, key[2:], f"{key} AS k{at}"]) for at, key in enumerate(keys)]
        by = pick.choice(["ALL", ", ".join(keys), ", ".join(map(str, range(1, len(keys) + 1)))])
        ending = (" WHERE qty > 3" if is_narrowed else "") + (f" GROUP BY {by}" if keys else "")
        yield f"SELECT {', '.join([*items, '{}'])} FROM {source}{ending}", groups


@pytest.fixture
def catalog(save, tmp_path):
    places = save(ROWS, tmp_path)
    places["orders"] |= {"measures": shop.MEASURES}
    return shop.opened(tmp_path, places | {"large": {"query": "SELECT * FROM orders WHERE amount > 10"}})()


def test_a_measure_counts_each_row_once_in_a_group(catalog):
    for sql, groups in generated(30):
        once = {key: list({order["id"]: order for order in orders}.values()) for key, orders in groups.items()}
        expected = {
            key: [sum(order["amount"] - order["refund"] for order in orders) if orders else None, len(orders)]
            for key, orders in once.items()
        }
        result = catalog.query(sql.format("revenue, sum(o.sales) AS n"))
        assert {tuple(row[:-2]): row[-2:] for row in result.rows} == expected, sql
        assert result.columns[-2:] == ["revenue (USD)", "n"] and not result.findings, sql


def test_a_sum_is_doubted_exactly_when_a_row_comes_twice_in_a_group(catalog):
    for sql, groups in generated(30):
        repeats = any(len(orders) > len({order["id"] for order in orders}) for orders in groups.values())
        found = catalog.query(sql.format("sum(amount), max(amount), count(*), count(DISTINCT o.id)")).findings
        assert found == [Finding("repeats", "sum(amount)", ["orders"])] * repeats, sql


def test_measures_in_the_ways_that_models_write_them(catalog):
    large = [order for order in O if order["amount"] > 10]
    net = sum(order["amount"] - order["refund"] for order in large)
    result = catalog.query("SELECT round(basket, 2) AS mean, revenue AS net FROM large")
    assert (result.columns, result.rows) == (["mean (USD)", "net (USD)"], [[round(net / len(large), 2), net]])
    assert result.definitions == shop.MEASURES | {"large": "SELECT * FROM orders WHERE amount > 10"}
    assert result.no_sum == {"mean (USD)"}
    for sql in [
        'SELECT sum("revenue (USD)") FILTER (WHERE amount > 10) FROM orders',
        "WITH r AS (SELECT region, revenue FROM large GROUP BY 1 HAVING sales > 0) SELECT sum(revenue) FROM r",
        "SELECT sum(revenue) OVER () FROM large GROUP BY region ORDER BY revenue LIMIT 1",
        "SELECT sum(amount - refund) AS revenue FROM large ORDER BY revenue",
    ]:
        assert catalog.query(sql).rows == [[net]], sql
    for sql, reason in {
        "SELECT avg(revenue) FROM orders": "already adds rows up",
        "WITH o AS (FROM orders) SELECT revenue FROM o": "That is a measure",
        "SELECT revenue FROM orders JOIN large USING (id)": "Several tables have",
        "SELECT product, revenue FROM orders JOIN items ON id = order_id GROUP BY ROLLUP (1)": "subtotals",
    }.items():
        with pytest.raises(SpecError, match=reason):
            catalog.query(sql)


def test_an_inflated_sum_is_followed_through_a_with_clause(catalog):
    joined = (
        "WITH j AS (SELECT region, amount AS a, qty FROM orders JOIN items ON id = order_id) SELECT region, {} FROM j"
    )
    assert catalog.query(joined.format("avg(a)") + " GROUP BY 1").findings == [Finding("repeats", "avg(a)", ["orders"])]
    assert not catalog.query(joined.format("sum(qty), sum(a * qty)") + " GROUP BY 1").findings


def test_a_value_that_exists_only_in_another_spelling_is_doubted(catalog):
    for test, names in {
        "region = 'east'": ["east", "East"],
        "'West ' <> region": ["West ", "West"],
        "region IN ('East', 'Nort')": ["Nort", "North"],
        "lower(region) = 'East'": ["East", "east"],
        "region LIKE 'ea%'": ["ea%", "East"],
        "customer IN (SELECT id FROM customers WHERE name = 'customer-3')": ["customer-3", "Customer 3"],
        "customer IN (SELECT id FROM customers WHERE name = 'Customer 9')": None,
        "region = 'Central' OR region = 'East' OR day = '2024-01-01'": None,
    }.items():
        found = catalog.query(f"SELECT count(*) FROM orders WHERE {test}").findings
        assert [finding.names for finding in found] == ([names] if names else []), test


def test_a_value_that_a_join_shows_in_several_rows_has_no_total(catalog):
    counted = "WITH t AS (SELECT region, count(*) AS n FROM orders GROUP BY 1) "
    for sql, without in {
        "SELECT amount, qty, amount * qty AS worth FROM orders JOIN items ON id = order_id": {"amount"},
        "SELECT amount, tier FROM orders o JOIN customers c ON c.id = o.customer": set(),
        counted + "SELECT region, customer::VARCHAR, count(*), n FROM orders JOIN t USING (region) GROUP BY ALL": {"n"},
    }.items():
        assert catalog.query(sql).no_sum == without, sql


def test_a_slip_is_forgiven_only_where_the_data_leaves_one_meaning(catalog):
    joined = "FROM orders o JOIN customers c ON c.id = o.customer"
    counts = sorted([customer["name"], len(orders_of(customer))] for customer in C if orders_of(customer))
    assert sorted(catalog.query(f"SELECT name, count(*) {joined} GROUP BY o.customer").rows) == counts
    assert catalog.query("SELECT count(id) FROM orders o JOIN large l ON o.id = l.id AND o.amount < 0").rows == [[0]]
    for sql in (
        f"SELECT region, count(*) {joined} GROUP BY c.id",
        f"SELECT id {joined}",
        "SELECT id FROM orders o LEFT JOIN large l ON o.id = l.id",
    ):
        with pytest.raises(SpecError, match=r"must appear in the GROUP BY|Ambiguous"):
            catalog.query(sql)
