"""Every form through every interface, on a small and a large input, with a provider that answers at once."""

import math
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import duckdb
from playwright.sync_api import Browser, sync_playwright

from bench import drawing
from tests import servers
from tests.browser import launch
from tests.client import Client
from tests.examples import copilotkit
from tests.provider import Provider, Reply, fenced
from tests.web.chat import Chat

TRIES = 3
FILES = ("html", "docx", "pptx", "xlsx")
SAMPLES = servers.ROOT / "tests" / "samples"
COPIES = {"few": 1, "many": 244}
"""Of the 4,097 sample orders, in the team's two sources."""
LINKED = """```calculator
# Capped refunds
cap = 100 in 0 to 600 | Largest refund (USD)
saved = (SELECT sum(greatest(refund-$cap,0)) FROM orders) | Saved (USD)
```
```chart
# By region
SELECT region, sum(greatest(refund-$cap,0)) AS "Kept (USD)" FROM orders GROUP BY 1 ORDER BY 2 DESC
```
A cap of {=cap} saves {=saved}."""
OVER_ORDERS = {
    "query": "```table\n# Refunds\nSELECT * FROM orders WHERE refund > 0 ORDER BY order_id\n```",
    "linked": LINKED,
    "dashboard": (SAMPLES / "answers" / "quarter.md").read_text(encoding="utf-8"),
    "analysis": "```analysis\n# Refunds\ntype: regression\nSELECT refund, amount, qty, region FROM orders\n```",
    "fitted line": "```chart\n# Refunds\ntype: scatter\nfit: yes\nSELECT amount, refund FROM orders\n```",
}


def answers(large: bool) -> dict[str, str]:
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
    texts = {form: fenced({"title": "Sample", **spec}, form) for form, spec in made.items()}
    dots = f"t = 0 to 10 step 0.1 | Time (s)\ni = 1 to {len(many(3, 200))} step 1\npoint (i,SIN(i+t)) | blue"
    texts["drawing"] = f"```drawing\n# A wave\n{dots}\n```"
    cards = "\n".join(f"Word {n} | Meaning {n}" for n in many(5, 200))
    texts["flashcards"] = f"```choice\n# Words\ntype: cards\n{cards}\n```"
    return texts | {name: over(text, large) for name, text in OVER_ORDERS.items()}


def over(text: str, large: bool) -> str:
    return re.sub(r"\borders\b", "many" if large else "few", text)


def write_sources(folder: str) -> None:
    for name, copies in COPIES.items():
        rows = duckdb.sql(f"SELECT o.* FROM '{SAMPLES}/answers/orders.csv' o, range({copies})")
        rows.write_parquet(f"{folder}/{name}.parquet")
    Path(folder, "touchable.toml").write_text("".join(f'sources.{name}.path = "{name}.parquet"\n' for name in COPIES))


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def plain(url: str, text: str) -> float:
    return timed(lambda: Client(url).ask("Show it").answer)


def mcp(url: str, text: str) -> float:
    call = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "render_answer", "arguments": {"answer": text}},
    }
    client = Client(url, headers={"accept": "application/json, text/event-stream"})
    return timed(lambda: client.post("/mcp", json=call).json()["result"]["_meta"])


def command(folder: str, text: str) -> float:
    Path(folder, "answer.md").write_text(text)
    sources = [f"--source={name}.parquet" for name in COPIES if f"FROM {name}" in text]
    words = servers.touchable("render", "answer.md", *sources, "-o", "out.html")
    return timed(lambda: subprocess.run(words, cwd=folder, check=True, capture_output=True))


def in_browser(browser: Browser, opened: Callable, text: str) -> float:
    with browser.new_page() as page:
        chat = opened(drawing.watch(page))
        return drawing.milliseconds(page, lambda: chat.send("Show it"))


def afterwards(url: str, provider: Provider, large: bool) -> dict[str, float]:
    """What a client can ask of a stored answer over HTTP."""
    provider.answer(over(LINKED, large))
    client = Client(url)
    answer, thread = client.ask("Show it").answer["id"], f"/threads/{client.thread}"
    calls = {
        "recompute": partial(client.post, f"{thread}/recompute", json={"inputs": {"calculator1": {"cap": 150}}}),
        **{kind: partial(client.get, f"{thread}/answers/{answer}?format={kind}") for kind in FILES},
        "refresh": partial(client.post, f"{thread}/refresh", json={"answer": answer}),
    }
    return {name: timed(lambda call=call: call().raise_for_status()) for name, call in calls.items()}


def main() -> None:
    provider, port = Provider(), servers.free_port()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        write_sources(folder)
        server = stack.enter_context(servers.launched(servers.scripted(provider, folder), folder, port=port))
        app = stack.enter_context(copilotkit.started(port))
        browser = launch(stack.enter_context(sync_playwright()))
        ways = {
            "AG-UI": partial(plain, server.url),
            "MCP": partial(mcp, server.url),
            "render": partial(command, folder),
            "page": partial(in_browser, browser, lambda page: Chat(page, server.url, provider)),
            "CopilotKit": partial(in_browser, browser, lambda page: copilotkit.Chat(page, app, provider)),
        }
        print("Milliseconds, small / large", *ways, sep=" | ")
        for form, small in answers(False).items():
            cells = {name: [] for name in ways}
            for text in (small, answers(True)[form]):
                reply = Reply.saying(text, size=400)
                provider.fallback = lambda body, reply=reply: reply
                for name, way in ways.items():
                    cells[name].append(f"{statistics.median(way(text) for _ in range(TRIES)):,.0f}")
            print(form, *(" / ".join(cell) for cell in cells.values()), sep=" | ", flush=True)
        rounds = [[afterwards(server.url, provider, large) for _ in range(TRIES)] for large in (False, True)]
        for name in rounds[0][0]:
            print(name, " / ".join(f"{statistics.median(times[name] for times in some):,.0f}" for some in rounds))
