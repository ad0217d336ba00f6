"""Joins the messages of a request to the stored thread."""

import base64
import binascii
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from flows.errors import Code, TurnError
from flows.store.thread import Entry, Notes, Thread, answer_id
from renderers.widget import Json
from sources.digest import digest

SANDBOX_TOOL = "generateSandboxedUi"
DRAWING_TOOLS = frozenset({SANDBOX_TOOL, "render_a2ui", "log_a2ui_event"})
"""CopilotKit's own tools for drawing widgets. Neither they nor their results are part of the conversation."""
FOR_DRAWING = re.compile(r"A2UI|^Sandbox functions available|generateSandboxedUi")
"""Context entries in which CopilotKit teaches a model to write widgets, often 60 KB of them."""
STORED = "stored:"
"""With a digest after it, this stands for the bytes of a file that the thread should already have."""
AGENTS = "-agent"
"""Ends the id of a message that only shows a client the calls of an agent's own tools."""
FAILURES = 100


@dataclass
class Transcript:
    """What a client sent, less all that only draws: activities, reasoning and compiled widgets."""

    messages: list[Json] = field(default_factory=list)
    instructions: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    place: Json = field(default_factory=dict)
    """The newest message's `metadata.touchable`: the id of the message that it comes `after`, or that it `replaces`."""
    refusal: TurnError | None = None
    """Why a file of the newest question cannot be taken."""
    asks: bool = False
    """It ends in a question, or in the result of the app's tool, rather than in an answer or a widget's result."""

    def read(self, sent: Json, drawing_calls: set[str]) -> None:
        role, body = sent["role"], {"id": sent["id"], "role": sent["role"], "content": sent.get("content") or ""}
        if sent["id"].endswith(AGENTS):
            return
        if role in ("user", "assistant", "tool"):
            self.asks = role == "user" or (role == "tool" and sent["toolCallId"] not in drawing_calls)
            place = metadata.get("touchable") if isinstance(metadata := sent.get("metadata"), dict) else None
            self.place = (
                {k: answer_id(v) for k, v in place.items() if isinstance(v, str)} if isinstance(place, dict) else {}
            )
        if role in ("system", "developer"):
            self.instructions.append(body["content"])
        elif role == "user":
            self.refusal = None  # a client that sends everything will send a refused file again, with every turn
            if not isinstance(body["content"], str):
                body["content"] = [self._part(part) for part in body["content"]]
            self.messages.append(body)
        elif role == "assistant":
            calls = sent.get("toolCalls") or []
            drawing_calls.update(call["id"] for call in calls if call["function"]["name"] in DRAWING_TOOLS)
            if calls := [call for call in calls if call["id"] not in drawing_calls]:
                body["toolCalls"] = calls
            if (body["content"] or calls) and not self._joins(body):
                self.messages.append(body)
        elif role == "tool" and sent["toolCallId"] not in drawing_calls:
            content = text_of(body) or sent.get("error") or ""
            self.messages.append(body | {"content": content, "toolCallId": sent["toolCallId"]})

    def _joins(self, body: Json) -> bool:
        """An answer that was sent as several messages is one message here."""
        first = self.messages[-1] if self.messages else None
        if not (first and first["role"] == "assistant" and first["id"] == answer_id(body["id"]) != body["id"]):
            return False
        first |= body | {"id": first["id"], "content": f"{first['content'].strip()}\n\n{body['content']}".strip()}
        return True

    def _part(self, part: Json) -> Json:
        """A part as it is stored: an attachment's bytes are kept once, apart from the messages."""
        if part["type"] == "text":
            return {"type": "text", "text": part["text"]}
        source, metadata = part["source"], part.get("metadata")
        if part["type"] == "image" and source["type"] == "url" and source["value"].startswith("https://"):
            return {"type": "image", "url": source["value"]}
        name = str((metadata.get("filename") if isinstance(metadata, dict) else None) or part["type"])
        if part["type"] not in ("image", "document"):
            return self._refuse(name, Code.FILE_UNREADABLE, f"{name} is {part['type']}; attach an image or a document")
        if source["type"] != "data":
            return self._refuse(name, Code.BAD_REQUEST, "attach an image or a document with its bytes inline")
        if (key := source["value"].removeprefix(STORED)) == source["value"]:
            try:
                data = base64.b64decode(source["value"])
            except (binascii.Error, ValueError):
                return self._refuse(name, Code.BAD_REQUEST, "an attachment is not base64")
            self.files[key := digest(data)] = data
        reading = metadata.get("reading") if isinstance(metadata, dict) else None  # what the person has settled
        stored = {"type": part["type"], "file": key, "mime": source["mimeType"], "name": name}
        return stored | ({"reading": reading} if reading and isinstance(reading, dict) else {})

    def _refuse(self, name: str, code: Code, why: str) -> Json:
        self.refusal = TurnError(code, why)
        return _unread(name)

    def drop_files_but(self, stored: set[str]) -> None:
        """Puts a note in the place of each file that was too much for the request, and that the thread lacks."""
        for message in self.messages:
            for at, part in enumerate(message["content"] if isinstance(message["content"], list) else ()):
                if "file" in part and part["file"] not in stored:
                    if message is self.messages[-1]:
                        raise TurnError(Code.TOO_LARGE, "attach fewer files at once")
                    message["content"][at] = _unread(part["name"])

    @property
    def is_whole(self) -> bool:
        """Whether this is the client's copy of the thread, rather than only what is new in it."""
        return len(self.messages) > 1 and any(message["role"] != "tool" for message in self.messages[:-1])


def _unread(name: str) -> Json:
    return {"type": "text", "text": f"[{name} was attached, but could not be read]"}


def read(messages: Sequence[Json]) -> Transcript:
    transcript, drawing_calls = Transcript(), set[str]()
    for message in messages:
        transcript.read(message, drawing_calls)
    if transcript.refusal:
        raise transcript.refusal
    return transcript


def join(thread: Thread, transcript: Transcript, state: object) -> list[Entry]:
    """Stores what is new, and returns the newest messages of the branch that the turn continues."""
    if transcript.instructions or transcript.is_whole:
        thread.notes["instructions"] = "\n\n".join(transcript.instructions)
    if any(isinstance(message["content"], list) for message in transcript.messages):
        transcript.drop_files_but(thread.add_files(transcript.files))
    thread.title = thread.title or title_of(transcript.messages[0]) or None
    parent = None if transcript.is_whole else _parent(thread, transcript)
    if parent != thread.head and not transcript.is_whole:
        thread.note_leaving()
    thread.append(transcript.messages, after=parent)
    branch = thread.branch()
    if state or (transcript.is_whole and state is not None):  # clients that know no state still send `{}`
        thread.notes["state"] = state
    else:
        thread.rewind_state(branch)
    _note_question(thread, branch)
    return branch


def _parent(thread: Thread, transcript: Transcript) -> str | None:
    """The node that new messages follow. An edit or a retry starts a branch."""
    if thread.head is None:
        return None
    own_id, place = transcript.messages[0]["id"], transcript.place
    replaced: str = place.get("replaces") or own_id
    on_branch = {entry.body["id"]: entry.node for entry in thread.branch()}
    is_next = replaced not in on_branch and "replaces" not in place and not thread.notes.get("error")
    if is_next and ("after" not in place or place["after"] in on_branch):
        return thread.head
    tree = thread.tree()
    if node := on_branch.get(replaced) or (tree.nodes.get(replaced) if place else None):
        return tree.parents[node]
    # A tab may be showing another branch than the thread's own, and a retry that failed left the head at its question.
    seen = tree.nodes.get(place.get("after", ""))
    return tree.tip(seen if seen and not tree.leads_to(seen, thread.head) else thread.head)


def _note_question(thread: Thread, branch: Sequence[Entry]) -> None:
    """Keeps the reason why the turn before failed, which the thread's own `error` is about to lose."""
    notes = thread.notes
    asked = next((entry.body["id"] for entry in reversed(branch) if entry.body["role"] == "user"), "")
    earlier = [failure for failure in failures(notes).items() if failure[0] != asked]
    notes["failures"], notes["asked"] = dict(earlier[-FAILURES:]), asked


def failures(notes: Notes) -> dict[str, Json]:
    """Why turns failed, by the id of each one's question."""
    error = notes.get("error")
    return notes.get("failures", {}) | ({notes["asked"]: error} if error and "asked" in notes else {})


def failures_on(thread: Thread, branch: Sequence[Entry]) -> dict[str, Json]:
    """Less those of a question whose answer on this branch is whole: what failed was another try at it."""
    found, last, asked = failures(thread.notes), dict[str, Entry](), ""
    for entry in branch:
        asked = entry.body["id"] if entry.body["role"] == "user" else asked
        last[asked] = entry
    return {asked: found[asked] for asked, entry in last.items() if asked in found and not _is_whole(thread, entry)}


def _is_whole(thread: Thread, entry: Entry) -> bool:
    if entry.body["role"] != "assistant":
        return False
    return not (entry.outline and thread.answer(entry.body["id"])[0].get("ended"))


def title_of(question: Json) -> str:
    return " ".join(text_of(question).split())[:80]


def text_of(message: Json) -> str:
    content = message["content"]
    return content if isinstance(content, str) else "\n".join(part["text"] for part in content if "text" in part)
