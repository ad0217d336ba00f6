"""Hands a query to the database that has its tables. A small table from elsewhere goes with it, as literal rows."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import Any

import sqlalchemy
from duckdb import DuckDBPyConnection
from sqlalchemy.exc import DataError, DBAPIError

from renderers.widget import Json, SpecError
from sources.databases import connecting, needs
from sources.databases.expressions import Named
from sources.databases.translating import ALL_ROWS, From, Select, Translator
from sources.databases.values import Dialect, Untranslatable, family_of
from sources.queries import fetching
from sources.queries.query import DATABASE_SECONDS
from sources.queries.session import Session
from sources.queries.sql import columns_in, is_aggregate, nodes, parse, printed, quoted, tables_in
from sources.table import Place, Relation, Table, View

REFUSAL_SECONDS = 4
"""An earlier error is about the query's words. A later one is about its work, and is not tried another way."""
COPIED_ROWS = 500_000
_AS_WRITTEN = {"no_parameters": True}

Fetched = Sequence[Sequence[object]]


def run(session: Session, most: int, places: Sequence[int] = ()) -> Fetched | None:
    """The result's first rows, or those of some of its columns.

    None if the database cannot be asked. What the query needs of its tables has then been copied into the session.
    """
    tables = [table for table in session.relations if isinstance(table, Table) and table.place]
    try:
        try:
            return pushed(session, parse(session.sql), most, places=places)
        except Untranslatable as reason:
            _push_summaries(session)
            read = {name for query in session.queries for name in tables_in(parse(query))}
            for table in (table for table in tables if table.name.lower() in read):
                _copy(session, table, str(reason))
            return None
    except connecting.Unreachable as error:
        raise SpecError(f"{tables[0].origin} cannot be read: {error}.") from None
    except DBAPIError as error:
        complaint = connecting.complaint(error)
        if broken := next((table for table in tables if _fails_by_itself(table, complaint)), None):
            complaint = f"the definition of {broken.name} fails on one of its rows"
        raise SpecError(f"The database stopped the query: {complaint}.") from None


def _fails_by_itself(table: Table, complaint: str) -> bool:
    """A source's `where` does read other people's rows, and an error in it may quote one."""
    if not (table.place and table.meaning.is_personal):
        return False
    try:
        with connecting.reading(table.place.url, DATABASE_SECONDS) as connection:
            connection.exec_driver_sql(f"SELECT count(*) FROM ({table.place.sql}) t", execution_options=_AS_WRITTEN)
    except DBAPIError as error:
        return connecting.complaint(error) == complaint
    return False


def defined(session: Session, types: Sequence[str], *, is_fenced: bool) -> Place:
    """The session's query as a table of its database. Raises Untranslatable.

    Neither database moves a later condition into a subquery that has a LIMIT. So with this fence, nothing of another
    query runs on a row that this one leaves out.
    """
    translator = _translator(session, _place(session).dialect)
    rows = translator.query(parse(session.sql))
    values = [
        value if value.family == "list" else translator.dialect.cast(value, family_of(kind))
        for value, kind in zip(rows.values, types, strict=True)
    ]
    rows = replace(rows, limit=ALL_ROWS) if is_fenced and rows.limit is None else rows
    return replace(_place(session), sql=translator.sql(rows, values))


def _push_summaries(session: Session) -> None:
    """Has the database work out each WITH clause that sums rows up. The session's query then reads those results."""
    tree = parse(session.sql)
    written, clauses = tree["cte_map"]["map"], list[Json]()
    for at, clause in enumerate(written):
        alone = parse(f"FROM {quoted(clause['key'])}") | {"cte_map": {"map": written[: at + 1]}}
        with suppress(Untranslatable):
            if any(map(is_aggregate, nodes(clause))):
                clause = _fetched_clause(session, clause, alone)
        clauses.append(clause)
    if clauses != written:
        needed, kept = set(tables_in(tree | {"cte_map": None})), list[Json]()
        for clause in (clause for clause in reversed(clauses) if clause["key"].lower() in needed):
            kept.insert(0, clause)
            needed.update(tables_in(clause))
        session.sql = session.queries[0] = printed(tree | {"cte_map": {"map": kept}})


def _fetched_clause(session: Session, clause: Json, alone: Json) -> Json:
    if len(rows := pushed(session, alone, COPIED_ROWS + 1)) > COPIED_ROWS:
        return clause
    result, table = session.db.sql(printed(alone)), quoted(f"{clause['key']}, as summed")
    fetching.store(session.db, table, list(map(str, result.types)), rows, session.scratch)
    columns = ", ".join(f"c{at} AS {quoted(name)}" for at, name in enumerate(result.columns))
    return clause | {"value": clause["value"] | {"query_node": parse(f"SELECT {columns} FROM {table}")}}


def _place(session: Session) -> Place:
    place = session.places[0]
    if any(other.url != place.url for other in session.places):
        raise Untranslatable("it joins tables of two databases")
    if not place.dialect:
        raise Untranslatable("only PostgreSQL and MariaDB are given whole queries")
    return place


def pushed(
    session: Session, query: Json, most: int, seconds: float = DATABASE_SECONDS, places: Sequence[int] = ()
) -> Fetched:
    place, zone = _place(session), session.zone or "UTC"
    translator = _translator(session, place.dialect)
    rows = translator.query(query)
    sent = [translator.dialect.sent(value) for value in rows.values]
    rows = replace(rows, limit=most if rows.limit is None else min(most, rows.limit))
    sql, started = translator.sql(rows, [sent[at] for at in places] or sent), monotonic()
    try:
        with connecting.reading(place.url, seconds, zone) as connection:
            if place.dialect == "postgresql" and any(other.sql for other in session.places):
                # It has no statistics of a subquery's rows, takes them for few, and would loop over all for each.
                connection.exec_driver_sql("SET LOCAL enable_nestloop = off; SET LOCAL jit = off")
            return connection.exec_driver_sql(sql, execution_options=_AS_WRITTEN).fetchall()
    except DBAPIError as error:
        if isinstance(error, DataError) or monotonic() - started > REFUSAL_SECONDS:
            raise
        raise Untranslatable(f"the database said: {connecting.complaint(error)}") from None


def _copy(session: Session, table: Table, reason: str) -> None:
    assert table.place
    wanted, tests = needs.columns(session, table), []
    if table.place.dialect:
        translator = _translator(session, table.place.dialect)
        source = stored(translator.dialect, table, "t")
        named = list(zip(session.names(table), source.columns, strict=True))
        given = [(_numbered(source), _filter(session, table))]
        for alias, test in needs.conditions(session, table):
            given.append(([Named(alias, name, column.value) for name, column in named], test))
        for columns, test in given:
            with suppress(Untranslatable):  # DuckDB applies them all again
                tests.append(translator.scope(columns).condition(test))
    with connecting.reading(table.place.url, DATABASE_SECONDS, session.zone or "UTC") as connection:
        rows = first_rows(session.db, table, wanted, tests, COPIED_ROWS + 1)
        counted = sqlalchemy.select(sqlalchemy.func.count()).select_from(rows.subquery())
        if connection.execute(counted).scalar_one() > COPIED_ROWS:
            raise SpecError(
                f"{table.name} is too large to leave its database, and this query cannot run there: {reason}. "
                "Write it in plain SQL, narrow it with WHERE, or first sum the table up in a WITH clause of plain SQL."
            )
        session.fill(table, connection.execute(rows.limit(None).execution_options(yield_per=5000)))


def first_rows(
    db: DuckDBPyConnection, table: Table, wanted: Collection[int], tests: Sequence[str], most: int
) -> sqlalchemy.Select[Any]:
    """The columns that are not wanted are NULL. An untested database is asked through its driver's own dialect."""
    assert table.place
    cells: list[sqlalchemy.ColumnElement[Any]] = [sqlalchemy.column(column.name) for column in table.columns]
    source: sqlalchemy.FromClause = sqlalchemy.table(table.place.table, schema=table.place.schema)
    if table.place.dialect:
        dialect, source = Dialect(table.place.dialect, "UTC", db), source.alias("t")
        if table.place.sql:  # as text(), its colons would be taken for parameters
            source = sqlalchemy.select(sqlalchemy.literal_column(f"* FROM ({table.place.sql}) t")).subquery("t")
        cells = [sqlalchemy.literal_column(dialect.sent(it.value).sql) for it in stored(dialect, table, "t").columns]
    labelled = [(cell if at in wanted else sqlalchemy.null()).label(f"c{at}") for at, cell in enumerate(cells)]
    return sqlalchemy.select(*labelled).select_from(source).where(*map(sqlalchemy.literal_column, tests)).limit(most)


def stored(dialect: Dialect, table: Table, alias: str) -> From:
    assert table.place
    name = ".".join(dialect.quoted(part) for part in (table.place.schema, table.place.table) if part)
    columns = [
        Named("", column.name, dialect.column(alias, replace(column, name=f"c{at}") if table.place.sql else column))
        for at, column in enumerate(table.columns)
    ]
    return From(f"({table.place.sql}) {alias}" if table.place.sql else f"{name} {alias}", columns)


def _translator(session: Session, name: str) -> Translator:
    relations = {relation.name.lower(): relation for relation in session.relations}

    def narrowed(name: str, translator: Translator) -> From:
        if not (relation := relations.get(name)):
            raise Untranslatable("it reads something that is not one of the tables")
        rows = _rows_of(session, relation, translator)
        is_there = isinstance(relation, View) or (isinstance(relation, Table) and relation.place)
        if is_there and session.condition(relation) != "true":
            test = translator.scope(_numbered(rows)).condition(_filter(session, relation))
            values = [column.value for column in rows.columns]
            rows = translator.derived(Select([""] * len(values), values, f"FROM {rows.sql} WHERE {test}", rows.order))
        named = zip(session.names(relation), rows.columns, strict=True)
        return replace(rows, columns=[column._replace(name=name) for name, column in named])

    dialect = Dialect(name, session.zone or "UTC", session.db)
    read = {column for query in session.queries for column in columns_in(parse(query))}
    dialect.reads_json = any(column.is_json for key, column in session.lineage().columns.items() if key in read)
    return Translator(dialect, narrowed)


def _rows_of(session: Session, relation: Relation, translator: Translator) -> From:
    if isinstance(relation, View):
        alone = replace(translator, clauses={}, outer=None)
        rows = translator.derived(alone.query(parse(session.respelled(relation.sql))))
        return replace(rows, columns=[rows.columns[at] for at in session.picked(relation)])
    if isinstance(relation, Table) and relation.place:
        return stored(translator.dialect, replace(relation, columns=session.columns[relation.name]), translator.alias())
    return translator.sent(f"FROM {quoted(relation.name)}", relation.name)


def _numbered(rows: From) -> list[Named]:
    return [column._replace(name=f"c{at}") for at, column in enumerate(rows.columns)]


def _filter(session: Session, relation: Relation) -> Json:
    test: Json = parse(f"SELECT {session.condition(relation)}")["select_list"][0]
    return test
