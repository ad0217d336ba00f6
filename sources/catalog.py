"""All the tables of one turn, by name, and the queries over them."""

import re
from collections import ChainMap
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from threading import Thread
from typing import Literal, TypeVar

from renderers.forms.grid import MAX_ROWS
from renderers.quantities.headings import split_unit
from renderers.widget import Cell, Context, Filter, Json, Page, Source, SpecError, Stamp
from sources import survey
from sources.files import copies
from sources.queries import query, tracing
from sources.queries.sql import CLOCKS, columns_in, is_query, name_in, parse, place_of, quoted, tables_in, tokens
from sources.table import Relation, Rows, Table, View
from sources.terms import Choices, FileError
from sources.workers import EACH, Unavailable

NO_TABLE = re.compile(r"Catalog Error: Table with name (.*) does not exist")
NO_COLUMN = re.compile(r'(?:Referenced column|does not have a column named) "([^"]*)"')

T = TypeVar("T")
Owner = Literal["team", "attached", "pasted", "document", "tool"]


@dataclass(frozen=True)
class Listed:
    table: Table
    description: str
    owner: Owner
    copy: Callable[[], copies.Copy]
    """Gives its rows, reading them if it must."""
    place: int
    """Which table of that copy it is."""

    def profiled(self) -> Table:
        """One of the team's may have to be read for this person first. Raises FileError or Unavailable."""
        return replace(self.copy().tables[self.place], name=self.table.name) if self.owner == "team" else self.table


class Catalog(Mapping[str, Source]):
    """It is the `Data` of a check. As a mapping, it gives a table's first rows, for `from`."""

    def __init__(self, others: Mapping[str, Source], who: str = "", most: int = query.MAX_ROWS) -> None:
        """`others` are the tools' results and the earlier widgets, which a query may name too."""
        self.listed: dict[str, Listed] = {}
        self.remarks: list[str] = []
        """What the model is told of sources that cannot be read."""
        self.refusals: dict[str, str] = {}
        """Why a query may not name a table, by that name in small letters."""
        self.behind: Callable[[str], Catalog | None] = lambda widget: None
        """Gives the tables as they were when an earlier widget was made, if its files have changed since."""
        self.superseded: dict[str, Callable[[], None]] = {}
        """By their `lasting_name`, what puts back each of a tool's earlier results."""
        self.called: set[str] = set()
        """The names to which a tool has given rows in this turn, in small letters."""
        self.on_read: list[Callable[[Table], None]] = []
        self.zone: str | None = None
        """The asker's, whose days are those of a time that names no place."""
        self.checks_queries = False
        """Whether a query is also checked against the data, as a model's new one is."""
        self._taken: set[str] = set()
        self._others, self._who, self._most = others, who, most
        self._whole: dict[str, Source] = {}
        self._loading: Thread | None = None

    def add(self, tables: Sequence[Table], description: str, owner: Owner, copy: Callable[[], copies.Copy]) -> None:
        """A table whose name is taken gets a number, so a person's file never stands in for the team's."""
        if owner != "team" or not self.listed:  # the team's tables come first, and may be thousands
            self._taken |= {name.lower() for name in self._others}
        for place, table in enumerate(tables):
            name, number = table.name, 1
            while name.lower() in self._taken:
                name = f"{table.name}_{(number := number + 1)}"
            self._taken.add(name.lower())
            self.listed[name] = Listed(
                table if name == table.name else replace(table, name=name), description, owner, copy, place
            )

    def put(self, table: Table, description: str, copy: Callable[[], copies.Copy]) -> None:
        """A tool's rows take the place of that tool's earlier ones, and of no other table."""
        if self.withdraw(table.name, ""):
            self.listed[table.name] = Listed(table, description, "tool", copy, 0)
            del self.refusals[table.name.lower()]

    def withdraw(self, name: str, reason: str) -> bool:
        """Takes a tool's rows away. Returns whether their name is free."""
        if name in self.listed and self.listed[name].owner == "tool":
            del self.listed[name]
            self._whole.pop(name, None)
        if is_free := name.lower() not in {known.lower() for known in [*self.listed, *self._others]}:
            self.refusals[name.lower()] = reason
        return is_free

    def query(
        self,
        sql: str,
        filters: Sequence[Filter] = (),
        blocks: Mapping[str, Source] | None = None,
        analysis: Json | None = None,
    ) -> Source:
        """`filters` narrow the tables first. Raises SpecError with a reason that a model can act on."""
        held: list[copies.Copy] = []
        try:
            relations = list(self._read_by(sql, held, (), blocks or {}).values())
            how: Json = {"most": self._most, "zone": self.zone, "is_checked": self.checks_queries and not filters}
            if analysis and self._loading:
                self._loading.join()  # or a second worker would load it all again
            return query.run(sql, relations, self._who, filters=filters, held=held, analysis=analysis, **how)
        except (FileError, Unavailable) as error:
            raise SpecError(str(error)) from None
        except SpecError as error:
            raise SpecError(self._with_cure(str(error)) + self._tools_columns(str(error), sql)) from None

    def page(self, source: Source, page: Page, blocks: Mapping[str, Source]) -> tuple[Source, int]:
        held: list[copies.Copy] = []
        if not (sql := source.bound or source.query or self._shown_whole(source)):
            raise SpecError("Its rows have no query.")
        try:
            relations = list(self._read_by(sql, held, (), blocks).values())
        except (FileError, Unavailable) as error:
            raise SpecError(str(error)) from None
        if query.origin_of(relations) != source.origin:
            raise SpecError(f"{source.origin or 'Its source'} can no longer be read.")
        return query.page_of(sql, relations, self._who, self.zone, source.columns, page)

    def keeping(self, sql: str, stamps: Mapping[str, Stamp]) -> str:
        """The query over the tools' rows that it was made from, but for a tool that this turn has called again."""
        names = {}
        for name, then in stamps.items():
            if then.owner == "tool" and name not in self.called and self.stamp(name) != then:
                names[name] = lasting_name(name, then.version or "")
        words = tokens(sql)
        return "".join(
            word.replace(word.strip(), names[name_in(word)])
            if name_in(word) in names and (name_in(before) in ("from", "join", ",") or name_in(after) == ".")
            else word
            for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False)
        )

    def _put_back(self, name: str) -> None:
        if name not in self.listed and name in self.superseded:
            self.superseded[name]()

    def _tools_columns(self, error: str, sql: str) -> str:
        """The model has seen a tool's JSON, and may never have been told of its table."""
        names = tables_in(parse(sql)) if error.startswith("Binder Error") else []
        return "".join(
            f"\n{name} has: {', '.join(f'{quoted(column.name)} {column.type}' for column in one.table.columns)[:2000]}."
            for name, one in self.listed.items()
            if one.owner == "tool" and name.lower() in names and one.table.columns
        )

    def expect_analysis(self) -> None:
        if not self._loading:
            self._loading = Thread(target=query.load_analysis, args=[self._who], daemon=True)
            self._loading.start()

    def is_query(self, text: str) -> bool:
        return is_query(text)

    def tables_in(self, sql: str) -> list[str]:
        return tables_in(parse(sql))

    def place_of(self, expression: str, sql: str) -> int | None:
        return place_of(expression, sql)

    def stamp(self, name: str) -> Stamp | None:
        """A person's own file is bound to its message, so it never changes under an answer."""
        self._put_back(name)
        listed = next((listed for known, listed in self.listed.items() if known.lower() == name.lower()), None)
        if not listed:
            return None
        table = self._profiled(listed)
        return Stamp(table.origin, listed.owner, None if table.place else table.version)

    def each(self, work: Callable[[int], T], count: int) -> list[T]:
        """While one query runs, the next is made ready and the last is drawn."""
        with ThreadPoolExecutor(EACH) as pool:
            return [done.result() for done in [pool.submit(copy_context().run, work, at) for at in range(count)]]

    def trace(self, sql: str, place: int | None) -> Json:
        return survey.trace(self._tables(self.tables_in(sql)), sql, place)

    def field(self, name: str, within: Collection[str]) -> Json:
        return survey.field(
            self._tables([*within, name.replace('"', "").lower().partition(".")[0]]), self.query, name, within
        )

    def picking(self, sql: str, place: int, values: Sequence[Cell] | None) -> tuple[Filter, bool] | None:
        return survey.picking(self._tables(self.tables_in(sql)), sql, place, values)

    def rows_behind(self, sql: str, place: int, value: Cell) -> str:
        return tracing.rows_behind(sql, place, value)

    def _tables(self, names: Collection[str]) -> dict[str, Table]:
        return {name.lower(): self._profiled(listed) for name, listed in self.listed.items() if name.lower() in names}

    def _profiled(self, listed: Listed) -> Table:
        try:
            return listed.profiled()
        except (FileError, Unavailable) as error:
            raise SpecError(str(error)) from None

    def _with_cure(self, error: str) -> str:
        """DuckDB knows only the tables that the query names, so it cannot say where a missing name is."""
        first = error.partition("\n")[0]
        if table := NO_TABLE.match(first):
            names = list(dict.fromkeys([*self.listed, *self._others]))
            listed = ", ".join(names)[:2000] or "none, so write the rows out as `a | b`, under their headings"
            results = {name for name, one in self.listed.items() if one.owner == "tool"}  # another call has other rows
            close = get_close_matches(table[1], [name for name in names if name not in results], n=1)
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
            for name, one in self.listed.items():
                if wanted in (split_unit(heading)[0].lower() for heading in one.table.meaning.measures):
                    return f"{first} That is a measure. Use it in a SELECT whose own FROM has {quoted(name)}."
            if having:
                places = " and ".join(having[:5])
                return f"{first} That column is in {places}. Take it from there, with a JOIN if need be."
        return error.partition("\n\nLINE ")[0] if column or "unnamed_relation" in error else error

    def _read_by(
        self, sql: str, held: list[copies.Copy], within: tuple[str, ...], blocks: Mapping[str, Source]
    ) -> dict[str, Relation]:
        """All that a query reads, each after what it reads itself."""
        for name in tables_in(parse(sql)):
            self._put_back(name)
            if name in self.refusals:
                raise SpecError(self.refusals[name])
        names = {name.lower(): name for name in [*self._others, *blocks, *self.listed]}
        found: dict[str, Relation] = {}
        for name in (names[one] for one in tables_in(parse(sql)) if one in names):
            if listed := self.listed.get(name):
                for note in self.on_read:
                    note(listed.table)
                if listed.owner == "tool" and not listed.table.count:  # an empty list has any column that is asked for
                    asked = sorted(columns_in(parse(sql)) - {*CLOCKS}) or ["value"]
                    found[name] = Rows(name, listed.table.origin, asked, [])
                    continue
                held.append(copy := listed.copy())
                if listed.place >= len(copy.tables):
                    raise SpecError(f"{name} can no longer be read. Attach its file again.")
                read: dict[str, Relation] = {
                    name: replace(copy.tables[listed.place], name=name, origin=listed.table.origin)
                }
            elif not (source := blocks.get(name) or self._others[name]).cut:
                about = (source.kinds, sorted(source.no_sum), source.as_of)
                read = {name: Rows(name, source.origin, list(source.columns), source.rows, *about)}
            else:
                then = self.behind(name) or self
                stored = None if name in within else source.bound or source.query or then._shown_whole(source)
                read = then._read_by(stored, held, (*within, name), blocks) if stored else {}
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

    def __bool__(self) -> bool:
        """Even with no tables it can run a query."""
        return True

    def __contains__(self, name: object) -> bool:
        return name in self.listed

    def __iter__(self) -> Iterator[str]:
        return iter(self.listed)

    def __len__(self) -> int:
        return len(self.listed)


def lasting_name(name: str, version: str) -> str:
    """One that a tool's result keeps when the tool is called again."""
    return f"{name.lower()}_{version[:8]}"


def of_files(
    files: Mapping[str, Path], others: Mapping[str, Source] | None = None, choices: Choices | None = None
) -> Context:
    """One in which blocks can read files on disk, by table name. Raises SpecError."""
    sources: ChainMap[str, Source] = ChainMap(dict(others or {}))
    catalog = Catalog(sources, most=MAX_ROWS)  # no model reads these rows, so a widget gets all that it can hold
    for name, path in files.items():
        try:
            copy = copies.of_path("", copies.OF_THE_TEAM, path, name, choices or Choices())
        except (FileError, Unavailable) as error:
            raise SpecError(str(error)) from None
        catalog.add(copy.tables, "", "attached", lambda copy=copy: copy)  # type: ignore[misc]
    sources.maps.append(catalog)  # type: ignore[arg-type]
    return Context(sources, catalog)
