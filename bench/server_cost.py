"""Server CPU and delay for a text turn, side by side with two peers on the same scripted provider.

Touchable runs on its defaults: it routes each turn and stores it in SQLite. The peers do neither.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from uuid import uuid4

import psutil

from bench import replies
from bench.report import ratio
from tests import servers
from tests.client import PROMPTS, Client, user
from tests.provider import Provider, Reply

PEERS = Path(__file__).with_name("peers")
QUESTION = "Why do leaves change colour in autumn?"
ROUNDS = 5
SHAPES = {  # chunks, seconds between them, turns a round, target
    "one chunk": (1, 0, 60, 1),
    "300 chunks at once": (300, 0, 10, 1 / 5),
    "300 chunks, paced at 80 a second": (300, 1 / 80, 1, 1 / 2),
}


def install_peers() -> Path:
    uv, environment = Path(sys.executable).with_name("uv"), PEERS / ".venv"
    subprocess.run([uv, "venv", "--quiet", "--allow-existing", "--python", sys.executable, environment], check=True)
    install = [uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", environment]
    subprocess.run([*install, "-r", PEERS / "requirements.txt"], check=True)
    return environment / "bin" / "uvicorn"


def measure(pid: int, turns: int, turn: Callable[[], object]) -> tuple[float, float]:
    """Milliseconds of the server's CPU for each turn, and the median time that one takes."""
    process, times = psutil.Process(pid), []
    before = sum(process.cpu_times()[:2])
    for _ in range(turns):
        started = time.perf_counter()
        turn()
        times.append(time.perf_counter() - started)
    return (sum(process.cpu_times()[:2]) - before) * 1000 / turns, statistics.median(times) * 1000


def side_by_side(provider: Provider, processes: dict) -> None:
    clients = {name: Client(process.url) for name, process in processes.items()}
    for shape, (chunks, pause, turns, target) in SHAPES.items():
        reply = Reply.saying("word " * chunks, size=5, pause=pause)
        provider.fallback = lambda body, reply=reply: reply

        def turn(client: Client, chunks: int = chunks) -> None:
            response = client.send_turn(
                QUESTION, threadId=uuid4().hex, state={}, tools=[], context=[], forwardedProps={}
            )
            assert "RUN_FINISHED" in response.text and response.text.count("word") >= chunks, response.text

        cpu, wall = defaultdict(list), defaultdict(list)
        for _ in range(ROUNDS + 1):  # in turns, so that noise falls on all alike; the first round warms up
            for name, client in clients.items():
                used, took = measure(processes[name].pid, turns, lambda client=client: turn(client))
                cpu[name].append(used)
                wall[name].append(took)
        for what, found in {"CPU": cpu, **({"Time": wall} if chunks == 1 else {})}.items():
            medians = {name: statistics.median(rounds[1:]) for name, rounds in found.items()}
            ours, best = medians.pop("touchable"), min(medians, key=medians.get)
            others = ", ".join(f"{name} {value:.0f}" for name, value in medians.items() if name != best)
            ratio(f"{what}, {shape}", ours, medians[best], f"ms ({best}; {others})", target)


def with_blocks(provider: Provider, processes: dict) -> None:
    """The peers only pass this text on. We also check it, compile it and draw its drafts for the page."""
    text = "\n\n".join(replies.answer(name, templates=False) for name in ("savings", "budget", "plans"))
    reply = Reply.saying(text, size=len(text) // 300 + 1, pause=1 / 80)
    provider.fallback, cpu = lambda body: reply, defaultdict(list)
    question = " ".join(PROMPTS[name] for name in ("savings", "budget", "plans"))

    def turn(url: str) -> None:
        page = {"touchable": {"page": True}}
        response = Client(url).send_turn(question, state={}, tools=[], context=[], forwardedProps=page)
        assert "RUN_FINISHED" in response.text, response.text

    for _ in range(ROUNDS + 1):
        for name, process in processes.items():
            cpu[name].append(measure(process.pid, 1, partial(turn, process.url))[0])
    ours, theirs = (statistics.median(cpu[name][1:]) for name in ("touchable", "pydantic_ai"))
    ratio("CPU, three blocks in about 300 paced chunks", ours, theirs, "ms (pydantic_ai)", 1 / 2)


def long_threads(provider: Provider, process: subprocess.Popen, threads: int = 40) -> None:
    provider.fallback = lambda body: Reply.saying("word " * 60, size=5)
    client = Client(process.url)
    for how in ("its newest message", "the whole thread"):
        histories: dict[str, list] = defaultdict(list)
        sizes = []

        def turn(thread: str, how: str = how, histories: dict = histories, sizes: list = sizes) -> None:
            history = histories[thread]
            history.append(user(QUESTION))
            events = client.ask(history if how == "the whole thread" else history[-1:], threadId=thread)
            history.append(events.message)
            sizes.append(len(str(events)))

        old = [uuid4().hex for _ in range(4)]
        for thread in old * 99:
            turn(thread)
        first, hundredth = [], []
        for _ in range(ROUNDS):  # turns 100 to 149 of the old threads
            first.append(measure(process.pid, threads, lambda: turn(uuid4().hex))[0])
            size_first, queue = sizes[-1], old * (threads // len(old))
            hundredth.append(measure(process.pid, threads, lambda queue=queue: turn(queue.pop()))[0])
        ratio(f"CPU on turn 100, a client that sends {how}", *map(statistics.median, (hundredth, first)), "ms", 1.2)
        ratio(f"Bytes on turn 100, a client that sends {how}", sizes[-1], size_first, "bytes", 1.2)


def start_up(provider: Provider, settings: dict[str, str], folder: str) -> None:
    provider.fallback = lambda body: Reply.saying("Hello.")
    ours, floor = [], []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        with servers.launched(settings, folder) as server:
            assert Client(server.url).ask(QUESTION).answer
            ours.append(time.perf_counter() - started)
        started = time.perf_counter()
        imports = "import flows, crewai, ag_ui_crewai, os; os._exit(0)"  # flows only turns telemetry off
        subprocess.run([sys.executable, "-c", imports], env=servers.environment(settings), cwd=folder, check=True)
        floor.append(time.perf_counter() - started)
    ratio("Start to first answer", *(statistics.median(times) * 1000 for times in (ours, floor)), "ms of imports", 1.2)


def main() -> None:
    uvicorn, provider = install_peers(), Provider()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        settings = servers.scripted(provider, folder)
        start_up(provider, settings, folder)
        processes = {"touchable": stack.enter_context(servers.launched(settings, folder))}
        for name in ("pydantic_ai", "deepagents"):
            command = [str(uvicorn), f"{name}_app:app", "--app-dir", str(PEERS), "--log-level", "warning"]
            processes[name] = stack.enter_context(servers.launched(settings, folder, command))
        side_by_side(provider, processes)
        with_blocks(provider, processes)
        long_threads(provider, processes["touchable"])
