"""PostgreSQL and MariaDB give DuckDB's rows. `./run bench databases` asks many more queries."""

import re
from decimal import Decimal
from unittest.mock import patch

import pytest

from sources.databases import pushing, translating
from sources.databases.operations import OPERATIONS, SAME
from sources.databases.values import Dialect, Untranslatable
from sources.queries.sql import nodes, parse
from tests.sources.databases import generator, oracle, tables, warehouse

QUERIES = 350


@pytest.fixture(scope="module", params=["postgresql", "mariadb"])
def server(request):
    if request.param == "mariadb":
        return request.getfixturevalue("mariadb")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="module")
def awkward(server):
    return oracle.Oracle(oracle.new_database(server), tables.awkward)


@pytest.fixture(scope="module")
def shop(server):
    return oracle.Oracle(oracle.new_database(server), warehouse.rows)


def test_generated_queries_agree_and_use_all_that_is_translated(server, awkward):
    queries, used, apply = generator.queries(awkward.dialect, 1, QUERIES), set(), Dialect.apply

    def noting(dialect, operation, *given):
        used.add(operation)
        return apply(dialect, operation, *given)

    nested = oracle.Oracle(oracle.new_database(server), tables.nested)
    items = ["json_array_length(doc)", *["len(sizes)"] * (nested.dialect == "postgresql")]
    with oracle.in_this_process(), patch.object(Dialect, "apply", noting):
        differences = awkward.differences(queries) + nested.differences([f"SELECT {', '.join(items)} FROM notes"])
    assert not differences, "\n".join(differences)

    is_mariadb = awkward.dialect == "mariadb"
    offered = [row for row in OPERATIONS if (row.mariadb if is_mariadb and row.mariadb != SAME else row.postgresql)]
    assert [row[:2] for row in offered if row not in used] == []
    trees = [parse(re.sub("«(.*?)¦.*?»", r"\1", query)) for query in queries]
    listed = {(kind, key) for kind, keys in translating.PARTS.items() for key in keys.split()}
    assert set().union(*map(translating.features, trees)) == listed
    assert {part["join_type"] for tree in trees for part in nodes(tree) if "join_type" in part} == {*translating.JOINS}


def test_a_mean_that_ends_in_a_half_rounds_away_from_zero(server):
    cents = [sign * (1 + 1237 * at) for at in range(100) for sign in (1, -1)]
    pairs = [(low, Decimal(low + step) / 100) for low in cents for step in (0, 1)]
    columns = {"low": ("int", [low for low, _ in pairs]), "price": ("decimal", [price for _, price in pairs])}
    tables.load(url := oracle.new_database(server), {"pairs": columns})
    rounded = "round(avg(price), 2), round(sum(price) / count(*), 2), round(avg(price::DOUBLE), 2)"
    with oracle.in_this_process():
        found = oracle.catalog_of(url, ["pairs"]).query(f"SELECT {rounded} FROM pairs GROUP BY low ORDER BY low")
    assert found.rows == [[(low + (low > 0)) / 100] * 3 for low in sorted(cents)]


def test_generated_queries_agree_on_fetched_rows(awkward):
    queries = generator.queries(awkward.dialect, 2, 60)
    with oracle.in_this_process(copied_rows=100), patch.object(pushing, "pushed", side_effect=Untranslatable):
        differences = awkward.differences(queries)
    assert not differences, "\n".join(differences)


def test_the_questions_of_tpc_h_run_in_the_database(shop):
    queries = oracle.written("warehouse")
    assert len(queries) == 22 and all(shop.expected(query, "UTC")[0] not in ([], [[None]]) for query in queries)
    with oracle.in_this_process():
        assert shop.differences(queries) == []


def test_an_analysts_queries_agree(shop):
    with oracle.in_this_process(copied_rows=1000):
        assert shop.differences(oracle.written("analyst")) == []
