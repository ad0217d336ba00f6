"""The answer of one turn with who gave it, and how it is stored and read back."""

from dataclasses import dataclass, field

from flows.answers.stored import read
from flows.models.base import ToolCall
from flows.prompting import history
from flows.store.thread import SAY, Entry, Thread
from flows.turn.writing import as_json
from renderers.answer import citations, stored
from renderers.answer.parts import Answer
from renderers.widget import Json


@dataclass(frozen=True)
class Answered:
    message_id: str
    """The id of its first message. However many it was sent in, it is stored as that one."""
    answer: Answer
    router: str = ""
    model: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    agent: Json | None = None

    def to_json(self, thread_id: str, options: Json) -> Json:
        """The value of `touchable.answer`."""
        answer = self.answer
        return {
            "id": self.message_id.removesuffix(SAY) if any(answer.widgets) else self.message_id,
            "thread": thread_id,
            "say": answer.say,
            "router": self.router,
            "model": self.model,
            "parts": answer.listed(),
            "doubts": answer.doubts,
            "queries": answer.queries,
            **({"notes": answer.notes} if answer.notes else {}),
            **({"refresh": answer.refresh} if answer.refresh else {}),
            "citations": citations.listed(answer),
        } | ({"document": stored.to_json(answer)} if options.get("document") else {})  # from which `ask` saves a file

    def store(self, thread: Thread) -> None:
        answer = self.answer
        body: Json = {"id": self.message_id, "role": "assistant", "content": answer.say}
        if self.calls:
            body["toolCalls"] = [as_json(call) for call in self.calls]
        outline = history.outline(answer)
        in_widgets = f"{outline['written']} {outline['results']}" if answer.blocks else ""
        thread.append([body], after=thread.head, shown=in_widgets)
        if self.agent:
            outline["agent"] = self.agent
        if self.agent or not answer.is_plain_text:
            specs = [(block.id, block.name, widget.spec) for block, widget in answer.widgets]
            thread.add_answer(self.message_id, outline, stored.to_json(answer), specs)

    @classmethod
    def stored(cls, thread: Thread, entry: Entry, router: str = "", model: str = "") -> "Answered":
        body = entry.body
        calls = [ToolCall(call["id"], **call["function"]) for call in body.get("toolCalls", ())]
        return cls(body["id"], read(thread, entry), router, model, calls)
