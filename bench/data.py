"""What a chart of an aggregate over a large file adds to a turn."""

import statistics
import tempfile
import time
from pathlib import Path

import duckdb

from bench import replies
from bench.report import ratio
from tests import servers
from tests.client import Client
from tests.provider import Provider, Reply

SQL = 'SELECT strftime(day,\'%Y-%m\') AS "Month", sum(amount) AS "Sales (USD)" FROM {} GROUP BY 1 ORDER BY 1'
CHART = {"title": "Sales by month", "from": "query1", "columns": [], "rows": None, "type": "line"}
SAY = {"say": "Sales add up to {SUM([Sales])}."}
COLUMNS = "DATE '2026-01-01' + (range % 365)::INT AS day, 'shop ' || range % 50 AS shop, range % 9001 / 100 AS amount"
ROWS = {"sales": 1_000_000, "more_sales": 10_000_000}


def main() -> None:
    provider = Provider()
    with tempfile.TemporaryDirectory() as folder:
        for name, count in ROWS.items():
            duckdb.sql(f"SELECT {COLUMNS} FROM range({count})").write_csv(f"{folder}/{name}.csv")
        Path(folder, "touchable.toml").write_text("".join(f'sources.{name}.path = "{name}.csv"\n' for name in ROWS))
        with servers.launched(servers.scripted(provider, folder), folder) as server:

            def milliseconds(*script: object) -> tuple[float, dict]:
                times = []
                for _ in range(11):
                    for reply in script:
                        provider.answer(reply)
                    started = time.perf_counter()
                    answer = Client(server.url).ask("Chart our sales by month", form="chart").answer
                    times.append((time.perf_counter() - started) * 1000)
                return statistics.median(times), answer["spec"]

            (small, spec), (large, _) = (
                milliseconds(Reply.calling("query", {"sql": SQL.format(name)}), CHART | SAY) for name in ROWS
            )
            typed, _ = milliseconds({key: spec[key] for key in ("title", "type", "columns", "rows")} | SAY)
    ratio("Time added by an aggregate over 1,000,000 rows", small - typed, 200, "ms allowed", 1)
    ratio("10,000,000 rows against 1,000,000", large - typed, small - typed, "ms", 10)
    written = replies.count({"name": "query", "arguments": {"sql": SQL.format("sales")}}) + replies.count(CHART | SAY)
    ratio("Output tokens of the query and the chart", written, 150, "allowed", 1)
