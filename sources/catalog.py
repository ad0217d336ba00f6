"""All the tables of one turn, by name, and the queries over them."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import chain
from pathlib import Path
from typing import Literal

from renderers.forms.grid import MAX_ROWS
from renderers.widget import Source, SpecError
from sources.files import copies
from sources.outline import outline
from sources.queries import query
from sources.queries.query import Asked
from sources.queries.sql import parse, quoted, tables_in
from sources.table import Filter, Relation, Rows, Table, View
from sources.terms import Choices, FileError
from sources.workers import EACH, Unavailable

NO_TABLE = re.compile(r"Catalog Error: Table with name (.*) does not exist")
NO_COLUMN = re.compile(r'(?:Referenced column|does not have a column named) "([^"]*)"')

Owner = Literal["team", "attached", "pasted", "document"]


@dataclass(frozen=True)
class Listed:
    table: Table
    description: str
    owner: Owner
    copy: Callable[[], copies.Copy]
    """Gives its rows, reading them if it must."""
    place: int
    """Which table of that copy it is."""


class Catalog(Mapping[str, Source]):
    """As a mapping, it gives a table's first rows, for `from`."""

    def __init__(self, others: Mapping[str, Source], who: str = "", most: int = query.MAX_ROWS) -> None:
        """`others` are the tools' results and the earlier widgets, which a query may name too."""
        self.listed: dict[str, Listed] = {}
        self.remarks: list[str] = []
        """What the model is told of sources that cannot be read."""
        self.behind: Callable[[str], Catalog | None] = lambda widget: None
        """Gives the tables as they were when an earlier widget was made, if its files have changed since."""
        self._others, self._who, self._most = others, who, most
        self._whole: dict[str, Source] = {}

    def add(self, tables: Sequence[Table], description: str, owner: Owner, copy: Callable[[], copies.Copy]) -> None:
        """A table whose name is taken gets a number, so a person's file never stands in for the team's."""
        taken = {name.lower() for name in [*self.listed, *self._others]}
        for place, table in enumerate(tables):
            name, number = table.name, 1
            while name.lower() in taken:
                name = f"{table.name}_{(number := number + 1)}"
            taken.add(name.lower())
            self.listed[name] = Listed(replace(table, name=name), description, owner, copy, place)

    def outline(self) -> str:
        return outline([(one.table, one.description) for one in self.listed.values()], self.remarks)

    def query(self, sql: str, filters: Sequence[Filter] = ()) -> Source:
        """`filters` narrow the tables first. Raises SpecError with a reason that a model can act on."""
        return query.only(self._run([(sql, filters)]))

    def query_all(self, queries: Sequence[Asked]) -> list[Source | SpecError]:
        """Each one's result or error. Those that read the same files go to a worker together, which is quicker."""
        remote = {name.lower() for name, one in self.listed.items() if one.table.place}
        batches: dict[object, list[int]] = {}
        for at, (sql, _) in enumerate(queries):
            read = frozenset(tables_in(parse(sql)))
            batches.setdefault(at if read & remote else read, []).append(at)

        def run(places: list[int]) -> list[Source | SpecError]:
            try:
                return self._run([queries[at] for at in places])
            except SpecError as error:
                return [error] * len(places)

        with ThreadPoolExecutor(EACH) as pool:
            found = dict(zip(chain(*batches.values()), chain(*pool.map(run, batches.values())), strict=True))
        return [found[at] for at in range(len(queries))]

    def _run(self, queries: Sequence[Asked]) -> list[Source | SpecError]:
        held: list[copies.Copy] = []
        try:
            relations = list(self._read_by(queries[0][0], held, ()).values())
            return query.run_all(queries, relations, self._who, held, self._most)
        except (FileError, Unavailable) as error:
            raise SpecError(str(error)) from None
        except SpecError as error:
            raise SpecError(self._with_cure(str(error))) from None

    def _with_cure(self, error: str) -> str:
        """DuckDB knows only the tables that the query names, so it cannot say where a missing name is."""
        first = error.partition("\n")[0]
        if table := NO_TABLE.match(first):
            names = list(dict.fromkeys([*self.listed, *self._others]))
            listed = ", ".join(names)[:2000] or "none, so write the rows out as `a | b`, under their headings"
            close = get_close_matches(table[1], names, n=1)
            return f"{first} The tables are: {listed}." + "".join(
                f" Write {quoted(name)} in its place." for name in close
            )
        if column := NO_COLUMN.search(first):
            wanted = column[1].lower()
            having = [
                quoted(name)
                for name, one in self.listed.items()
                if any(wanted == known.name.lower() for known in one.table.columns)
            ]
            if having:
                places = " and ".join(having[:5])
                return f"{first} That column is in {places}. Take it from there, with a JOIN if need be."
        return error.partition("\n\nLINE ")[0] if column else error

    def _read_by(self, sql: str, held: list[copies.Copy], within: tuple[str, ...]) -> dict[str, Relation]:
        """All that a query reads, each after what it reads itself."""
        names = {name.lower(): name for name in [*self._others, *self.listed]}
        found: dict[str, Relation] = {}
        for name in (names[one] for one in tables_in(parse(sql)) if one in names):
            if listed := self.listed.get(name):
                held.append(copy := listed.copy())
                if listed.place >= len(copy.tables):
                    raise SpecError(f"{name} can no longer be read. Attach its file again.")
                read: dict[str, Relation] = {
                    name: replace(copy.tables[listed.place], name=name, origin=listed.table.origin)
                }
            elif not (source := self._others[name]).cut:
                read = {name: Rows(name, source.origin, list(source.columns), source.rows, source.kinds, source.as_of)}
            else:
                then = self.behind(name) or self
                stored = None if name in within else source.query or then._shown_whole(source)
                read = then._read_by(stored, held, (*within, name)) if stored else {}
                if not stored or query.origin_of(list(read.values())) != source.origin:
                    raise SpecError(f"{name} holds only its first {len(source.rows):,} rows. Query its source instead.")
                read |= {name: View(name, source.origin, list(source.columns), stored)}
            if twice := [key for key, relation in read.items() if found.get(key, relation) != relation]:
                raise SpecError(f"{twice[0]} has been replaced, and one query cannot read both versions of it.")
            found |= read
        return found

    def _shown_whole(self, source: Source) -> str | None:
        """The query of a widget that named a table in `from`, if only one table has its origin."""
        names = [name for name, one in self.listed.items() if one.table.origin == source.origin]
        return f"FROM {quoted(names[0])}" if len(names) == 1 else None

    def __getitem__(self, name: str) -> Source:
        if name in self and name not in self._whole:
            self._whole[name] = replace(self.query(f"FROM {quoted(name)}"), query=None, ordered=True)
        return self._whole[name]

    def __contains__(self, name: object) -> bool:
        return name in self.listed

    def __iter__(self) -> Iterator[str]:
        return iter(self.listed)

    def __len__(self) -> int:
        return len(self.listed)


def of_files(
    files: Mapping[str, Path], others: Mapping[str, Source] | None = None, choices: Choices | None = None
) -> tuple[Mapping[str, Source], Callable[[str], Source]]:
    """Files on disk by table name, as a turn's `toolbox.sources` and `toolbox.query` give them. Raises SpecError."""
    sources: ChainMap[str, Source] = ChainMap(dict(others or {}))
    catalog = Catalog(sources, most=MAX_ROWS)  # no model reads these rows, so a widget gets all that it can hold
    for name, path in files.items():
        try:
            copy = copies.of_path("", copies.OF_THE_TEAM, path, name, choices or Choices())
        except (FileError, Unavailable) as error:
            raise SpecError(str(error)) from None
        catalog.add(copy.tables, "", "attached", lambda copy=copy: copy)  # type: ignore[misc]
    sources.maps.append(catalog)  # type: ignore[arg-type]
    return sources, catalog.query
