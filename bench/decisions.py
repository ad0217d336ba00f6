"""Rent or buy over 30 years, month by month with 12 inputs: the time to repaint, and to solve for each input."""

import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from bench.report import ratio
from bench.widgets import FRAME, SLIDE, frame_cost
from renderers.check import check
from renderers.output import document
from renderers.widget import Context
from tests.browser import launch

SOLVE = "button => { const start = performance.now(); button.click(); return performance.now() - start }"


def main() -> None:
    widget = check({"template": "rent-or-buy", "values": {"stay": 30}}, Context())
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        page, path, times = launch(playwright).new_page(), Path(folder, "widget.html"), []
        path.write_text(document.standalone(widget, {"solve": True}), encoding="utf-8")
        for place in range(len(widget.spec["inputs"])):
            page.goto(path.as_uri())
            page.get_by_label("Input to solve for").select_option(index=place)
            page.get_by_label("Target").fill("0")
            times.append(page.get_by_role("button", name="Solve").evaluate(SOLVE))
        ratio("Solving, the slowest of 12 inputs", max(times), 100, "ms", 1)
        page.goto(path.as_uri())
        ratio("Frame, a slider with the curves and the schedule", frame_cost(page, SLIDE), FRAME, "ms", 1)
