"""From the last token of a block to its working widget, in a chat page that has drawn that form before."""

import statistics
import tempfile
import time

from playwright.sync_api import sync_playwright

from bench import drawing, replies
from bench.report import ratio
from tests import servers
from tests.browser import launch
from tests.client import PROMPTS
from tests.provider import Provider
from tests.web.chat import Chat

NAMES = ("savings", "mortgage", "budget", "signups", "plans", "refund", "weekend")
ROUNDS = 3
ALLOWED = 50


def milliseconds(chat: Chat, name: str) -> float:
    text, closed = replies.answer(name), []
    reply = replies.paced(text[: text.rindex("```") + 3] + "\n")
    reply.steps[-2:-2] = [lambda: closed.append(time.perf_counter()), 0.5]  # as if more prose were to come
    chat.provider.answer(reply)
    chat.button("New chat").click()
    drawing.milliseconds(chat.page, lambda: chat.send(PROMPTS[name]))
    took = (time.perf_counter() - closed[0]) * 1000
    chat.settle(1)
    return took


def main() -> None:
    provider = Provider()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        settings = servers.scripted(provider, folder)
        with servers.launched(settings, folder) as server:
            chat = Chat(drawing.watch(launch(playwright).new_page()), server.url, provider)
            rounds = {name: [milliseconds(chat, name) for _ in range(ROUNDS + 1)] for name in NAMES}
    times = {name: statistics.median(taken[1:]) for name, taken in rounds.items()}
    print(", ".join(f"{name} {took:.0f} ms" for name, took in times.items()))
    ratio("Last token to a working widget, median", statistics.median(times.values()), ALLOWED, "ms allowed", 1)
