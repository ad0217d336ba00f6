"""Reading files, narrowing ten million rows, and a sum that a database does."""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
import psutil
import psycopg
import python_calamine
import xlsxwriter

from bench.data import COLUMNS
from bench.report import ratio
from renderers.widget import Filter
from sources import declared
from sources.catalog import Catalog, of_files
from tests.programs import Postgres

BY_MONTH = "SELECT date_trunc('month', day) AS month, sum(amount) FROM sales {} GROUP BY 1 ORDER BY 1"
DATABASE_ROWS = 50_000_000


def milliseconds(work: Callable[[], object], times: int = 5) -> float:
    taken = []
    for _ in range(times):
        started = time.perf_counter()
        work()
        taken.append((time.perf_counter() - started) * 1000)
    return statistics.median(taken)


def workbook(folder: str) -> None:
    path = Path(folder, "book.xlsx")
    with xlsxwriter.Workbook(path) as book:
        sheet, dated = book.add_worksheet(), book.add_format({"num_format": "yyyy-mm-dd"})
        sheet.write_row(0, 0, ["day", "shop", "amount", "order", "qty", "cost"])
        for at, (day, *cells) in enumerate(duckdb.sql(f"SELECT {COLUMNS} FROM range(150000)").fetchall(), 1):
            sheet.write_datetime(at, 0, day, dated)
            sheet.write_row(at, 1, [*cells, at, at % 7, at * 7919 % 100_003 / 100])
    ours = milliseconds(lambda: of_files({"book": path}), 3)
    alone = milliseconds(
        lambda: python_calamine.load_workbook(path).get_sheet_by_index(0, load_merged_cells=False).to_python(), 3
    )
    ratio(f"Reading a workbook of {path.stat().st_size / 1e6:.1f} MB", ours, 1000, "ms allowed", 1)
    print(f"Of that, calamine alone takes {alone:,.0f} ms")


def narrowing(folder: str) -> None:
    duckdb.sql(f"SELECT {COLUMNS} FROM range(10000000)").write_csv(path := f"{folder}/sales.csv")
    started = time.perf_counter()
    catalog = of_files({"sales": Path(path)}).data
    print(f"Reading a CSV file of 10,000,000 rows: {time.perf_counter() - started:.1f} s")
    duckdb.read_parquet(catalog.listed["sales"].table.path).create_view("sales")
    ours = milliseconds(lambda: catalog.query(BY_MONTH.format(""), [Filter("sales", "shop", ["shop 7"])]))
    alone = milliseconds(lambda: duckdb.sql(BY_MONTH.format("WHERE shop = 'shop 7'")).fetchall())
    ratio("A filtered sum over them, against DuckDB alone times 1.5 plus 50 ms", ours, 1.5 * alone + 50, "ms", 1)


def database(address: str) -> None:
    with psycopg.connect(address, autocommit=True) as db:
        columns = "DATE '2026-01-01' + n % 365 AS day, n % 9001 AS amount"
        db.execute(
            f"CREATE UNLOGGED TABLE sales AS SELECT {columns} FROM (SELECT generate_series(1, {DATABASE_ROWS}) n) t"
        )
        db.execute("VACUUM ANALYZE sales")
        (source := declared.Database("sales", "", frozenset(), address, {"sales": "sales"})).open()
        (catalog := Catalog({})).add(source.copy().tables, "", "team", source.copy)

        def memory() -> int:
            return sum(one.memory_info().rss for one in [psutil.Process(), *psutil.Process().children()]) >> 20

        catalog.query("FROM sales LIMIT 1")
        before = memory()
        sql = BY_MONTH.format("")
        ways = (lambda: catalog.query(sql), lambda: db.execute(sql.replace("day", "day::timestamp")).fetchall())
        ours, alone = map(min, zip(*([milliseconds(way, 1) for way in ways] for _ in range(3)), strict=True))
        ratio(f"A sum by month over {DATABASE_ROWS:,} rows, against PostgreSQL plus 100 ms", ours, alone + 100, "ms", 1)
        ratio("Memory that it adds here", memory() - before, 50, "MB allowed", 1)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cluster:
        workbook(folder)
        narrowing(folder)
        (postgres := Postgres(cluster)).start()
        try:
            database(postgres.new_database())
        finally:
            postgres.crash()
