"""What the checks, a measure and `where` add to a query of a million rows, and what 2,000 tables cost."""

import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
from sqlalchemy import create_engine

from sources import describing
from tests.programs import Postgres
from tests.sources.databases.oracle import new_database
from tests.sources.team import shop

TABLES = {
    "customers": "SELECT n AS id, 'Tier ' || n % 5 AS tier FROM generate_series(0, 19999) t(n)",
    "orders": "SELECT n AS id, n % 20000 AS customer, 'Shop ' || n % 500 AS shop, n % 97 AS amount, "
    "CASE WHEN n % 10 = 0 THEN 'acme' ELSE 'other' END AS tenant FROM generate_series(0, 999999) t(n)",
    "items": "SELECT n / 2 AS order_id, 'Product ' || n % 7 AS product FROM generate_series(0, 1999999) t(n)",
}
QUERIES = {
    "a filter on text": "SELECT customer, sum(amount) FROM orders WHERE shop = 'Shop 321' GROUP BY 1",
    "a join on a key": "SELECT tier, sum(amount) FROM orders o JOIN customers c ON c.id = o.customer GROUP BY 1",
    "a join that repeats": "SELECT sum(amount) FROM orders JOIN items ON id = order_id",
}


def seconds(work: Callable[[], object], rounds: int = 1) -> float:
    times = []
    for _ in range(rounds):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def queries(folder: Path, places: dict) -> None:
    places["orders"] |= {"measures": {"revenue": "sum(amount)"}}
    catalog = shop.opened(folder, places)()
    for name, sql in QUERIES.items():
        rounds: dict[bool, list[float]] = {True: [], False: []}
        for catalog.checks_queries in (True, False) * 15:
            rounds[catalog.checks_queries].append(seconds(partial(catalog.query, sql)))
        times = [statistics.median(some) for some in rounds.values()]
        measure = seconds(partial(catalog.query, sql.replace("sum(amount)", "revenue")), 3)
        ratios = f"with the checks {times[0] / times[1]:.2f}, as a measure {measure / times[1]:.2f}"
        print(f"  {name}: {times[1] * 1000:.0f} ms; {ratios}")
    own = shop.opened(folder, places | {"orders": places["orders"] | {"where": shop.OWN}})
    first, later = (seconds(lambda: describing.first(own())) * 1000 for _ in range(2))
    print(f"  a profile of one's own tenth of the rows: {first:.0f} ms, and then {later:.0f} ms")


def many(folder: Path, url: str) -> None:
    with create_engine(url).begin() as db:
        for at in range(2000):
            parent = f"REFERENCES t{at - 1}" if at % 10 else ""
            db.exec_driver_sql(
                f"CREATE TABLE t{at} (id int UNIQUE, up int {parent}{' (id)' * bool(parent)}, w{at} int)"
            )
            if at % 200 == 0:
                db.exec_driver_sql("COMMIT")
    started = time.perf_counter()
    catalog_of = shop.opened(folder, {"all": {"url": url, "schema": "public"}})
    print(f"2,000 tables in PostgreSQL: opened in {time.perf_counter() - started:.1f} s")
    first, later = (seconds(lambda: describing.first(catalog_of(), ["w77 by w78"])) * 1000 for _ in range(2))
    size = len(describing.first(catalog_of(), ["w77 by w78"]))
    print(
        f"  a question's tables are found and described in {first:.0f} ms, then {later:.0f} ms, and {size:,} characters"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as cluster:
        folder = Path(scratch)
        for name, sql in TABLES.items():
            duckdb.sql(sql.replace(" / ", " // ")).write_parquet(str(folder / f"{name}.parquet"))
        print("Parquet")
        queries(folder, {name: {"path": f"{name}.parquet"} for name in TABLES})
        (postgres := Postgres(cluster)).start()
        try:
            with create_engine(url := new_database(postgres.new_database())).begin() as db:
                for name, sql in TABLES.items():
                    db.exec_driver_sql(f"CREATE TABLE {name} AS {sql}", execution_options={"no_parameters": True})
                db.exec_driver_sql(
                    "ALTER TABLE customers ADD PRIMARY KEY (id); ALTER TABLE orders ADD PRIMARY KEY (id)"
                )
                db.exec_driver_sql("CREATE INDEX ON items (order_id); ANALYZE")
            print("PostgreSQL")
            queries(folder, {name: {"url": url, "table": name} for name in TABLES})
            many(folder, new_database(postgres.new_database()))
        finally:
            postgres.crash()
