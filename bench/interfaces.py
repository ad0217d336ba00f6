"""Every form through every interface, on a small and a large spec, with a provider that answers at once."""

import json
import math
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from bench import drawing
from tests import servers
from tests.browser import launch
from tests.client import Client
from tests.examples import copilotkit
from tests.provider import Provider, Reply
from tests.web.chat import Chat

TRIES = 3


def specs(large: bool) -> dict[str, dict]:
    def many(few: int, most: int) -> range:
        return range(most if large else few)

    inputs = [{"name": f"in_{n}", "label": "Part", "value": 5, "min": 1, "max": 9} for n in many(2, 20)]
    outputs = [{"name": f"out_{n}", "label": "Sum", "formula": f"PMT(in_{n}/1200,360,-1000)"} for n in many(2, 20)]
    schedule = {"label": "Month", "to": str(len(many(6, 600))), "series": [{"label": "Paid", "formula": "x*out_0"}]}
    solids = [
        {"shape": "box", "size": [1, 1, 1], "at": [n % 10 * 2, n // 10 * 2, 0], "color": "blue"} for n in many(2, 100)
    ]
    made = {
        "table": {
            "columns": ["Item", "Count", "Note"],
            "rows": [[f"Item {n}", n * 7 % 90, "Fine"] for n in many(30, 10_000)],
        },
        "chart": {
            "type": "line",
            "columns": ["Step", "Level"],
            "rows": [[n, round(math.sin(n / 99), 3)] for n in many(8, 20_000)],
        },
        "calculator": {"inputs": inputs, "outputs": outputs, "schedule": schedule},
        "diagram": {"type": "flow", "edges": [[f"Step {n // 2}", f"Step {n + 1}"] for n in many(4, 120)]},
        "map": {"route": True, "places": [{"name": f"Camp {n}", "lat": 40 + n % 7, "lon": n * 2} for n in many(3, 50)]},
        "scene": {"inputs": inputs[:1], "groups": [{"turn": [0, "in_0", 0], "parts": solids}]},
        "choice": {
            "questions": [{"label": f"Pick {n}", "options": list("ABCDEFGH")} for n in many(2, 20)],
            "submit": "Go",
        },
        "custom": {"initialHeight": 300, "html": "<p class=story>A line of the story.</p>" * len(many(3, 2_000))},
    }
    return {form: {"form": form, "title": "Sample", **spec} for form, spec in made.items()}


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def plain(url: str, spec: dict) -> float:
    return timed(lambda: Client(url).ask("Show it").answer)


def mcp(url: str, spec: dict) -> float:
    call = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "render_answer", "arguments": {"answer": f"```{spec['form']}\n{json.dumps(spec)}\n```"}},
    }
    client = Client(url, headers={"accept": "application/json, text/event-stream"})
    return timed(lambda: client.post("/mcp", json=call).json()["result"]["_meta"])


def command(folder: str, spec: dict) -> float:
    Path(folder, "spec.json").write_text(json.dumps(spec))
    return timed(
        lambda: subprocess.run(servers.touchable("render", "spec.json", "-o", "out.html"), cwd=folder, check=True)
    )


def in_browser(browser: Browser, opened: Callable, spec: dict) -> float:
    with browser.new_page() as page:
        chat = opened(drawing.watch(page))
        return drawing.milliseconds(page, lambda: chat.send("Show it"))


def main() -> None:
    provider, port = Provider(), servers.free_port()
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.launched(servers.scripted(provider, folder), folder, port=port) as server,
        copilotkit.started(port) as app,
        sync_playwright() as playwright,
    ):
        browser = launch(playwright)
        ways = {
            "AG-UI": partial(plain, server.url),
            "MCP": partial(mcp, server.url),
            "render": partial(command, folder),
            "page": partial(in_browser, browser, lambda page: Chat(page, server.url, provider)),
            "CopilotKit": partial(in_browser, browser, lambda page: copilotkit.Chat(page, app, provider)),
        }
        print("Milliseconds, small / large:", *ways, sep=" | ")
        for pair in zip(specs(False).values(), specs(True).values(), strict=True):
            cells = {name: [] for name in ways}
            for spec in pair:
                reply = Reply.saying(spec, size=400)
                provider.fallback = lambda body, reply=reply: reply
                for name, way in ways.items():
                    cells[name].append(f"{statistics.median(way(spec) for _ in range(TRIES)):,.0f}")
            print(pair[0]["form"], *(" / ".join(cell) for cell in cells.values()), sep=" | ", flush=True)
