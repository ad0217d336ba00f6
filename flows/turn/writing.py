"""Has the model write one reply, shows it as it grows, and runs the tools that it calls on the way."""

from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from flows.delivery.stream import Pacer, Stream
from flows.errors import Code, TurnError
from flows.models.base import Model, Prompt, Text, ToolCall, Usage
from flows.prompting import history, prompts
from flows.prompting.brief import Brief
from flows.tools.kit import Kit
from renderers.widget import Json

MAX_TOOL_ROUNDS = 8


@dataclass
class Reply:
    text: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    """Calls that the client must answer before the turn can go on."""


def as_json(call: ToolCall) -> Json:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}


@dataclass
class Writer:
    model: Model
    kit: Kit
    stream: Stream
    show: Callable[[str, str], None]
    """Is given the reply so far, and the part of it that is new."""
    usage: Usage = field(default_factory=lambda: Usage(0, 0))
    looked_up: list[str] = field(default_factory=list)
    exchanges: list[Json] = field(default_factory=list)
    """The calls that the server ran, and their results. A repair sees them too."""

    async def write(self, brief: Brief) -> Reply:
        prose = ""
        for _ in range(MAX_TOOL_ROUNDS):
            reply = await self._once(replace(brief, messages=[*brief.messages, *self.exchanges]), prose)
            waiting = [call for call in reply.calls if self.kit.for_client(call)]
            if runnable := [call for call in reply.calls if call not in waiting]:
                await self.run(runnable, reply.text[len(prose) :] if brief.form == "text" else "")
            if waiting or not runnable:
                return Reply(reply.text, waiting)
            prose = reply.text if brief.form == "text" else ""  # a spec begun before the results rests on a guess
        raise TurnError(Code.TOOL_LIMIT)

    async def run(self, calls: list[ToolCall], text: str = "") -> None:
        results = [await self.kit.run(call) for call in calls]
        self.looked_up += results
        self.exchanges += history.exchange(text, list(zip(map(as_json, calls), results, strict=True)))

    async def _once(self, brief: Brief, before: str) -> Reply:
        reply = Reply(before)
        fresh: dict[str, list[str]] = {"reasoning": [], "answer": []}

        def flush() -> None:
            thought, new = ("".join(pieces) for pieces in fresh.values())
            fresh.update(reasoning=[], answer=[])
            if thought:
                self.stream.reason(thought)
            if new:
                new = f"\n\n{new}" if before and reply.text == before else new
                reply.text += new
                self.show(reply.text, new)

        pacer = Pacer(flush)
        try:
            async with aclosing(self.model.write(Prompt(prompts.chat(brief), brief.tools))) as pieces:
                async for piece in pieces:
                    if isinstance(piece, Text):
                        fresh[piece.kind].append(piece.delta)
                        pacer.poke()
                    elif isinstance(piece, ToolCall):
                        reply.calls.append(piece)
                    else:
                        self.usage = Usage(self.usage.input + piece.input, self.usage.output + piece.output)
        finally:
            pacer.stop()
            if brief.form != "text":  # the widget is about to take the place of the draft
                reply.text += "".join(fresh["answer"])
                fresh["answer"].clear()
            flush()
        return reply
