"""A worker's job that makes a table of an operator's query: a source that is a query, or one person's rows.

Over files, the rows are copied, so that later queries have no way to the others. Over a database, the query is
translated once, and stands in the table's place in each later one.
"""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from renderers.widget import Json
from sources import running
from sources.databases import connecting, pushing, survey
from sources.databases.values import Untranslatable
from sources.digest import digest
from sources.files import copying
from sources.files.reading import files
from sources.queries import fetching
from sources.queries.kinds import kind_of
from sources.queries.session import Session
from sources.queries.sql import literal, quoted
from sources.table import Column, Table
from sources.terms import FileError

_READ_AS = {"DECIMAL": "decimal", fetching.ZONED: "date"}


def derive(sql: str, relations: list[Json], is_fenced: bool, folder: str, memory_mb: int) -> Json:
    """Nothing of a later query may run on a row that a fenced one leaves out."""
    path = Path(folder, "rows.parquet")
    with running.session_of(sql, [], relations, "UTC", folder, memory_mb, [path]) as session:
        given = running.columns_of(session)
        if session.places:
            try:
                return _in_database(session, given, is_fenced=is_fenced, folder=folder, memory_mb=memory_mb)
            except Untranslatable as reason:
                if is_fenced:
                    raise FileError(f"it must run in its database, and cannot: {reason}.") from None
        return {"tables": [_copied(session, given, path)]}


def _in_database(session: Session, given: Sequence[running.Given], *, is_fenced: bool, **job: Any) -> Json:
    place = pushing.defined(session, [column.type for column in given], is_fenced=is_fenced)
    columns = []
    for (_, heading, kind, _), source in zip(
        given, session.lineage().of_result([one[0] for one in given]), strict=True
    ):
        is_json = source and source.is_json and kind == "VARCHAR"
        read_as = "json" if is_json else "" if kind.endswith("]") else _READ_AS.get(kind.partition("(")[0], "")
        columns.append(Column(heading, kind, kind_of(heading, kind, []), read_as=read_as))
    table = Table("", "", columns, 0, place=place, is_sample=True)
    with survey.reaching(), connecting.reading(place.url, survey.SAMPLE_SECONDS) as connection:
        connection.execute(pushing.first_rows(session.db, table, (), (), 0))  # a profile would pass over a refusal
    return survey.sample([table], **job)


def _copied(session: Session, given: Sequence[running.Given], path: Path) -> Table:
    rows = running.rows_of(session, given, pushing.COPIED_ROWS + 1)
    named = rows.project(", ".join(f"c{at} AS {quoted(column.heading)}" for at, column in enumerate(given)))
    table = copying.copy(session.db, files.Found("", named, zones=[column.zone for column in given]), path, "")
    if session.places and table.count > pushing.COPIED_ROWS:
        raise FileError(f"it cannot run in its database, and gives more than {pushing.COPIED_ROWS:,} rows.")
    # The version changes with these rows alone.
    content = session.db.sql(f"SELECT sum(hash(t))::VARCHAR FROM read_parquet({literal(path)}) t").fetchall()
    now = dt.datetime.now(dt.UTC).isoformat(timespec="seconds")
    ages = [now if one.place else one.as_of for one in session.relations if isinstance(one, Table)]
    return replace(table, version=digest(content), as_of=min(filter(None, ages), default=None))
