"""The passages that one turn has laid before the model, which are all that its answer may cite."""

import asyncio
from collections.abc import Iterable, Sequence

from pydantic_core import to_json

from flows.supply.sources import offer_queries
from flows.tools.toolbox import Toolbox, ToolMistake
from renderers.passage import Passage
from renderers.widget import Json
from sources.documents import tables
from sources.documents.document import Document
from sources.documents.index import Found, Index, search
from sources.outline import outline
from sources.table import Table
from sources.terms import FileError
from sources.workers import Unavailable

PASSAGES = 6
"""What one search gives."""
TABLES = 8
"""The most that one set of passages turns into sources."""


class ShownPassages:
    def __init__(self, toolbox: Toolbox, who: str, indexes: Sequence[Index], names: tables.Names) -> None:
        self._toolbox, self._who, self._indexes, self._names = toolbox, who, indexes, names
        self.passages: dict[str, Passage] = {}
        self._noted = {index.documents[0] for index in indexes if len(index.documents) == 1}
        """The documents of which the model knows what was not read. It is told of a lone one in the prompt."""
        self._tables: dict[tuple[Document, int], str] = {}

    def show(self, found: Iterable[Found], earlier: str = "") -> str:
        """What the model reads. Each passage is a line of JSON, so nothing in it can pass for the words round it.

        The tables of these passages become sources, and so do those that the `earlier` answer queried.
        """
        lines: list[str] = []
        fresh: list[Table] = []
        for document, number in self._names.used_in(earlier):
            self._table(document, number, fresh)
        for key, one in {one.passage.key: one for one in found}.items():
            passage = self.passages[key] = one.passage
            line = {"id": key, "file": passage.file, "page": passage.page, "heading": passage.heading}
            line |= {"table": self._table(one.document, passage.table, fresh)} if passage.table else {}
            if one.document not in self._noted:
                self._noted.add(one.document)
                line |= {"not read": " ".join(one.document.notes)}
            lines.append(to_json({name: v for name, v in line.items() if v} | {"text": passage.text}).decode())
        return "\n".join([*lines, *([outline([(table, "") for table in fresh], ())] if fresh else [])])

    async def search(self, arguments: Json) -> str:
        if not isinstance(query := arguments.get("query"), str):
            raise ToolMistake("Give the words to search for as `query`.")
        shown = await asyncio.to_thread(lambda: self.show(search(self._indexes, query, PASSAGES)))
        return shown or "No passage has any of these words. Try others, in the documents' language."

    def _table(self, document: Document, number: int, fresh: list[Table]) -> str | None:
        """Its name in queries, or why it has none. `fresh` gains it if it is new."""
        if (document, number) not in self._tables and len(fresh) < TABLES:
            try:
                fresh += (added := tables.add(self._toolbox.catalog, self._who, document, number, self._names))
            except (FileError, Unavailable) as error:
                self._tables[document, number] = f"It cannot be queried. {error}"
            else:
                self._tables[document, number] = ", ".join(table.name for table in added)
                offer_queries(self._toolbox)
        return self._tables.get((document, number))
