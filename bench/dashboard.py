"""How long a filter takes to repaint a dashboard of six tiles."""

import json
import statistics
import tempfile
import time
from pathlib import Path

import duckdb
from playwright.sync_api import sync_playwright

from bench.report import ratio
from tests import browser, servers
from tests.client import Client
from tests.provider import Provider
from tests.web.chat import Chat

ALLOWED_MS = {1_000_000: 100, 10_000_000: 500}
REGIONS = 9
COLUMNS = f"""DATE '2026-01-01' + (hash(range, 1) % 365)::INT AS day, 'region ' || hash(range, 2) % {REGIONS} AS region,
    'product ' || hash(range, 3) % 12 AS product, 'channel ' || hash(range, 4) % 4 AS channel,
    'shop ' || hash(range, 5) % 50 AS shop, hash(range, 6) % 9001 / 100 AS amount"""
TILES = [
    ("metrics", "SELECT quarter(day), sum(amount), count(*), count(DISTINCT shop) FROM sales GROUP BY 1 ORDER BY 1"),
    ("line", "SELECT date_trunc('month', day), sum(amount) FROM sales GROUP BY 1 ORDER BY 1"),
    ("bar", "SELECT product, sum(amount) FROM sales GROUP BY 1 ORDER BY 2 DESC"),
    ("pie", "SELECT channel, count(*) FROM sales GROUP BY 1 ORDER BY 2 DESC"),
    ("bar", "SELECT dayname(day), avg(amount) FROM sales GROUP BY 1 ORDER BY 2 DESC"),
    ("table", "SELECT shop, sum(amount), count(*) FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT 10"),
]
ANSWER = "```dashboard\n# Sales\nfilters: sales.region\n{}```".format(
    "".join(f"## Tile {at}\ntype: {kind}\n{sql}\n" for at, (kind, sql) in enumerate(TILES, 1))
)
REPAINT = """async (box) => {
  const figures = document.querySelector(".dash-figures");
  const watched = { subtree: true, characterData: true };
  const changed = new Promise((done) => new MutationObserver(done).observe(figures, watched));
  const started = performance.now();
  box.click();
  await changed;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - started;
}"""


def milliseconds(work) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def measure(count: int, page, provider: Provider, folder: str) -> None:
    duckdb.sql(f"SELECT {COLUMNS} FROM range({count})").write_parquet(path := f"{folder}/sales.parquet")
    Path(folder, "touchable.toml").write_text('sources.sales.path = "sales.parquet"\n')
    with servers.launched(servers.scripted(provider, folder), folder) as server, duckdb.connect() as db:
        provider.answer(ANSWER)
        widget = (client := Client(server.url)).ask("How are sales?", form="dashboard").answer["id"]

        def served(region: str) -> None:
            asked = {"widget": widget, "narrowed": {"sales.region": {"values": [region]}}}
            assert all(
                tile["grid"] for tile in client.post(f"/threads/{client.thread}/dashboard", json=asked).json()["tiles"]
            )

        def alone(region: str) -> None:
            db.execute(f"CREATE OR REPLACE VIEW sales AS FROM {json.dumps(path)} WHERE region = '{region}'")
            for _, sql in TILES:
                db.execute(sql).fetchall()

        regions = [f"region {at}" for at in range(REGIONS)]
        pairs = [[milliseconds(lambda: way(one)) for way in (served, alone)] for one in regions]  # noqa: B023
        ours, theirs = map(statistics.median, zip(*pairs, strict=True))

        chat = Chat(page, server.url, provider)
        chat.ask("How are sales?", ANSWER)
        (frame := chat.widget()).get_by_role("button", name="Region All").click()
        repaints = []
        for region in regions:
            for box in [frame.get_by_label(region, exact=True)] * 2:  # on, and off again
                repaints.append(box.evaluate(REPAINT))
                page.wait_for_timeout(500)
    ratio(
        f"From a click to the repaint, over {count:,} rows",
        statistics.median(repaints[::2]),
        ALLOWED_MS[count],
        "ms allowed",
        1,
    )
    ratio(f"The request, against 1.5 times DuckDB's {theirs:,.0f} ms, plus 50", ours, 1.5 * theirs + 50, "ms", 1)


def main() -> None:
    provider = Provider()
    with sync_playwright() as playwright, browser.launch(playwright) as chromium:
        for count in ALLOWED_MS:
            with tempfile.TemporaryDirectory() as folder, chromium.new_page() as page:
                measure(count, page, provider, folder)
