"""Whether PostgreSQL and MariaDB give DuckDB's rows, for 5,000 generated queries and 82 written ones."""

import tempfile
from concurrent.futures import ProcessPoolExecutor

from tests.programs import Postgres, running_mariadb
from tests.sources.databases import generator, oracle, tables, warehouse

QUERIES = 5000
SEED = 11


def compared(server: str) -> int:
    """Prints how many queries ran in the database and agreed, and returns the count of faults."""
    awkward = oracle.Oracle(oracle.new_database(server), tables.awkward)
    shop = oracle.Oracle(oracle.new_database(server), warehouse.rows)
    faults = []
    for name, judge, queries in (
        ("generated", awkward, generator.queries(awkward.dialect, SEED, QUERIES)),
        ("TPC-H", shop, oracle.written("warehouse")),
        ("analyst's", shop, oracle.written("analyst")),
    ):
        with oracle.in_this_process():
            left = [query for query in judge.with_zones(queries) if judge.difference(*query)]
        # A query that was refused gets a second try with its tables fetched. One that differed differs again.
        found = [difference for query in left if (difference := judge.difference(*query))]
        there, fetched = len(queries) - len(left), len(left) - len(found)
        print(f"{judge.dialect}, {name}: {there:,} agree in the database, {fetched} on fetched rows, {len(found)} fail")
        faults += found
    print("\n".join(faults), flush=True)
    return len(faults)


def main() -> int:
    with tempfile.TemporaryDirectory() as cluster, running_mariadb() as mariadb:
        (postgres := Postgres(cluster)).start()
        try:
            with ProcessPoolExecutor(2) as pool:
                return sum(pool.map(compared, [postgres.new_database(), mariadb]))
        finally:
            postgres.crash()
