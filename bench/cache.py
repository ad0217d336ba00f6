"""How much of a scripted conversation's prompts llama.cpp takes from its cache: `python -m bench.cache [MODEL]`."""

import sys
import tempfile
from pathlib import Path

import httpx

from flows.models.local import full, server, weights
from tests import dashboards, servers
from tests.client import Client
from tests.flows.models.test_caching import converse
from tests.provider import Provider


def main(model: str = "HuggingFaceTB/SmolLM2-135M-Instruct") -> None:
    provider = Provider()
    with tempfile.TemporaryDirectory() as folder:
        dashboards.team(Path(folder))
        with servers.launched(servers.scripted(provider, folder), folder) as touchable:
            converse(Client(touchable.url, headers=dashboards.SALES), provider)
    port = servers.free_port()
    _llama = server.on_port(weights.locate(model, lambda step, done: None), full.CONTEXT, port, model)
    for number, body in enumerate(provider.fills, 1):
        asked = {"messages": body["messages"], "tools": body["tools"], "max_tokens": 1}
        reply = httpx.post(f"http://127.0.0.1:{port}/v1/chat/completions", json=asked, timeout=None, trust_env=False)
        timings = reply.raise_for_status().json()["timings"]
        print(f"Request {number}: {timings['cache_n']:,} tokens from the cache, {timings['prompt_n']:,} read")


if __name__ == "__main__":
    main(*sys.argv[1:])
