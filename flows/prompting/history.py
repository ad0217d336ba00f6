"""A branch of a thread as a model reads it."""

import base64
from collections.abc import Iterator, Mapping, Sequence

from pydantic_core import to_json

from flows.store.thread import Entry, Thread
from flows.store.transcript import text_of
from renderers.check import source_of
from renderers.widget import Json, Source, Widget

SHOWN_ROWS = 30
"""Rows of an earlier widget that a model sees. `from` still reaches all of them."""
SHOWN_CHARACTERS = 24_000
SHOWN_IMAGES = 4


def brief_of(widget: Widget, name: str) -> str:
    """An earlier widget as a model is shown it."""
    spec = {"name": name, **widget.spec, "say": widget.say}
    if len(rows := spec.get("rows") or []) > SHOWN_ROWS:
        spec |= {"rows": rows[:SHOWN_ROWS], "rowCount": len(rows)}
    return to_json(spec | ({"results": widget.values} if widget.values else {})).decode()[:SHOWN_CHARACTERS]


def fitting(branch: Sequence[Entry], characters: int) -> Sequence[Entry]:
    """The newest question and all after it, and as many earlier messages as fit."""
    question = max((at for at, entry in enumerate(branch) if entry.body["role"] == "user"), default=0)
    for at in reversed(range(question)):
        characters -= len(_text(branch[at]))
        if characters < 0:
            return branch[at + 1 :]
    return branch


def chat(branch: Sequence[Entry], thread: Thread) -> list[Json]:
    """Chat Completions messages. A provider rejects a call with no result, and a result with no call."""
    outcomes = thread.notes.get("outcomes", {})
    results = {e.body["toolCallId"]: _result(e.body, outcomes) for e in branch if e.body["role"] == "tool"}
    images = [part for entry in branch for part in attachments(entry) if part["type"] == "image"][-SHOWN_IMAGES:]
    messages: list[Json] = []
    for entry in branch:
        if entry.body["role"] == "tool":
            continue
        message: Json = {"role": entry.body["role"], "content": _text(entry)}
        if shown := [_image(part, thread) for part in attachments(entry) if part in images]:
            message["content"] = [{"type": "text", "text": message["content"]}, *shown]
        if calls := [call for call in entry.body.get("toolCalls", ()) if call["id"] in results]:
            messages += exchange(message["content"], [(call, results[call["id"]]) for call in calls])
        elif message["content"]:
            messages.append(message)
    return messages


def exchange(text: str, answered: Sequence[tuple[Json, str]]) -> list[Json]:
    """An assistant's tool calls, and their results."""
    calls = [{"id": call["id"], "type": "function", "function": call["function"]} for call, _ in answered]
    results = [{"role": "tool", "tool_call_id": call["id"], "content": result} for call, result in answered]
    return [{"role": "assistant", "content": text or None, "tool_calls": calls}, *results]


def attachments(entry: Entry) -> list[Json]:
    content = entry.body["content"]
    return [] if isinstance(content, str) else [part for part in content if part["type"] != "text"]


def _result(message: Json, outcomes: Mapping[str, str]) -> str:
    outcome = outcomes.get(message["id"])
    return text_of(message) if outcome is None else f"Approved. The tool has run, and returned: {outcome}"


def _text(entry: Entry) -> str:
    text = text_of(entry.body)
    if entry.shown:  # a client that has changed the sentence wins
        return entry.shown["brief"] if entry.shown["say"] in text else f"{entry.shown['brief']}\n{text}"
    return text + "".join(f"\n[attached: {part['name']}]" for part in attachments(entry) if part["type"] == "document")


def _image(part: Json, thread: Thread) -> Json:
    url = part.get("url") or f"data:{part['mime']};base64,{base64.b64encode(thread.file(part['file'])).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


class EarlierRows(Mapping[str, Source]):
    """The rows of a branch's widgets, by name. They are read from the store only when a spec asks for them."""

    def __init__(self, branch: Sequence[Entry], thread: Thread) -> None:
        self._thread = thread
        self._messages = {entry.name: entry.body["id"] for entry in branch if entry.name and entry.has_rows}
        self._read: dict[str, Source] = {}

    def __getitem__(self, name: str) -> Source:
        if name not in self._read and (source := source_of(self._thread.spec(self._messages[name]))):
            self._read[name] = source
        return self._read[name]

    def __contains__(self, name: object) -> bool:
        return name in self._messages

    def __iter__(self) -> Iterator[str]:
        return iter(self._messages)

    def __len__(self) -> int:
        return len(self._messages)
