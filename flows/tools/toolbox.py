"""The tools that a model may call in one turn."""

import json
from collections import ChainMap
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count, takewhile
from typing import TYPE_CHECKING

from pydantic_core import to_json

from flows.models.base import ToolCall
from flows.store.thread import Origin, Thread
from flows.store.transcript import DRAWING_TOOLS
from renderers.passage import Passage
from renderers.widget import Component, Json, Source
from sources.catalog import Catalog

if TYPE_CHECKING:  # it brings CrewAI, which `touchable mcp` does not need
    from flows.delivery.stream import Stream

APPROVE = "touchable_approve"
SEARCH = "search_documents"
FIND = "find_tables"
RESERVED = frozenset({APPROVE, SEARCH, FIND, "query", "update_state", *DRAWING_TOOLS})
SHOWN_CHARACTERS = 8_000
"""How much of a result's rows the model reads. `from` reaches all of them."""


class ToolMistake(Exception):
    """The model called a tool wrongly. It is told why, and may try again."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Json
    run: Callable[[Json], Awaitable[str | Source]] | None = None
    """None for a tool of the client's app, which runs there and answers in the next request."""
    needs_approval: bool = False
    origin: Origin | None = None
    check: Callable[[Json], object] | None = None
    """Raises ToolMistake if the tool would not take these arguments. It runs nothing."""


@dataclass(frozen=True)
class Reading:
    """What a turn has of documents."""

    passages: Mapping[str, Passage]
    """All that the model has been shown, by key. It grows with each search."""
    first: str
    """Those that go with the first call."""
    best: Sequence[tuple[Passage, float]]
    """Those that match the question best, with their scores."""


@dataclass
class Toolbox:
    """The tools and sources of one turn, and what the model is told about them."""

    tools: dict[str, Tool] = field(default_factory=dict)
    sources: ChainMap[str, Source] = field(default_factory=ChainMap)
    prompt: list[str] = field(default_factory=list)
    situation: list[str] = field(default_factory=list)
    """Like `prompt`, for what may differ at each turn."""
    catalog: Catalog = field(default_factory=lambda: Catalog({}))
    """The tables. Its queries may also name any of `sources`."""
    describe: Callable[[], str] = str
    """Gives what the model is told of them. It may have to read some first."""
    reading: Reading | None = None
    components: Mapping[str, Component] = field(default_factory=dict)
    origins: list[Origin] = field(default_factory=list)
    """The thread's own record of them, which is stored with the answer."""
    held: dict[str, Source] = field(default_factory=dict)
    """The rows that this turn's calls have given."""

    def note(self, origin: Origin | None) -> None:
        """Called before the model reads anything of the team's."""
        if origin and origin not in self.origins:
            self.origins.append(origin)

    def add(self, tool: Tool) -> None:
        self.tools.setdefault(tool.name, tool)

    def free_name(self, stem: str, first: int = 1) -> str:
        return next(name for number in count(first) if (name := f"{stem}{number}") not in self.sources)

    def hold(self, name: str, rows: Source) -> str:
        """Keeps a result's rows for `from`, and returns what the model is told of them."""
        self.sources[name] = self.held[name] = rows
        sizes = accumulate(len(to_json(row)) for row in rows.rows)
        shown = rows.rows[: max(1, sum(1 for _ in takewhile(lambda size: size <= SHOWN_CHARACTERS, sizes)))]
        total = f"more than {len(rows.rows)}" if rows.cut else len(rows.rows)
        text = to_json({"from": name, "rowCount": total, "columns": rows.columns, "rows": shown}).decode()
        return text[: 3 * SHOWN_CHARACTERS]

    def definitions(self) -> list[Json]:
        return [{"name": t.name, "description": t.description, "parameters": t.parameters} for t in self.tools.values()]

    def mistake_in(self, call: ToolCall) -> ToolMistake | None:
        if (tool := self.tools.get(call.name)) is None:
            return ToolMistake(f"There is no tool named {call.name!r}.")
        try:
            arguments = _arguments(call)
            if tool.check:
                tool.check(arguments)
        except ToolMistake as mistake:
            return mistake
        return None

    def needs_client(self, call: ToolCall) -> bool:
        """Whether a call is the app's own to run, or needs the person's approval. Nobody is asked about a mistake."""
        if call.is_interrupt:
            return True
        return not self.mistake_in(call) and (self.tools[call.name].needs_approval or not self.tools[call.name].run)

    async def call(self, call: ToolCall) -> str | Source:
        """Runs a call in which there is no mistake. The tool may still raise ToolMistake."""
        tool = self.tools[call.name]
        assert tool.run
        self.note(tool.origin)
        return await tool.run(_arguments(call))

    async def run(self, call: ToolCall) -> str:
        """What the model is told of a call that needs no client: the result, or its mistake."""
        try:
            if mistake := self.mistake_in(call):
                raise mistake
            if self.tools[call.name].needs_approval:  # a team's own check may pass what it refused a moment ago
                raise ToolMistake("Call it again.")
            result = await self.call(call)
        except ToolMistake as mistake:
            return f"Error: {mistake}"
        return result if isinstance(result, str) else self.hold(self.free_name(call.name), result)


def _arguments(call: ToolCall) -> Json:
    try:
        arguments = json.loads(call.arguments)
    except ValueError:
        arguments = None
    if not isinstance(arguments, dict):
        raise ToolMistake("The arguments must be a JSON object.")
    return arguments


def of_app(offered: Sequence[Json]) -> list[Tool]:
    return [
        Tool(tool["name"], tool["description"], tool.get("parameters") or {"type": "object", "properties": {}})
        for tool in offered
        if tool["name"] not in DRAWING_TOOLS and tool["name"] != APPROVE
    ]


def state_writer(thread: Thread, state: Mapping[str, object], stream: "Stream") -> Tool:
    """Sends only the keys that change, so an edit that the browser makes meanwhile to any other key stands."""
    current = dict(state)

    async def run(changes: Json) -> str:
        changes = {key: value for key, value in changes.items() if key not in current or current[key] != value}
        thread.notes["state"] = current
        current.update(changes)
        if changes:
            paths = {"/" + key.replace("~", "~0").replace("/", "~1"): value for key, value in changes.items()}
            stream.event("STATE_DELTA", delta=[{"op": "add", "path": p, "value": v} for p, v in paths.items()])
        return "Done."

    description = "Change the app's shared state, when asked to. Give only the top-level keys that change."
    return Tool("update_state", description, {"type": "object", "properties": {key: {} for key in state}}, run)
