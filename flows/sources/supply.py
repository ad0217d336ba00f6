"""Offers one turn the sources that its user may see, and the tool that queries them."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from flows.errors import Code, TurnError
from flows.prompting.history import attachments
from flows.request import User
from flows.sources import own, query
from flows.sources.reading.columns import FileError, quoted
from flows.sources.table import Table
from flows.store.thread import Entry, Thread
from flows.store.transcript import text_of
from flows.tools.kit import Kit, Tool, ToolMistake
from renderers.widget import Json, Source, SpecError

if TYPE_CHECKING:
    from flows.sources.declared import Declared

PROMPT = (
    "Take facts from these tables, and never retype or guess their values. To show a table whole, name it in `from`. "
    "For anything else, call `query` first, then name its result in `from`."
)
_PARAMETERS = {"type": "object", "properties": {"sql": {"type": "string"}}, "required": ["sql"]}
PASTED_TABLES = 4


@dataclass(frozen=True)
class Sources:
    declared: Sequence[Declared] = ()

    def __call__(self, kit: Kit, user: User, thread: Thread, branch: Sequence[Entry]) -> None:
        catalog = Catalog()
        for source in self.declared:
            if user.is_in(source.groups):
                catalog.add_declared(source)
        catalog.add_own(thread, branch)
        if catalog.lines:
            kit.prompt.append("\n- ".join([PROMPT, *catalog.lines]))
        if catalog:
            query.warm_up()
            kit.sources.maps.append(catalog)  # type: ignore[arg-type]

            async def run(arguments: Json) -> str:
                if not isinstance(sql := arguments.get("sql"), str):
                    raise ToolMistake("Give the query as `sql`.")
                return kit.hold("query", await asyncio.to_thread(catalog.query, sql))

            description = "Runs one DuckDB SELECT over the tables. End a result column's name in its (unit)."
            kit.add(Tool("query", description, _PARAMETERS, run))


class Catalog(Mapping[str, Source]):
    """One turn's tables by name. As a mapping, it gives a table's rows whole, for `from`."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._tables: dict[str, Table] = {}
        self._declared: dict[str, Declared] = {}
        self._whole: dict[str, Source] = {}

    def add_declared(self, source: Declared) -> None:
        try:
            tables = source.tables()
        except FileError as error:
            self.lines.append(f"{source.name} is not available now. If it is needed, say why: {error}")
            return
        self._declared |= {table.name: source for table in tables}
        self._add(tables, source.description)

    def add_own(self, thread: Thread, branch: Sequence[Entry]) -> None:
        newest = attachments(branch[-1])
        for part in thread.notes.get("documents", ()):
            try:
                self._add(own.read(own.filename_of(part), thread.file(part["file"])), "The person's file.")
            except FileError as error:
                if part in newest:
                    raise TurnError(Code.FILE_UNREADABLE, str(error)) from None
        pasted = [text for entry in branch if entry.body["role"] == "user" for text in own.pasted(text_of(entry.body))]
        for number, text in list(enumerate(pasted, 1))[-PASTED_TABLES:]:
            try:
                tables = own.read("pasted.csv", text.encode(), f"pasted{number}")
                self._add([replace(table, origin=table.name) for table in tables], "Pasted by the person.")
            except FileError as error:
                self.lines.append(f"A pasted table is unclear. If it is needed, say why: {error}")

    def _add(self, tables: Sequence[Table], description: str) -> None:
        """A table whose name is taken gets a number, so a person's file never stands in for the team's."""
        for table in tables:
            taken, name, number = {name.casefold() for name in self._tables}, table.name, 1
            while name.casefold() in taken:
                name = f"{table.name}_{(number := number + 1)}"
            self._tables[name] = replace(table, name=name)
            self.lines.append(f"{quoted(name)}{table.outline}. {description}".strip())

    def query(self, sql: str) -> Source:
        return query.run(sql, [self._fresh(name) for name in self._tables if query.named_in(sql, name)])

    def _fresh(self, name: str) -> Table:
        if name not in self._declared:
            return self._tables[name]
        try:
            return {table.name: table for table in self._declared[name].tables(to_query=True)}[name]
        except (FileError, KeyError) as error:
            raise TurnError(Code.FILE_UNREADABLE, str(error)) from None

    def __getitem__(self, name: str) -> Source:
        if name in self and name not in self._whole:
            try:
                self._whole[name] = replace(self.query(f"FROM {quoted(name)}"), query=None)
            except ToolMistake as error:
                raise SpecError(f"from: {error}") from None
        return self._whole[name]

    def __contains__(self, name: object) -> bool:
        return name in self._tables

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)
