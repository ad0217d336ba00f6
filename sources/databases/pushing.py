"""Hands a query to the database that has its tables. A small table from elsewhere goes with it, as literal rows."""

import time
from collections.abc import Sequence
from functools import reduce

import sqlglot
from sqlalchemy.exc import DBAPIError
from sqlglot import exp

from renderers.widget import SpecError
from sources.databases import connecting
from sources.databases.translating import Untranslatable, rows_of, translated
from sources.queries import fetching
from sources.queries.query import DATABASE_SECONDS
from sources.queries.session import Session
from sources.queries.sql import quoted
from sources.table import Relation, Table, View

REFUSAL_SECONDS = 4
"""An earlier error is about the query's words. A later one is about its work, and is not tried another way."""
SENT_ROWS = 1000
COPIED_ROWS = 100_000

Fetched = Sequence[Sequence[object]]


def run(session: Session, most: int, column: int | None) -> Fetched | None:
    """The result's first rows, or those of one column.

    If the database cannot be asked and its tables are small, they are copied into the session, and None is returned.
    """
    tables = [one for one in session.relations if isinstance(one, Table) and one.place]
    try:
        try:
            rows = pushed(session, tables, most)
        except Untranslatable as reason:
            for table in tables:
                _copy(session, table, str(reason))
            return None
    except connecting.Unreachable as error:
        raise SpecError(f"{tables[0].origin} cannot be read: {error}.") from None
    except DBAPIError as error:
        raise SpecError(f"The database stopped the query: {connecting.complaint(error)}.") from None
    return rows if column is None else [[row[column]] for row in rows]


def pushed(session: Session, tables: Sequence[Table], most: int) -> Fetched:
    url, *others = {one.place.url for one in tables if one.place}
    if others:
        raise Untranslatable("it joins tables of two databases")
    dialect = connecting.dialect(url)
    tree = _Definitions(session, dialect).translated(session.sql)
    limit = tree.args.get("limit")
    if not (limit and limit.expression.is_int and int(limit.expression.name) <= most):
        if limit and not limit.expression.is_int:
            raise Untranslatable("its LIMIT is no plain number")
        tree = tree.limit(most)
    try:
        sql = tree.sql(dialect, identify=True, comments=False, unsupported_level=sqlglot.ErrorLevel.RAISE)
    except (sqlglot.errors.SqlglotError, ValueError) as error:
        raise Untranslatable(str(error).partition("\n")[0]) from None
    started = time.monotonic()
    try:
        with connecting.reading(url, DATABASE_SECONDS) as connection:
            return connection.exec_driver_sql(sql).fetchmany(most)
    except DBAPIError as error:
        if time.monotonic() - started > REFUSAL_SECONDS:
            raise
        raise Untranslatable(f"the database said: {connecting.complaint(error)}") from None


def _copy(session: Session, table: Table, reason: str) -> None:
    assert table.place
    dialect = connecting.dialect(table.place.url)
    rows = _narrowed(session, table)
    counted = exp.select("count(*)").from_(
        exp.select("1 AS one").from_(rows.subquery("u")).limit(COPIED_ROWS + 1).subquery("v")
    )
    with connecting.reading(table.place.url, DATABASE_SECONDS) as connection:
        if connection.exec_driver_sql(counted.sql(dialect, identify=True)).scalar_one() > COPIED_ROWS:
            raise SpecError(
                f"{table.name} is too large to leave its database, and this query cannot run there: {reason}. "
                "Write it in plain SQL, or first sum the table up in a query of its own."
            )
        session.fill(table, connection.exec_driver_sql(rows.sql(dialect, identify=True)).fetchall())


def _narrowed(session: Session, table: Table) -> exp.Select:
    return (
        exp.select("*").from_(rows_of(table).subquery("t")).where(sqlglot.parse_one(session.condition(table), "duckdb"))
    )


class _Definitions:
    """The query that stands for each name."""

    def __init__(self, session: Session, dialect: str) -> None:
        self._session, self._dialect = session, dialect
        self._relations = {one.name.lower(): one for one in session.relations}
        self._types = {
            name: {quoted(column.lower()): str(kind) for column, kind in zip(rows.columns, rows.types, strict=True)}
            for name in self._relations
            if (rows := session.db.sql(f"FROM {quoted(name)}")) is not None
        }

    def translated(self, sql: str) -> exp.Query:
        return translated(sql, self._types, self._define, self._dialect)

    def _define(self, name: str) -> exp.Query:
        relation = self._relations[name]
        names = [one.lower() for one in self._session.names(relation)]
        places = [f"c{at}" for at in range(len(names))]
        rows: exp.Query
        if isinstance(relation, View):
            stored = self.translated(self._session.respelled(relation.sql))
            picked = [stored.named_selects[at] for at in self._session.picked(relation)]
            rows = exp.select(
                *(exp.column(one, quoted=True).as_(at) for one, at in zip(picked, places, strict=True))
            ).from_(stored.subquery("s"))
            rows = (
                exp.select("*")
                .from_(rows.subquery("t"))
                .where(sqlglot.parse_one(self._session.condition(relation), "duckdb"))
            )
        elif isinstance(relation, Table) and relation.place:
            rows = _narrowed(self._session, relation)
        else:
            rows = self._literal_rows(relation)
        return exp.select(*(exp.column(at).as_(one, quoted=True) for at, one in zip(places, names, strict=True))).from_(
            rows.subquery("r")
        )

    def _literal_rows(self, relation: Relation) -> exp.Query:
        rows = self._session.db.sql(f"FROM {quoted(relation.name)}")
        columns = fetching.columns_of(rows, SENT_ROWS + 1, [None] * len(rows.columns))
        if not 0 < len(columns[0]) <= SENT_ROWS:
            raise Untranslatable(f"{relation.name} would have to be sent there, which needs 1 to {SENT_ROWS:,} rows")
        types = [str(kind) for kind in rows.types]

        def cell(value: object, at: int) -> exp.Expr:
            is_plain = value is not None and (types[at] in ("VARCHAR", "BOOLEAN") or not isinstance(value, str))
            return (exp.convert(value) if is_plain else exp.cast(exp.convert(value), types[at], dialect="duckdb")).as_(
                f"c{at}"
            )

        selects: list[exp.Query] = [exp.select(*map(cell, row, range(len(row)))) for row in zip(*columns, strict=True)]
        return reduce(lambda above, below: exp.Union(this=above, expression=below, distinct=False), selects)
