"""The DuckDB of one query. It sees the tables that the query names, and can reach nothing else."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import duckdb
from cachetools import LRUCache, cached

from renderers.quantities.headings import split_unit
from renderers.widget import Cell, Filter, SpecError
from sources.queries import fetching, measures
from sources.queries import sql as language
from sources.queries.kinds import Lineage, is_numeric, is_timestamp, kind_of
from sources.queries.mending import mended
from sources.queries.nesting import as_lists, flattened, shape_in
from sources.queries.slips import forgiven
from sources.queries.sql import apart, literal, quoted
from sources.table import Column, Relation, Rows, Table, View

MEASURE = "MEASURE"
"""The type of the column that stands for a measure in a lineage."""
_HALVES = re.compile(r"(?i)(median|quantile_cont|percentile_cont)\s*\(")
"""These keep a decimal's count of digits, so the median of 1.01 and 1.02 would be 1.01."""


class Session:
    """A database's tables are empty here at first, which is enough to check a query and learn its result's types."""

    def __init__(
        self,
        db: duckdb.DuckDBPyConnection,
        sql: str,
        relations: Sequence[Relation],
        filters: Sequence[Filter],
        scratch: Path,
        zone: str | None,
    ) -> None:
        self.db, self.relations, self.scratch, self._filters = db, relations, scratch, filters
        self.places = [one.place for one in relations if isinstance(one, Table) and one.place]
        written = [sql, *(one.sql for one in relations if isinstance(one, View))]
        self.columns = {one.name: _columns(one) for one in relations}
        self._written, self._respelled = list(written), dict[str, str]()
        self.measures: dict[str, str] = {}
        """Those of the team's that the queries use."""
        written += measures.named_in(written, relations)
        if any(map(_HALVES.search, written)):
            self.columns = {name: list(map(_inexact, some)) for name, some in self.columns.items()}
        self._all = [column for some in self.columns.values() for column in some]
        # A stored query and the new one must agree on every column's name, so all are respelled alike.
        self._short = _short_names([column.name for column in self._all], written)
        # Days and months are those of the zone that the data was written in, or else the asker's. UTC names no place.
        zoned = [column for column in self._all if column.zone not in (None, "UTC")]
        self.zone = max(zoned, key=lambda column: column.name.lower() in sql.lower()).zone if zoned else zone
        if not self.zone and any(column.zone or column.read_as for column in self._all):
            self.zone = "UTC"
        db.execute(f"SET TimeZone = {literal(self.zone)}" if self.zone else "RESET TimeZone")
        for one in relations:
            self._offer(one)
        self.queries = [self.respelled(one) for one in self._written]
        self.sql = self.queries[0]

    def respelled(self, sql: str) -> str:
        if sql not in self._respelled:
            text = forgiven(self._renamed(sql), self)
            if measures.named_in([sql], self.relations):
                text = measures.written_out(text, self, self._renamed, self.measures)
            self._respelled[sql] = mended(text, self._all)
        return self._respelled[sql]

    def _renamed(self, sql: str) -> str:
        return language.renamed(flattened(sql, {column.name.lower() for column in self._all}), self._short)

    def types(self, relation: Relation) -> dict[str, str]:
        columns = zip(self.names(relation), self.columns[relation.name], strict=True)
        return {name.lower(): column.type for name, column in columns}

    def is_key(self, relation: Relation, names: Collection[str]) -> bool:
        """Whether no two rows are known to have the same values in these columns."""
        if not isinstance(relation, Table):
            return False
        places = tuple(at for at, name in enumerate(self.names(relation)) if name.lower() in names)
        if relation.path:
            return _is_unique(self.db, relation.path, places)
        return any({*key} <= {relation.columns[at].name for at in places} for key in relation.meaning.keys)

    def names(self, relation: Relation) -> list[str]:
        """What the query calls a relation's columns."""
        return apart(self._short.get(one.name.lower(), one.name) for one in self.columns[relation.name])

    def lineage(self) -> Lineage:
        stored = [one for one in self.relations if not isinstance(one, View)]
        columns = {
            name.lower(): column
            for one in stored
            for name, column in zip(self.names(one), self.columns[one.name], strict=True)
        }
        for name, (heading, _) in (named for one in stored for named in measures.of(one).items()):
            columns.setdefault(name, Column(heading, MEASURE, "quantity"))
        return Lineage([language.parse(self._renamed(one)) for one in self._written], columns)

    def condition(self, relation: Relation) -> str:
        """The filters on a relation, over columns named c0, c1 and so on."""
        columns, tests = self.columns[relation.name], []
        for one in (one for one in self._filters if one.table.lower() == relation.name.lower()):
            if one.expression:
                tests += _tests(one, f"({one.expression})", "")
                continue
            at = place_among(one.column, [column.name for column in columns])
            if at is None:
                raise SpecError(f"{relation.name} has no column {one.column!r} to filter by.")
            tests += _tests(one, f"c{at}", columns[at].type)
        return " AND ".join(tests) or "true"

    def fill(self, relation: Relation, rows: Iterable[Sequence[object]]) -> None:
        fetching.store(self.db, _raw(relation), [one.type for one in self.columns[relation.name]], rows, self.scratch)

    def picked(self, view: View) -> list[int]:
        """The places, in its stored query's result, of the columns that a widget showed."""
        has = apart(self.db.sql(self.respelled(view.sql)).columns)
        places = [place_among(name, has) for name in self.names(view)]
        if None in places:
            lacking = view.headings[places.index(None)]
            raise SpecError(
                f"{view.name} holds only its first rows, and its query lacks {lacking!r}. Query its source."
            )
        return [at for at in places if at is not None]

    def _offer(self, relation: Relation) -> None:
        columns = self.columns[relation.name]
        places = [f"c{at}" for at in range(len(columns))]
        rows = _raw(relation)
        if isinstance(relation, View):
            self.db.execute(f"CREATE VIEW {rows} AS {self.respelled(relation.sql)}")
            rows = f"(SELECT {', '.join(f'#{at + 1}' for at in self.picked(relation))} FROM {rows})"
        elif isinstance(relation, Table) and relation.path:
            rows = f"read_parquet({literal(relation.path)}, hive_partitioning = false)"
        elif isinstance(relation, Table):
            declared = ", ".join(f"c{at} {column.type}" for at, column in enumerate(columns))
            self.db.execute(f"CREATE TABLE {rows}({declared})")
        else:
            self.fill(relation, relation.rows)
        typed = [f"c{at}::DOUBLE" if it.type == "DOUBLE" else f"c{at}" for at, it in enumerate(columns)]
        if isinstance(relation, Rows):
            typed = [as_lists(cell, shape_in([row[at] for row in relation.rows])) for at, cell in enumerate(typed)]
        # A column with no values has no type either, and NULL goes with any function or comparison.
        cells = ["NULL" if _is_blank(relation, at) else cell for at, cell in enumerate(typed)]
        named = ", ".join(f"{cell} AS {quoted(name)}" for cell, name in zip(cells, self.names(relation), strict=True))
        self.db.execute(
            f"CREATE VIEW {quoted(relation.name)} AS SELECT {named} "
            f"FROM {rows} t({', '.join(places)}) WHERE {self.condition(relation)}"
        )


@cached(LRUCache(4096), key=lambda db, *asked: asked)
def _is_unique(db: duckdb.DuckDBPyConnection, path: str, places: tuple[int, ...]) -> bool:
    """A copy never changes."""
    cells = ", ".join(f"#{at + 1}" for at in places)
    rows = f"read_parquet({literal(path)}, hive_partitioning = false)"
    return not db.sql(f"SELECT 1 FROM {rows} GROUP BY {cells} HAVING count(*) > 1 LIMIT 1").fetchall()


def _inexact(column: Column) -> Column:
    return replace(column, type="DOUBLE") if re.fullmatch(r"DECIMAL\(\d+, ?[1-9]\d*\)", column.type) else column


def _is_blank(relation: Relation, at: int) -> bool:
    if isinstance(relation, Table) and relation.path:
        return (relation.columns[at].type, relation.columns[at].facts) == ("VARCHAR", f"{relation.count:,} blank")
    return isinstance(relation, Rows) and all(row[at] is None for row in relation.rows)


def _raw(relation: Relation) -> str:
    return quoted(f"{relation.name}, as given")


def _columns(relation: Relation) -> list[Column]:
    if isinstance(relation, Table):
        return relation.columns
    if isinstance(relation, View):
        return [Column(heading, "", "category") for heading in relation.headings]
    columns = []
    for at, heading in enumerate(relation.headings):
        cells = [row[at] for row in relation.rows]
        type_name, whole = fetching.type_of(cells), [cell for cell in cells if type(cell) is int]
        ends = [min(whole), max(whole)] if "INT" in type_name else []
        column = Column(heading, type_name, kind_of(heading, type_name, ends, leading=at == 0))
        columns.append(
            replace(column, kind=relation.kinds[at]) if len(relation.kinds) == len(relation.headings) else column
        )
    return columns


def _tests(narrowing: Filter, cell: str, type_name: str) -> list[str]:
    def value(given: Cell) -> str:
        return repr(given) if type(given) in (int, float) and is_numeric(type_name) else literal(given)

    tests = []
    if narrowing.values is not None:
        listed = ", ".join(value(one) for one in narrowing.values if one is not None)
        ways = [f"{cell} IN ({listed})"] * bool(listed) + [f"{cell} IS NULL"] * (None in narrowing.values)
        tests.append(f"({' OR '.join(ways) or 'false'})")
    if narrowing.low is not None:
        tests.append(f"{cell} >= {value(narrowing.low)}")
    if narrowing.high is not None:
        is_whole_day = is_timestamp(type_name) and len(str(narrowing.high)) == 10
        tests.append(f"{cell} <= {value(f'{narrowing.high} 23:59:59.999999' if is_whole_day else narrowing.high)}")
    return tests


def place_among(heading: str, headings: Sequence[str]) -> int | None:
    """A heading less its brackets still names its column, if no other is called the same."""
    alike = [at for at, one in enumerate(headings) if split_unit(one)[0].lower() == split_unit(heading)[0].lower()]
    return headings.index(heading) if heading in headings else alike[0] if len(alike) == 1 else None


def _short_names(headings: Sequence[str], queries: Sequence[str]) -> dict[str, str]:
    """`price (usd)` to `Price`, for each heading that a query names without its brackets, if that is clear."""
    labels = {heading.lower(): split_unit(heading)[0] for heading in headings}
    owners = Counter(label.lower() for label in labels.values())
    used = {language.name_in(token) for query in queries for token in language.tokens(query)}
    return {
        heading: label
        for heading, label in labels.items()
        if label.lower() != heading and owners[label.lower()] == 1 and label.lower() in used
    }
