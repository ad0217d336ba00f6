"""Kills the server at random moments under load, then checks every thread against what its client was told.

Each answer has three pieces of prose and two widgets. Every third question first calls a tool that needs approval.
"""

import json
import math
import multiprocessing
import os
import random
import re
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path

import httpx

from tests import servers
from tests.client import Client, Events, events_of, user
from tests.provider import Provider, Reply

CLIENTS = 8
AS_PAGE = {"forwardedProps": {"touchable": {"page": True}}}

PARTS = ["assistant", "activity", "assistant", "activity", "assistant"]
TOOLS = '''
import time
from pathlib import Path

def pay(reference: str) -> str:
    """Pays a bill."""
    with Path(__file__).with_name("paid").open("a") as file:
        file.write(reference + "\\n")
    time.sleep(0.05)
    return "Paid."
'''


def reply_to(body: dict) -> Reply:
    said = next(message["content"] for message in reversed(body["messages"]) if message["role"] == "user")
    question = re.findall(r"(?:Ask|Pay) \w+", said)[-1]
    if question.startswith("Pay") and body["messages"][-1]["role"] == "user":
        return Reply.calling("pay", {"reference": question})
    blocks = "```diagram\nStart -> End\n```", "```choice\nWhich?\n- One\n- Another\n```"
    text = f"{question} begins.\n\n{blocks[0]}\n\nIt goes on.\n\n{blocks[1]}\n\n{question} ends."
    return Reply.saying(text, size=20, pause=0.01)


def serve(settings: dict[str, str], folder: str, port: int) -> None:
    import uvicorn

    os.environ.update(settings)
    os.chdir(folder)
    sys.stderr = open(os.devnull, "w")  # noqa: SIM115, PTH123
    uvicorn.run("server:app", port=port, log_level="critical")


def run(kills: int = 200, database_url: str | None = None, seed: int = 1, seconds: float = math.inf) -> dict[str, int]:
    import flows  # noqa: F401  (turns telemetry off)

    # Each server is forked from a process that has imported the libraries, or the run would take half an hour.
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload(["flows", "ag_ui_crewai", "alembic.command", "mcp.server", "uvicorn"])
    provider, port, dice = Provider(), servers.free_port(), random.Random(seed)
    provider.fallback = reply_to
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
            question = f"{'Ask' if turn % 3 else 'Pay'} q{number}x{turn}"
            question, body = runs.setdefault(client.thread, (question, client.body([user(question)], **AS_PAGE)))
            finished.setdefault(client.thread, [])
            events = Events()
            try:
                with client.stream("POST", "/conversation", json=body) as response:
                    for event in events_of(response.iter_lines()):
                        events.append(event)
            except httpx.TransportError:
                counts["turns cut"] += bool(events)
                time.sleep(0.05)
            if "RUN_FINISHED" not in events.types:
                continue
            del runs[client.thread]
            if asked := events.of("TOOL_CALL_START"):
                verdict = {
                    "role": "tool",
                    "toolCallId": asked[0]["toolCallId"],
                    "content": json.dumps({"approved": True}),
                }
                runs[client.thread] = question, client.body([verdict], **AS_PAGE)
            else:
                finished[client.thread].append(question)

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tools.py").write_text(TOOLS)
        Path(folder, "touchable.toml").write_text('tools.pay = { function = "tools.py:pay" }')
        Path(folder, "paid").touch()
        settings = servers.scripted(provider, folder) | (
            {"TOUCHABLE_DATABASE_URL": database_url} if database_url else {}
        )
        clients = [threading.Thread(target=converse, args=(number,), daemon=True) for number in range(CLIENTS)]
        server = start()
        try:
            for client in clients:
                client.start()
            deadline = time.monotonic() + seconds
            while counts["kills"] < kills and time.monotonic() < deadline:
                before = sum(map(len, list(finished.values())))
                servers.wait_for(lambda before=before: sum(map(len, list(finished.values()))) > before, 120)
                time.sleep(dice.uniform(0, 0.6))
                server.kill()
                server.join()
                counts["kills"] += 1
                server = start()
            done.set()
            for client in clients:
                client.join()
            return {**counts, **audit(Client(url), finished, Path(folder, "paid"))}
        finally:
            done.set()
            server.kill()
            provider.close()


def audit(client: Client, finished: dict[str, list[str]], ledger: Path) -> dict[str, int]:
    counts = dict.fromkeys(["turns finished", "missing", "half turns", "stored twice", "stuck threads"], 0)
    statuses: dict[str, str] = {}
    for client.thread, questions in finished.items():
        counts["stuck threads"] += 1
        with suppress(AssertionError):
            servers.wait_for(lambda: "RUN_FINISHED" in client.send_turn("Ask last").text, 10)
            counts["stuck threads"] -= 1
        stored = client.stored()
        answers: dict[str, list[dict]] = {}
        for message in stored["messages"]:
            if message["role"] == "user":
                answer = answers[message["content"]] = []
            elif message["role"] != "tool" and "toolCalls" not in message:
                answer.append(message)
        whole = {
            question
            for question, answer in answers.items()
            if [part["role"] for part in answer] == PARTS and answer[-1]["content"].strip() == f"{question} ends."
        }
        counts["turns finished"] += len(questions)
        counts["missing"] += len(set(questions) - whole)
        counts["half turns"] += sum(bool(answer) and question not in whole for question, answer in answers.items())
        counts["stored twice"] += len(stored["versions"])
        for record in client.get(f"/threads/{client.thread}/export").json()["approvals"]:
            if record["status"] != "lapsed":
                statuses[json.loads(record["call"]["arguments"])["reference"]] = record["status"]
    paid = Counter(ledger.read_text().splitlines())
    done = {reference for reference, status in statuses.items() if status == "done"}
    return counts | {
        "tools run": len(paid),
        "tools cut": len(statuses) - len(done),
        "run twice": paid.total() - len(paid),
        "falsely recorded": len(done - paid.keys()) + len(paid.keys() - statuses.keys()),
    }


def main() -> None:
    for name, count in run().items():
        print(f"{name}: {count:,}")
