"""Joins the messages of a request to the stored thread."""

import base64
import binascii
from collections.abc import Sequence
from dataclasses import dataclass, field

from flows.errors import Code, TurnError
from flows.store.thread import WINDOW, Entry, Thread, digest
from renderers.widget import Json

SANDBOX_TOOL = "generateSandboxedUi"
DRAWING_TOOLS = frozenset({SANDBOX_TOOL, "render_a2ui", "log_a2ui_event"})
"""CopilotKit's own tools for drawing widgets. Neither they nor their results are part of the conversation."""
DOCUMENTS = 10
"""The files that a thread has as sources. A file that is attached again under its name replaces the earlier one."""


@dataclass
class Transcript:
    """What a client sent, less all that only draws: activities, reasoning and compiled widgets."""

    messages: list[Json] = field(default_factory=list)
    instructions: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    asks: bool = False
    """It ends in a question, or in the result of the app's tool, rather than in an answer or a widget's result."""

    def read(self, sent: Json, drawing_calls: set[str]) -> None:
        role, body = sent["role"], {"id": sent["id"], "role": sent["role"], "content": sent.get("content") or ""}
        if role in ("user", "assistant", "tool"):
            self.asks = role == "user" or (role == "tool" and sent["toolCallId"] not in drawing_calls)
        if role in ("system", "developer"):
            self.instructions.append(body["content"])
        elif role == "user":
            if not isinstance(body["content"], str):
                body["content"] = [self._part(part) for part in body["content"]]
            self.messages.append(body)
        elif role == "assistant":
            calls = sent.get("toolCalls") or []
            drawing_calls.update(call["id"] for call in calls if call["function"]["name"] in DRAWING_TOOLS)
            if calls := [call for call in calls if call["id"] not in drawing_calls]:
                body["toolCalls"] = calls
            if body["content"] or calls:
                self.messages.append(body)
        elif role == "tool" and sent["toolCallId"] not in drawing_calls:
            content = text_of(body) or sent.get("error") or ""
            self.messages.append(body | {"content": content, "toolCallId": sent["toolCallId"]})

    def _part(self, part: Json) -> Json:
        """A part as it is stored: an attachment's bytes are kept once, apart from the messages."""
        if part["type"] == "text":
            return {"type": "text", "text": part["text"]}
        source, metadata = part["source"], part.get("metadata")
        if part["type"] == "image" and source["type"] == "url" and source["value"].startswith("https://"):
            return {"type": "image", "url": source["value"]}
        if part["type"] not in ("image", "document") or source["type"] != "data":
            raise TurnError(Code.BAD_REQUEST, "attach an image or a document, with its bytes inline as base64")
        try:
            data = base64.b64decode(source["value"])
        except (binascii.Error, ValueError):
            raise TurnError(Code.BAD_REQUEST, "an attachment is not base64") from None
        key = digest(data)
        self.files[key] = data
        name = metadata.get("filename") if isinstance(metadata, dict) else None
        return {"type": part["type"], "file": key, "mime": source["mimeType"], "name": str(name or part["type"])}

    @property
    def is_whole(self) -> bool:
        """Whether this is the client's copy of the thread, rather than only what is new in it."""
        return len(self.messages) > 1 and any(message["role"] != "tool" for message in self.messages[:-1])


def read(messages: Sequence[Json]) -> Transcript:
    transcript, drawing_calls = Transcript(), set[str]()
    for message in messages:
        transcript.read(message, drawing_calls)
    return transcript


def join(thread: Thread, transcript: Transcript, state: object) -> list[Entry]:
    """Stores what is new, and returns the newest messages of the branch that the turn continues."""
    if transcript.instructions or transcript.is_whole:
        thread.notes["instructions"] = "\n\n".join(transcript.instructions)
    if state or (transcript.is_whole and state is not None):  # clients that know no state still send `{}`
        thread.notes["state"] = state
    thread.add_files(transcript.files)
    parts = (part for m in transcript.messages if isinstance(m["content"], list) for part in m["content"])
    documents = [*(() if transcript.is_whole else thread.notes.get("documents", ())), *parts]
    thread.notes["documents"] = list({p["name"]: p for p in documents if p["type"] == "document"}.values())[-DOCUMENTS:]
    thread.title = thread.title or " ".join(text_of(transcript.messages[0]).split())[:80] or None
    if transcript.is_whole:
        thread.append(transcript.messages, after=None)
        return thread.branch()
    branch = thread.branch() if thread.head else []
    ids = [entry.body["id"] for entry in branch]
    if transcript.messages[0]["id"] in ids:  # an edit or a retry, which starts a branch
        node = branch[ids.index(transcript.messages[0]["id"])].node
        branch = thread.branch(node)[:-1]
    for message in transcript.messages:
        thread.append([message], after=branch[-1].node if branch else None)
        branch.append(Entry(thread.head or "", message, None, None, None, None))
    return branch[-WINDOW:]


def text_of(message: Json) -> str:
    content = message["content"]
    return content if isinstance(content, str) else "\n".join(part["text"] for part in content if "text" in part)
