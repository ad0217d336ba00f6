"""Offers one turn the sources that its user may see, and the tool that queries them."""

from __future__ import annotations

import asyncio
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from flows.errors import Code, TurnError
from flows.prompting.history import attachments
from flows.request import User
from flows.sources import own, query
from flows.sources.reading.columns import FileError, quoted
from flows.sources.sql import parse, tables_in
from flows.sources.table import Relation, Rows, Table, View
from flows.store.thread import Entry, Thread
from flows.store.transcript import text_of
from flows.tools.kit import Kit, Tool, ToolMistake
from renderers.widget import Json, Source, SpecError

if TYPE_CHECKING:
    from flows.sources.declared import Declared

PROMPT = (
    "Take facts from these tables, and never retype or guess their values. A table or chart block holds its own "
    "DuckDB query. Call `query` only to look at results before you write."
)
_PARAMETERS = {"type": "object", "properties": {"sql": {"type": "string"}}, "required": ["sql"]}
PASTED_TABLES = 4


@dataclass(frozen=True)
class Sources:
    declared: Sequence[Declared] = ()

    def __call__(self, kit: Kit, user: User, thread: Thread, branch: Sequence[Entry]) -> None:
        catalog = Catalog(kit.sources)
        kit.query = catalog.query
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
                try:
                    return kit.hold("query", await asyncio.to_thread(catalog.query, sql))
                except SpecError as error:
                    raise ToolMistake(str(error)) from None

            description = "Shows you the result of one DuckDB SELECT. The person does not see it."
            kit.add(Tool("query", description, _PARAMETERS, run))


class Catalog(Mapping[str, Source]):
    """One turn's tables by name. As a mapping, it gives a table's rows whole, for `from`."""

    def __init__(self, others: Mapping[str, Source]) -> None:
        """`others` are the tools' results and the earlier widgets, which a query may name too."""
        self._others = others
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
        """Raises SpecError with a reason that a model can act on."""
        try:
            return query.run(sql, list(self._read_by(sql, {}, ()).values()))
        except SpecError as error:
            if not str(error).startswith("Catalog Error: Table"):
                raise
            names = ", ".join(dict.fromkeys([*self._tables, *self._others])) or "none"
            raise SpecError(f"{str(error).splitlines()[0]} The tables are: {names}.") from None

    def _read_by(self, sql: str, found: dict[str, Relation], within: tuple[str, ...]) -> dict[str, Relation]:
        """Adds all that a query reads to `found`, each after what it reads itself."""
        names = {name.lower(): name for name in [*self._others, *self._tables]}
        for name in (names[one] for one in tables_in(parse(sql)) if one in names):
            if name in found:
                continue
            if name in self._tables:
                found[name] = self._fresh(name)
            elif not (source := self._others[name]).cut:
                found[name] = Rows(name, source.origin, source.columns, source.rows)
            else:
                stored = source.query or self._shown_whole(source)
                read = {} if not stored or name in within else self._read_by(stored, {}, (*within, name))
                if not stored or name in within or query.origin_of(list(read.values())) != source.origin:
                    raise SpecError(f"{name} holds only its first {len(source.rows):,} rows. Query its source instead.")
                found |= read | {name: View(name, source.origin, source.columns, stored)}
        return found

    def _shown_whole(self, source: Source) -> str | None:
        """The query of a widget that named a table in `from`, if only one table has its origin."""
        names = [name for name, table in self._tables.items() if table.origin == source.origin]
        return f"FROM {quoted(names[0])}" if len(names) == 1 else None

    def _fresh(self, name: str) -> Table:
        if name not in self._declared:
            return self._tables[name]
        try:
            return {table.name: table for table in self._declared[name].tables(to_query=True)}[name]
        except (FileError, KeyError) as error:
            raise TurnError(Code.FILE_UNREADABLE, str(error)) from None

    def __getitem__(self, name: str) -> Source:
        if name in self and name not in self._whole:
            self._whole[name] = replace(self.query(f"FROM {quoted(name)}"), query=None, ordered=True)
        return self._whole[name]

    def __contains__(self, name: object) -> bool:
        return name in self._tables

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)


def of_files(
    files: Mapping[str, Path], others: Mapping[str, Source] | None = None
) -> tuple[Mapping[str, Source], Callable[[str], Source]]:
    """Files on disk by table name, as a turn's `kit.sources` and `kit.query` give them. Raises SpecError."""
    sources: ChainMap[str, Source] = ChainMap(dict(others or {}))
    catalog = Catalog(sources)
    for name, path in files.items():
        try:
            catalog._add(own.read(path.name, path.read_bytes(), name), "")
        except OSError as error:
            raise SpecError(f"{path} cannot be read: {error.strerror}.") from None
        except FileError as error:
            raise SpecError(str(error)) from None
    sources.maps.append(catalog)  # type: ignore[arg-type]
    return sources, catalog.query
