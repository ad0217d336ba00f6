"""Tokens, calls and time over twelve conversations of five turns, against OpenUI Lang and free-form HTML."""

import json
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from os.path import commonprefix

from bench import replies
from bench.report import ratio
from bench.tokens import attached
from renderers import forms
from tests import servers
from tests.client import Client, user
from tests.provider import Provider, Reply

FOLDER = replies.HERE / "conversed"
OPENUI_PROMPT = 17_072
"""The tokens of its chat library's prompt in 0.18.7, with edits, inline answers and one tool."""
FIRST_TOKEN, TOKENS_A_SECOND = 0.4, 80


def lines(name: str) -> dict[str, dict]:
    return {one["id"]: one for one in map(json.loads, (FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines())}


def text_of(body: dict) -> str:
    return replies.compact([body.get("tools"), body["messages"]])


def ours(client: Client, provider: Provider, case: dict, turns: list[list]) -> Iterator[Counter]:
    """What a cache lacks of a request is all that follows its longest match with an earlier one."""
    for number, (turn, written) in enumerate(zip(case["turns"], turns, strict=True)):
        for one in written:
            provider.answer(one if isinstance(one, str) else Reply.calling(one["tool"], one["arguments"]))
        files = [attached(FOLDER / name) for name in case["attach"] if not number]
        before, start = len(provider.fills), time.perf_counter()
        widgets = client.ask([user([{"type": "text", "text": turn["prompt"]}, *files])], threadId=case["id"]).widgets
        cost = Counter(seconds=time.perf_counter() - start, calls=len(provider.fills) - before)
        provider.script.clear()
        cost["out"] = sum(map(replies.count, written[: cost["calls"]]))
        for at in range(before, len(provider.fills)):
            text, earlier = text_of(provider.fills[at]), map(text_of, provider.fills[:at])
            cached = max((len(commonprefix([text, other])) for other in earlier), default=0)  # noqa: RUF071
            cost.update({"in": replies.count(text), "uncached": replies.count(text[cached:])})
        if edited := [widget for widget in widgets if "edited" in widget["spec"]]:
            parts = str(written[cost["calls"] - 1]).split("```")[1::2]
            cost["edit"] = sum(replies.count(f"```{part}```") for part in parts if "\nedit:" in part)
            whole = (forms.get(widget["form"]).write(widget["spec"]).text for widget in edited)
            cost["again"] = sum(replies.count(f"```form\n{text}\n```") for text in whole) if cost["edit"] else 0
        yield cost


def theirs(case: dict, written: list, prompt: int, file_lines: int | None) -> Iterator[Counter]:
    """Its prompt is always cached, and so is all but the last reply and the question."""
    files = ((FOLDER / name).read_text("utf-8").splitlines(keepends=True)[:file_lines] for name in case["attach"])
    known, new = prompt, sum(replies.count("".join(file)) for file in files)
    for turn, reply in zip(case["turns"], written, strict=True):
        parts = [reply] if isinstance(reply, str) else filter(None, [reply["text"], reply.get("arguments")])
        new, out = new + replies.count(turn["prompt"]), sum(map(replies.count, parts))
        yield Counter({"in": known + new, "uncached": new, "out": out, "calls": 1})
        known, new = known + new, out


def seconds(cost: Counter) -> float:
    return cost["calls"] * FIRST_TOKEN + cost["out"] / TOKENS_A_SECOND + cost["seconds"]


def main() -> None:
    cases, provider = lines("cases"), Provider()
    own, openui, free_form = (lines(name) for name in ("touchable", "openui", "freeform"))
    us, lang, html = Counter[str](), Counter[str](), Counter[str]()
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.launched(servers.scripted(provider, folder), folder) as server,
    ):
        for name, case in cases.items():
            us = sum(ours(Client(server.url), provider, case, own[name]["replies"]), us)
            lang = sum(theirs(case, openui[name]["replies"], OPENUI_PROMPT, 6), lang)
            html = sum(theirs(case, free_form[name]["replies"], 0, None), html)
    for peer, cost, share in (("OpenUI Lang", lang, 1 / 3), ("free-form", html, 1 / 10)):
        ratio("Output tokens", us["out"], cost["out"], f"of {peer}", share)
        ratio("Input tokens", us["in"], cost["in"], f"of {peer}", 1)
        ratio("Input tokens that a cache lacks", us["uncached"], cost["uncached"], f"of {peer}", 1)
        ratio("Seconds, at a model's pace", seconds(us), seconds(cost), f"of {peer}", 1 / 2)
    ratio("Model calls", us["calls"], lang["calls"], "turns", 1)
    ratio("Tokens of edits", us["edit"], us["again"], "to write those widgets again", 1 / 3)
