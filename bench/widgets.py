"""The widgets' budgets: bytes, the time to check, and the time to repaint in Chromium.

python -m bench widgets
"""

import gc
import math
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from bench.report import ratio
from renderers.check import check
from renderers.output import document
from renderers.widget import Context, SpecError
from tests.browser import launch
from tests.renderers.samples import SOURCES, SPECS

KILOBYTES = {"table": 900, "choice": 100, "calculator": 900, "chart": 900, "diagram": 300, "map": 700, "scene": 700}
FRAME = 1000 / 60

FRAMES = """async () => {
  const $ = (selector) => document.querySelector(selector);
  for (let i = 0; i < 60; i++) {
    await new Promise(requestAnimationFrame);
    ACT;
  }
}"""
SLIDE = "const s = $('[type=range]'); s.value = s.max * (20 + i) / 100; s.dispatchEvent(new Event('input'))"
SCROLL = "const r = $('.rows'); r.scrollTop = i * 500; r.dispatchEvent(new Event('scroll'))"
HOVER = "$('.chart').dispatchEvent(new MouseEvent('mousemove', {clientX: 150 + i * 9, clientY: 220}))"


def milliseconds(work: Callable[[], object], times: int) -> float:
    spans = []
    for _ in range(times):
        start = time.process_time()
        work()
        spans.append((time.process_time() - start) * 1000)
    return statistics.median(spans)


def checks() -> None:
    gc.freeze()  # as the server does once it has started
    for name, spec in SPECS.items():
        context = Context(SOURCES)
        ratio(f"Check, {name}", milliseconds(lambda spec=spec, context=context: check(spec, context), 21), 10, "ms", 1)
        size = len(document.standalone(check(spec, context)).encode()) / 1000
        ratio(f"Standalone file, {name}", size, KILOBYTES[spec["form"]], "KB", 1)
    small, large = (
        milliseconds(lambda spec=spec: check(spec, Context()), 3) for spec in (orders(10_000), orders(100_000))
    )
    ratio("Check, 100,000 rows against ten of 10,000", large, 10 * small, "ms", 1.5)
    too_many = orders(100_001)

    def refuse() -> None:
        try:
            check(too_many, Context())
        except SpecError:
            return
        raise AssertionError("100,001 rows passed")

    ratio("Refusal of 100,001 rows against a check of 100,000", milliseconds(refuse, 3), large, "ms", 1)


def orders(count: int) -> dict:
    rows = [[f"A-{n}", f"Customer {n * 7919 % 1000}", n % 40, round(n * 37.19 % 9000, 2)] for n in range(count)]
    return {"form": "table", "title": "Orders", "columns": ["Order", "Customer", "Units", "Amount (USD)"], "rows": rows}


def points(kind: str) -> dict:
    rng = random.Random(1)
    rows = [[n, round(math.sin(n / 2000) * 50 + rng.gauss(100, 15), 2)] for n in range(50_000)]
    return {"form": "chart", "type": kind, "title": "Readings", "columns": ["Second", "Level"], "rows": rows}


def frame_cost(page: Page, act: str) -> float:
    """The main thread's CPU time for an event, its script, layout and paint: the mean of 60 frames."""
    page.evaluate(FRAMES.replace("ACT", "break"))
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.evaluate(FRAMES.replace("ACT", act))
    metrics = {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}
    return metrics["TaskDuration"] * 1000 / 60


def repaints() -> None:
    series = [
        {"label": name, "formula": f"{name}(rate/1200,x,years*12,-loan)", "unit": "USD"} for name in ("IPMT", "PPMT")
    ]
    schedule = {"label": "Month", "to": "years*12", "series": series}
    cases = {
        "a slider with a plot": (SPECS["savings"], SLIDE),
        "a slider with a plot and 360 rows": (SPECS["mortgage"] | {"schedule": schedule}, SLIDE),
        "scrolling 10,000 rows": (orders(10_000), SCROLL),
        **{f"the tooltip of 50,000 points, {kind}": (points(kind), HOVER) for kind in ("line", "bar", "scatter")},
    }
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = launch(playwright)
        for name, (spec, act) in cases.items():
            page = browser.new_page()
            path = Path(folder, "widget.html")
            path.write_text(document.standalone(check(spec, Context()), {"schedule": True}), encoding="utf-8")
            page.goto(path.as_uri())
            ratio(f"Frame, {name}", frame_cost(page, act), FRAME, "ms", 1)
            page.close()


def main() -> None:
    checks()
    repaints()
