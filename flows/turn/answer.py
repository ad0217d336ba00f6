"""The answer of one turn, and how it is stored and read back."""

from dataclasses import dataclass, field

from flows.models.base import ToolCall
from flows.prompting.history import brief_of
from flows.store.thread import Entry, Shown, Thread
from flows.turn.writing import as_json
from renderers.check import check, source_of
from renderers.widget import Context, Json, Widget

SENTENCE = "-say"
"""A widget's sentence has the answer's id and this. The widget's own message, if any, has the id itself."""


@dataclass(frozen=True)
class Answer:
    id: str
    text: str
    """All of a text answer, or a widget's sentence."""
    router: str
    model: str
    widget: Widget | None = None
    calls: list[ToolCall] = field(default_factory=list)

    @property
    def message_id(self) -> str:
        return self.id + SENTENCE if self.widget else self.id

    @property
    def form(self) -> str:
        return self.widget.form if self.widget else "text"

    def to_json(self) -> Json:
        """The value of `touchable.answer`."""
        widget = self.widget
        return {
            "id": self.id,
            "form": self.form,
            "spec": widget.spec if widget else None,
            "values": widget.values if widget else {},
            "say": widget.say if widget else self.text,
            "router": self.router,
            "model": self.model,
        }

    def store(self, thread: Thread) -> None:
        body: Json = {"id": self.message_id, "role": "assistant", "content": self.text}
        if self.calls:
            body["toolCalls"] = [as_json(call) for call in self.calls]
        thread.append([body], after=thread.head)
        if self.widget:
            name = thread.name_widget(self.widget.form)
            shown = Shown(say=self.text, brief=brief_of(self.widget, name))
            thread.add_widget(self.message_id, name, self.widget.spec, shown, source_of(self.widget.spec) is not None)

    @classmethod
    def stored(cls, thread: Thread, entry: Entry, router: str = "", model: str = "") -> "Answer":
        body = entry.body
        if entry.shown:
            widget = check(thread.spec(body["id"]), Context())
            return cls(body["id"].removesuffix(SENTENCE), entry.shown["say"], router, model, widget)
        calls = [ToolCall(call["id"], **call["function"]) for call in body.get("toolCalls", ())]
        return cls(body["id"], body["content"], router, model, calls=calls)
