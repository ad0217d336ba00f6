"""The stream of a turn that a model writes. It defuses images, and can take back what it has shown."""

from flows.delivery.base import WITHDRAWN
from flows.delivery.stream import Stream
from flows.events import ANSWER
from flows.models.base import ToolCall
from renderers.output.images import Defuser, defused
from renderers.widget import Json


class Retractable(Stream):
    def __init__(self, flow: object) -> None:
        super().__init__(flow)
        self._shown: dict[str, None] = {}

    def text(self, message_id: str, delta: str) -> None:
        self._shown[message_id] = None
        super().text(message_id, delta)

    def activity(self, message_id: str, kind: str, content: Json) -> None:
        self._shown[message_id] = None
        super().activity(message_id, kind, content)

    def take_back(self) -> None:
        """An activity replaces any message that has its id."""
        self.flush()
        while self._shown:
            super().activity(self._shown.popitem()[0], WITHDRAWN, {})

    def flush(self) -> None:
        """Sends any text that is held."""


class WithoutImages(Retractable):
    """For any client but our page, which shows an image as a link. Held text goes out before any other event."""

    def __init__(self, flow: object) -> None:
        super().__init__(flow)
        self._defusers: dict[str | None, Defuser] = {}
        """By message. None stands for the reasoning."""
        self._open: list[str | None] = []
        """The one that may hold text."""

    def text(self, message_id: str, delta: str) -> None:
        self._add(message_id, delta)

    def reason(self, delta: str) -> None:
        self._add(None, delta)

    def custom(self, name: str, value: Json) -> None:
        self.flush()
        if name == ANSWER:
            parts = [part | {"text": defused(part["text"])} if "text" in part else part for part in value["parts"]]
            value = value | {"say": defused(value["say"]), "parts": parts}
        super().custom(name, value)

    def tool_call(self, message_id: str, call: ToolCall) -> None:
        self.flush()
        super().tool_call(message_id, call)

    def flush(self) -> None:
        if self._open:
            key = self._open.pop()
            self._send(key, self._defusers[key].flush())
            self._defusers.pop(None, None)  # later reasoning is a new message

    def _add(self, key: str | None, delta: str) -> None:
        if self._open != [key]:
            self.flush()
        self._open = []  # reasoning is sent as custom events, which must not flush it
        self._send(key, self._defusers.setdefault(key, Defuser()).add(delta))
        self._open = [key]

    def _send(self, key: str | None, text: str) -> None:
        if text and key:
            super().text(key, text)
        elif text:
            super().reason(text)
