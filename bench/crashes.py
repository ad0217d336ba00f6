"""Kills the server at random moments under load, then checks every thread against what its client was told."""

import multiprocessing
import os
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from multiprocessing.process import BaseProcess

import httpx

from tests import servers
from tests.client import Client, Events, events_of, user
from tests.provider import Provider, Reply

CLIENTS = 8


def answer_to(question: str) -> str:
    return f"{question} answered. " * 6


def serve(settings: dict[str, str], folder: str, port: int) -> None:
    import uvicorn

    os.environ.update(settings)
    os.chdir(folder)
    sys.stderr = open(os.devnull, "w")  # noqa: SIM115, PTH123
    uvicorn.run("server:app", port=port, log_level="critical")


def run(kills: int = 200, database_url: str | None = None, seed: int = 1) -> dict[str, int]:
    import flows  # noqa: F401  (turns telemetry off)

    # Each server is forked from a process that has imported the libraries, or the run would take half an hour.
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload(["flows", "ag_ui_crewai", "alembic.command", "mcp.server", "uvicorn"])
    provider, port, dice = Provider(), servers.free_port(), random.Random(seed)
    provider.fallback = lambda body: Reply.saying(answer_to(body["messages"][-1]["content"]), size=40, pause=0.01)
    url, done = f"http://127.0.0.1:{port}", threading.Event()
    finished: dict[str, list[str]] = {}
    counts: Counter[str] = Counter()

    def start() -> BaseProcess:
        process = forks.Process(target=serve, args=(settings, folder, port))
        process.start()
        servers.wait_for(lambda: servers.is_up(url), 180)
        return process

    def converse(number: int) -> None:
        """Goes round a few threads, and sends a run again, with the same id, until it has finished."""
        client, runs = Client(url), {}
        for turn in range(10**9):
            if done.is_set():
                return
            client.thread = f"{number}-{turn % 10}"
            question = f"Question {number}.{turn}"
            body = runs.setdefault(client.thread, client.body([user(question)], form="text"))
            finished.setdefault(client.thread, [])
            events = Events()
            try:
                with client.stream("POST", "/conversation", json=body) as response:
                    for event in events_of(response.iter_lines()):
                        events.append(event)
            except httpx.TransportError:
                counts["turns cut"] += bool(events)
                time.sleep(0.05)
            if "RUN_FINISHED" in events.types:
                finished[client.thread].append(runs.pop(client.thread)["messages"][0]["content"])

    with tempfile.TemporaryDirectory() as folder:
        settings = servers.scripted(provider, folder) | (
            {"TOUCHABLE_DATABASE_URL": database_url} if database_url else {}
        )
        clients = [threading.Thread(target=converse, args=(number,), daemon=True) for number in range(CLIENTS)]
        server = start()
        try:
            for client in clients:
                client.start()
            for _ in range(kills):
                before = sum(map(len, list(finished.values())))
                servers.wait_for(lambda before=before: sum(map(len, list(finished.values()))) > before, 120)
                time.sleep(dice.uniform(0, 0.6))
                server.kill()
                server.join()
                server = start()
            done.set()
            for client in clients:
                client.join()
            return {"kills": kills, **counts, **audit(Client(url), finished)}
        finally:
            done.set()
            server.kill()
            provider.close()


def audit(client: Client, finished: dict[str, list[str]]) -> dict[str, int]:
    counts = dict.fromkeys(["turns finished", "missing", "half turns", "stored twice", "stuck threads"], 0)
    for client.thread, questions in finished.items():
        counts["stuck threads"] += 1
        with suppress(AssertionError):
            servers.wait_for(lambda: "RUN_FINISHED" in client.send_turn("Last", form="text").text, 10)
            counts["stuck threads"] -= 1
        shown = [message["content"] for message in client.stored()["messages"]]
        nodes = {m["node"]: m for m in client.get(f"/threads/{client.thread}/export").json()["messages"]}
        answers = [m for m in nodes.values() if m["body"]["role"] == "assistant"]
        counts["turns finished"] += len(questions)
        counts["missing"] += sum(answer_to(question) not in shown for question in questions)
        counts["half turns"] += sum(
            m["body"]["content"] != answer_to(nodes[m["parent"]]["body"]["content"]) for m in answers
        )
        counts["stored twice"] += len(answers) - len({m["body"]["content"] for m in answers})
    return counts


def main() -> None:
    for name, count in run().items():
        print(f"{name}: {count:,}")
