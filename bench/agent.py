"""What Touchable adds to the first token of someone else's agent, and what a tool's rows cost."""

import statistics
import tempfile
import time

from tests import servers
from tests.agents.running import agent, calling
from tests.client import Client, events_of
from tests.provider import Provider, Reply

ROUNDS = 30


def first_token(client: Client, path: str) -> float:
    client.thread = f"thread{time.monotonic_ns()}"
    body = client.body("Hello") | {"state": {}, "tools": [], "context": [], "forwardedProps": {}}
    started = time.perf_counter()
    with client.stream("POST", path, json=body) as response:
        times = [time.perf_counter() for event in events_of(response.iter_lines()) if "delta" in event]
    return (times[0] - started) * 1000


def main() -> None:
    provider = Provider()
    provider.fallback = lambda body: Reply.saying("Hello there. How can I help you today?", size=4, pause=0.02)
    with tempfile.TemporaryDirectory() as folder, agent("with_pydantic_ai", provider, folder) as model:
        settings = servers.scripted(provider, folder) | {"TOUCHABLE_MODEL": model}
        with (
            servers.launched(settings, folder) as server,
            Client(server.url) as ours,
            Client(model.removeprefix("agui:")) as direct,
        ):
            pairs = [(first_token(direct, "/"), first_token(ours, "/conversation")) for _ in range(ROUNDS)]
            alone, through = map(statistics.median, zip(*pairs, strict=True))
            verdict = "met" if through - alone < 50 else "NOT MET"
            print(f"First token: {alone:.0f} ms alone, {through:.0f} ms through us (target 50 more, {verdict})")
            for count in (100, 100_000, 1_000_000):
                provider.answer(calling("all_orders", count=count))
                provider.answer(Reply.saying("```table\nSELECT item, sum(amount) FROM all_orders GROUP BY 1\n```"))
                started = time.perf_counter()
                assert ours.ask(f"Sum {count} orders").widget
                print(f"A turn over {count:,} rows of a tool: {time.perf_counter() - started:.2f} s")
    provider.close()
