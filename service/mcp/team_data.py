"""The team's sources and documents as one caller of MCP has them. Nothing is kept from one call to the next."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from flows.assistant import Supplier
from flows.prompting.prompts import QUERYING
from flows.request import User
from flows.store.database import Database
from flows.store.thread import Thread
from flows.supply.documents import Documents
from flows.supply.sources import Sources, offer_queries
from flows.tools.toolbox import Tool, Toolbox
from renderers.answer.citations import keys_in
from renderers.answer.parts import Answer
from renderers.grounding import against_data
from renderers.grounding.conversation import Conversation
from renderers.grounding.errors import on_its_own
from renderers.grounding.written import Written
from renderers.passage import Passage
from renderers.widget import Context, Json

DESCRIBE = "describe_sources"
_DESCRIBES = (
    "Describes this person's tables, with their columns and the team's definitions, and their documents. Call it "
    "before you answer from either. A block then holds a query, and never rows that you have typed."
)
_NOT_KEPT = "The result of `query` is not kept, so `from:` cannot name it. Write the query itself in the block."


class TeamData:
    def __init__(self, suppliers: Sequence[Supplier], instructions: str, user: User) -> None:
        """It takes none of the team's tools, for which a host could not ask approval as a turn does."""
        self._user, self._instructions = user, instructions
        # The host has the conversation. With no messages, a supplier never reads the store.
        self._thread = Thread(cast(Database, None), "mcp", None, None, {})
        self._documents = next(supplier for supplier in suppliers if isinstance(supplier, Documents))
        self.toolbox = toolbox = Toolbox()
        for supply in suppliers:
            if isinstance(supply, Sources | Documents):
                supply(toolbox, user, self._thread, [])
        toolbox.catalog.checks_queries = True
        if toolbox.reading:  # a passage may have a table
            offer_queries(toolbox)
        if toolbox.tools or toolbox.catalog.remarks:
            toolbox.add(Tool(DESCRIBE, _DESCRIBES, {"type": "object", "properties": {}}, self._describe))

    async def _describe(self, arguments: Json) -> str:
        toolbox = self.toolbox
        tables = [QUERYING, _NOT_KEPT] if toolbox.catalog.listed else []
        passages = toolbox.reading.first if toolbox.reading else ""
        return "\n\n".join(filter(None, [*tables, self._instructions, toolbox.describe(), *toolbox.prompt, passages]))

    def context(self, text: str) -> Context:
        """With the documents' tables that the text names, and the passages that it cites."""
        toolbox = self.toolbox
        self._documents.add_tables(toolbox.catalog, self._user, self._thread, [], text)
        return Context(toolbox.sources, toolbox.catalog, passages=self._cited(text) if toolbox.reading else None)

    def _cited(self, text: str) -> dict[str, Passage]:
        """A key that two different passages happen to share names neither."""
        cited = {}
        for key in keys_in(text.lower()):
            found = [found.passage for index in self._documents.indexes(self._user) for found in index.with_key(key)]
            if len({(passage.file, passage.text) for passage in found}) == 1:
                cited[key] = found[0]
        return cited


def checked(text: str, context: Context) -> Answer:
    """With the doubts that the data alone raises. Raises SpecError."""
    answer = on_its_own(text, context)
    written = (Written({}, widget, Conversation(), context) for _, widget in answer.widgets)
    return replace(answer, doubts=[doubt.text for block in written for doubt in against_data.doubts(block)])
