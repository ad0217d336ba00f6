"""Rows that an agent's tools have returned, as tables of their thread. Each is kept as a file of its answer."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pydantic_core import from_json, to_json

from flows.store import leftovers
from flows.store.thread import Entry, Thread
from renderers.widget import Json
from sources import workers
from sources.catalog import Catalog, lasting_name
from sources.digest import digest
from sources.files import own
from sources.table import Table
from sources.terms import FileError

KEPT_CHARACTERS = 20_000
"""Of a result, in the messages that the agent and the client are sent again. Queries read all of it."""
MOST_TABLES = 40
GONE = "{} has no rows now, and no other table stands for it. Call the tool again if you need them."
NO_RECORDS = "{} returned no list of records, so there is no such table."
NO_JSON = " Its result is not JSON. A Python tool must turn its dates and decimals into text or numbers."


def records_in(content: str) -> list[Json] | None:
    """A list of records, alone or as the one such list of an object, or else `columns` and `rows`."""
    try:
        result = from_json(content)
    except ValueError:
        return None
    if isinstance(result, dict) and isinstance(result.get("columns"), list) and isinstance(result.get("rows"), list):
        with suppress(TypeError, ValueError):
            if all(isinstance(row, list) for row in result["rows"]):
                result = [dict(zip(result["columns"], row, strict=True)) for row in result["rows"]]
    values = list(result.values()) if isinstance(result, dict) else [result]
    found = [rows for rows in values if isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows)]
    if not found and [rows for rows in values if isinstance(rows, list)] == [[]]:
        return []
    return found[0] if len(found) == 1 else None


def shortened(content: str) -> str:
    """It stays JSON, since a client may parse it."""
    if len(content) <= KEPT_CHARACTERS:
        return content
    return to_json({"note": "Too long to repeat. Query its table.", "start": content[: KEPT_CHARACTERS // 10]}).decode()


def add_earlier(catalog: Catalog, who: str, thread: Thread, branch: Sequence[Entry]) -> None:
    """Each name has the rows that the newest answer gave it."""
    records = (entry.outline.get("agent", {}) for entry in branch if entry.outline)
    named: dict[str, Json | None] = {}
    for name, kept in (pair for record in records for pair in record.get("tables", {}).items()):
        named.pop(name, None)
        named[name] = kept
        if kept:
            lasting = lasting_name(name, kept["file"])
            catalog.superseded[lasting] = partial(_add, catalog, who, thread, lasting, kept)
    for name, kept in list(named.items())[-MOST_TABLES:]:
        if kept:
            _add(catalog, who, thread, name, kept)
        else:
            catalog.withdraw(name, GONE.format(name))


def _add(catalog: Catalog, who: str, thread: Thread, name: str, kept: Json, data: bytes | None = None) -> None:
    leftovers.note(thread, [kept["file"]])
    upload = own.Upload(who, "rows.json", kept["file"], lambda: data or thread.file(kept["file"]))
    try:
        table = Table(name, "", [], 0) if kept["file"] == digest(b"[]") else upload.tables(kept["noted"])[0]
    except (FileError, workers.Unavailable) as error:
        catalog.refusals[name.lower()] = f"The rows of {name} cannot be read: {error}"
    else:
        table = replace(table, name=name, origin=kept["origin"], version=kept["file"][:12])
        catalog.put(table, f"What {kept['origin']} returned.", upload.copy)


class Returned:
    """The results of one turn. `get_orders` is that tool's newest, and `get_orders_1` its first."""

    def __init__(self, catalog: Catalog, who: str, thread: Thread) -> None:
        self._add, self._catalog, self._thread = partial(_add, catalog, who, thread), catalog, thread
        self.tables: dict[str, Json | None] = {}
        self.texts: list[str] = []
        """The start of each result, which the agent has read."""
        self._calls: Counter[str] = Counter()
        self._read: set[str] = set()
        self._given: set[str] = set()
        catalog.on_read.append(self._note_read)

    def _note_read(self, table: Table) -> None:
        self._read.add(table.name)

    def keep(self, tool: str, arguments: str, content: str, *, is_given: bool = False) -> None:
        """Rows that a tool has `given` in an event of their own stay, whatever it then tells its model."""
        self.texts.append(content[: 5 * KEPT_CHARACTERS])
        name, records = re.sub(r"\W", "_", tool)[:60], records_in(content)
        if is_given:
            self._given.add(name)
        elif name in self._given and not records:
            return
        if not self._calls[name]:  # the numbers start again, and one that was left would pass for this turn's
            for old in [old for old in self._catalog.listed if re.fullmatch(rf"{name}_\d\d?", old)]:
                if old not in self._read and self._catalog.withdraw(old, GONE.format(old)):
                    self.tables[old] = None
        self._calls[name] += 1
        names = [f"{name}_{self._calls[name]}", name]
        kept: Json | None = None
        if name in self._read and self._catalog.listed[name].owner == "tool":
            # A block above has read the earlier rows under this name, and must go on finding them there.
            self._catalog.refusals[names.pop().lower()] = f"{tool} has been called again. Its new rows are {names[0]}."
        if records is not None:
            data = to_json(records, inf_nan_mode="null")
            kept = {"file": digest(data), "origin": _as_called(tool, arguments), "noted": {}}
            self._thread.add_files({kept["file"]: data})
        for own_name in names:
            self.tables.pop(own_name, None)
            if kept:
                self._add(own_name, kept, data)
            else:
                self._catalog.withdraw(own_name, NO_RECORDS.format(tool) + NO_JSON * _is_python(content))
        self._catalog.called |= {own_name.lower() for own_name in names}
        self.tables |= dict.fromkeys(names, kept)


def _is_python(content: str) -> bool:
    """Whether it opens as Python prints a record, or a list of them."""
    return bool(re.match(r"\[?(\{'|\w+\(\w+=)", content))


def _as_called(tool: str, arguments: str) -> str:
    """What a card names as its source. A comma would part it into two sources."""
    given: object = {}
    with suppress(ValueError):
        given = from_json(arguments)
    listed = "; ".join(f"{key}: {value}" for key, value in given.items()) if isinstance(given, dict) else ""
    return f"{tool} ({listed[:100].replace(', ', ',')})" if listed else tool
