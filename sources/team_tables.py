"""The team's tables as one person has them. Nothing else reads a source, so its `where` always holds."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from cachetools import TLRUCache

from renderers.widget import SpecError
from sources.declared import DESCRIBED, SURVEY_SECONDS, Declared, Query
from sources.digest import digest
from sources.files import copies
from sources.queries import personal, query
from sources.queries.kinds import kind_of
from sources.queries.personal import Values
from sources.queries.sql import expression, parse, quoted, reads_clock, tables_in
from sources.table import Column, Table
from sources.terms import FileError

KEPT_MB = 4096
KEPT_SECONDS = 3600
CLOCK_SECONDS = 60
"""How long the rows of a definition that reads the clock are kept."""

log = logging.getLogger(__name__)


class Person(NamedTuple):
    who: str
    """Whose share of the workers is used."""
    values: Values | None
    """None at start-up, where each definition is tried and its errors may be shown."""


class Offered(NamedTuple):
    table: Table
    """Its columns and meaning. It has a profile only if that is the same for everyone."""
    copy: Callable[[], copies.Copy]
    """Has this table alone, with the person's rows and their profile. Raises FileError or Unavailable."""


class _Kept(NamedTuple):
    copy: copies.Copy
    seconds: float
    passing: Declared | None
    """Its source, if its rows may change while its key does not."""


class TeamTables:
    def __init__(self, sources: Sequence[Declared] = ()) -> None:
        self.sources = sources
        self.reads: dict[Declared, set[Declared]] = {source: set() for source in sources}
        """The other sources that each one's definitions read. `sources.trying` fills this in."""
        self._kept: TLRUCache[str, _Kept] = TLRUCache(
            KEPT_MB << 20,
            lambda _, kept, now: now + kept.seconds,
            getsizeof=lambda kept: 2**19 + min(kept.copy.size, KEPT_MB << 19),
        )
        self._lock = threading.Lock()

    def groups_of(self, source: Declared) -> Iterator[frozenset[str]]:
        """A person must be in one group of each. A query with no rule of its own has those of all that it reads."""
        yield source.groups
        for other in () if source.has_own_rule else self.reads[source]:
            yield from self.groups_of(other)

    def parameters(self, source: Declared) -> set[str]:
        """The person's values that decide which rows it has."""
        own = personal.parameters(source.definitions.where) if source.definitions.where else set()
        return own.union(*map(self.parameters, self.reads[source]))

    def offered(self, source: Declared, person: Person) -> list[Offered]:
        """A turn reads these, whatever is refreshed meanwhile. Raises FileError."""
        try:
            copy = source.copy()
        except FileError:
            if source.definitions.where and person.values is not None:  # the cause may quote anyone's row
                raise FileError("It cannot be read. The server's log has the cause.") from None
            raise
        return [
            Offered(
                bare(table) if source.is_derived else table, cache(partial(self._table, source, copy, table, person))
            )
            for table in copy.tables
        ]

    def catch_up(self, source: Declared) -> None:
        """Forgets its rows that only time would renew, and those of all that it reads. Raises SpecError."""
        if not source.catch_up():
            raise SpecError(f"{source.name} is still being written or read. Try again in a moment.")
        with self._lock:
            for key in [key for key, kept in self._kept.items() if kept.passing is source]:
                self._kept.pop(key, None)
        for other in self.reads[source] - {source}:
            self.catch_up(other)

    def having(self, name: str, asker: Declared) -> list[tuple[Declared, int]]:
        """Where a definition finds a table: in its own source, or else in those that have one of this name."""
        found = [(source, source.names.index(name)) for source in self.sources if name in source.names]
        own = [] if isinstance(asker, Query) else [place for place in found if place[0] is asker]
        return own or [place for place in found if place[0].name != asker.name]

    def _table(self, source: Declared, copy: copies.Copy, table: Table, person: Person) -> copies.Copy:
        if not source.is_derived:
            return self._stored(source, copy, table, person)
        is_personal = bool(self.parameters(source) or source.definitions.where)
        try:
            made = self.derived(source, copy, table, person)
        except (FileError, SpecError) as error:
            if person.values is None or not (is_personal or source.has_own_rule):
                raise FileError(str(error)) from None
            log.warning("The source %s cannot be read: %s", source.name, error)
            raise FileError(f"{table.name} cannot be read. The server's log has the cause.") from None
        meaning = replace(table.meaning, is_personal=is_personal)
        return replace(made, tables=[replace(made.tables[0], name=table.name, origin=table.origin, meaning=meaning)])

    def _stored(self, source: Declared, copy: copies.Copy, table: Table, person: Person) -> copies.Copy:
        """A table of a large source is read when it is first needed."""
        if table.path or (table.place and (len(copy.tables) <= DESCRIBED or source.definitions.where)):
            return replace(copy, tables=[table])
        key = [source.name, table.origin, table.version, str(copy.folder.path) if table.place else ""]
        made = self._cached(
            key, SURVEY_SECONDS if table.place else KEPT_SECONDS, lambda: source.read(table, person.who)
        )
        return replace(made, tables=[replace(made.tables[0], meaning=table.meaning)])

    def derived(self, source: Declared, copy: copies.Copy | None, table: Table | None, person: Person) -> copies.Copy:
        where, sql = source.definitions.where, source.definitions.query
        held = {table.name.lower(): self._stored(source, copy, table, person)} if copy and table and not sql else {}
        for name in tables_in({"query": sql and parse(sql), "where": where and expression(where)}):
            for other, at in [] if name in held else self.having(name, source)[:1]:
                read = self._stored if other is source else self._table
                held[name] = read(other, its := other.copy(), its.tables[at], person)
        relations = [replace(made.tables[0], name=name) for name, made in held.items()]
        if where:
            named = [*relations, *([table] if table else [])]
            types = {column.name.lower(): column.type for known in reversed(named) for column in known.columns}
            rows = f"({sql}\n) {quoted(source.name)}" if sql else quoted(relations[0].name)
            sql = f"SELECT * FROM {rows} WHERE {personal.bound(where, person.values, types)}"
        seconds = SURVEY_SECONDS if any(known.place for known in relations) else KEPT_SECONDS
        asked = {"sql": sql, "relations": query.sent(relations), "is_fenced": source.has_own_rule}
        made = self._cached(
            [sql, source.name, [(known.path, known.place and known.place.sql, known.origin) for known in relations]],
            CLOCK_SECONDS if reads_clock(parse(sql)) else seconds,
            lambda: copies.make(person.who, copies.OF_THE_TEAM, "derived", "it", **asked),
            source,
        )
        notes = [] if source.has_own_rule else [note for known in relations for note in known.notes]
        return replace(made, tables=[replace(made.tables[0], notes=notes)])

    def _cached(
        self, key: object, seconds: float, make: Callable[[], copies.Copy], source: Declared | None = None
    ) -> copies.Copy:
        with self._lock:
            kept = self._kept.get(key := digest(key))
        if not kept or kept.copy.is_lost:
            kept = _Kept(make(), seconds, source if seconds < KEPT_SECONDS else None)
            with self._lock:
                self._kept[key] = kept
        return kept.copy


def bare(table: Table) -> Table:
    """With nothing that its rows decide but its columns' types."""
    columns = [Column(column.name, column.type, kind_of(column.name, column.type, [])) for column in table.columns]
    return Table(table.name, table.origin, columns, 0, is_sample=True, meaning=table.meaning)
