"""The passages that one turn has laid before the model, which are all that its answer may cite."""

import asyncio
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

from pydantic_core import to_json

from flows.documents.index import Found, Index, search
from flows.sources import own, supply
from flows.sources.outline import outline
from flows.sources.reading.terms import FileError
from flows.sources.table import Table
from flows.sources.workers import Unavailable
from flows.store.thread import digest
from flows.tools.kit import Kit, ToolMistake
from renderers.passage import Passage
from renderers.widget import Json

PASSAGES = 6
"""What one search gives."""
TABLES = 8
"""The most that one set of passages turns into sources."""


class Desk:
    def __init__(self, kit: Kit, who: str, indexes: Sequence[Index]) -> None:
        self._kit, self._who, self._indexes = kit, who, indexes
        self.passages: dict[str, Passage] = {}
        self._tables: dict[str, str] = {}
        """The name in queries of each table that has been read, by its upload's key."""

    def show(self, found: Iterable[Found]) -> str:
        """What the model reads. Each passage is a line of JSON, so nothing in it can pass for the words round it."""
        lines: list[str] = []
        tables: list[Table] = []
        for key, one in {one.passage.key: one for one in found}.items():
            passage = self.passages[key] = one.passage
            line = {"id": key, "file": passage.file, "page": passage.page, "heading": passage.heading}
            line |= self._table(one, tables) if passage.table else {}
            lines.append(to_json({name: v for name, v in line.items() if v} | {"text": passage.text}).decode())
        return "\n".join([*lines, *([outline([(table, "") for table in tables], ())] if tables else [])])

    async def search(self, arguments: Json) -> str:
        if not isinstance(query := arguments.get("query"), str):
            raise ToolMistake("Give the words to search for as `query`.")
        shown = await asyncio.to_thread(lambda: self.show(search(self._indexes, query, PASSAGES)))
        return shown or "No passage has any of these words. Try others, in the documents' language."

    def _table(self, found: Found, tables: list[Table]) -> Json:
        """Makes the passage's whole table a source, read as a sheet is. `tables` gains it if it is new."""
        passage, content = found.passage, found.document.table(found.passage.table)
        if not content:
            return {"table": "It cannot be queried, since only a part of it could be read."}
        stem = re.sub(r"\W+", "_", PurePath(passage.file).stem).strip("_")[:40]
        upload = own.Upload(self._who, f"{stem}_table{passage.table}.csv", digest(content), lambda: content)
        if upload.key not in self._tables and len(tables) < TABLES:
            try:
                read = [replace(table, origin=passage.place()) for table in upload.tables({})]
            except (FileError, Unavailable) as error:
                return {"table": f"It cannot be queried. {error}"}
            catalog = supply.catalog_of(self._kit)
            before = len(catalog)
            catalog.add(read, passage.heading, "document", upload.copy)
            tables += (added := [one.table for one in list(catalog.listed.values())[before:]])
            self._tables[upload.key] = ", ".join(table.name for table in added)
            supply.offer_queries(self._kit)
        return {"table": self._tables.get(upload.key)}
