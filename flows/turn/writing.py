"""Has the model write, hands its text on as it grows, and runs the tools that it calls on the way."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field

from flows.delivery.stream import Stream
from flows.models.base import Aside, Model, Prompt, Text, ToolCall, Usage
from flows.prompting import history, prompts
from flows.tools.toolbox import Toolbox
from flows.turn.repetition import Repetition
from flows.turn.waiting import Waiter
from renderers.widget import Json

INTERVAL = 0.08
"""Text is handed on at most this often, since each event costs the bridge and the client more than its characters."""
DRAFT_INTERVAL = 0.2
"""The same inside a block, whose draft is parsed, sent and drawn whole each time."""
NOT_NOW = "Error: This tool cannot be called now. Answer without it."


def as_json(call: ToolCall) -> Json:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}


@dataclass
class Writer:
    model: Model
    toolbox: Toolbox
    stream: Stream
    waiter: Waiter
    usage: Usage = field(default_factory=lambda: Usage(0, 0))
    requests: int = 0
    """How often the model was called."""
    looked_up: list[str] = field(default_factory=list)
    """What each tool that the server ran returned."""
    exchanges: list[Json] = field(default_factory=list)
    """The calls that led to the answer, and their results. A repair sees them too."""

    def write(
        self, messages: Sequence[Json], calls: list[ToolCall], is_drafting: Callable[[], bool] = lambda: False
    ) -> Generator[str, None, None]:
        """Yields one reply's text in the caller's thread, which may block. Its tool calls are put in `calls`."""
        self.requests += 1
        arrived, urgent, fresh = threading.Event(), threading.Event(), deque[Text | Aside]()
        repetition, prompt = Repetition(), Prompt(messages, self.toolbox.definitions(), prompts.prefix())

        async def read() -> None:
            before = ""
            async with aclosing(self.model.write(prompt)) as pieces:
                async for piece in pieces:
                    if isinstance(piece, Aside):
                        fresh.append(piece)
                        wake(None)
                    elif isinstance(piece, Text):
                        fresh.append(piece)
                        if not arrived.is_set():
                            arrived.set()
                        # A fence, or the line break after one, may close a block, which should not wait.
                        if "`" in before + piece.delta:
                            urgent.set()
                        before = piece.delta[-1:]
                    elif isinstance(piece, ToolCall):
                        calls.append(piece)
                    else:
                        self.usage = Usage(self.usage.input + piece.input, self.usage.output + piece.output)

        def wake(_: object) -> None:
            arrived.set()
            urgent.set()

        reading = self.waiter.start(read())
        reading.add_done_callback(wake)
        try:
            while not reading.done() or fresh:
                arrived.wait()
                arrived.clear()
                urgent.clear()
                pieces: list[Text] = []
                while fresh and (not pieces or isinstance(fresh[0], Text)):
                    if isinstance(piece := fresh.popleft(), Aside):
                        piece.act()
                    else:
                        pieces.append(piece)
                repetition.watch("".join(piece.delta for piece in pieces), time.monotonic())
                if thought := "".join(piece.delta for piece in pieces if piece.kind == "reasoning"):
                    self.stream.reason(thought)
                if text := "".join(piece.delta for piece in pieces if piece.kind == "answer"):
                    yield text
                if reading.done() or (fresh and isinstance(fresh[0], Aside)):
                    arrived.set()
                elif pieces:
                    urgent.wait(DRAFT_INTERVAL if is_drafting() else INTERVAL)
            self.waiter.result(reading)
        finally:
            reading.cancel()

    def run(self, calls: Sequence[ToolCall], text: str = "") -> list[Json]:
        """The messages that hold the calls and their results. One that only the client can answer is not run."""
        results = [
            NOT_NOW if self.toolbox.needs_client(call) else self.waiter.wait(self.toolbox.run(call)) for call in calls
        ]
        self.looked_up += results
        return prompts.untagged(history.exchange(text, list(zip(map(as_json, calls), results, strict=True))))
