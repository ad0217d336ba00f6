"""Generated tables in every chart type and card, read back from Chromium at two widths."""

import os
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser import launch
from tests.web.screen_cases import cases
from tests.web.screen_oracle import WIDTHS, faults

SEEDS = range(500, 500 + int(os.environ.get("SEEDS", "40")))


def main() -> int:
    made = cases(SEEDS)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright, launch(playwright) as chromium:
        found = faults(chromium.new_page(), Path(folder), made)
    for fault, width, case in found:
        print(f"{case.kind} at {width} px, {fault}")
    print(f"{len({case.text for *_, case in found})} of {len(made):,} widgets have a fault, at {WIDTHS} px")
    return len(found)
