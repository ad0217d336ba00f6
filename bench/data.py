"""What a chart of an aggregate over a large file adds to a turn, and what a page of its rows takes."""

import statistics
import tempfile
import time
from pathlib import Path

import duckdb

from bench import replies
from bench.report import ratio
from tests import servers
from tests.client import Client
from tests.provider import Provider

SQL = 'SELECT strftime(day,\'%Y-%m\') AS "Month", sum(amount) AS "Sales (USD)" FROM {} GROUP BY 1 ORDER BY 1'
CHART = "```chart\n# Sales by month\ntype: line\n{}\n```\nSales add up to {{=SUM(Sales)}}."
COLUMNS = "DATE '2026-01-01' + (range % 365)::INT AS day, 'shop ' || range % 50 AS shop, range % 9001 / 100 AS amount"
ROWS = {"sales": 1_000_000, "more_sales": 10_000_000}
PAGES = {
    "in the file's order": {"start": 500_000},
    "sorted by a number": {"sort": {"column": 2, "descending": True}},
    "sorted by text": {"sort": {"column": 1, "descending": True}},
    "filtered": {"filters": {"0": "2026-03", "2": ">50"}},
    "searched for a word and a number": {"search": "shop 12.5"},
}


def pages(url: str, provider: Provider, name: str) -> None:
    provider.answer(f"```table\n# Sales\nSELECT * FROM {name}\n```")
    (client := Client(url)).ask("List our sales", form="table")
    for kind, wanted in PAGES.items():
        body, times = {"behind": {"widget": "table1", "start": 0} | wanted}, []
        for _ in range(3):
            started = time.perf_counter()
            client.post(f"/threads/{client.thread}/recompute", json=body).raise_for_status()
            times.append((time.perf_counter() - started) * 1000)
        print(f"A page of {ROWS[name]:,} rows, {kind}: {statistics.median(times):,.0f} ms")


def main() -> None:
    provider = Provider()
    with tempfile.TemporaryDirectory() as folder:
        for name, count in ROWS.items():
            duckdb.sql(f"SELECT {COLUMNS} FROM range({count})").write_csv(f"{folder}/{name}.csv")
        Path(folder, "touchable.toml").write_text("".join(f'sources.{name}.path = "{name}.csv"\n' for name in ROWS))
        with servers.launched(servers.scripted(provider, folder), folder) as server:

            def milliseconds(body: str, question: str = "Chart our sales by month") -> tuple[float, dict]:
                times = []
                for _ in range(11):
                    provider.answer(CHART.format(body))
                    started = time.perf_counter()
                    widget = Client(server.url).ask(question, form="chart").widget
                    times.append((time.perf_counter() - started) * 1000)
                return statistics.median(times), widget["spec"]

            (small, spec), (large, _) = (milliseconds(SQL.format(name)) for name in ROWS)
            rows = "\n".join(" | ".join(map(str, row)) for row in [spec["columns"], *spec["rows"]])
            typed, _ = milliseconds(rows, f"Chart this:\n{rows}")
            for name in ROWS:
                pages(server.url, provider, name)
    ratio("Time added by an aggregate over 1,000,000 rows", small - typed, 200, "ms allowed", 1)
    ratio("10,000,000 rows against 1,000,000", large - typed, small - typed, "ms", 10)
    written = replies.count(CHART.format(SQL.format("sales")))
    ratio("Output tokens of the query and the chart", written, 150, "allowed", 1)
