"""Opens all that `touchable.toml` names, so that a mistake stops start-up."""

import base64
import importlib
import logging
import mimetypes
import re
import shutil
import sys
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from functools import cache, partial
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

import httpx2
from mcp import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from flows import loop
from flows.supply.components import Components
from flows.supply.documents import Documents
from flows.supply.sources import Sources
from flows.tools import team
from flows.tools.toolbox import RESERVED
from renderers.bundles import bundle
from renderers.check import check
from renderers.templates import template
from renderers.widget import Component, Context, SpecError
from service.team import team_file
from service.team.team import Team
from service.team.team_file import TeamFileError
from sources import declared, trying
from sources.definitions import Broken, Definitions
from sources.documents.folder import DocumentFolder
from sources.terms import Choices, FileError

log = logging.getLogger(__name__)


def open_file(path: Path, patience: float | None = None, *, with_tools: bool = True) -> Team:
    file, folder = team_file.read(path), path.absolute().parent

    @contextmanager
    def key(name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the operator's own code runs here, and can raise anything
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            raise TeamFileError(f"{path}: {name}: {error or type(error).__name__}") from None

    with key("theme.colors"):
        tokens = _tokens(file.theme)
    with key("theme.logo"):
        logo = _data_url(folder / file.theme.logo) if file.theme.logo else None
    templates = dict(template.builtin())
    for at, pattern in enumerate(file.templates):
        with key(f"templates.{at}"):
            templates |= _templates(folder, pattern)
    sources, folders, tools = [], [], []
    for name, source in file.sources.items():
        with key(f"sources.{name}"):
            sources.append(_source(name, source, folder))
    try:
        tables = trying.tried(sources)
    except Broken as error:
        raise TeamFileError(f"{path}: sources.{error}") from None
    for name, entry in file.documents.items():
        with key(f"documents.{name}"):
            documents = DocumentFolder(name, folder / entry.path, entry.description, frozenset(entry.groups or ()))
            documents.open(patience)
            folders.append(documents)
    for name, function in file.tools.items() if with_tools else ():
        with key(f"tools.{name}"):
            tools.append(_function(name, function, folder))
    for name, server in file.mcp.items() if with_tools else ():
        with key(f"mcp.{name}"):
            if server.command and not (shutil.which(server.command[0]) or (folder / server.command[0]).exists()):
                raise ValueError(f"there is no program {server.command[0]}.")
            tools += loop.submit(team.of_mcp_server(name, partial(_connect, server, folder), _terms(server))).result()
    components = Components([Component(name, own.columns, own.description) for name, own in file.components.items()])
    return Team(file, tokens, logo, templates, [Sources(tables), Documents(folders), components, *tools])


def _tokens(theme: team_file.Theme) -> dict[str, str]:
    known = re.findall(r"--([\w-]+):", bundle("custom-kit.css")) if theme.colors else []
    for name in theme.colors.keys() - known:
        raise ValueError(f"there is no token `{name}`. They are: {', '.join(dict.fromkeys(known))}.")
    return theme.tokens


def _data_url(path: Path) -> str:
    mime = "image/webp" if path.suffix == ".webp" else mimetypes.guess_type(path)[0] or ""
    if not mime.startswith("image/"):
        raise ValueError(f"{path.name} should be an SVG, PNG, JPEG or WebP file.")
    return f"data:{mime};base64,{base64.b64encode(path.read_bytes()).decode()}"


def _templates(folder: Path, pattern: str) -> dict[str, template.Template]:
    """Each must pass the check at its defaults, and give what its worked cases expect."""
    where = folder / pattern
    found = {path.stem: template.load(path) for path in sorted(where.parent.glob(where.name))}
    if not found:
        raise ValueError(f"no file matches {pattern}.")
    for name, one in found.items():
        try:
            check({"template": name}, Context(templates=found))
            for case in one.cases:
                values = check(
                    {"template": name, "values": case.values, "currency": case.currency}, Context(templates=found)
                ).values
                for output, expected in case.expect.items():
                    if not _agrees(values.get(output), expected):
                        raise SpecError(
                            f"{output} is {values.get(output)} for {case.values}, but its case expects {expected}."
                        )
        except SpecError as error:
            raise ValueError(f"{name}: {error}") from None
    return found


def _agrees(value: object, expected: object) -> bool:
    if isinstance(value, list) and isinstance(expected, list):
        return len(value) == len(expected) and all(map(_agrees, value, expected))
    if isinstance(value, int | float) and isinstance(expected, int | float):
        return abs(value - expected) <= 0.005
    return value == expected


def _source(name: str, entry: team_file.Source, folder: Path) -> declared.Declared:
    common = name, entry.description, frozenset(entry.groups or ())
    tables = {entry.table: name} if entry.table else {one: one.rpartition(".")[2] for one in entry.tables or ()}
    defined = Definitions(
        entry.columns, entry.measures, entry.joins, entry.where or "", (entry.query or "").strip("; \n")
    )
    source: declared.Declared
    if entry.query:
        return declared.Query(*common, definitions=defined)
    if entry.url:
        source = declared.Database(*common, entry.url, tables, entry.schema_, definitions=defined)
    else:
        choices = Choices(**entry.model_dump(include=set(Choices.model_fields)))
        source = declared.File(
            *common, folder / (entry.path or ""), choices, tables, entry.schema_, definitions=defined
        )
    try:
        source.open()
    except FileError as error:
        if error.unclear is None:
            raise
        key, readings = error.unclear["key"], error.unclear["readings"]
        answers = " or ".join(f'`{key} = "{value}"` for {gives}' for value, gives in readings.items())
        raise ValueError(f"{error} Or set {answers}.") from None
    for table in source.copy().tables:
        for note in table.notes:
            log.info("%s: %s", table.name, note)
    return source


def _terms(entry: team_file.Callable) -> team.Terms:
    return team.Terms(frozenset(entry.groups or ()), entry.read_only, entry.timeout)


def _function(name: str, entry: team_file.Function, folder: Path) -> team.TeamTool:
    if name in RESERVED:
        raise ValueError("this name is Touchable's own. Choose another.")
    where, _, attribute = entry.function.rpartition(":")
    module = _module(folder / where) if where.endswith(".py") else importlib.import_module(where)
    if not callable(function := getattr(module, attribute, None)):
        raise ValueError(f"{where} has no function `{attribute}`.")
    return team.of_function(name, function, _terms(entry))


@cache
def _module(path: Path) -> ModuleType:
    """The file may import those beside it."""
    sys.path.append(str(path.parent))
    loader = SourceFileLoader(f"touchable_team_{len(sys.modules)}", str(path))
    module = sys.modules[loader.name] = ModuleType(loader.name)
    module.__file__ = str(path)
    loader.exec_module(module)
    return module


@asynccontextmanager
async def _connect(server: team_file.McpServer, folder: Path) -> AsyncIterator[Sequence[Any]]:
    if server.command:
        program = StdioServerParameters(command=server.command[0], args=server.command[1:], env=server.env, cwd=folder)
        async with stdio_client(program, sys.__stderr__ or sys.stderr) as pipes:
            yield pipes
    else:
        async with (
            httpx2.AsyncClient(headers=server.headers, timeout=server.timeout) as http,
            streamable_http_client(server.url or "", http_client=http) as streams,
        ):
            yield streams
