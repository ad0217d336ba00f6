"""What a slider or a filter adds to DuckDB's own time before the repaint, beside what marimo adds."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
from playwright.sync_api import sync_playwright

from bench.report import ratio
from bench.server_cost import PEERS, install_peers
from tests import browser, servers
from tests.provider import Provider
from tests.web.chat import Chat

COUNTS = (1_000_000, 10_000_000)
ALLOWED_MS = 50
MOVES = 15
REST_MS = 400
COLUMNS = f"""DATE '2026-01-01' + (hash(range, 1) % 365)::INT AS day, 'region ' || hash(range, 2) % {MOVES} AS region,
    'product ' || hash(range, 3) % 12 AS product, 'channel ' || hash(range, 4) % 4 AS channel,
    'shop ' || hash(range, 5) % 50 AS shop, hash(range, 6) % 9001 / 100 AS amount"""
SAVED = "SELECT sum(greatest(amount - $cap, 0)) FROM sales"
BY_PRODUCT = "SELECT product, sum(greatest(amount - $cap, 0)) AS kept FROM sales GROUP BY 1 ORDER BY 2 DESC"
SLIDER = f"```calculator\ncap = 10 in 0 to 90 step 1 | Cap\nsaved = ({SAVED}) | Saved\n```\n"
CHART = f"```chart\n{BY_PRODUCT}\n```\n"
SENTENCE = "It saves {=saved}."
TILES = [
    ("metrics", "SELECT quarter(day), sum(amount), count(*), count(DISTINCT shop) FROM sales GROUP BY 1 ORDER BY 1"),
    ("line", "SELECT date_trunc('month', day), sum(amount) FROM sales GROUP BY 1 ORDER BY 1"),
    ("bar", "SELECT product, sum(amount) FROM sales GROUP BY 1 ORDER BY 2 DESC"),
    ("pie", "SELECT channel, count(*) FROM sales GROUP BY 1 ORDER BY 2 DESC"),
    ("bar", "SELECT dayname(day), avg(amount) FROM sales GROUP BY 1 ORDER BY 2 DESC"),
    ("table", "SELECT shop, sum(amount), count(*) FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT 10"),
]
DASHBOARD = "```dashboard\n# Sales\nfilters: sales.region\n{}```".format(
    "".join(f"## Tile {at}\ntype: {kind}\n{sql}\n" for at, (kind, sql) in enumerate(TILES, 1))
)
WATCH = """(selector) => {
  const marks = () => [...document.querySelectorAll(`${selector} path`)].map((path) => path.getAttribute("d"));
  const text = () => (document.querySelector(selector)?.textContent ?? "") + marks(); // bars may have no labels
  const before = text();
  window.painted = new Promise((done, fail) => {
    setTimeout(() => fail(new Error(`${selector} did not change`)), 20000);
    const observer = new MutationObserver(() => {
      if (!text() || text() === before) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.timeOrigin + performance.now())));
    });
    observer.observe(document.body, { subtree: true, characterData: true, childList: true, attributes: true });
  });
}"""
NOTE_THE_MOVE = """() => {
  for (const type of ["keydown", "click"])
    addEventListener(type, () => (window.moved = performance.timeOrigin + performance.now()), true);
}"""


def added(page, control, watched: Sequence[tuple], move: Callable[[int], None], alone: Callable[[int], None]) -> float:
    """The median of each move's time to its last repaint, less DuckDB's for the same queries just after it."""
    control.evaluate(NOTE_THE_MOVE)
    ours, theirs = [], []
    for at in range(MOVES):
        for frame, selector in watched:
            frame.evaluate(WATCH, selector)
        move(at)
        ours.append(max(frame.evaluate("painted") for frame, _ in watched) - control.evaluate("moved"))
        page.wait_for_timeout(REST_MS)
        started = time.perf_counter()
        alone(at)
        theirs.append((time.perf_counter() - started) * 1000)
    print(
        f"  {statistics.median(ours):,.0f} ms to the repaint, and {statistics.median(theirs):,.0f} ms for DuckDB alone"
    )
    return statistics.median(ours) - statistics.median(theirs)


def with_cap(db, queries: Sequence[str]) -> Callable[[int], None]:
    def run(at: int) -> None:
        for sql in queries:
            db.execute(sql.replace("$cap", str(11 + at))).fetchall()

    return run


def slider(chat: Chat, db, *, with_chart: bool) -> float:
    chat.ask("What would a cap of 10 save?", SLIDER + CHART * with_chart + SENTENCE)
    card = chat.widget(-1 - with_chart)
    watched = [(chat.page, ".turn:last-of-type .figure"), (card, ".answer")]
    watched += [(chat.widget(), ".chart")] * with_chart
    card.get_by_role("slider").focus()
    alone = with_cap(db, [SAVED, BY_PRODUCT][: 1 + with_chart])
    return added(chat.page, card, watched, lambda _: chat.page.keyboard.press("ArrowRight"), alone)


def dashboard(chat: Chat, db, path: str) -> float:
    chat.ask("How are sales?", DASHBOARD)
    (card := chat.widget()).get_by_role("button", name="Region All").click()

    def alone(at: int) -> None:
        regions = ", ".join(f"'region {place}'" for place in range(at + 1))
        db.execute(f"CREATE OR REPLACE VIEW sales AS FROM '{path}' WHERE region IN ({regions})")
        for _, sql in TILES:
            db.execute(sql).fetchall()

    def tick(at: int) -> None:
        card.get_by_label(f"region {at}", exact=True).evaluate("(box) => box.click()")

    return added(chat.page, card, [(card, ".dash-figures")], tick, alone)


@contextmanager
def marimo(path: str) -> Iterator[str]:
    port = servers.free_port()
    program, url = install_peers().with_name("marimo"), f"http://127.0.0.1:{port}"
    command = [program, "-q", "run", PEERS / "marimo_app.py", "--headless", "--no-token", "--port", str(port)]
    environment = servers.environment({"SALES": path, "MARIMO_SERVER_SKIP_UPDATE_CHECK": "1"})
    with subprocess.Popen(command, env=environment) as process:
        try:
            servers.wait_for(lambda: servers.is_up(url), 60)
            yield url
        finally:
            process.terminate()


def in_marimo(page, db, path: str) -> float:
    with marimo(path) as url:
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page.goto(url)
        page.locator(".saved").wait_for()
        page.unroute_all()
        page.get_by_role("slider").focus()
        return added(page, page, [(page, ".saved")], lambda _: page.keyboard.press("ArrowRight"), with_cap(db, [SAVED]))


def measure(count: int, page, provider: Provider, folder: str) -> None:
    duckdb.sql(f"SELECT {COLUMNS} FROM range({count})").write_parquet(path := f"{folder}/sales.parquet")
    Path(folder, "touchable.toml").write_text('sources.sales.path = "sales.parquet"\n')
    with duckdb.connect() as db:
        db.read_parquet(path).create_view("sales")
        theirs = in_marimo(page, db, path)
        with servers.launched(servers.scripted(provider, folder), folder) as server:
            chat, rows = Chat(page, server.url, provider), f"over {count:,} rows"
            ours = slider(chat, db, with_chart=False)
            ratio(f"Added by a slider {rows}", ours, ALLOWED_MS, "ms allowed", 1)
            ratio("The same, against what marimo adds", ours, theirs, "ms", 1 / 2)
            ratio(
                f"Added by a slider with a chart {rows}", slider(chat, db, with_chart=True), ALLOWED_MS, "ms allowed", 1
            )
            ratio(f"Added by a filter of six tiles {rows}", dashboard(chat, db, path), ALLOWED_MS, "ms allowed", 1)


def main() -> None:
    provider = Provider()
    with sync_playwright() as playwright, browser.launch(playwright) as chromium:
        for count in COUNTS:
            with (
                tempfile.TemporaryDirectory() as folder,
                chromium.new_page(viewport={"width": 1100, "height": 1400}) as page,
            ):
                measure(count, page, provider, folder)
