"""One run of an agent: its events become the messages that it will be sent again, our answer, and what is passed on."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

import jsonpatch
from pydantic_core import from_json, to_json

from flows.agent import tables
from flows.delivery.stream import Stream
from flows.models.agent import TEXT
from flows.models.base import Aside, Piece, Text
from flows.models.history import text_of
from flows.request import new_id
from flows.store.thread import Notes
from flows.store.transcript import AGENTS
from renderers.widget import Json

REASONING = ("REASONING_MESSAGE_CONTENT", "REASONING_MESSAGE_CHUNK", "THINKING_TEXT_MESSAGE_CONTENT")
ECHOED = frozenset({"messages", "tools", "context", "copilotkit", "ag-ui", "touchable"})
"""Adapters copy these parts of a request into the agent's state. No client is sent them, or may set them."""
ROWS = "touchable.rows"
"""A custom event with a `name` and `rows`, by which a tool gives rows that its own model need not read."""


def own_state(state: object) -> object:
    return {key: value for key, value in state.items() if key not in ECHOED} if isinstance(state, dict) else state


class Reply:
    def __init__(
        self, stream: Stream, notes: Notes, ours: Collection[str], known: Collection[str], keep: Callable[..., None]
    ) -> None:
        """`ours` are the tools that it was offered, and `known` the ids of the messages that it was sent."""
        self._stream, self._notes, self._ours, self._known, self._keep = stream, notes, ours, known, keep
        self.messages: dict[str, Json] = {}
        self.calls: dict[str, Json] = {}
        """Those that have no result yet, by id."""
        self.interrupts: list[Json] = []
        self.results: dict[str, str] = {}
        self.failed: set[str] = set()
        """Both are by the id of the call."""
        self._steps: list[str] = []
        self._passed: set[str] = set()
        self._held: list[Text] = []
        self._last_text = self._last_call = ""

    def read(self, event: Json) -> Iterator[Piece]:
        kind = event["type"]
        if kind in TEXT and not event.get("subagentRunId"):
            self._add_text(event.get("messageId") or self._last_text, event.get("delta") or "")
        elif kind in REASONING:
            yield Text(event.get("delta") or "", "reasoning")
            if event.get("messageId"):
                self._message(event["messageId"], "reasoning")["content"] += event.get("delta") or ""
        elif kind == "REASONING_ENCRYPTED_VALUE" and event["subtype"] == "message":
            self._message(event["entityId"], "reasoning")["encryptedValue"] = event["encryptedValue"]
            if '"outcome"' in event["encryptedValue"]:  # as pydantic-ai marks a result that is no success
                self.failed.add(self.messages[event["entityId"]].get("toolCallId", ""))
        elif kind in ("TOOL_CALL_START", "TOOL_CALL_ARGS", "TOOL_CALL_CHUNK"):
            self._add_call(event)
        elif kind == "TOOL_CALL_END":
            yield from self._pass_call(event["toolCallId"])
        elif kind == "TOOL_CALL_RESULT":
            yield from self._add_result(event.get("messageId") or new_id(), event["toolCallId"], text_of(event))
        elif kind == "MESSAGES_SNAPSHOT":
            yield from self._catch_up(event["messages"])
        elif kind in ("STATE_SNAPSHOT", "STATE_DELTA"):
            yield from self._change_state(event)
        elif kind in ("STEP_STARTED", "STEP_FINISHED"):
            yield from self._step(kind, event["stepName"])
        elif kind == "CUSTOM":
            yield from self._custom(event["name"], event.get("value"))
        elif kind == "RUN_FINISHED":
            self.interrupts = (event.get("outcome") or {}).get("interrupts") or self.interrupts
        # Some adapters send a tool's result only after the text that queries its rows.
        if kind == "RUN_FINISHED" or all(call["function"]["name"] in self._ours for call in self.calls.values()):
            yield from self._held
            self._held = []

    def close_steps(self) -> None:
        """A client refuses a run that ends while a step is open."""
        while self._steps:
            self._stream.event("STEP_FINISHED", stepName=self._steps.pop())

    def _message(self, message_id: str, role: str) -> Json:
        return self.messages.setdefault(message_id, {"id": message_id, "role": role, "content": ""})

    def _add_text(self, message_id: str, delta: str) -> None:
        if delta:
            message_id = message_id or new_id()
            self._message(message_id, "assistant")["content"] += delta
            self._held.append(Text(delta if self._last_text in ("", message_id) else f"\n\n{delta}"))
            self._last_text = message_id

    def _add_call(self, event: Json) -> None:
        call_id = self._last_call = event.get("toolCallId") or self._last_call
        if event.get("toolCallName") and call_id not in self.calls:
            function = {"name": event["toolCallName"], "arguments": ""}
            self.calls[call_id] = {"id": call_id, "type": "function", "function": function}
            parent = self._message(event.get("parentMessageId") or new_id(), "assistant")
            parent.setdefault("toolCalls", []).append(self.calls[call_id])
        if call_id in self.calls:
            self.calls[call_id]["function"]["arguments"] += event.get("delta") or ""

    def _pass_call(self, call_id: str) -> Iterator[Piece]:
        if (
            (call := self.calls.get(call_id))
            and call["function"]["name"] not in self._ours
            and call_id not in self._passed
        ):
            self._passed.add(call_id)
            named = {"toolCallName": call["function"]["name"], "parentMessageId": new_id() + AGENTS}
            yield self._event("TOOL_CALL_START", toolCallId=call_id, **named)
            yield self._event("TOOL_CALL_ARGS", toolCallId=call_id, delta=call["function"]["arguments"] or "{}")
            yield self._event("TOOL_CALL_END", toolCallId=call_id)

    def resume(self, call: Json) -> None:
        """An approved call of an earlier run gets its result in this one."""
        self.calls[call["id"]] = call
        self._passed.add(call["id"])

    def _add_result(self, message_id: str, call_id: str, content: str) -> Iterator[Piece]:
        yield from self._pass_call(call_id)
        if call := self.calls.pop(call_id, None):
            short = self.results[call_id] = tables.shortened(content)
            self.messages[message_id] = {"id": message_id, "role": "tool", "toolCallId": call_id, "content": short}
            yield Aside(partial(self._keep, call["function"]["name"], call["function"]["arguments"], content))
            if call_id in self._passed:
                self._passed.remove(call_id)
                about = {"messageId": new_id() + AGENTS, "toolCallId": call_id, "role": "tool"}
                yield self._event("TOOL_CALL_RESULT", **about, content=short)

    def _catch_up(self, snapshot: list[Json]) -> Iterator[Piece]:
        """Takes from a snapshot what was never streamed. An adapter may give a streamed message another id there."""
        last = max((at for at, message in enumerate(snapshot) if message["id"] in self._known), default=len(snapshot))
        for message in snapshot[last + 1 :]:
            if message["role"] == "tool":
                self.failed |= {message["toolCallId"]} if message.get("error") else set()
                yield from self._add_result(message["id"], message["toolCallId"], text_of(message))
            elif message["role"] == "assistant":
                said = [own for own in self.messages.values() if own["role"] == "assistant"]
                if (text := message.get("content") or "").strip() not in "".join(own["content"] for own in said):
                    self._add_text(message["id"], text)
                made = {call["id"]: call for own in said for call in own.get("toolCalls", ())}
                for call in message.get("toolCalls") or ():
                    if call["id"] in made:  # LangGraph's stream drops arguments that come in one piece with the name
                        made[call["id"]]["function"]["arguments"] = call["function"]["arguments"]
                    else:
                        named = {"toolCallName": call["function"]["name"], "delta": call["function"]["arguments"]}
                        self._add_call({"toolCallId": call["id"], "parentMessageId": message["id"], **named})

    def _change_state(self, event: Json) -> Iterator[Piece]:
        before = self._notes.get("state") or {}
        fields: Json
        if event["type"] == "STATE_DELTA":
            delta = [step for step in event["delta"] if [*step["path"].split("/"), ""][1] not in ECHOED]
            state, fields = jsonpatch.apply_patch(before, delta), {"delta": delta}
        else:
            state = own_state(event["snapshot"])
            fields = {"snapshot": state}
        if state != before:
            self._notes["state"] = state
            yield self._event(event["type"], **fields)

    def _step(self, kind: str, name: str) -> Iterator[Piece]:
        name = f"agent {name}" if name in ("route", "fill") else name  # those two are the Flow's own

        def send() -> None:
            if (name in self._steps) == (kind == "STEP_FINISHED"):
                (self._steps.append if kind == "STEP_STARTED" else self._steps.remove)(name)
                self._stream.event(kind, stepName=name)

        yield Aside(send)

    def _custom(self, name: str, value: object) -> Iterator[Piece]:
        if name == ROWS and isinstance(value, dict):
            yield Aside(partial(self._keep, value["name"], "", to_json(value["rows"]).decode(), is_given=True))
        elif name == "on_interrupt":  # as LangGraph asks by default
            asked = from_json(value) if isinstance(value, str) and value.startswith(("{", "[", '"')) else value
            self.interrupts.append({"id": new_id(), "reason": "input_required", "metadata": {"value": asked}})
        elif not name.startswith("touchable"):
            yield self._event("CUSTOM", name=name, value=value)

    def _event(self, kind: str, **fields: object) -> Aside:
        return Aside(partial(self._stream.event, kind, **fields))
