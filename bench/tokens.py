"""Tokens in and out for the benchmark's prompts, counted on the requests that a real server makes."""

import statistics
import tempfile

from bench import replies
from bench.report import ratio
from renderers import forms
from tests import servers
from tests.client import PROMPTS, Client, sample
from tests.provider import Provider, Reply

REFERENCE_INPUT = 2_500
"""Open Intelligent UI's prompt and tool description, before it loads a skill."""


def main() -> None:
    provider, shipped, plain, inputs, routing = Provider(), 0, 0, {}, 0
    with tempfile.TemporaryDirectory() as folder:
        settings = servers.scripted(provider, folder) | {"TOUCHABLE_ROUTER": ""}
        with servers.launched(settings, folder) as server:
            client = Client(server.url)
            for name, prompt in PROMPTS.items():
                spec, fills = sample(name), []

                def reply(body: dict, name: str = name, fills: list = fills) -> Reply:
                    fills.append((body, replies.written_for(name, body)))
                    return Reply.saying(replies.compact(fills[-1][1]))

                provider.form, provider.fallback = spec["form"], reply
                client.thread = client.thread if "from" in spec else name
                asked = len(provider.routes)
                assert client.ask(prompt).answer["form"] == spec["form"]
                ((body, written),) = fills
                shipped += replies.count(written)
                plain += replies.count(
                    replies.as_written(spec, forms.get(spec["form"]).schema(["table1"] * ("from" in spec)))
                )
                inputs[name] = sum(map(prompt_tokens, [body, *provider.routes[asked:]]))
                routing += sum(replies.count({"form": spec["form"]}) for _ in provider.routes[asked:])
    theirs = sum(
        replies.count(one["text"]) + replies.count(one["arguments"]) for one in map(replies.free_form, PROMPTS)
    )
    print(f"The classifier asked the model to route {len(provider.routes)} of {len(PROMPTS)}; those calls are counted.")
    ratio("Output tokens as shipped", shipped + routing, theirs, "tokens", 1 / 10)
    ratio("Output tokens with templates off", plain + routing, theirs, "tokens", 1 / 8)
    ratio("Input tokens, mean", statistics.mean(inputs.values()), REFERENCE_INPUT, "tokens", 1 / 3)
    print("Input tokens:", ", ".join(f"{name} {count}" for name, count in inputs.items()))


def prompt_tokens(body: dict) -> int:
    """All but the conversation itself, as for the reference."""
    return replies.count(body["messages"][0]["content"])
