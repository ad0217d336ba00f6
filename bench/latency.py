"""From Enter to a widget that responds, in Chromium, with the provider at 400 ms and then 80 tokens a second.

The free-form replies go through the same page. They pay for no routing, and their prose comes after the widget.
"""

import tempfile

from playwright.sync_api import Page, sync_playwright

from bench import drawing, replies
from bench.report import ratio
from tests import servers
from tests.browser import launch
from tests.client import PROMPTS, sample
from tests.provider import Provider
from tests.web.chat import Chat

NOT_FREE_FORM = {"plans": "its reply is a table too", "coast": "its reply needs tiles from the network"}


def seconds(page: Page, url: str, provider: Provider, name: str, free: bool) -> float:
    chat = Chat(page, url, provider)
    if "from" in sample(name):
        drawing.milliseconds(page, lambda: chat.ask(PROMPTS["plans"], sample("plans")))
    provider.form = "custom" if free else sample(name)["form"]
    text = f"```custom\n{replies.compact(replies.free_form(name)['arguments'])}\n```" if free else replies.answer(name)
    provider.fallback = lambda body: replies.paced(text)
    chat.field.fill(PROMPTS[name])
    took = drawing.milliseconds(page, lambda: chat.field.press("Enter"))
    return took / 1000


def main() -> None:
    provider, totals = Provider(), {}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = drawing.watch(launch(playwright).new_page())
        for free in (False, True):
            settings = servers.scripted(provider, folder) | ({"TOUCHABLE_ROUTER": "model"} if free else {})
            with servers.launched(settings, folder) as server:
                names = [name for name in PROMPTS if name not in NOT_FREE_FORM]
                times = {name: seconds(page, server.url, provider, name, free) for name in names}
            print("Free-form:" if free else "Ours:", ", ".join(f"{name} {took:.1f} s" for name, took in times.items()))
            totals[free] = sum(times.values()) / len(times)
    ratio("Enter to a widget that responds, mean", totals[False] * 1000, totals[True] * 1000, "ms", 1 / 7)
