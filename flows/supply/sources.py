"""Offers one turn the sources that its user may see, and the tool that queries them."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from pydantic import ValidationError

from flows.agent.tables import add_earlier
from flows.errors import Code, TurnError
from flows.prompting.history import EarlierRows, as_written
from flows.request import User
from flows.store.thread import Entry, Origin, Thread, origin
from flows.store.transcript import text_of
from flows.supply.attachments import Attached, Attachment
from flows.tools.toolbox import FIND, Tool, Toolbox, ToolMistake
from renderers.grounding import against_data
from renderers.widget import Json, Source, SpecError
from sources import describing, workers
from sources.catalog import Catalog
from sources.declared import Declared
from sources.digest import digest
from sources.files import own
from sources.team_tables import Person, TeamTables
from sources.terms import Choices, FileError

_PARAMETERS = {"type": "object", "properties": {"sql": {"type": "string"}}, "required": ["sql"]}
_DESCRIPTION = "Shows you the result of one DuckDB SELECT. The person does not see it."
_WORDS = {"type": "object", "properties": {"words": {"type": "string"}}, "required": ["words"]}
_FINDS = "Describes the tables whose names, columns or descriptions best match some words."
PASTED_TABLES = 4


@dataclass(frozen=True)
class Sources:
    team: TeamTables = field(default_factory=TeamTables)

    def _of(self, user: User) -> list[Declared]:
        return [source for source in self.team.sources if all(map(user.is_in, self.team.groups_of(source)))]

    def origin_of(self, source: Declared, user: User) -> Origin:
        named = origin("sources", source.name, source.groups)
        if names := sorted(self.team.parameters(source)):
            named["values"] = {name: digest(user.values.get(name)) for name in names}
        return named

    def catch_up(self, user: User, tables: set[str]) -> None:
        """After this, a new catalog has the present rows of these tables. Raises SpecError."""
        for source in self._of(user):
            if tables & {*source.names}:
                self.team.catch_up(source)

    def catalog(self, others: Mapping[str, Source], user: User, thread: Thread, branch: Sequence[Entry]) -> Catalog:
        who = user.name or thread.key
        catalog = Catalog(others, who)
        for source in self._of(user):
            try:
                offered = self.team.offered(source, Person(who, user.values))
            except FileError as error:
                catalog.remarks.append(f"{source.name} is not available now. If it is needed, say why: {error}")
            else:
                catalog.on_read.append(source.note_read)
                for table, copy in offered:
                    own = f"The {table.name} of {source.name}. " if table.name in catalog else ""
                    catalog.add([table], own + source.description, "team", copy)
        attached = Attached.on(thread, branch)
        _add_own(catalog, who, thread, branch[-1].node if branch else None, attached)
        add_earlier(catalog, who, thread, branch)

        def behind(widget: str) -> Catalog | None:
            for at, entry in enumerate(branch):
                is_its_answer = any(made["name"] == widget for made in entry.widgets)
                if is_its_answer and Attached.on(thread, [entry]) != attached:
                    return self.catalog(EarlierRows(branch[: at + 1], thread), user, thread, branch[: at + 1])
            return None

        catalog.behind = behind
        return catalog

    def __call__(self, toolbox: Toolbox, user: User, thread: Thread, branch: Sequence[Entry]) -> None:
        catalog = toolbox.catalog = self.catalog(toolbox.sources, user, thread, branch)
        for source in self._of(user):  # the prompt has some of its values, whether or not it is queried
            toolbox.note(self.origin_of(source, user))
        if catalog.listed or catalog.remarks:
            toolbox.describe = partial(_describe, toolbox, branch)
        toolbox.sources.maps.append(catalog)  # type: ignore[arg-type]
        if catalog.listed:
            offer_queries(toolbox)
        if describing.is_large(catalog):
            toolbox.add(Tool(FIND, _FINDS, _WORDS, partial(_find, toolbox)))


def _describe(toolbox: Toolbox, branch: Sequence[Entry]) -> str:
    """A follow-up may name nothing itself, so the last answer's queries and the question before it count too."""
    said = [entry for entry in branch[-6:] if entry.body["role"] in ("user", "assistant")]
    texts = [text_of(entry.body) if entry.body["role"] == "user" else as_written(entry) for entry in reversed(said)]
    return describing.first(toolbox.catalog, list(filter(None, texts))[:3])


async def _find(toolbox: Toolbox, arguments: Json) -> str:
    if not isinstance(words := arguments.get("words"), str):
        raise ToolMistake("Give the `words`.")
    return await asyncio.to_thread(describing.found, toolbox.catalog, words)


def offer_queries(toolbox: Toolbox) -> None:
    workers.warm_up()
    toolbox.add(Tool("query", _DESCRIPTION, _PARAMETERS, partial(_look, toolbox)))


async def _look(toolbox: Toolbox, arguments: Json) -> str:
    if not isinstance(sql := arguments.get("sql"), str):
        raise ToolMistake("Give the query as `sql`.")
    try:
        result = await asyncio.to_thread(toolbox.catalog.query, sql)
    except SpecError as error:
        raise ToolMistake(str(error)) from None
    remarks = [*([] if result.rows else ["The query returned no rows."]), *map(against_data.question, result.findings)]
    return "\n".join([toolbox.hold(toolbox.free_name("query"), result), *remarks])


def _add_own(catalog: Catalog, who: str, thread: Thread, node: str | None, attached: Attached) -> None:
    """A file that cannot be read ends the turn of its own message, which is at `node`. Later turns are told of it."""
    noted, keys = dict(thread.notes.get("tables", {})), set()
    for file in (file for file in attached.files if not file.is_document):
        try:
            upload = _upload(who, file)
            keys.add(upload.key)
            if file.node == node:  # it may have failed only because the server was slow
                noted.pop(upload.key, None)
            tables = [
                replace(table, origin=table.origin.replace(file.filename, file.label, 1), version=file.digest[:12])
                for table in upload.tables(noted)
            ]
            catalog.add(tables, "The person's file.", "attached", upload.copy)
        except (FileError, workers.Unavailable) as error:
            if file.node == node:
                thread.notes["tables"] = noted
                raise TurnError(
                    Code.FILE_UNREADABLE if isinstance(error, FileError) else Code.SERVER_BUSY, str(error)
                ) from None
            catalog.remarks.append(f"{file.label} is not available now. If it is needed, say why: {error}")
    if attached.replaced:
        catalog.remarks.append(
            f"These files have replaced earlier ones of the same names: {', '.join(attached.replaced)[:2000]}. Earlier "
            "answers read the earlier files, and no new query can. If one is needed, ask for it under another name."
        )
    if attached.left_out:
        names = ", ".join(attached.left_out)[:2000]
        catalog.remarks.append(f"These files are too far back to be read. If one is needed, ask for it again: {names}")
    for number, text in list(enumerate(attached.pasted, 1))[-PASTED_TABLES:]:
        upload = own.Upload(who, f"pasted{number}.csv", digest(text), text.encode)
        keys.add(upload.key)
        try:
            tables = [replace(table, origin=table.name) for table in upload.tables(noted)]
            catalog.add(tables, "Pasted by the person.", "pasted", upload.copy)
        except (FileError, workers.Unavailable) as error:
            catalog.remarks.append(f"A pasted table is unclear. If it is needed, say why: {error}")
    if noted and node == thread.head:
        thread.notes["tables"] = {key: value for key, value in noted.items() if key in keys}


def _upload(who: str, file: Attachment) -> own.Upload:
    try:
        return own.Upload(who, file.filename, file.digest, file.content, Choices(**file.reading))
    except ValidationError:
        raise FileError(f"{file.label} has a `reading` that is not valid.") from None
