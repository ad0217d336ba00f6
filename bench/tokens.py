"""Tokens in and out for the benchmark's prompts, counted on the requests that a real server makes."""

import base64
import json
import re
import statistics
import tempfile
from pathlib import Path

from bench import replies
from bench.report import ratio
from flows.prompting import prompts
from tests import servers
from tests.client import PROMPTS, Client, sample, user
from tests.provider import Provider, Reply, chat_in

MOST_INPUT = 3_500
"""A seventh of OpenUI's prompt."""
SUGGESTIONS = re.compile(r"(?m)^\w+ = FollowUp\w+\(.*\n?")
"""OpenUI's follow-up buttons, which our answers do not have."""


def first_twelve(client: Client, provider: Provider) -> list[dict]:
    requests, shipped = [], 0
    for name, prompt in PROMPTS.items():

        def reply(body: dict, name: str = name) -> Reply:
            requests.append(body)
            return Reply.saying(replies.answer(name))

        provider.fallback = reply
        client.thread = client.thread if "from" in sample(name) else name
        assert client.ask(prompt).widgets
        shipped += replies.count(replies.answer(name))
    theirs = sum(map(free_form_tokens, PROMPTS))
    plain = sum(replies.count(replies.answer(name, templates=False)) for name in PROMPTS)
    ratio("Output tokens, first twelve prompts", shipped, theirs, "of free-form", 1 / 14)
    ratio("The same with templates off", plain, theirs, "of free-form", 1 / 14)
    return requests


def attached(file: Path) -> dict:
    source = {"type": "data", "mimeType": "text/csv", "value": base64.b64encode(file.read_bytes()).decode()}
    return {"type": "document", "source": source, "metadata": {"filename": file.name}}


def second_twelve(client: Client, provider: Provider) -> list[dict]:
    cases = list(map(json.loads, (replies.EXAMPLES / "prompts.jsonl").read_text("utf-8").splitlines()))
    names = [case["id"] for case in cases]
    for case in cases:
        content = [{"type": "text", "text": case["prompt"]}]
        if file := case.get("attach"):
            content.append(attached(replies.EXAMPLES / file))
        provider.answer(replies.answer(case["id"]))
        assert client.ask([user(content)], threadId=case["id"]).widgets
    ours = sum(replies.count(replies.answer(name)) for name in names)
    written = ((replies.HERE / "openui" / f"{name}.txt").read_text("utf-8") for name in names)
    ratio(
        "Output tokens, second twelve",
        ours,
        sum(replies.count(SUGGESTIONS.sub("", one)) for one in written),
        "of OpenUI Lang",
        1 / 3,
    )
    ratio("The same", ours, sum(map(free_form_tokens, names)), "of free-form", 1 / 7)
    ratio("Model calls", len(provider.fills) + len(provider.routes), len(cases), "questions", 1)
    return [body for case, body in zip(cases, provider.fills, strict=True) if "attach" not in case]


def free_form_tokens(name: str) -> int:
    return replies.count(replies.free_form(name)["text"]) + replies.count(replies.free_form(name)["arguments"])


def main() -> None:
    provider = Provider()
    with tempfile.TemporaryDirectory() as folder:
        settings = servers.scripted(provider, folder)
        with servers.launched(settings, folder) as server:
            requests = first_twelve(Client(server.url), provider) + second_twelve(Client(server.url), provider)
    inputs = [
        sum(replies.count(message["content"]) for message in body["messages"]) - replies.count(chat_in(body)[-1])
        for body in requests
    ]
    ratio("Input tokens before sources and history, the most", max(inputs), MOST_INPUT, "allowed", 1)
    changing = statistics.mean(inputs) - replies.count(prompts.prefix())
    ratio("Input tokens after the fixed prefix, mean", changing, statistics.mean(inputs), "in all", 0.3)
