"""A stored answer as the AG-UI messages that a client would have had at the end of its turn."""

from collections.abc import Sequence
from typing import Any

from flows.delivery.base import Look
from flows.delivery.client import Client
from flows.delivery.presenter import Presenter
from flows.delivery.stream import Stream
from renderers.answer.parts import Answer
from renderers.widget import Json

PAGE = Client(Look({}, "light"), is_page=True)


class _Recorder(Stream):
    def __init__(self) -> None:
        self.messages: dict[str, Json] = {}

    def text(self, message_id: str, delta: str) -> None:
        self.messages.setdefault(message_id, {"id": message_id, "role": "assistant", "content": ""})["content"] += delta

    def activity(self, message_id: str, kind: str, content: Json) -> None:
        self.messages[message_id] = {"id": message_id, "role": "activity", "activityType": kind, "content": content}

    def event(self, kind: str, **fields: Any) -> None:
        """The only other event of a replay adds an expression to a sandbox, and sets its height."""
        content = self.messages[fields["messageId"]]["content"]
        expression, content["initialHeight"] = (change["value"] for change in fields["patch"])
        content["jsExpressions"].append(expression)

    def custom(self, name: str, value: Json) -> None:
        if message := self.messages.get(value["id"]):
            message["metadata"] = {name: value}


def messages_of(message_id: str, answer: Answer, calls: Sequence[Json], client: Client = PAGE) -> list[Json]:
    """For the page, a widget's activity also has its spec."""
    recorder = _Recorder()
    Presenter.replay(client, recorder, message_id, answer, ())
    for block, widget in answer.widgets if client.is_page else ():
        recorder.messages[block.id]["content"]["spec"] = widget.spec
    if calls:
        spoken = [key for key, message in recorder.messages.items() if message["role"] == "assistant"]
        recorder.text(last := spoken[-1] if spoken else message_id, "")
        recorder.messages[last]["toolCalls"] = calls
    return list(recorder.messages.values())
