"""Times a widget's arrival in Chromium. Playwright's own waits look only twice a second."""

import time
from collections.abc import Callable

from playwright.sync_api import Page

WATCH = """new MutationObserver((_, watcher) => {
  if (window === top || !document.querySelector(".card:not(.draft), .story")) return;
  watcher.disconnect();
  requestAnimationFrame(() => console.debug("drawn"));
}).observe(document, { subtree: true, childList: true, attributes: true });"""


def watch(page: Page) -> Page:
    page.add_init_script(WATCH)
    return page


def milliseconds(page: Page, send: Callable[[], object]) -> float:
    """From `send` until a frame of a watched page paints a checked widget."""
    started = time.perf_counter()
    with page.expect_console_message(lambda message: message.text == "drawn", timeout=120_000):
        send()
    return (time.perf_counter() - started) * 1000
