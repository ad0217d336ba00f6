"""A branch of a thread as a model reads it."""

import base64
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from pydantic_core import to_json

from flows.store.thread import Entry, Outline, Thread
from flows.store.transcript import failures, text_of
from renderers.answer.parts import Answer
from renderers.check import source_of, unvouched
from renderers.widget import Json, Source

SHOWN_ROWS = 30
"""Rows of an earlier widget that a model sees. `from` still reaches all of them."""
SHOWN_CHARACTERS = 24_000
UNFINISHED = {"CANCELLED": "the person stopped it", "SPEC_INVALID": "it failed its check"}
REFUSALS = ("MODEL_REFUSED", "MODEL_CONTEXT_TOO_LONG", "MODEL_BAD_REQUEST")
NO_ANSWER = "[This was not answered.]"
GO_ON = "Go on from there, unless a later answer has a newer version of the widget."
SHOWN_IMAGES = 4
"""Of earlier messages, the newest that a model sees. It sees all of the question's."""


def shown_by(answer: Answer, rows_of: Collection[str] = ()) -> Json:
    """What its blocks and figures came to. Typed rows are in the model's own text, unless they are named here."""
    told: Json = {}
    for block, widget in answer.widgets:
        spec = widget.spec
        told[block.name] = {"results": widget.values} if widget.values else {}
        if "rows" in spec and (spec.get("source") or spec.get("computed") or "edited" in spec or block.name in rows_of):
            rows = spec["rows"] if block.name in rows_of else spec["rows"][:SHOWN_ROWS]
            count = f"more than {len(spec['rows'])}" if spec.get("source", {}).get("cut") else len(spec["rows"])
            told[block.name] |= {"columns": spec["columns"], "rows": rows, "rowCount": count}
        if edit := spec.get("edited"):
            told[block.name] |= {"edit_of": edit["of"]} | ({"by_hand": True} if edit["by_hand"] else {})
    return told | {f"{{={figure.formula}}}": figure.text for figure in answer.figures}


def outline(answer: Answer) -> Outline:
    told = shown_by(answer)
    if answer.refresh:
        told["refreshed"] = {"on": answer.made, "your_prose_is_from": answer.refresh["first"]} | answer.refresh
    if answer.ended:
        told["unfinished"] = UNFINISHED.get(answer.ended, "it broke off")
    # A spec that no model wrote stands as it would have been written.
    specs = (f"```{one.form}\n{to_json(_short(one.spec)).decode()}\n```" for _, one in answer.widgets)
    texts = (
        prose.piece(one, typeset=False) for prose in answer.prose for one in prose.segments if isinstance(one, str)
    )
    return Outline(
        written=(answer.written or "\n\n".join(specs) or answer.say)[:SHOWN_CHARACTERS],
        results=to_json(told).decode()[:SHOWN_CHARACTERS] if told else "",
        said=[text for text in map(str.strip, texts) if text][:200],
        widgets=[
            {"id": block.id, "name": block.name, "form": one.form, "has_rows": source_of(one.spec) is not None}
            | ({"edit_of": one.spec["edited"]["of"]} if "edited" in one.spec else {})
            for block, one in answer.widgets
        ],
    )


def _short(spec: Json) -> Json:
    return unvouched(spec) | ({"rows": spec["rows"][:SHOWN_ROWS]} if "rows" in spec else {})  # type: ignore[no-any-return]


def without_refused(branch: Sequence[Entry], failures: Mapping[str, Json]) -> list[Entry]:
    """Less each earlier turn that the provider turned down. If it stayed, every later one would be turned down too."""
    kept, is_refused = [], False
    for entry in branch:
        if entry.body["role"] == "user":
            is_refused = failures.get(entry.body["id"], {}).get("code") in REFUSALS
        if not is_refused:
            kept.append(entry)
    return kept


def fitting(branch: Sequence[Entry], characters: int) -> Sequence[Entry]:
    """The newest question and all after it, and as many earlier messages as fit."""
    question = max((at for at, entry in enumerate(branch) if entry.body["role"] == "user"), default=0)
    for at in reversed(range(question)):
        characters -= _size(branch[at])
        if characters < 0:
            return branch[at + 1 :]
    return branch


def _size(entry: Entry) -> int:
    others = [*entry.body.get("toolCalls", ()), *(part["url"] for part in attachments(entry) if "url" in part)]
    others += entry.outline.get("agent", {}).get("messages", []) if entry.outline else []
    return len(as_written(entry)) + len(results(entry)) + sum(len(to_json(other)) for other in others)


def chat(branch: Sequence[Entry], thread: Thread) -> list[Json]:
    """Chat Completions messages. A provider rejects a call with no result, and a result with no call."""
    returned = {e.body["toolCallId"]: text_of(e.body) for e in branch if e.body["role"] == "tool"}
    asked = [_images(entry) for entry in branch if entry.body["role"] == "user"] or [[]]
    images = [part for parts in asked[:-1] for part in parts][-SHOWN_IMAGES:] + asked[-1]
    messages: list[Json] = []
    shown_before, failed = "", failures(thread.notes)
    question = next((entry for entry in reversed(branch) if entry.body["role"] == "user"), None)
    for before, entry in pairwise([None, *branch]):
        if entry is None or entry.body["role"] == "tool":
            continue
        if before and before.body.get("id") in failed and entry.body["role"] == "user":
            messages.append({"role": "assistant", "content": NO_ANSWER})  # or the two would be read as one question
        message: Json = {"role": entry.body["role"], "content": as_written(entry)}
        if entry is question and (moved := controls(branch)):  # beside their own answers, they would spoil the cache
            message["content"] = f"[{moved} {GO_ON}]\n\n{message['content']}"
        # Results stand in the person's turn. In the model's own, it would learn to make them up.
        if message["role"] == "user" and shown_before:
            message["content"] = f"[Your last answer showed: {shown_before}]\n\n{message['content']}"
        shown_before = shown_before + results(entry) if message["role"] == "assistant" else ""
        for part in (part for part in _images(entry) if part not in images):
            message["content"] += f"\n[attached, but no longer shown: {part.get('name', 'image')}]"
        if shown := [_image(part, thread) for part in _images(entry) if part in images]:
            message["content"] = [{"type": "text", "text": message["content"]}, *shown]
        if calls := [call for call in entry.body.get("toolCalls", ()) if call["id"] in returned]:
            messages += exchange(message["content"], [(call, returned[call["id"]]) for call in calls])
        elif message["content"]:
            messages.append(message)
    return messages


def exchange(text: str, answered: Sequence[tuple[Json, str]]) -> list[Json]:
    """An assistant's tool calls, and their results."""
    calls = [{"id": call["id"], "type": "function", "function": call["function"]} for call, _ in answered]
    returned = [{"role": "tool", "tool_call_id": call["id"], "content": result} for call, result in answered]
    return [{"role": "assistant", "content": text or None, "tool_calls": calls}, *returned]


def attachments(entry: Entry) -> list[Json]:
    content = entry.body["content"]
    return [] if isinstance(content, str) else [part for part in content if part["type"] != "text"]


def naming_files(entry: Entry) -> str:
    """A message's text with the names of its attachments, for a copy that leaves them out."""
    named = [f"📎 {part.get('name') or part['type']}" for part in attachments(entry)]
    return "\n".join(filter(None, [text_of(entry.body), *named]))


def results(entry: Entry) -> str:
    return entry.outline["results"] if entry.outline else ""


def controls(branch: Sequence[Entry]) -> str:
    return "".join(entry.outline.get("controls", "") for entry in branch if entry.outline).strip()


def as_written(entry: Entry) -> str:
    text = text_of(entry.body)
    if outline := entry.outline:  # a client that has changed the prose wins
        is_unchanged = all(piece in text or piece.replace("\\", "") in text for piece in outline["said"])
        return outline["written"] if is_unchanged else f"{outline['written']}\n\n{text}" if entry.widgets else text
    return text + "".join(f"\n[attached: {part['name']}]" for part in attachments(entry) if part["type"] == "document")


def _images(entry: Entry) -> list[Json]:
    return [part for part in attachments(entry) if part["type"] == "image"]


def _image(part: Json, thread: Thread) -> Json:
    url = part.get("url") or f"data:{part['mime']};base64,{base64.b64encode(thread.file(part['file'])).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


class EarlierRows(Mapping[str, Source]):
    """The rows of a branch's widgets, by name. They are read from the store only when a spec asks for them."""

    def __init__(self, branch: Sequence[Entry], thread: Thread, left: Callable[[str], Json] | None = None) -> None:
        """`left` gives a widget's spec as the person left it. With none, the rows are as they were first shown."""
        self._spec = left or (lambda name: thread.spec(self._ids[name]))
        self._ids = {one["name"]: one["id"] for entry in branch for one in entry.widgets if one["has_rows"]}
        self._read: dict[str, Source] = {}

    def __getitem__(self, name: str) -> Source:
        if name not in self._read and (source := source_of(self._spec(name))):
            self._read[name] = source
        return self._read[name]

    def __contains__(self, name: object) -> bool:
        return name in self._ids

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)
