"""The events of one turn, on their way to the bridge."""

from typing import Any

from ag_ui_crewai.events import BridgedCustomEvent, BridgedTextMessageChunkEvent, BridgedToolCallChunkEvent
from crewai.events import crewai_event_bus

from flows.events import ENVELOPE
from flows.models.base import ToolCall
from flows.request import new_id
from renderers.widget import Json


class _Custom(BridgedCustomEvent):  # type: ignore[misc]
    def to_json(self, exclude: set[str] | None = None) -> Any:
        # CrewAI's own walks every cell of a table, and turns all below five levels into a repr.
        return {"name": self.name, "value": self.value}


class Stream:
    """The bridge closes open text and tool calls, also before an error. This closes reasoning."""

    def __init__(self, flow: object) -> None:
        self._flow = flow
        self._reasoning: str | None = None

    def text(self, message_id: str, delta: str) -> None:
        self._emit(
            BridgedTextMessageChunkEvent(
                type="TEXT_MESSAGE_CHUNK", message_id=message_id, role="assistant", delta=delta
            )
        )

    def tool_call(self, message_id: str, call: ToolCall) -> None:
        self._emit(
            BridgedToolCallChunkEvent(
                type="TOOL_CALL_CHUNK",
                parent_message_id=message_id,
                tool_call_id=call.id,
                tool_call_name=call.name,
                delta=call.arguments,
            )
        )

    def custom(self, name: str, value: Json) -> None:
        self._emit(_Custom(type="CUSTOM", name=name, value=value))

    def event(self, kind: str, **fields: object) -> None:
        self.custom(ENVELOPE, {"type": kind, **fields})

    def activity(self, message_id: str, kind: str, content: Json) -> None:
        self.event("ACTIVITY_SNAPSHOT", messageId=message_id, activityType=kind, content=content, replace=True)

    def reason(self, delta: str) -> None:
        reasoning, self._reasoning = self._reasoning, None
        if reasoning is None:
            reasoning = new_id()
            self.event("REASONING_START", messageId=reasoning)
            self.event("REASONING_MESSAGE_START", messageId=reasoning, role="reasoning")
        self.event("REASONING_MESSAGE_CONTENT", messageId=reasoning, delta=delta)
        self._reasoning = reasoning

    def end_reasoning(self) -> None:
        reasoning, self._reasoning = self._reasoning, None
        if reasoning:
            self.event("REASONING_MESSAGE_END", messageId=reasoning)
            self.event("REASONING_END", messageId=reasoning)

    def _emit(self, event: Any) -> None:
        self.end_reasoning()
        crewai_event_bus.emit(self._flow, event)
