"""A stored answer as the AG-UI messages that the page would have had at the end of its turn."""

from collections.abc import Sequence

from flows.delivery.base import Look
from flows.delivery.client import Client
from flows.delivery.presenter import Presenter
from flows.delivery.stream import Stream
from renderers.answer.parts import Answer
from renderers.widget import Json


class _Recorder(Stream):
    def __init__(self) -> None:
        self.messages: dict[str, Json] = {}

    def text(self, message_id: str, delta: str) -> None:
        self.messages.setdefault(message_id, {"id": message_id, "role": "assistant", "content": ""})["content"] += delta

    def activity(self, message_id: str, kind: str, content: Json) -> None:
        self.messages[message_id] = {"id": message_id, "role": "activity", "activityType": kind, "content": content}

    def custom(self, name: str, value: Json) -> None:
        if message := self.messages.get(value["id"]):
            message["metadata"] = {name: value}


def messages_of(message_id: str, answer: Answer, calls: Sequence[Json]) -> list[Json]:
    """A widget's activity also has its spec."""
    recorder = _Recorder()
    Presenter.replay(Client(Look({}, "light"), is_page=True), recorder, message_id, answer, ())
    for block, widget in answer.widgets:
        recorder.messages[block.id]["content"]["spec"] = widget.spec
    if calls:
        spoken = [key for key, message in recorder.messages.items() if message["role"] == "assistant"]
        recorder.text(last := spoken[-1] if spoken else message_id, "")
        recorder.messages[last]["toolCalls"] = calls
    return list(recorder.messages.values())
