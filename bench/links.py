"""How long a link takes to make, open and continue, against opening its thread."""

import statistics
import tempfile

from bench.report import ratio
from bench.sources import milliseconds
from tests import servers
from tests.client import Client
from tests.provider import Provider

ANSWER = (servers.ROOT / "tests/samples/answers/bayes.md").read_text()
TURNS = (1, 200)
TRIES = 5


def measure(client: Client) -> dict[str, float]:
    link = client.post("/links", json={"thread": client.thread}).json()["id"]
    ways = {
        "thread": lambda: client.get(f"/threads/{client.thread}").raise_for_status(),
        "Making": lambda: client.post("/links", json={"thread": client.thread}).raise_for_status(),
        "Opening": lambda: client.get(f"/links/{link}").raise_for_status(),
        "Continuing": lambda: client.post(f"/links/{link}/continue").raise_for_status(),
    }
    tries = [{name: milliseconds(way, times=1) for name, way in ways.items()} for _ in range(TRIES)]
    return {name: statistics.median(one[name] for one in tries) for name in ways}


def main() -> None:
    provider = Provider()
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.launched(servers.scripted(provider, folder), folder) as server,
    ):
        for turns in TURNS:
            client = Client(server.url)
            for _ in range(turns):
                provider.answer(ANSWER, size=1000)
                client.ask("Explain Bayes' theorem", form="calculator")
            times = measure(client)
            thread = times.pop("thread")
            for name, time in times.items():
                ratio(f"{name} a link to {turns} turns, against opening the thread", time, thread, "ms", 2)
