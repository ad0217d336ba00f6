"""Offers one turn the sources that its user may see, and the tool that queries them."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pydantic import ValidationError

from flows.errors import Code, TurnError
from flows.prompting.history import attachments
from flows.request import User
from flows.store.thread import Entry, Thread, origin
from flows.store.transcript import text_of
from flows.tools.toolbox import Tool, Toolbox, ToolMistake
from renderers.widget import Json, Source, SpecError
from sources import workers
from sources.catalog import Catalog
from sources.catalog import of_files as of_files
from sources.declared import Declared
from sources.digest import digest
from sources.files import own
from sources.files.document_files import is_document
from sources.files.pasted import pasted
from sources.terms import Choices, FileError

_PARAMETERS = {"type": "object", "properties": {"sql": {"type": "string"}}, "required": ["sql"]}
_DESCRIPTION = "Shows you the result of one DuckDB SELECT. The person does not see it."
PASTED_TABLES = 4


@dataclass(frozen=True)
class Sources:
    declared: Sequence[Declared] = ()

    def _of(self, user: User) -> list[Declared]:
        return [source for source in self.declared if user.is_in(source.groups)]

    def catalog(self, others: Mapping[str, Source], user: User, thread: Thread, branch: Sequence[Entry]) -> Catalog:
        who = user.name or thread.key
        catalog = Catalog(others, who)
        for source in self._of(user):
            try:
                copy = source.copy()  # the whole turn reads this one, whatever is refreshed meanwhile
            except FileError as error:
                catalog.remarks.append(f"{source.name} is not available now. If it is needed, say why: {error}")
            else:
                catalog.add(copy.tables, source.description, "team", lambda copy=copy: copy)  # type: ignore[misc]
        _add_own(catalog, who, thread, branch)
        return catalog

    def __call__(self, toolbox: Toolbox, user: User, thread: Thread, branch: Sequence[Entry]) -> None:
        catalog = self.catalog(toolbox.sources, user, thread, branch)
        toolbox.query = catalog.query
        for source in self._of(user):  # the prompt has some of its values, whether or not it is queried
            toolbox.note(origin("sources", source.name, source.groups))
        if catalog or catalog.remarks:
            toolbox.prompt.append(catalog.outline())
        toolbox.sources.maps.append(catalog)  # type: ignore[arg-type]
        if catalog:
            offer_queries(toolbox)


def catalog_of(toolbox: Toolbox) -> Catalog:
    """The one that `Sources` gave it, to which a later supplier may add."""
    return next(found for found in toolbox.sources.maps if isinstance(found, Catalog))


def offer_queries(toolbox: Toolbox) -> None:
    workers.warm_up()
    toolbox.add(Tool("query", _DESCRIPTION, _PARAMETERS, partial(_look, toolbox)))


async def _look(toolbox: Toolbox, arguments: Json) -> str:
    if not isinstance(sql := arguments.get("sql"), str):
        raise ToolMistake("Give the query as `sql`.")
    try:
        result = await asyncio.to_thread(toolbox.query, sql)
    except SpecError as error:
        raise ToolMistake(str(error)) from None
    return toolbox.hold("query", result) + ("" if result.rows else "\nThe query returned no rows.")


def _add_own(catalog: Catalog, who: str, thread: Thread, branch: Sequence[Entry]) -> None:
    own.forget_old()
    noted, keys = dict(thread.notes.get("tables", {})), set()
    newest = attachments(branch[-1]) if branch else []
    for part in thread.notes.get("documents", ()):
        filename = own.filename_of(part["name"], part["mime"])
        if is_document(filename, partial(thread.file, part["file"])):
            continue
        try:
            upload = own.Upload(
                who, filename, part["file"], partial(thread.file, part["file"]), Choices(**part.get("reading", {}))
            )
            keys.add(upload.key)
            if part in newest:  # it may have failed only because the server was slow
                noted.pop(upload.key, None)
            catalog.add(upload.tables(noted), "The person's file.", "attached", upload.copy)
        except (FileError, workers.Unavailable, ValidationError) as error:
            cause = (
                f"{filename} has a `reading` that is not valid." if isinstance(error, ValidationError) else str(error)
            )
            if part in newest:
                thread.notes["tables"] = noted
                raise TurnError(Code.FILE_UNREADABLE, cause) from None
            if isinstance(error, workers.Unavailable):
                catalog.remarks.append(f"{filename} is not available now. If it is needed, say why: {cause}")
    texts = [text for entry in branch if entry.body["role"] == "user" for text in pasted(text_of(entry.body))]
    for number, text in list(enumerate(texts, 1))[-PASTED_TABLES:]:
        upload = own.Upload(who, f"pasted{number}.csv", digest(text), text.encode)
        keys.add(upload.key)
        try:
            tables = [replace(table, origin=table.name) for table in upload.tables(noted)]
            catalog.add(tables, "Pasted by the person.", "pasted", upload.copy)
        except (FileError, workers.Unavailable) as error:
            catalog.remarks.append(f"A pasted table is unclear. If it is needed, say why: {error}")
    if noted:
        thread.notes["tables"] = {key: value for key, value in noted.items() if key in keys}
