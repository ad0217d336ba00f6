"""Tokens and frames a second for 40 questions from school maths, physics, statistics and algorithms."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from bench import replies
from bench.report import ratio
from bench.tokens import free_form_tokens
from tests.browser import launch

CASES, REPLIES = (replies.HERE / "explained" / name for name in ("cases.jsonl", "replies.jsonl"))
FRAMES_A_SECOND = """() => new Promise((resolve) => {
  const times = [];
  const tick = (now) => {
    times.push(now);
    if (now - times[0] < 2000) requestAnimationFrame(tick);
    else resolve(((times.length - 1) * 1000) / (now - times[0]));
  };
  requestAnimationFrame(tick);
})"""


def rate_of(page: Page, file: Path) -> float | None:
    page.goto(file.as_uri())
    page.wait_for_timeout(500)
    for frame in page.frames:
        if (player := frame.locator(".player")).count():
            player.first.scroll_into_view_if_needed()
            return frame.evaluate(FRAMES_A_SECOND)
    return None


def main() -> None:
    written = {case["id"]: case["replies"] for case in map(json.loads, REPLIES.read_text("utf-8").splitlines())}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as browsers:
        command = [Path(sys.executable).with_name("touchable"), "eval", CASES, "--replies", REPLIES, "-o", folder]
        subprocess.run(command, check=True, capture_output=True)
        requests = map(json.loads, Path(folder, "requests.jsonl").read_text("utf-8").splitlines())
        ours = sum(replies.count(written[request["id"]][request["number"] - 1]) for request in requests)
        ratio("Output tokens, with repairs", ours, sum(map(free_form_tokens, written)), "of free-form", 1 / 5)
        page = launch(browsers).new_page(viewport={"width": 390, "height": 844})
        rates = [rate for file in Path(folder, "widgets").glob("*.html") if (rate := rate_of(page, file))]
    ratio(f"Time for a frame, in the slowest of {len(rates)} that play", 1000 / min(rates), 1000 / 60, "ms", 1.02)
