"""The operator's tools: plain Python functions, and the tools of MCP servers."""

import asyncio
import inspect
import logging
import re
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from jsonschema.validators import validator_for
from pydantic import ConfigDict, ValidationError, create_model
from pydantic_core import to_json, to_jsonable_python
from referencing import Registry

from flows.errors import Code, TurnError
from flows.request import User
from flows.store.thread import Entry, Origin, Thread, origin
from flows.tools.toolbox import Tool, Toolbox, ToolMistake
from renderers.widget import Json, Source

if TYPE_CHECKING:
    from mcp import ClientSession

log = logging.getLogger("touchable")

RESULT_CHARACTERS = 20_000
RESULT_ROWS = 1_000_000

Connect = Callable[[], AbstractAsyncContextManager[Sequence[Any]]]


@dataclass(frozen=True)
class Terms:
    groups: frozenset[str]
    read_only: bool
    timeout: float


@dataclass(frozen=True)
class TeamTool:
    name: str
    description: str
    parameters: Json
    call: Callable[[Json, User], Awaitable[object]]
    check: Callable[[Json], object]
    terms: Terms

    @property
    def origin(self) -> Origin:
        return origin("tools", self.name, self.terms.groups)

    def __call__(self, toolbox: Toolbox, user: User, thread: Thread, branch: Sequence[Entry]) -> None:
        if user.is_in(self.terms.groups):
            run, needs_approval = partial(self._run, user), not self.terms.read_only
            check = self.check if needs_approval else None  # any other call is checked by being run
            toolbox.add(Tool(self.name, self.description, self.parameters, run, needs_approval, self.origin, check))

    async def _run(self, user: User, arguments: Json) -> str | Source:
        try:
            async with asyncio.timeout(self.terms.timeout):
                result = to_jsonable_python(await self.call(arguments, user), fallback=str, inf_nan_mode="null")
        except ToolMistake:
            raise
        except TimeoutError:
            raise TurnError(Code.TOOL_FAILED, f"{self.name} gave no answer within {self.terms.timeout:g} s") from None
        except Exception as error:  # its words may hold a password or another user's data, so only the log has them
            log.exception("The tool %s failed.", self.name)
            raise TurnError(Code.TOOL_FAILED, f"{self.name} raised {type(error).__name__}") from None
        if isinstance(result, list) and result and all(isinstance(row, dict) for row in result):
            return _rows(result, self.name)
        text = result if isinstance(result, str) else to_json(result).decode()
        return text if len(text) <= RESULT_CHARACTERS else f"{text[:RESULT_CHARACTERS]}\n[The rest is cut.]"


def _rows(records: list[Json], origin: str) -> Source:
    kept = records[:RESULT_ROWS]
    columns = list({column: None for record in kept for column in record})
    cells = [[record.get(column) for column in columns] for record in kept]
    rows = [[to_json(cell).decode() if isinstance(cell, dict | list) else cell for cell in row] for row in cells]
    return Source(columns, rows, origin, cut=len(records) > RESULT_ROWS)


def of_function(name: str, function: Callable[..., Any], terms: Terms) -> TeamTool:
    """A parameter named `user` gets the verified user, and is hidden from the model. Raises TypeError."""
    parameters = inspect.signature(function, eval_str=True).parameters
    fields: dict[str, Any] = {}
    for parameter in (parameter for parameter in parameters.values() if parameter.name != "user"):
        if parameter.annotation is parameter.empty:
            raise TypeError(f"its parameter `{parameter.name}` needs a type")
        fields[parameter.name] = (
            parameter.annotation,
            ... if parameter.default is parameter.empty else parameter.default,
        )
    if not (description := inspect.getdoc(function)):
        raise TypeError("it needs a docstring, which tells the model when to call it")
    model = create_model(name, __config__=ConfigDict(extra="forbid"), **fields)

    def checked(arguments: Json) -> Json:
        try:
            return dict(model.model_validate(arguments))
        except ValidationError as error:
            raise _mistake((problem["loc"], problem["msg"]) for problem in error.errors()) from None

    async def call(arguments: Json, user: User) -> object:
        values = checked(arguments) | ({"user": replace(user, name=user.id)} if "user" in parameters else {})
        return await asyncio.wrap_future(_in_own_thread(partial(function, **values)))

    return TeamTool(name, description, model.model_json_schema(), call, checked, terms)


def _mistake(problems: Iterable[tuple[Iterable[object], str]]) -> ToolMistake:
    """Each problem is a path in the arguments, and what is wrong there."""
    said = "; ".join(f"{'.'.join(map(str, path)) or 'arguments'}: {problem}" for path, problem in problems)
    return ToolMistake(said[:RESULT_CHARACTERS])


def _check_against(schema: Json, arguments: Json) -> None:
    """The empty registry keeps an address in the schema from being fetched."""
    try:
        problems = list(validator_for(schema)(schema, registry=Registry()).iter_errors(arguments))
    except Exception:  # a schema that cannot be applied says nothing against the arguments
        return
    if problems:
        raise _mistake((problem.absolute_path, problem.message) for problem in problems)


def _in_own_thread(function: Callable[[], Any]) -> Future[object]:
    """A function that hangs must take up no pool's worker, block no loop, and keep no process from ending."""
    outcome: Future[object] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                result = function()
                outcome.set_result(asyncio.run(result) if inspect.iscoroutine(result) else result)
            except BaseException as error:
                outcome.set_exception(error if isinstance(error, Exception) else RuntimeError(repr(error)))

    threading.Thread(target=run, name="touchable-tool", daemon=True).start()
    return outcome


@asynccontextmanager
async def _session(connect: Connect) -> AsyncIterator["ClientSession"]:
    """Each call has a session of its own, so users share none, and a server that restarts needs no care."""
    from mcp import ClientSession

    async with connect() as streams, ClientSession(streams[0], streams[1]) as session:
        await session.initialize()
        yield session


async def of_mcp_server(server: str, connect: Connect, terms: Terms) -> list[TeamTool]:
    from mcp import types  # most of a second, which a server with no such tools should not pay

    listed: list[types.Tool] = []
    async with asyncio.timeout(terms.timeout), _session(connect) as session:
        cursor = None
        while True:
            page = await session.list_tools(params=types.PaginatedRequestParams(cursor=cursor))
            listed += page.tools
            if not (cursor := page.next_cursor):
                break

    async def call(name: str, arguments: Json, user: User) -> object:
        async with _session(connect) as session:
            meta: Any = {"touchable/user": {"name": user.id, "groups": sorted(user.groups)}}
            result = await session.call_tool(name, arguments, meta=meta)
        text = "\n".join(part.text for part in result.content if isinstance(part, types.TextContent))
        if result.is_error:
            raise ToolMistake(text[:RESULT_CHARACTERS])  # by the protocol, these words are meant for the model
        structured = result.structured_content
        return next(iter(structured.values())) if structured and len(structured) == 1 else structured or text

    return [
        TeamTool(
            re.sub(r"[^A-Za-z0-9_-]", "_", f"{server}_{tool.name}")[:64],
            tool.description or "",
            tool.input_schema,
            partial(call, tool.name),
            partial(_check_against, tool.input_schema),
            replace(terms, read_only=terms.read_only or bool(tool.annotations and tool.annotations.read_only_hint)),
        )
        for tool in listed
    ]
