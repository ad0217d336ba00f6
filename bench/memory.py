"""The server's memory and threads over many turns, a tenth of them cancelled."""

import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests import servers
from tests.client import PROMPTS, Client, sample
from tests.provider import Provider, Reply

SPECS = {"table": "plans", "calculator": "mortgage", "chart": "signups"}


def reply(body: dict) -> Reply:
    if name := next((name for name in SPECS.values() if PROMPTS[name] in body["messages"][-1]["content"]), None):
        return Reply.saying(sample(name), size=200)
    return Reply.saying(
        "word " * 60, hold=threading.Event() if body["messages"][-1]["content"].endswith("Stop") else None
    )


def run(turns: int = 10_000, readings: int = 10) -> list[dict[str, int]]:
    provider = Provider()
    provider.fallback = reply
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.launched(servers.scripted(provider, folder), folder) as server,
    ):
        process = psutil.Process(server.pid)

        def ten_turns(_: int) -> None:
            with Client(server.url) as client:
                for form, name in SPECS.items():
                    assert client.ask(PROMPTS[name], form=form).answer
                with client.streaming("Stop", form="text"):
                    pass
                for _ in range(6):
                    assert client.ask("Go on", form="text").answer

        def reading(done: int) -> dict[str, int]:
            sizes = {
                "MB": process.memory_info().rss >> 20,
                "threads": process.num_threads(),
                "files": process.num_fds(),
            }
            return {"turns": done, **sizes}

        rows = [reading(0)]
        with ThreadPoolExecutor(4) as pool:
            for part in range(1, readings + 1):
                list(pool.map(ten_turns, range(turns // readings // 10)))
                rows.append(reading(part * turns // readings))
    provider.close()
    return rows


def main() -> None:
    for row in run():
        print(", ".join(f"{count:,} {name}" for name, count in row.items()))
